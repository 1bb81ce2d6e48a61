//! The work of reading a file must not outgrow the file.
//!
//! Work that is done again reaches no new code, so nothing draws a fuzzer towards it. This is a fixed
//! sweep instead. Callgrind counts its instructions, which needs no counter in the code, and no clock.

use std::process::Command;

use oxo_judge::RecordOptions;
use oxo_judge::fuzzing::Buffer;

use super::memory::{assert_memory_is_bounded, read_all, repeat};
use crate::common::shrinking::Shrunk;

/// The shorter of the two files has so many bytes of units, and the longer four times as many.
const BYTES: usize = 2000;
const COUNTED: &str = "*memory::read_all";

/// A head, a unit to repeat, a tail, and how to read them.
type Shape = ([String; 3], RecordOptions);

fn shapes() -> Vec<Shape> {
    let (boards, mut games) = (RecordOptions::default(), RecordOptions::default());
    games.games = true;
    let mut log = games.clone();
    (log.game_column, log.played_column) = (Some("g".into()), Some("m".into()));
    let mut shapes = Vec::from(
        [
            (["", "X,", "\nX,O\n"], &boards),
            (["", "XO.......,", "\na,b\n"], &boards),
            (["X", "0", "|Z\n"], &boards),
            (["{", r#""k#":"XO.......","#, r#""k":0}"#], &boards),
            (["", "1.a", "\n"], &games),
            (["{", r#""m#":"b2","#, r#""m0":"a1"}"#], &games),
            (["m0", ",m#", "\nb2,a1\n"], &games),
            (["", r#"{"k#":1,"moves":"b2 a1"}"#, "\n"], &games),
            (["g,m\n", "#,b2\n", ""], &log),
        ]
        .map(|(parts, options)| (parts.map(String::from), options.clone())),
    );
    let table = format!("name,board\n{}", "a,XO.......\n".repeat(8));
    for (head, pieces, options) in [
        (&*table, &["a", ",", "\"", "\n", "\",\"\n"][..], &boards),
        (r#"[{"board":"XO......."},"#, &["[", "]", "{", ",", "\"", "\n"], &boards),
        ("XO.......\n", &["X|O|.\n", " | | \n", "-----\n", "\n"], &boards),
        ("b2 a1\n", &["b2 ", "(", ",", "\n"], &games),
    ] {
        for (nth, first) in pieces.iter().enumerate() {
            for second in &pieces[nth..] {
                let parts = [head, &format!("{first}{second}"), ""].map(String::from);
                shapes.push((parts, options.clone()));
            }
        }
    }
    shapes
}

#[test]
fn no_shape_makes_the_memory_grow() {
    for (parts, options) in shapes() {
        assert_memory_is_bounded(parts.each_ref().map(String::as_bytes), &options);
    }
}

#[test]
#[ignore = "the test below runs it"]
fn under_callgrind() {
    // The opening is read several times over, which would hide the rest.
    let _shrunk = Shrunk::to(&[(Buffer::OpeningLines, 8), (Buffer::OpeningBytes, 1)]);
    for (parts, options) in shapes() {
        let (count, parts) = (BYTES / parts[1].len(), parts.each_ref().map(String::as_bytes));
        for file in [repeat(parts, count), repeat(parts, 4 * count)] {
            assert!(file.len() >= BYTES / 2);
            read_all(std::hint::black_box(&file), &options);
        }
    }
}

#[test]
#[ignore = "needs valgrind"]
fn no_shape_makes_the_instructions_grow_faster_than_the_file() {
    let report = concat!(env!("CARGO_TARGET_TMPDIR"), "/callgrind.out");
    let run = Command::new("valgrind")
        .args(["--tool=callgrind", "--combine-dumps=yes", "--collect-atstart=no"])
        .args(["--toggle-collect", "--dump-after"].map(|flag| format!("{flag}={COUNTED}")))
        .arg(format!("--callgrind-out-file={report}"))
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "work::under_callgrind"])
        .output()
        .expect("valgrind is installed");
    assert!(run.status.success(), "{run:?}");
    let report = std::fs::read_to_string(report).unwrap();
    let counts = report.lines().filter_map(|line| line.strip_prefix("totals: ")?.parse().ok());
    let counts: Vec<u64> = counts.filter(|&count| count > 0).collect();
    assert_eq!(counts.len(), 2 * shapes().len());
    // Linear work grows fourfold, and quadratic work sixteenfold.
    let too_dear = shapes().into_iter().zip(counts.chunks(2)).filter(|(_, it)| it[1] > 5 * it[0]);
    let too_dear = Vec::from_iter(too_dear.map(|((parts, _), counts)| (parts, counts)));
    assert!(too_dear.is_empty(), "{too_dear:?}");
}
