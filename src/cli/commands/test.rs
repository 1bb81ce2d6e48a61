//! `oxo test`

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::cli::failure::{Exit, Failure, REJECTED, SUCCESS};
use crate::cli::terminal::{self, Severity};
use crate::cli::trial::{Attempt, Ending, Groups, Outcome, Program, Trial, shrink};
use crate::cli::{flags, signals, verdict};
use crate::judge::{CheckOptions, Engine, Random, Verdict, all_tests};
use crate::problem::Problem;
use crate::solver::Budget;
use crate::text::{ReadOptions, STATEMENT_MAX_COUNT, Tolerance, plural, printable};

/// The statement sets no limit. This many is like a contest's file, and quick to shrink.
const FINAL_STATE_BOARDS_PER_FILE: usize = 1000;
const SHOWN_INPUT_LINES: usize = 12;

/// Run your own solution on every legal board (not in a sandbox)
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  oxo test --problem final-state -- python3 solution.py")]
pub(crate) struct Test {
    /// The problem
    #[arg(long, value_parser = flags::problem())]
    problem: Problem,
    /// Wall-clock time for each input file
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = flags::seconds)]
    time_limit: Duration,
    /// Check the output as `oxo check --strict` does
    #[arg(long)]
    strict: bool,
    /// Where to save a failing input [default: oxo-failure.in, numbered if that is taken]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The solution and its arguments. It reads standard input and writes standard output
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// What running every file showed.
#[derive(Default)]
struct Survey {
    boards: usize,
    files: u64,
    groups: Groups,
    /// The first of the gravest failures.
    failed: Option<Attempt>,
}

impl Test {
    pub(super) fn run(self) -> Exit {
        let program = Program { command: self.command.clone(), time_limit: self.time_limit };
        let trial = Trial { program, problem: self.problem, tolerance: Tolerance::of(self.strict) };
        super::block_on(async {
            // The program has its own process group, so Ctrl-C reaches it only through this.
            tokio::select! {
                biased;
                () = signals::stop_or_hang_up()? => Err(Failure::Interrupted),
                exit = self.judge(&trial) => exit,
            }
        })
    }

    async fn judge(&self, trial: &Trial) -> Exit {
        let Survey { boards, files, groups, failed } = self.survey(trial).await?;
        let Some(failed) = failed else {
            terminal::print_verdict(format!("accepted: all {boards} boards, in {files} files\n"))?;
            return Ok(SUCCESS);
        };
        let suspects = groups.boards();
        let extent = match (failed.is_aligned, suspects.len()) {
            (false, _) => format!("within the first {boards} boards"),
            (true, 0) => format!("with the right answer for all {boards} boards"),
            (true, wrong) => format!("on {wrong} of {boards} boards"),
        };
        let outcome = failed.outcome;
        terminal::print_verdict(format!(
            "{} {extent}\n{}",
            outcome.name(),
            groups.describe(self.problem)
        ))?;

        let suspects = if failed.is_aligned { suspects.as_slice() } else { &[] };
        let (smallest, is_minimal) = shrink(trial, failed, suspects).await?;
        let is_confirmed = trial.attempt(&smallest.tests).await?.outcome == outcome;
        let input = trial.input(&smallest.tests);
        let evidence = self.evidence(trial, &input, &smallest);
        terminal::print_verdict(format!(
            "\n{}\n{evidence}",
            present(&input, &smallest, is_minimal, is_confirmed)
        ))?;
        let saved = self.save(&input)?;
        terminal::print_verdict(format!(
            "\nSaved as {}. To run it again:\n  {}\n",
            printable(&saved),
            self.rerun(&saved)
        ))?;
        Ok(REJECTED)
    }

    async fn survey(&self, trial: &Trial) -> Result<Survey, Failure> {
        let mut tests = all_tests(self.problem);
        // In listing order, neighbours are too alike to expose state that leaks between cases.
        Random::new(0).shuffle(&mut tests);
        let per_file = match self.problem {
            Problem::Winner => STATEMENT_MAX_COUNT as usize,
            Problem::FinalState => FINAL_STATE_BOARDS_PER_FILE,
        };
        let (mut survey, progress) = (
            Survey::default(),
            ProgressBar::new(tests.len() as u64).with_finish(indicatif::ProgressFinish::AndClear),
        );
        for file in tests.chunks(per_file) {
            let attempt = trial.attempt(file).await?;
            if survey.files == 0 {
                attempt
                    .warnings
                    .iter()
                    .for_each(|warning| terminal::diagnose("<output>", Severity::Warning, warning));
            }
            (survey.boards, survey.files) = (survey.boards + file.len(), survey.files + 1);
            progress.inc(file.len() as u64);
            if !attempt.is_aligned {
                return Ok(Survey { failed: Some(attempt), ..survey });
            }
            survey.groups.add(self.problem, &attempt);
            let is_wrong =
                |attempt: &Attempt| attempt.outcome == Outcome::Checked(Verdict::WrongAnswer);
            if attempt.outcome != Outcome::ACCEPTED
                && survey.failed.as_ref().is_none_or(|first| is_wrong(&attempt) && !is_wrong(first))
            {
                survey.failed = Some(attempt);
            }
        }
        Ok(survey)
    }

    /// What went wrong in one run.
    fn evidence(&self, trial: &Trial, input: &str, attempt: &Attempt) -> String {
        let ending = match attempt.ran.ending {
            Ending::TimeLimit => {
                format!("The program was ended after {:?}; see --time-limit.", self.time_limit)
            }
            Ending::OutputLimit => {
                "The program was ended for printing far more than the answers.".into()
            }
            Ending::Exited(status) if !status.success() => {
                format!("The program ended with {status}.")
            }
            Ending::Exited(_) => {
                let reading = ReadOptions { problem: Some(self.problem), ..ReadOptions::default() };
                let options = CheckOptions { reading, tolerance: trial.tolerance };
                let checked = Engine::default().check(
                    input.as_bytes(),
                    attempt.ran.stdout.as_slice(),
                    options,
                    &Budget::unlimited(),
                );
                return checked.map_or_else(
                    |error| format!("{error}\n"),
                    |checked| verdict::describe("<output>", &checked),
                );
            }
        };
        match String::from_utf8_lossy(&attempt.ran.stderr).as_ref() {
            "" => ending + "\n",
            stderr => format!("{ending} Its standard error ends:\n{}", indented(stderr.lines())),
        }
    }

    fn save(&self, input: &str) -> Result<String, Failure> {
        if let Some(path) = &self.save {
            fs::write(path, input).map_err(Failure::io("write", path.display()))?;
            return Ok(path.display().to_string());
        }
        let mut name = String::from("oxo-failure.in");
        for number in 2.. {
            match File::create_new(&name).and_then(|mut file| file.write_all(input.as_bytes())) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(Failure::io("write", name)(error));
                }
                Err(_) if fs::read(&name).ok().as_deref() != Some(input.as_bytes()) => {
                    name = format!("oxo-failure-{number}.in")
                }
                _ => break,
            }
        }
        Ok(name)
    }

    fn rerun(&self, saved: &str) -> String {
        // Quoting fails only on a NUL, which no argument can hold.
        let quote = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let command: Vec<_> =
            self.command.iter().map(|word| quote(&word.to_string_lossy())).collect();
        let (saved, strict) = (quote(saved), if self.strict { " --strict" } else { "" });
        printable(&format!(
            "{} < {saved} | oxo check {saved} - --problem {}{strict}",
            command.join(" "),
            self.problem
        ))
    }
}

fn present(input: &str, smallest: &Attempt, is_minimal: bool, is_confirmed: bool) -> String {
    let boards = plural(smallest.tests.len() as u64, "board");
    let mut text = if is_confirmed {
        let claim = if is_minimal {
            "A smallest failing input"
        } else {
            "The smallest failing input found"
        };
        format!("{claim}, confirmed by a second run, has {boards}:\n")
    } else {
        format!(
            "This input of {boards} failed once, but not in the same way when it was run again:\n"
        )
    };
    let is_cut = input.lines().count() > SHOWN_INPUT_LINES;
    text += &indented(input.lines().take(SHOWN_INPUT_LINES).chain(is_cut.then_some("(and more)")));
    let gives_another_answer =
        smallest.is_aligned && smallest.wrong.iter().any(|(_, line)| line.said.is_some());
    if is_confirmed && is_minimal && smallest.tests.len() > 1 && gives_another_answer {
        text += "It takes more than one board to fail: look for state that is kept from one case to the next.\n";
    }
    text
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("  {}\n", printable(&line.replace('\t', "    ")))).collect()
}
