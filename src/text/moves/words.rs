//! The words of a list of moves, whatever they mean.

/// A sign, or a run of letters and digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// In bytes, from the start of the list.
    pub start: usize,
}

impl Word<'_> {
    pub fn is_comma(self) -> bool {
        matches!(self.text, "," | ";")
    }

    /// The bracket that closes it, if it opens one.
    pub fn closing_bracket(self) -> Option<&'static str> {
        match self.text {
            "[" => Some("]"),
            "(" => Some(")"),
            _ => None,
        }
    }

    /// Whether it stands where a move was not made, as people, JSON, Python, pandas and R write that.
    pub fn is_absence(self) -> bool {
        ["?", "null", "none", "nan", "na"].iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    /// Whether it is like the `1.` before a move.
    pub fn is_move_number(self) -> bool {
        let digits = self.text.trim_end_matches('.');
        (1..self.text.len()).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// A whole number, however large, also as pandas and numpy write one: `4.0`, `4.000e+00`.
    pub fn number(self) -> Option<i64> {
        let whole = self.text.strip_suffix(".0").unwrap_or(self.text);
        let digits = whole.strip_prefix('-').unwrap_or(whole);
        if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(whole.parse().unwrap_or(-1));
        }
        let number: f64 = self.text.contains("e+").then(|| self.text.parse().ok())??;
        (number.fract() == 0.0).then_some(number as i64)
    }

    /// The two sides of the dash in `1-2`.
    pub fn halves(self) -> Option<[Self; 2]> {
        let (row, column) = self.text.split_once('-').filter(|(_, it)| !it.starts_with('-'))?;
        Some([row, column].map(|text| Word { text, ..self }))
    }

    fn is_like(self, other: Word<'_>) -> bool {
        self.text.eq_ignore_ascii_case(other.text)
            || self.number().is_some_and(|number| Some(number) == other.number())
    }
}

/// The words of `list`, without any brackets round them all. Spaces and quotes only part them.
pub(super) fn words(list: &str) -> Vec<Word<'_>> {
    let is_gap = |sign: char| sign.is_whitespace() || "\"'".contains(sign);
    let is_sign = |sign: char| ",;[]()".contains(sign);
    let (mut words, mut rest) = (Vec::<Word<'_>>::new(), list);
    while let Some(gap) = rest.find(|sign| !is_gap(sign)) {
        let start = list.len() - rest.len() + gap;
        let length = list[start..].find(|sign| is_gap(sign) || is_sign(sign));
        let run = &list[start..length.map_or(list.len(), |length| start + length.max(1))];
        // Two tabs between moves have an empty field between them, as two commas would.
        let is_between_moves = words.last().is_some_and(|last| !last.is_comma()) && run != ",";
        if is_between_moves && rest[..gap].matches('\t').count() > 1 {
            words.extend([Word { text: ";", start }; 2]);
        }
        // In `1.b2`, the number is a word of its own.
        let name = run.split_once('.').map(|(_, after)| after.trim_start_matches('.'));
        let name = name.filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or_default();
        let number = run.len() - name.len();
        words.push(Word { text: &run[..number], start });
        words.extend((!name.is_empty()).then_some(Word { text: name, start: start + number }));
        rest = &list[start + run.len()..];
    }
    if is_wrapped(&words) {
        words.pop();
        words.remove(0);
    }
    words
}

/// How many words at the front of `words` are the `padding`: alone, or in brackets like a pair.
pub(super) fn padding_length(words: &[Word<'_>], padding: &[Word<'_>]) -> Option<usize> {
    const LONGEST_PAIR: usize = "(1,1)".len();
    let (inner, length) = match words[0].closing_bracket() {
        _ if padding.is_empty() => return None,
        Some(closing) => {
            let end = words.iter().take(LONGEST_PAIR).position(|word| word.text == closing)?;
            (&words[1..end], end + 1)
        }
        None => (words.get(..padding.len())?, padding.len()),
    };
    let is_sign = |word: &&Word<'_>| !word.is_comma();
    let mut signs = padding.iter().filter(is_sign).cycle();
    let is_next_sign = |word: &Word<'_>| signs.next().is_some_and(|sign| word.is_like(*sign));
    (inner.iter().any(|word| !word.is_comma()) && inner.iter().filter(is_sign).all(is_next_sign))
        .then_some(length)
}

/// Whether the first word opens a bracket that the last closes.
fn is_wrapped(words: &[Word<'_>]) -> bool {
    let [first, inner @ .., last] = words else { return false };
    let deeper = |depth: usize, word: &Word<'_>| match word.text {
        "[" | "(" => Some(depth + 1),
        "]" | ")" => depth.checked_sub(1),
        _ => Some(depth),
    };
    first.closing_bracket() == Some(last.text) && inner.iter().try_fold(0, deeper) == Some(0)
}
