//! Tells when the results contradict what was assumed about an input. It sees no text, so it holds for
//! every kind. `docs/analyze.md` has the same rules, under "Doubts".

use super::options::RecordOptions;
use super::record::Record;
use crate::buffers::Buffer;
use crate::game::{Board, First, Player, Position, Square};
use crate::problem::play;
use crate::text::{Code, Diagnostic, Notation, Setting};

/// Hears of the records of one input, which may be several files.
#[derive(Debug)]
pub(crate) struct Doubts {
    options: RecordOptions,
    seen: Seen,
    /// The records that were offered, faulty ones too.
    offered: usize,
    /// The first record of the opening that is in doubt by itself.
    doubtful_record: Option<Diagnostic>,
    /// What the opening showed, once it was whole.
    of_opening: Option<Option<Diagnostic>>,
}

/// Counts of the sound records, and of their moves.
#[derive(Debug, Default)]
struct Seen {
    first_line: u64,
    records: u64,
    unreachable: u64,
    legal_only_if_o_began: u64,
    with_equal_counts: u64,
    illegal_games: u64,
    games_of_one_move: u64,
    moves: u64,
    occupied: u64,
    off_board: u64,
}

impl Doubts {
    pub fn new(options: &RecordOptions) -> Doubts {
        let (options, seen) = (options.clone(), Seen::default());
        Doubts { options, seen, offered: 0, doubtful_record: None, of_opening: None }
    }

    pub fn see(&mut self, records: &[Record]) {
        for record in records {
            match record.content() {
                Ok((board, moves)) => self.count(record, board, moves),
                Err(fault) if fault.code() == Code::DoubtfulInput.name() => {
                    self.doubtful_record.get_or_insert_with(|| fault.clone());
                }
                Err(_) => {}
            }
            self.offered += 1;
            if self.offered == Buffer::OpeningLines.size() {
                self.of_opening = Some(self.error_so_far());
            }
        }
    }

    pub fn has_seen_opening(&self) -> bool {
        self.of_opening.is_some()
    }

    /// The error that must come before any row, given that nothing more is seen before the first.
    pub fn error_of_opening(&self, has_ended: bool) -> Option<Diagnostic> {
        // A program that sends one record and waits gets its row, and may go on.
        let is_telling = self.offered > 1 || has_ended;
        self.of_opening.clone().unwrap_or_else(|| self.error_so_far().filter(|_| is_telling))
    }

    /// The error for the whole input, or else any warning.
    pub fn at_end(&self) -> Result<Option<Diagnostic>, Diagnostic> {
        let placed = |doubt: Diagnostic| doubt.at(self.seen.first_line, 0);
        self.error().map_or_else(|| Ok(self.warning().map(placed)), |error| Err(placed(error)))
    }

    fn error_so_far(&self) -> Option<Diagnostic> {
        self.doubtful_record.clone().or_else(|| self.at_end().err())
    }

    #[inline]
    fn count(&mut self, record: &Record, board: Board, moves: &[Square]) {
        let (seen, size) = (&mut self.seen, board.size());
        if seen.records == 0 {
            seen.first_line = record.line;
        }
        seen.records += 1;
        seen.games_of_one_move += u64::from(moves.len() == 1);
        seen.moves += moves.len() as u64;
        seen.off_board += moves.iter().filter(|it| it.index(size).is_none()).count() as u64;
        let is_taken =
            |square: &Square| square.index(size).is_some() && board.get(*square).is_some();
        seen.occupied += u64::from(moves.first().is_some_and(is_taken));

        let reached = |first| Position::with_first(board, first).ok();
        let position = match self.options.first_on_boards() {
            First::X => reached(Player::X),
            First::O => reached(Player::O),
            First::Either => reached(Player::X).or_else(|| reached(Player::O)),
        };
        let Some(mut position) = position else {
            seen.unreachable += 1;
            seen.legal_only_if_o_began += u64::from(reached(Player::O).is_some());
            return;
        };
        seen.with_equal_counts += u64::from(board.count(Player::X) == board.count(Player::O));
        let mut illegal = 0;
        for &square in moves.iter().filter(|_| self.options.games) {
            match play(position, square) {
                Ok((_, next)) => position = next,
                Err(_) => illegal += 1,
            }
        }
        let usual = if self.options.retries { moves.len() / 2 } else { 0 };
        seen.illegal_games += u64::from(illegal > usual);
    }

    /// An assumption that the input contradicts, where the rows themselves would not show it.
    fn error(&self) -> Option<Diagnostic> {
        let (options, seen) = (&self.options, &self.seen);
        let may_be_o_first = seen.unreachable > 0 && seen.unreachable == seen.legal_only_if_o_began;
        let assumes_names = options.notation == Notation::Name && !options.is_notation_known;
        let assumes_whole_games =
            options.games && options.kind.is_none() && options.main_column().is_none();
        let has_only_lone_moves = seen.records > 1 && seen.games_of_one_move == seen.records;
        Some(if options.assumes_first() && may_be_o_first && seen.with_equal_counts > 0 {
            doubt("some boards are legal only if O began, so on those with equal counts it may be O's turn")
                .suggest("if O began, give", Setting::First(First::O))
                .suggest("if either may have, give", Setting::First(First::Either))
                .suggest("if X did, give", Setting::First(First::X))
        } else if assumes_names && seen.moves > 1 && 2 * seen.off_board > seen.moves {
            doubt("most moves are off the board, so they may not be names such as b2")
                .suggest("rewrite them as numbers, and give", self.other_notations())
                .suggest("if they are names, give", Setting::Notation(vec![Notation::Name]))
        } else if assumes_whole_games && has_only_lone_moves {
            let log = Setting::All(vec![Setting::GameColumn(None), Setting::PlayedColumn(None)]);
            doubt("every game has one move, so each record may be only a move")
                .suggest("if so, put each game on one line, or give", log)
                .suggest("if not, say where the games are with", Setting::Column(None))
                .suggest("or what kind of input it is with", Setting::InputKind(None))
        } else {
            return None;
        })
    }

    /// A doubt about what the user declared, or about rows that say `unreachable` or `illegal` themselves.
    fn warning(&self) -> Option<Diagnostic> {
        let (options, seen) = (&self.options, &self.seen);
        let is_most = |count: u64, all: u64| seen.records > 1 && 2 * count > all;
        let usual_share = if options.retries { 2 } else { 10 };
        let is_much_off_board = seen.off_board > 0
            && (seen.off_board == seen.moves
                || seen.records > 1 && usual_share * seen.off_board >= seen.moves);
        let is_classic = options.size == Default::default();
        let (is_unpadded, is_unplaced) =
            (options.padding.is_none(), options.main_column().is_none());
        Some(if is_most(seen.unreachable, seen.records) {
            doubt("most boards are unreachable")
                .advise("the signs for X and O may be the other way round")
                .suggest_if(options.assumes_first(), "if O began, give", Setting::First(First::O))
        } else if is_most(seen.illegal_games, seen.records) {
            let if_id = "if an id is among the moves, pick those out with";
            doubt("most games are illegal")
                .suggest_if(is_unpadded, "if they are padded, give", Setting::Padding(None))
                .suggest_if(!options.retries, "if players tried again, give", Setting::Retries)
                .suggest_if(is_unplaced, if_id, Setting::Column(None))
                .suggest("for another notation, give", self.other_notations())
                .suggest_if(is_classic, "for larger boards, give", Setting::TheirSize)
                .suggest("if these are boards, use", Setting::Records)
        } else if is_much_off_board {
            doubt("many moves are off the board")
                .suggest("for another notation, give", self.other_notations())
                .suggest_if(is_classic, "for larger boards, give", Setting::TheirSize)
        } else if is_most(seen.occupied, seen.moves) {
            doubt("most played moves are on occupied squares")
                .advise("the boards may follow their moves; give each move the board before it")
        } else {
            return None;
        })
    }

    fn other_notations(&self) -> Setting {
        let is_other = |it: &Notation| ![Notation::Name, self.options.notation].contains(it);
        Setting::Notation(Notation::ALL.into_iter().filter(is_other).collect())
    }
}

fn doubt(seen: &str) -> Diagnostic {
    Diagnostic::new(Code::DoubtfulInput, seen, "")
}
