//! The rules that say which fields hold the board or the game, for tables and JSON alike.

use std::collections::BTreeMap;

use super::contents::Contents;
use super::layout::Place;
use super::names::{by_name, by_number, in_their_order, numbered_runs, usual_places};
use crate::records::formats::{index_of_name, index_of_number};
use crate::records::open_error::{OpenError, list_of};
use crate::text::{Code, Diagnostic, Setting};

/// The text of each field that a record has, with that field's index.
pub(super) type Values = Vec<(usize, String)>;

/// The fields of the opening records.
pub(super) struct Sample<'a> {
    pub contents: &'a Contents,
    /// None if there is no header.
    pub names: Vec<String>,
    pub width: usize,
    pub records: Vec<Values>,
    /// Keys stand in no order that could make them the squares of a board.
    pub are_keys: bool,
}

impl Sample<'_> {
    /// The fields that `wanted` stands for, by their names or else their numbers.
    pub fn given(&self, wanted: &str, widest: usize) -> Option<Vec<usize>> {
        let size = self.contents.options.size;
        by_name(&self.names, wanted, size).or_else(|| by_number(&self.names, wanted, widest, size))
    }

    /// The same for one field, or for the two halves of a pair, in whichever order those stand.
    pub fn given_pair(&self, wanted: &str) -> Option<Vec<usize>> {
        let field = |name: &str| {
            let by_number = || index_of_number(name).filter(|&index| index < self.width);
            index_of_name(&self.names, name).or_else(by_number)
        };
        let halves = || wanted.splitn(2, "..").map(field).collect();
        field(wanted).map(|only| vec![only]).or_else(halves)
    }

    /// The fields to read where no option says, and whether their contents chose them. `listing`
    /// describes all that there are.
    pub fn find(&self, listing: impl Fn() -> String) -> Result<(Vec<usize>, bool), Diagnostic> {
        let options = &self.contents.options;
        let is_object =
            |text: &str| text.starts_with('{') || !options.games && text.starts_with("[{");
        let is_nested =
            || self.are_keys && self.records.iter().flatten().all(|(_, it)| is_object(it));
        let mut places = usual_places(&self.names, options);
        if places.len() == 1 {
            return Ok((places.remove(0), false));
        } else if self.width == 1 && !is_nested() {
            return Ok((vec![0], false));
        } else if !options.games {
            places = self.places_with_boards();
        }
        if places.len() == 1 {
            return Ok((in_their_order(&self.names, places.remove(0), options.size), true));
        }
        Err(self.refusal(&places, &listing()))
    }

    /// Those that hold boards in at least half as many records as any other does.
    pub fn places_with_boards(&self) -> Vec<Vec<usize>> {
        let (runs, mut counts) = (self.runs(), BTreeMap::new());
        for values in &self.records {
            for place in runs.boards_in(values, self.contents) {
                *counts.entry(place).or_insert(0) += 1;
            }
        }
        let most = counts.values().copied().max().unwrap_or(0);
        counts.into_iter().filter(|&(_, count)| 2 * count >= most).map(|(place, _)| place).collect()
    }

    /// Fields that are numbered alike are a run of their own, if they are enough for a board. So are
    /// any other columns that stand side by side.
    pub fn runs(&self) -> Runs {
        let options = &self.contents.options;
        let squares = options.size.squares() as usize;
        let mut is_free = vec![!self.are_keys; self.width];
        let mut order = Vec::new();
        for run in numbered_runs(&self.names).into_iter().filter(|run| run.len() >= squares) {
            run.iter().for_each(|&index| is_free[index] = false);
            order.extend(run.into_iter().map(Some).chain([None]));
        }
        order.extend((0..self.width).map(|index| is_free[index].then_some(index)));
        // A move or a turn can look like one more square.
        let others = [&options.played_column, &options.to_move_column].into_iter().flatten();
        let others: Vec<usize> = others.filter_map(|it| self.given_pair(it)).flatten().collect();
        let mut slots = vec![None; self.width];
        for (slot, index) in order.into_iter().enumerate() {
            if let Some(index) = index.filter(|index| !others.contains(index)) {
                slots[index] = Some(slot);
            }
        }
        Runs { slots }
    }

    /// Those of the turn and of the played move, which `find` gives by what the options call them.
    /// `fields` describes all that there are.
    pub fn other_places(
        &self,
        find: impl Fn(&str) -> Option<Place>,
        fields: &str,
    ) -> Result<(Option<Place>, Option<Place>), OpenError> {
        let options = &self.contents.options;
        let (is_log, to_move) =
            (options.game_id_column().is_some(), options.to_move_column.as_deref());
        if options.games && !is_log && options.played_column.is_some() {
            // The moves have the squares, and may have the players too.
            return Ok((to_move.and_then(find), None));
        }
        let place = |wanted: Option<&str>, setting: Setting| {
            let absent = |wanted| OpenError::no_such_column(setting, wanted, fields);
            wanted.map(|wanted| find(wanted).ok_or_else(|| absent(wanted))).transpose()
        };
        let played = options.played_column.as_ref().or(options.column.as_ref().filter(|_| is_log));
        if is_log && played.is_none() {
            let fault =
                Diagnostic::new(Code::BadMove, format!("each move is in one of {fields}"), "");
            let fault = fault.suggest("say which with", Setting::PlayedColumn(None));
            return Err(OpenError::BadOption(fault));
        }
        let played = place(played.map(String::as_str), Setting::PlayedColumn(None))?;
        Ok((place(to_move, Setting::ToMoveColumn(None))?, played))
    }

    pub fn no_main_column(&self, fields: &str) -> OpenError {
        let options = &self.contents.options;
        let setting = match options.game_id_column() {
            Some(_) => Setting::GameColumn(None),
            None => Setting::Column(None),
        };
        OpenError::no_such_column(setting, options.main_column().unwrap_or_default(), fields)
    }

    /// That of the field at `index`, or else its number.
    pub fn name(&self, index: usize) -> String {
        match self.names.get(index) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => (index + 1).to_string(),
        }
    }

    fn shares_its_name(&self, index: usize) -> bool {
        let Some(name) = self.names.get(index) else { return false };
        self.names.iter().filter(|other| other.trim() == name.trim()).count() > 1
    }

    /// Refuses an option that could mean either of two columns.
    pub fn check_given_names(&self) -> Result<(), OpenError> {
        let names = self.contents.options.named_columns().flat_map(|wanted| wanted.split(".."));
        for name in names.filter(|name| index_of_number(name).is_none()) {
            if index_of_name(&self.names, name).is_some_and(|index| self.shares_its_name(index)) {
                let message = format!("several columns are named '{}'", list_of([name]));
                let help = "give the number of the one that you mean, counted from 1";
                return Err(OpenError::BadOption(Diagnostic::new(Code::BadRecord, message, help)));
            }
        }
        Ok(())
    }

    /// `place`, as an option would give it.
    pub fn flag(&self, place: &[usize]) -> String {
        let (first, last) = (place[0], place[place.len() - 1]);
        let needs_numbers = self.shares_its_name(first) || self.shares_its_name(last);
        let end = |index| if needs_numbers { format!("{}", index + 1) } else { self.name(index) };
        if first == last { end(first) } else { format!("{}..{}", end(first), end(last)) }
    }

    /// Says that `place` was chosen by its contents, unless there was no other choice.
    pub fn note(&self, place: &[usize], flag: &str) -> Option<Diagnostic> {
        let is_other =
            |(index, text): &(usize, String)| !place.contains(index) && !text.trim().is_empty();
        self.records.iter().flatten().any(is_other).then(|| chosen(flag))
    }

    fn refusal(&self, places: &[Vec<usize>], listing: &str) -> Diagnostic {
        let options = &self.contents.options;
        let noun = if options.games { "games" } else { "boards" };
        // In a run that is longer than a board, no stretch is likelier than the next.
        let overlap = places.windows(2).any(|pair| pair[0].get(1) == pair[1].first());
        let refusal = |code, found: String| {
            Diagnostic::new(code, format!("found {found} {listing}"), "")
                .suggest(format!("say where the {noun} are with"), Setting::Column(None))
        };
        if overlap {
            return refusal(Code::SeveralBoards, "more squares than a board has in".into());
        } else if !places.is_empty() {
            let flags = list_of(places.iter().map(|place| self.flag(place)));
            let found = format!("{noun} in several places: {flags}; among");
            return refusal(Code::SeveralBoards, found);
        } else if options.games {
            let log = [Setting::GameColumn(None), Setting::PlayedColumn(None)];
            let log = &log[..if options.played_column.is_some() { 1 } else { 2 }];
            return refusal(Code::BadMove, "no games by their names in".into())
                .suggest("if each record is one move, give", Setting::All(log.into()))
                .suggest("if these are boards, use", Setting::Records);
        }
        let (size, has_usual_marks) = (options.size, !options.marks.are_given());
        let place = if self.are_keys { "at the top level, among" } else { "in" };
        refusal(Code::MissingBoard, format!("no {}x{} boards {place}", size.rows(), size.columns()))
            .suggest_if(has_usual_marks, "for other signs, give", Setting::PlayerMarks(None))
            .suggest_if(size == Default::default(), "for other boards, give", Setting::TheirSize)
            .suggest("if these are moves, use", Setting::Games)
    }
}

/// The note for boards that were found at `flag` by their contents.
pub(super) fn chosen(flag: &str) -> Diagnostic {
    Diagnostic::new(Code::PlaceChosen, format!("reading boards from `{}`", list_of([flag])), "")
        .suggest("to say so, give", Setting::Column(Some(flag.into())))
}

/// Each field with its first value, for a message.
pub(super) fn with_values<'a>(fields: impl Iterator<Item = (String, &'a str)>) -> String {
    let shown = |(name, value): (String, &str)| match value.char_indices().nth(24) {
        Some((end, _)) => format!("{name} ({}...)", &value[..end]),
        None => format!("{name} ({value})"),
    };
    list_of(fields.map(shown))
}

/// The order in which fields could be the squares of a board.
pub(super) struct Runs {
    /// For each field, a number that is one more than that of the field before it in its run.
    slots: Vec<Option<usize>>,
}

impl Runs {
    /// Every place in which a record has a board: one field, or one for each square.
    pub fn boards_in(&self, values: &Values, contents: &Contents) -> Vec<Vec<usize>> {
        let (mut places, mut squares) = (Vec::new(), Vec::new());
        for (index, text) in values {
            let is_filled = !text.trim().is_empty();
            if is_filled && contents.is_board(text) {
                places.push(vec![*index]);
            } else if let Some(&Some(slot)) = self.slots.get(*index)
                && (!is_filled || contents.cells.is_square(text))
            {
                squares.push((slot, *index, is_filled));
            }
        }
        squares.sort_unstable();
        for run in squares.windows(contents.options.size.squares() as usize) {
            let is_unbroken = run[0].0 + run.len() - 1 == run[run.len() - 1].0;
            if is_unbroken && run.iter().any(|&(.., is_filled)| is_filled) {
                places.push(run.iter().map(|&(_, index, _)| index).collect());
            }
        }
        places
    }
}
