//! Boards written in the signs that `--marks` names read back as they were, in lists and in cells.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{BoardInternals, CellReader, ClassicBoard, MarksInternals, Parser};
use oxo_judge::{Board, Diagnostic, Marks, Player, Problem, Size};

use crate::common::inputs::read_options;
use crate::common::skipping::done;
use crate::text::observe::{Event, events};

const USABLE: [&str; 10] =
    ["X", "x", "O", "1", "-1", "0", "é", "Cross", "a-sign-of-thirty-two-characters!", "."];
const BLANKS: [&str; 2] = ["", " "];
const UNUSABLE: [&str; 6] = ["a b", "a|b", "'", "a/b", "\x07", "a-sign-of-thirty-three-characters"];

#[derive(Arbitrary, Debug)]
pub(crate) struct Marked {
    /// For X, for O and for a blank.
    signs: [u8; 3],
    board: u16,
    layout: u8,
}

impl Marked {
    pub fn check(self) {
        let all = [&USABLE[..], &BLANKS, &UNUSABLE].concat();
        let signs = self.signs.map(|choice| all[usize::from(choice) % all.len()]);
        let [x, o, blank] = signs;
        let is_sound = [x, o].iter().all(|sign| USABLE.contains(sign))
            && !UNUSABLE.contains(&blank)
            && x != o
            && ![x, o].contains(&blank);
        let marks = signs.join(",").parse::<Marks>();
        assert_eq!(marks.is_ok(), is_sound, "{signs:?}");
        assert!(signs[..2].join(",").parse::<Marks>().is_err());
        let Ok(marks) = marks else { return done() };
        let player = |word: &str| marks.player(&word.chars().collect::<Vec<_>>());
        assert_eq!(signs.map(player), [Some(Player::X), Some(Player::O), None]);
        assert_eq!(player("cROSS"), player("Cross"));

        // A row of nothing but blanks that have no sign would be an empty line.
        let board = ClassicBoard(self.board % ClassicBoard::COUNT as u16).board();
        let board =
            [1, 4, 7].into_iter().fold(board, |board, index| board.with(index, Some(Player::O)));
        let squares: Vec<&str> =
            board.to_string().chars().map(|sign| signs["XO.".find(sign).unwrap_or(0)]).collect();
        let rows =
            |between: &str| squares.chunks(3).map(|row| row.join(between)).collect::<Vec<_>>();
        let are_letters = signs.iter().all(|sign| sign.chars().count() == 1);
        let text = match self.layout % 6 {
            0 if are_letters => rows("").join("/"),
            1 => rows(";").join("\n"),
            2 => rows("\t").join("\n"),
            3 => rows("|").join("\n"),
            4 => format!("[\"{}\"]", squares.join("\", \"")),
            _ => squares.join(","),
        };

        let cells = CellReader::new(Size::CLASSIC, marks.clone());
        assert_eq!(cells.board(&text), Ok(board), "{text:?}");
        assert_eq!(cells.board_across(squares.iter(), false), Ok(board), "{squares:?}");
        if are_letters {
            assert_eq!(cells.board_across(rows("").iter(), false), Ok(board), "{squares:?}");
            assert!(
                cells.likeness(&squares[1..].concat()).is_mistyped_board()
                    && !cells.likeness("A name").is_mistyped_board()
            );
        }
        assert!(cells.is_square(x) && !cells.is_square("name"));
        let spoiled =
            squares.iter().enumerate().map(|(index, &sign)| if index == 5 { "#" } else { sign });
        let fault = cells.board_across(spoiled, false).expect_err("that is no sign");
        assert_eq!((fault.0, fault.1.code()), (5, "bad-square"));

        check_spaces_as_blanks(board);
        check_numbered_blanks(self.board, self.layout);
        if self.layout == 0 {
            check_near_boards();
        }

        let options = read_options(Some(Problem::FinalState), false, oxo_judge::Size::CLASSIC);
        let file = format!("{text}\n,,\n{text}\nend\n,,\n");
        if blank.is_empty() {
            // Inside a grid, separators alone are a row of blanks.
            let grid = format!("{x},{o},\n,,\n,,\nend\n");
            let found = events(Parser::with_marks(options, marks.clone()), [grid.as_bytes()]);
            assert!(
                matches!(&found[..], [Event::Case(case)] if case.board.to_string() == "XO......."),
                "{found:?}"
            );
        }
        let found = events(Parser::with_marks(options, marks), [file.as_bytes()]);
        let name = |event: &Event| match event {
            Event::Case(case) if case.board == board => "board".into(),
            Event::Warning(why) | Event::Fault(why) => why.code().to_owned(),
            _ => panic!("{event:?} in {file:?}"),
        };
        let expected: &[&str] =
            if blank.is_empty() { &["board", "empty-row", "board"] } else { &["board"; 2] };
        assert_eq!(found.iter().map(name).collect::<Vec<_>>(), expected, "{file:?}");
    }
}

/// A cell has two ends, so under the usual marks its spaces are blanks, also on several lines.
fn check_spaces_as_blanks(board: Board) {
    let (spaced, cells) =
        (board.to_string().replace('.', " "), CellReader::new(Size::CLASSIC, Marks::default()));
    let rows = [&spaced[..3], &spaced[3..6], &spaced[6..]];
    for between in ["", "/", "\n", "\r\n"] {
        assert_eq!(cells.board(&(rows.join(between) + between.trim_matches('/'))), Ok(board));
    }
    assert_eq!(cells.board_across(rows.iter(), false), Ok(board));
    let code = |read: Result<Board, (usize, Diagnostic)>| {
        read.map_err(|(cell, why)| (cell, why.code().to_owned()))
    };
    assert_eq!(
        code(cells.board_across([rows[0], "XO", rows[2]].iter(), false)),
        Err((1, "bad-grid".into()))
    );
    let squares: Vec<_> = spaced.chars().map(|sign| sign.to_string().trim().to_owned()).collect();
    assert_eq!(cells.board_across(squares.iter(), true), Ok(board));
    let first_empty = spaced.find(' ').map(|cell| (cell, "bad-separator".into()));
    assert_eq!(code(cells.board_across(squares.iter(), false)), first_empty.map_or(Ok(board), Err));
    assert!(cells.board("XO-OX_..X").is_err());
    if board.blanks().len() == 6 {
        // No board is read out of more than a line's worth, and that is too slow to try on each.
        let is_read =
            [4087, 4088].map(|ends| cells.board(&(spaced.clone() + &"\n".repeat(ends))).is_ok());
        assert_eq!(is_read, [true, false]);
    }
}

/// On a board of any size, a blank may show its number, row by row or as on a keypad.
fn check_numbered_blanks(marks: u16, choice: u8) {
    let (rows, columns) = [(2, 3), (3, 2), (3, 4), (4, 4)][usize::from(choice % 4)];
    let (size, is_keypad) = (Size::new(rows, columns, 2).expect("it fits"), choice & 4 != 0);
    let x = u64::from(marks) & ((1 << size.squares()) - 1);
    let sign = |index: u32| {
        let row = if is_keypad { rows - 1 - index / columns } else { index / columns };
        if x >> index & 1 == 1 {
            "X".into()
        } else {
            (row * columns + index % columns + 1).to_string()
        }
    };
    let mut signs = Vec::from_iter((0..size.squares()).map(sign));
    let marks = format!("X,O,1..{}", size.squares()).parse().expect("these marks are sound");
    let cells = CellReader::new(size, marks);
    assert_eq!(cells.board(&signs.join(",")).ok(), Board::from_bitboards(size, x, 0), "{signs:?}");
    signs.swap(0, 1);
    assert!(x & 3 == 3 || cells.board(&signs.join(",")).is_err(), "{signs:?}");
}

/// A mistyped board must not be taken for the name of a column.
fn check_near_boards() {
    let cells = CellReader::new(Size::CLASSIC, Marks::default());
    for near in ["XOXOZOXOX", "XO", "×××", "XOX", "12121", "XOXOX1234", "XO-O", "2024"] {
        assert!(cells.likeness(near).is_mistyped_board(), "{near}");
    }
    for name in ["board", "Game 1", "a1", "XOXOzzzz", "1234abcd", "game_id"] {
        assert!(!cells.likeness(name).is_mistyped_board(), "{name}");
    }
    let cells = CellReader::new(Size::CLASSIC, "A,C,E".parse().expect("these marks are sound"));
    assert_eq!(
        ["AC", "ACE", "ACEzz", "ACEzzz"].map(|cell| cells.likeness(cell).is_mistyped_board()),
        [true, true, true, false]
    );
}
