//! What went wrong: in words, as JSON, and as a file to try again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::attempt::{Attempt, Neglect, Outcome, Trial};
use super::process::Ending;
use super::shrink::Smallest;
use super::start_advice::typed;
use super::survey::{Survey, Tally};
use crate::cli::failure::Failure;
use crate::cli::{json, verdict};
use crate::game::Size;
use crate::judge::Engine;
use crate::judge::check::{CheckError, CheckOptions, Checked, Verdict};
use crate::solver::Budget;
use crate::text::{ReadOptions, Spacing, plural, printable};

const SHOWN_INPUT_LINES: usize = 12;
/// For explaining the board of a wrong answer, whose value is already known.
const EXPLAIN_TIME: std::time::Duration = std::time::Duration::from_secs(10);

pub(crate) struct TrialReport<'a> {
    trial: &'a Trial,
    survey: Survey,
    failure: Option<Smallest>,
}

impl<'a> TrialReport<'a> {
    /// Runs the program some more, to cut a failure down and confirm it.
    pub async fn new(trial: &'a Trial, mut survey: Survey) -> Result<TrialReport<'a>, Failure> {
        let failure = Smallest::find(trial, &mut survey).await?;
        Ok(TrialReport { trial, survey, failure })
    }

    pub fn is_accepted(&self) -> bool {
        self.failure.is_none()
    }

    /// A fault around the logic: its name, and a sentence or two.
    fn cause(&self) -> Option<(&'static str, String)> {
        let Smallest { neglect, attempt, .. } = self.failure.as_ref()?;
        let Some(neglect) = neglect else {
            let (quirk, Tally { tried, right, .. }) =
                (self.survey.quirk.as_ref()?, self.survey.boards);
            let otherwise = match tried - right {
                0 => "Its answers are otherwise right.".into(),
                wrong => format!("Apart from that, it is wrong on {wrong} of {tried} boards."),
            };
            return Some((
                quirk.name(),
                format!("The program {}\n{otherwise}", quirk.description()),
            ));
        };
        let has_failed = !matches!(attempt.outcome, Outcome::Checked(_));
        let words = match neglect {
            Neglect::NoOutput => {
                "wrote no output. It must print to standard output, and not to a file, and flush before it exits"
            }
            _ if !has_failed => {
                "never read its input. It must read standard input, and not a file as with freopen"
            }
            _ if attempt.ran.stderr.is_empty() => {
                "never read its input: either it failed before that, or it opens a file, as with freopen, and must read standard input instead"
            }
            _ => "failed before it read standard input, and its standard error should say why",
        };
        let name = if *neglect == Neglect::NoOutput { "no-output" } else { "unread-input" };
        Some((name, format!("The program {words}.")))
    }

    /// The verdict, and all else that is known before anything is saved.
    pub fn text(&self) -> String {
        let Survey { files, boards, groups, .. } = &self.survey;
        let all_files = plural(files.total as u64, "file");
        let Some(failure) = &self.failure else {
            return format!(
                "accepted: all {}, in {all_files}\n",
                plural(boards.total as u64, "board")
            );
        };
        let (cause, tried) = (self.cause().map(|(_, words)| words + "\n"), boards.tried);
        let extent = match (failure.was_aligned, tried - boards.right) {
            _ if cause.is_some() => String::new(),
            (false, _) if files.tried < files.total => format!(" within the first {tried} boards"),
            (false, 0) => format!(" after the right answers for all {tried} boards"),
            (_, 0) => format!(" with the right answer for all {tried} boards"),
            (_, wrong) => format!(" on {wrong} of {tried} boards"),
        };
        let untried = match files.total - files.tried {
            0 => String::new(),
            untried => format!("; {untried} were not tried, as they would be with --keep-going"),
        };
        let mut text = format!("{}{extent}\n", failure.attempt.outcome.name());
        text += &format!("{} of {all_files} passed{untried}\n", files.right);
        if let Some(file) = &failure.file {
            text += &format!("The failure below is from {}.\n", printable(file));
        }
        text.extend(cause.as_deref());
        for group in groups.list(self.trial.problem) {
            text += &format!("  {}, such as {}\n", group.summary, group.example);
        }
        match (cause.is_some(), failure.attempt.outcome) {
            (false, _) => text + "\n" + &failure.presentation() + &self.evidence(&failure.attempt),
            (true, Outcome::Checked(_)) => text,
            (true, _) => text + &self.evidence(&failure.attempt),
        }
    }

    pub fn json(&self, saved: Option<&str>) -> Value {
        let (Survey { files, boards, groups, .. }, failure, cause) =
            (&self.survey, self.failure.as_ref(), self.cause());
        let groups = groups.list(self.trial.problem).into_iter().map(|group| {
            json!({
                "boards": group.boards,
                "expected": group.answers.map(|(expected, _)| expected.name()),
                "found": group.answers.map(|(_, found)| found.name()),
                "summary": group.summary,
                "example": group.example,
            })
        });
        let ran = failure.map(|failure| &failure.attempt.ran);
        let status = ran.and_then(|ran| match ran.ending {
            Ending::Exited(status) => status.code(),
            _ => None,
        });
        let ending = ran.and_then(|ran| self.bad_ending(ran.ending));
        let words = cause.as_ref().map(|(_, words)| words.replace('\n', " "));
        let words = words.or_else(|| self.fault_of_form(&failure?.attempt));
        let message: Vec<String> = ending.into_iter().chain(words).collect();
        json!({
            "verdict": json::name(failure.map_or(Outcome::ACCEPTED, |failure| failure.attempt.outcome).name()),
            "score": files.right as f64 / files.total as f64,
            "files": files.total,
            "files_run": files.tried,
            "files_passed": files.right,
            "boards": boards.total,
            "boards_right": boards.right,
            "cause": cause.as_ref().map(|(name, _)| name),
            "message": (!message.is_empty()).then(|| message.join(" ")),
            "exit_status": status,
            "stderr": ran.map(|ran| printable_lines(&ran.stderr)),
            "groups": groups.collect::<Value>(),
            "smallest_input": failure.map(|failure| printable_lines(&failure.attempt.input)),
            "saved": saved.map(printable),
        })
    }

    /// A sentence, unless the program ended as it should.
    fn bad_ending(&self, ending: Ending) -> Option<String> {
        Some(match ending {
            Ending::TimeLimit => {
                let limit = self.trial.program.time_limit;
                format!("The program was ended after {limit:?}; see --time-limit.")
            }
            Ending::OutputLimit => {
                "The program was ended for printing far more than the answers.".into()
            }
            Ending::Exited(status) if status.success() => return None,
            Ending::Exited(status) => format!("The program ended with {status}."),
        })
    }

    /// What `oxo check` says of one run.
    fn check(&self, attempt: &Attempt) -> Result<Checked, CheckError> {
        let Trial { problem, size, tolerance, .. } = self.trial;
        let options = CheckOptions {
            reading: ReadOptions { problem: Some(*problem), strict: false, size: *size },
            strict: tolerance.spacing == Spacing::Exact,
        };
        let (input, output) = (&*attempt.input, &*attempt.ran.stdout);
        Engine::default().check(input, output, options, &Budget::per_search(EXPLAIN_TIME))
    }

    /// A sentence about a missing, extra or misspelled line, which no group of wrong answers shows.
    fn fault_of_form(&self, attempt: &Attempt) -> Option<String> {
        let is_misshapen = match attempt.outcome {
            Outcome::Checked(Verdict::PresentationError) => true,
            Outcome::Checked(_) => !attempt.is_aligned,
            _ => false,
        };
        let difference = is_misshapen.then(|| self.check(attempt).ok()?.difference)??;
        let (line, fault) = (difference.diagnostic.line(), difference.diagnostic.message());
        Some(format!("On the smallest failing input, line {line} of its output: {fault}."))
    }

    /// What went wrong in one run.
    fn evidence(&self, attempt: &Attempt) -> String {
        let Some(ending) = self.bad_ending(attempt.ran.ending) else {
            return self.check(attempt).map_or_else(
                |error| format!("{error}\n"),
                |checked| verdict::describe("<output>", &checked),
            );
        };
        match String::from_utf8_lossy(&attempt.ran.stderr).as_ref() {
            "" => ending + "\n",
            stderr => format!(
                "{ending} Its standard error ends:\n{}It gets only part of your environment. To give it more: -- env NAME=value COMMAND\n",
                indented(stderr.lines())
            ),
        }
    }

    /// Saves the smallest failing input, if there is one, and returns where. Unless given a `path`,
    /// it replaces no file.
    pub fn save(&self, path: Option<&Path>) -> Result<Option<String>, Failure> {
        let Some(Smallest { attempt: Attempt { input, .. }, .. }) = &self.failure else {
            return Ok(None);
        };
        if let Some(path) = path {
            fs::write(path, input).map_err(Failure::io("write", path.display()))?;
            return Ok(Some(path.display().to_string()));
        }
        let mut name = String::from("oxo-failure.in");
        for number in 2.. {
            match File::create_new(&name).and_then(|mut file| file.write_all(input)) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(Failure::io("write", name)(error));
                }
                Err(_) if fs::read(&name).ok().as_deref() != Some(input.as_slice()) => {
                    name = format!("oxo-failure-{number}.in")
                }
                _ => break,
            }
        }
        Ok(Some(name))
    }

    /// The command that shows the failure in `saved` again.
    pub fn rerun(&self, saved: &str) -> String {
        let Trial { program, problem, size, tolerance } = self.trial;
        let (command, saved) =
            (typed(program.command.iter().map(|word| word.to_string_lossy())), typed([saved]));
        let mut line = format!("{command} < {saved} | oxo check {saved} - --problem {problem}");
        if *size != Size::CLASSIC {
            line += &format!(" --size {}x{} --line {}", size.rows(), size.columns(), size.line());
        }
        printable(&(line + if tolerance.spacing == Spacing::Exact { " --strict" } else { "" }))
    }
}

impl Smallest {
    fn presentation(&self) -> String {
        let Smallest { attempt: ref smallest, is_minimal, is_confirmed, .. } = *self;
        let input = String::from_utf8_lossy(&smallest.input);
        let boards = plural(smallest.tests.len() as u64, "board");
        let confirmed = format!("confirmed by a second run, has {boards}:\n");
        let mut text = match (is_confirmed, is_minimal) {
            (true, true) => format!("A smallest failing input, {confirmed}"),
            (true, false) => format!("The smallest failing input found, {confirmed}"),
            (false, _) => format!(
                "This input of {boards} failed once, but not in the same way when it was run again:\n"
            ),
        };
        let is_cut = input.lines().count() > SHOWN_INPUT_LINES;
        text +=
            &indented(input.lines().take(SHOWN_INPUT_LINES).chain(is_cut.then_some("(and more)")));
        let gives_another_answer =
            smallest.is_aligned && smallest.wrong.iter().any(|(_, said)| said.is_some());
        if is_confirmed && is_minimal && smallest.tests.len() > 1 && gives_another_answer {
            text += "It takes more than one board to fail: look for state that is kept from one case to the next.\n";
        }
        text + "\n"
    }
}

fn printable_lines(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).lines().map(|line| printable(line) + "\n").collect()
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("  {}\n", printable(&line.replace('\t', "    ")))).collect()
}
