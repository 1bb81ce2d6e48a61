//! The fields that a row must have, from the library's public API and the manual's names.

use std::sync::LazyLock;

use oxo_judge::fuzzing::AnalysisInternals;
use oxo_judge::{
    Analysis, AnalyzeOptions, Budget, Diagnostic, Engine, Outcome, Player, Reason, Record,
    ReviewOptions, Square, Undecided,
};
use serde_json::{Map, Value, json};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);

pub(super) type Facts = Map<String, Value>;

pub(super) fn of_board(record: &Record, mut options: AnalyzeOptions, has_played: bool) -> Facts {
    let (board, moves) = match (&record.board, &record.moves) {
        (Ok(board), Ok(moves)) => (*board, moves),
        (Err(fault), _) | (_, Err(fault)) => return of_fault(record, fault),
    };
    (options.to_move, options.played) =
        (record.to_move.clone().ok().flatten(), moves.first().copied());
    let analysis = ENGINE.analyze(board, options, &Budget::unlimited());
    if let (Err(fault), Reason::TurnUnknown) = (&record.to_move, analysis.reason) {
        return of_fault(record, fault);
    }
    let mut facts = of_state(record, &analysis, analysis.status());
    facts["best_moves"] = names(&analysis.best_moves);
    facts["plies"] = json!(analysis.plies);
    if has_played {
        facts["played_value"] = value(analysis.played_value);
        facts["grade"] = json!(analysis.grade.map(|grade| grade.name()));
    }
    if options.move_values {
        let moves = analysis.move_values.iter();
        let moves: Facts =
            moves.map(|it| (it.square.to_string(), value(it.outcome.map(Ok)))).collect();
        facts["move_values"] = if moves.is_empty() { Value::Null } else { moves.into() };
    }
    members(facts)
}

pub(super) fn of_game(record: &Record) -> Facts {
    let (moves, first) = match (record.board.as_ref().and(record.moves.as_ref()), &record.to_move) {
        (Ok(moves), Ok(first)) => (moves, first),
        (Err(fault), _) | (_, Err(fault)) => return of_fault(record, fault),
    };
    let mut options = ReviewOptions::default();
    options.first = first.unwrap_or(Player::X);
    let review = ENGINE.review(moves, options, &Budget::unlimited());
    let status = if review.illegal().is_some() { "illegal" } else { review.analysis.status() };
    let mut facts = of_state(record, &review.analysis, status);
    facts["length"] = json!(review.length());
    facts["first_mistake"] = json!(review.first_mistake().map(|mistake| mistake.number));
    facts["x_mistakes"] = json!(review.mistakes(Player::X));
    facts["o_mistakes"] = json!(review.mistakes(Player::O));
    members(facts)
}

/// The name and text of each cell that holds these facts in CSV.
pub(super) fn as_cells(facts: &Facts) -> Vec<(String, String)> {
    fn text(fact: &Value) -> String {
        match fact {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(" "),
            number => number.to_string(),
        }
    }
    let mut cells = Vec::new();
    for (name, fact) in facts {
        if name != "move_values" {
            cells.push((name.clone(), text(fact)));
            continue;
        }
        for square in ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"] {
            cells.push((format!("value_{square}"), text(&fact[square])));
        }
    }
    cells
}

fn of_fault(record: &Record, fault: &Diagnostic) -> Facts {
    members(json!({
        "input_line": record.line, "status": "error", "reason": fault.code(),
        "board": null, "value": null, "move": null, "winning_squares": null,
    }))
}

fn of_state(record: &Record, analysis: &Analysis, status: &str) -> Value {
    json!({
        "input_line": record.line,
        "board": analysis.board.to_string(),
        "status": status,
        "to_move": analysis.reason.to_move().map(|mover| format!("{mover:?}")),
        "value": value(analysis.value),
        "move": analysis.best_move.map(|square| square.to_string()),
        "winning_squares": names(&analysis.winning_squares),
    })
}

fn members(object: Value) -> Facts {
    serde_json::from_value(object).expect("it is an object")
}

fn names(squares: &[Square]) -> Value {
    if squares.is_empty() { Value::Null } else { squares.iter().map(Square::to_string).collect() }
}

fn value(value: Option<Result<Outcome, Undecided>>) -> Value {
    json!(value.map(|value| match value {
        Ok(Outcome::Win(Player::X)) => "x-wins",
        Ok(Outcome::Win(Player::O)) => "o-wins",
        Ok(Outcome::Draw) => "draw",
        Err(_) => "undecided",
    }))
}
