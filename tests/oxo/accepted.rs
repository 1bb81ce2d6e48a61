//! Input that the manual promises is read, and gives its own boards and games.
//!
//! Each line of `accepted.jsonl` is a drawing, table or log that was printed from known boards or
//! games. Its `rows` are those, each as its line, its board and any played move. A line goes only
//! with a break that `CHANGELOG.md` lists.

use serde_json::Value;

use crate::support::*;

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

#[test]
fn every_pinned_input_gives_its_pinned_rows() {
    for line in include_str!("accepted.jsonl").lines() {
        let case: Value = line.parse().unwrap();
        let arguments = [strings(&case["run"]), vec!["--format=json"]].concat();
        let ran = oxo(&arguments, case["input"].as_str().unwrap());
        let shown = |row: &str| {
            let row = fields(&row.parse().unwrap(), "input_line board played");
            row.trim_end_matches(" -").to_owned()
        };
        let rows: Vec<String> = ran.stdout.lines().map(shown).collect();
        assert_eq!(rows, strings(&case["rows"]), "{line}\n{}", ran.stderr);
        assert_eq!(ran.status, 0, "{line}");
    }
}
