//! The settings that would read a log of play, guessed from its names. They are only ever suggested.

use super::column::index_of_name;
use super::fields::turn;
use super::json_value::Json;
use super::record::RecordOptions;
use crate::text::{Notation, Setting};

/// No more records are looked at, and no more of their fields.
const SAMPLE: usize = 64;

const GAMES: [&str; 5] = ["game", "match", "episode", "session", "id"];
const PLAYERS: [&str; 7] = ["player", "mark", "symbol", "side", "piece", "to_move", "turn"];
const SQUARES: [&str; 7] = ["move", "cell", "square", "position", "pos", "action", "index"];
const PAIRS: [[&str; 2]; 4] = [["row", "col"], ["row", "column"], ["r", "c"], ["y", "x"]];

/// For `records` of one move each, which are the texts of the fields with these `names`.
pub(super) fn flags_for_records(
    names: &[String],
    records: &[Vec<String>],
    options: &RecordOptions,
) -> Option<Setting> {
    let has_part = |part| names.iter().find(|name| name.to_lowercase().contains(part));
    let game = Setting::GameColumn(Some(GAMES.into_iter().find_map(has_part)?.clone()));
    Some(Setting::All(vec![game, flags_for_moves(names, records, options)?]))
}

/// For a JSON `list` of moves that are objects or tuples.
pub(super) fn flags_for_list(list: Json<'_>, options: &RecordOptions) -> Option<Setting> {
    let moves = list.elements();
    let first = moves.first()?;
    let names: Vec<String> = match first.is_object() {
        true => first.members().into_iter().map(|(key, _)| key).collect(),
        false => (1..=first.elements().len()).map(|nth| nth.to_string()).collect(),
    };
    flags_for_moves(&names, &table_of(&moves, &names), options)
}

/// The texts that the first `records` have under the first `names`.
pub(super) fn table_of(records: &[Json<'_>], names: &[String]) -> Vec<Vec<String>> {
    let texts = |record: &Json<'_>| {
        let text = |name: &String| record.at(name).first().map(|it| it.text().into_owned());
        names.iter().take(2 * SAMPLE).map(|name| text(name).unwrap_or_default()).collect()
    };
    records.iter().take(SAMPLE).map(texts).collect()
}

fn flags_for_moves(
    names: &[String],
    records: &[Vec<String>],
    options: &RecordOptions,
) -> Option<Setting> {
    let records = &records[..records.len().min(SAMPLE)];
    let column = |index: usize| records.iter().filter_map(move |fields| fields.get(index));
    let named = |name: &str| index_of_name(names, name);
    let has_marks = |&index: &usize| column(index).all(|it| turn(it, &options.marks).is_ok());
    let numbers = [("1,2,0", ["1", "2"]), ("1,-1,0", ["1", "-1"]), ("0,1,.", ["0", "1"])];
    let marks_in = |index: usize| {
        numbers.iter().find(|(_, signs)| column(index).all(|it| signs.contains(&it.trim())))
    };
    let is_tuple = names.first().is_some_and(|name| name == "1");
    let player = match is_tuple {
        true => (0..names.len().min(SAMPLE)).find(has_marks),
        false => PLAYERS
            .into_iter()
            .filter_map(named)
            .find(|it| has_marks(it) || marks_in(*it).is_some()),
    };
    let others = || (0..names.len()).filter(|&index| Some(index) != player).collect();
    let pairs = PAIRS.iter().filter_map(|halves| halves.iter().map(|it| named(it)).collect());
    let mut places = pairs
        .chain(SQUARES.into_iter().filter_map(named).map(|index| vec![index]))
        .chain((is_tuple && player.is_some() && names.len() <= 3).then(others));
    let notations_of = |place: &Vec<usize>| -> Vec<Notation> {
        let fitting = |notation: Notation| {
            let text = |fields: &Vec<String>| {
                place.iter().filter_map(|&it| fields.get(it).cloned()).collect::<Vec<_>>().join(";")
            };
            records
                .iter()
                .filter(|it| notation.moves_on_board(&text(it), options.size) == Some(1))
                .count()
        };
        let most = Notation::ALL.into_iter().map(fitting).max().unwrap_or(0);
        let is_likely =
            |&notation: &Notation| fitting(notation) == most && 2 * most >= records.len();
        Notation::ALL.into_iter().filter(is_likely).collect()
    };
    let place = places.find(|place| !notations_of(place).is_empty())?;
    let halves: Vec<&str> = place.iter().map(|&index| names[index].as_str()).collect();
    let mut flags = vec![Setting::PlayedColumn(Some(halves.join("..")))];
    if let Some(player) = player {
        flags.push(Setting::ToMoveColumn(Some(names[player].clone())));
        let marks = marks_in(player).filter(|_| !has_marks(&player));
        flags.extend(marks.map(|(marks, _)| Setting::PlayerMarks(Some(marks.to_string()))));
    }
    let notations = notations_of(&place);
    flags.extend((!notations.contains(&options.notation)).then_some(Setting::Notation(notations)));
    Some(Setting::All(flags))
}
