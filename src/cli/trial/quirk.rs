//! Finds the answers in output that has a prompt, debugging text or a misspelled word among them.

use crate::problem::{Answer, Problem};
use crate::text::excerpt;

/// Something that a program does to its output, whatever the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct OutputQuirk {
    pub kind: Kind,
    /// The first such text, escaped and cut short.
    pub example: String,
    /// The answers that it spoils.
    pub spoiled: usize,
    /// The index of the first test at which it shows.
    pub first_test: usize,
    /// An answer that it also writes without its full stop, or in other letters.
    pub inexact: Option<Answer>,
}

/// In the order in which they are tried: each takes more lines for answers than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    ExtraLines,
    Misspelling(Answer),
    TextBefore,
    TextAfter,
}

/// What a line gives, and what is wrong with it.
type Reading<'a> = (Option<Answer>, Option<(Kind, &'a str)>);

/// The quirk and the answers, if looking past one leaves exactly `count` answers.
pub(super) fn see_through(
    output: &[u8],
    problem: Problem,
    count: usize,
) -> Option<(OutputQuirk, Vec<Answer>)> {
    let output = String::from_utf8_lossy(output);
    let texts = || output.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<Reading<'_>> = texts().map(|line| read(line, problem)).collect();
    let looking_past = |most: Kind| {
        let answer = |&(answer, flaw): &Reading<'_>| {
            answer.filter(|_| flaw.is_none_or(|(kind, _)| kind <= most))
        };
        let answers: Vec<Answer> = lines.iter().filter_map(answer).collect();
        let has_flaw = |line: &Reading<'_>| line.1.is_some();
        let is_spoiled = |line: &Reading<'_>| answer(line).is_some() && has_flaw(line);
        let first = lines.iter().position(is_spoiled).or(lines.iter().position(has_flaw))?;
        let (kind, text) = lines[first].1.filter(|_| answers.len() == count)?;
        let inexact = texts().zip(&lines).find_map(|(text, line)| {
            let is_misspelled = matches!(line.1, Some((Kind::Misspelling(_), _)));
            answer(line).filter(|answer| !is_misspelled && !text.contains(answer.as_str()))
        });
        let shown = excerpt(&text.chars().take(200).collect::<Vec<_>>(), 0).text;
        let quirk = OutputQuirk {
            inexact,
            kind: if is_spoiled(&lines[first]) { kind } else { Kind::ExtraLines },
            example: shown.replace(r"\x20", " "),
            spoiled: lines.iter().filter(|line| is_spoiled(line)).count(),
            first_test: lines[..first].iter().filter_map(answer).count().min(count - 1),
        };
        Some((quirk, answers))
    };
    [Kind::ExtraLines, Kind::Misspelling(Answer::Invalid), Kind::TextBefore, Kind::TextAfter]
        .into_iter()
        .find_map(looking_past)
}

fn read(line: &str, problem: Problem) -> Reading<'_> {
    // The longest first, since "invalid" holds "valid".
    let answers = match problem {
        Problem::Winner => &[Answer::Draw, Answer::XWins, Answer::OWins][..],
        Problem::FinalState => &[Answer::Invalid, Answer::Valid],
    };
    let plain = |text: &str| text.trim_end_matches('.').to_ascii_lowercase();
    let lower = plain(line);
    let distance = |answer: Answer| {
        let right = plain(answer.as_str());
        // Measuring a long line would be slow, and it is no slip of the finger anyway.
        let is_far = lower.len().abs_diff(right.len()) > 3;
        if is_far { usize::MAX } else { strsim::osa_distance(&lower, &right) }
    };
    let mut nearest: Vec<_> = answers.iter().map(|&answer| (distance(answer), answer)).collect();
    nearest.sort();
    let held = answers.iter().find_map(|&answer| {
        let start = lower.rfind(&plain(answer.as_str()))?;
        // "not valid" and "unvalid" are not "valid" with something before it.
        let is_changed = lower[..start].ends_with(|letter: char| letter.is_ascii_alphabetic())
            || lower[..start].ends_with("not ");
        Some((answer, start)).filter(|_| !is_changed)
    });
    let after = |answer: Answer| &line[plain(answer.as_str()).len()..];
    match (nearest[0], held) {
        ((0, answer), _) => (Some(answer), None),
        (_, Some((answer, 0))) if !after(answer).starts_with(char::is_alphabetic) => {
            (Some(answer), Some((Kind::TextAfter, after(answer).trim_start_matches('.'))))
        }
        (_, Some((answer, start @ 1..))) => {
            (Some(answer), Some((Kind::TextBefore, &line[..start])))
        }
        ((slips, answer), _) if slips <= 2 + answer.as_str().len() / 16 && slips < nearest[1].0 => {
            (Some(answer), Some((Kind::Misspelling(answer), line)))
        }
        _ => (None, Some((Kind::ExtraLines, line))),
    }
}

impl OutputQuirk {
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::ExtraLines => "extra-lines",
            Kind::Misspelling(_) => "misspelling",
            Kind::TextBefore | Kind::TextAfter => "text-beside-answers",
        }
    }

    /// Completes "The program ...".
    pub fn description(&self) -> String {
        let (example, boards) = (&self.example, crate::text::plural(self.spoiled as u64, "board"));
        let advice =
            "Print nothing but the answers, and send prompts and debugging text to standard error.";
        let harm = format!("so a judge finds no answer for {boards}");
        let mut text = match self.kind {
            Kind::ExtraLines => {
                format!("prints lines that are no answers, such as \"{example}\". {advice}")
            }
            Kind::Misspelling(answer) => format!("writes \"{example}\" for \"{answer}\", {harm}."),
            Kind::TextBefore => format!("prints \"{example}\" before an answer, {harm}. {advice}"),
            Kind::TextAfter => format!("prints \"{example}\" after an answer, {harm}. {advice}"),
        };
        if let Some(answer) = self.inexact {
            let check = "check its letters and any full stop";
            text += &format!("\nIt also does not write \"{answer}\" exactly: {check}.");
        }
        text
    }
}
