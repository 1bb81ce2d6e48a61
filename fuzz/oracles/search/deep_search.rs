//! The solver's own claims, on positions too early for brute force. Budgets count nodes, so that
//! every finding replays.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{BudgetInternals, Rules, Scheduler, SolverInternals, audit, ranked_moves};
use oxo_judge::{AnalyzeOptions, Budget, Engine, Outcome, Player, Size, Solver, Square};

use crate::common::games::MiddleGame;
use crate::common::plain::{Grid, Minimax, holds_line, lines_of, squares_in};
use crate::common::skipping::skip;

const NODES: u64 = 1500;
const PLAIN_BLANKS: u32 = 8;

/// Empty boards with their published values, and about one and a half times the nodes that each
/// takes: a rule that had stopped pruning would pass every other test.
const PUBLISHED: [([u32; 3], Outcome, u64); 7] = [
    ([4, 4, 4], Outcome::Draw, 95),
    ([4, 5, 4], Outcome::Draw, 520),
    ([4, 6, 4], Outcome::Draw, 7000),
    ([5, 5, 4], Outcome::Draw, 7800),
    ([5, 6, 4], Outcome::Win(Player::X), 1100),
    ([6, 6, 5], Outcome::Draw, 120),
    ([8, 8, 4], Outcome::Win(Player::X), 2400),
];

/// A position in the middle of a game, and the claim to test on it.
#[derive(Arbitrary, Debug)]
pub struct Input {
    claim: Claim,
    game: MiddleGame,
}

#[derive(Arbitrary, Debug)]
enum Claim {
    /// Each zone in the table holds even if the attacker has every square outside it, and each
    /// winning move there wins.
    Table,
    Pairing,
    /// The value is the same with this rule switched off.
    Without(u8),
    /// A table that other sizes, other lines and a search cut short have used changes nothing.
    UsedTable {
        interrupted_after: u8,
    },
    /// Nor do many checks, a table that grows, or threads. A finding with threads may take several
    /// runs to show again.
    LongSearch {
        has_threads: bool,
    },
    /// What a search with few quiet moves failed to find never comes to count as proved.
    LimitedSearch {
        gifts: u16,
    },
    /// A cancel that arrives as the search takes this turn stops it there.
    Cancel {
        at_check: u8,
    },
    /// An empty board has the value in [`PUBLISHED`].
    Published,
    /// Each known defence holds against an attacker who has every square outside its zone.
    Defences,
    /// A run of threats that is said to win does.
    ForcingRun,
}

fn solve(solver: &Solver, grid: &Grid, nodes: u64) -> Option<Outcome> {
    let budget = Budget::unlimited().at_most_nodes(nodes);
    let value = solver.solve(grid.position(), &budget).ok();
    assert!(
        budget.nodes() <= nodes + 1 && (value.is_some() || budget.nodes() >= nodes),
        "{grid:?}"
    );
    value
}

fn assert_agree(first: Option<Outcome>, second: Option<Outcome>, grid: &Grid) {
    let Some((first, second)) = first.zip(second) else { return skip() };
    assert_eq!(first, second, "{grid:?}");
}

/// Checks one input.
pub fn check(Input { claim, game: MiddleGame(grid) }: Input) {
    let solver = Solver::with_table_size(1 << 14);
    match claim {
        Claim::Table => check_table(&solver, &grid),
        Claim::Defences => check_defences(&grid),
        Claim::ForcingRun => {
            check_forcing_run(&grid);
            check_win_zones(&grid);
        }
        Claim::Pairing => check_pairings(&grid),
        Claim::LimitedSearch { gifts } => check_limited_search(&solver, &grid, gifts),
        Claim::Cancel { at_check } => check_cancel(&solver, &grid, (at_check % 4).into()),
        Claim::Published => check_published(&grid),
        Claim::Without(rule) => {
            let Some(value) = solve(&solver, &grid, NODES) else { return skip() };
            let plainer = Solver::with_table_size(1 << 16).using(Rules::without(rule));
            assert_agree(Some(value), solve(&plainer, &grid, 4 * NODES), &grid);
        }
        Claim::LongSearch { has_threads } => {
            let threads = if has_threads { 2 } else { 1 };
            let other = Solver::with_table_size(150 << 10)
                .with_threads(threads)
                .using(Rules { large_quotas: false, ..Rules::ALL });
            let budget = Budget::unlimited().at_most_nodes(3 * NODES);
            let found = other.solve(grid.position(), &budget).ok();
            assert_agree(solve(&solver, &grid, 2 * NODES), found, &grid);
            assert_eq!((other.threads(), audit::threads_in_use(&other)), (threads, 0));
            // With a new table, so that a helper may be the one to find the move.
            let rules = Rules { large_quotas: false, ..Rules::ALL };
            let engine =
                Engine::new(Solver::with_table_size(150 << 10).with_threads(threads).using(rules));
            let facts = engine.analyze(grid.board(), AnalyzeOptions::default(), &budget);
            let next = grid.play(facts.best_move.expect("the game goes on"));
            let after = next.outcome().or_else(|| solve(&solver, &next, 2 * NODES));
            assert_agree(after, facts.value.and_then(Result::ok), &grid);
        }
        Claim::UsedTable { interrupted_after } => {
            let (rows, columns, line) = (grid.size.rows(), grid.size.columns(), grid.size.line());
            solve(&solver, &grid, interrupted_after.into());
            // The same bits, which under another size or line are another position.
            let sizes = [
                (rows, columns, line + 1),
                (columns, rows, line),
                (rows, columns, line - 1),
                (rows, columns, line),
            ];
            let others = sizes
                .into_iter()
                .filter_map(|(rows, columns, line)| Size::new(rows, columns, line).ok());
            for other in others
                .map(|size| Grid { size, ..grid.clone() })
                .filter(|other| other.outcome().is_none())
            {
                let fresh = Solver::with_table_size(1 << 14);
                assert_agree(
                    solve(&solver, &other, NODES / 4),
                    solve(&fresh, &other, NODES / 4),
                    &other,
                );
            }
        }
    }
}

fn check_published(grid: &Grid) {
    let game = [grid.size.rows(), grid.size.columns(), grid.size.line()];
    let published = PUBLISHED.iter().find(|known| known.0 == game && grid.count(b'X') == 0);
    let Some(&(_, value, nodes)) = published else { return skip() };
    let solver = Solver::default();
    assert_eq!(solve(&solver, grid, nodes), Some(value), "{grid:?}");
    assert_eq!(solve(&solver, grid, nodes / 2), Some(value), "the table keeps the proof");
    assert_eq!(format!("{solver:?}"), "Solver { .. }", "a log line must not hold the table");

    let lines_through = |square: &Square| {
        let marks = grid.play(*square).marks(b'X');
        lines_of(grid.size).iter().filter(|&line| line & marks != 0).count()
    };
    assert!(
        ranked_moves(grid.position())
            .iter()
            .map(|next| Reverse(lines_through(&next.0)))
            .is_sorted()
    );
    if game == [4, 5, 4] {
        let search = |rules, most| {
            let budget = Budget::unlimited().at_most_nodes(most);
            let solver = Solver::with_table_size(1 << 16).using(rules);
            (solver.solve(grid.position(), &budget).is_ok(), budget.nodes())
        };
        let (_, usual) = search(Rules::ALL, nodes);
        assert_eq!([usual - 1, usual].map(|most| search(Rules::ALL, most).0), [false, true]);
    }
}

/// Cancels its budget at one check. Until then it claims that each time slice was long in coming, which
/// must not count against the time for a search.
#[derive(Debug)]
struct Canceller {
    budget: Budget,
    at_check: u64,
    checks: AtomicU64,
    nodes_at_cancel: OnceLock<u64>,
}

impl Scheduler for Canceller {
    fn wait(&self, _: Option<Instant>) -> Duration {
        if self.checks.fetch_add(1, Relaxed) == self.at_check {
            self.budget.cancel();
            self.nodes_at_cancel.get_or_init(|| self.budget.nodes());
        }
        Duration::from_secs(30)
    }
}

fn check_cancel(solver: &Solver, grid: &Grid, at_check: u64) {
    let budget = Budget::per_search(Duration::ZERO).shared_from_now();
    let canceller = Arc::new(Canceller {
        budget: budget.clone(),
        at_check,
        checks: 0.into(),
        nodes_at_cancel: OnceLock::new(),
    });
    let value = solver.solve(grid.position(), &budget.clone().taking(canceller.clone()));
    assert_eq!(
        canceller.nodes_at_cancel.get().copied(),
        value.err().map(|_| budget.nodes()),
        "{grid:?}"
    );
    assert_eq!(budget.wait_for_time_slice(), value.is_ok());
    // The next search shares that time.
    assert_eq!(solver.solve(grid.position(), &budget), value);
    // A search of 512 nodes makes a check, and so does each run of shorter ones.
    assert!(budget.nodes() <= 512 * at_check + 4096, "{grid:?}");
}

fn check_table(solver: &Solver, grid: &Grid) {
    solve(solver, grid, NODES / 2);
    let (size, all) = (grid.size, u64::MAX >> (64 - grid.size.squares()));
    let claims = audit::claims(solver);
    for &audit::Claim { attacker, defender, zone, winning_move, win_zone } in
        claims.iter().step_by(claims.len() / 6 + 1)
    {
        let blanks = all & !(attacker | defender);
        if let Some(zone) = zone {
            let enlarged = attacker | blanks & !zone;
            assert!(!holds_line(size, enlarged), "{zone:x} for {attacker:x} against {defender:x}");
            assert_ne!(
                attacker_wins(size, enlarged, defender),
                Some(true),
                "{zone:x} for {attacker:x} against {defender:x}"
            );
        } else {
            assert!(winning_move.is_power_of_two() && winning_move & blanks != 0);
            for extra in squares_in(blanks & !win_zone).step_by(7).take(2) {
                assert_win_stands(size, attacker, defender | extra);
            }
            let replies = squares_in(blanks ^ winning_move).step_by(5);
            for defended in replies.map(|reply| defender | reply).take(3) {
                assert!(
                    !holds_line(size, defended)
                        && attacker_wins(size, attacker | winning_move, defended) != Some(false)
                );
            }
        }
    }
}

fn assert_win_stands(size: Size, attacker: u64, defender: u64) {
    let solver = Solver::with_table_size(1 << 14).using(Rules { win_zones: false, ..Rules::ALL });
    let budget = Budget::unlimited().at_most_nodes(NODES / 8);
    let is_spoiled =
        audit::attacker_wins(&solver, size, attacker, defender, &budget) == Some(false);
    assert!(!is_spoiled, "{attacker:x} against {defender:x} on {size}");
}

/// The defender gets a mark outside each zone in turn, on the line that it has come furthest with.
fn check_win_zones(grid: &Grid) {
    let ((attacker, mut defender), size) = (grid.sides(), grid.size);
    let (solver, budget) =
        (Solver::with_table_size(1 << 14), Budget::unlimited().at_most_nodes(NODES / 4));
    for zone in
        audit::win_zones(&solver, size, [attacker, defender], 3, &budget).into_iter().flatten()
    {
        let free = u64::MAX >> (64 - size.squares()) & !(attacker | defender | zone);
        let lines = lines_of(size);
        let progress = |&square: &u64| {
            let open = lines.iter().filter(|&line| line & square != 0 && line & attacker == 0);
            open.map(|line| (line & defender).count_ones()).max()
        };
        defender |= squares_in(free).max_by_key(progress).unwrap_or(0);
        if !holds_line(size, defender) {
            assert_win_stands(size, attacker, defender);
        }
    }
}

fn check_defences(grid: &Grid) {
    const BYTES: usize = 1 << 15;
    let solver = Solver::with_table_size(BYTES);
    solve(&solver, grid, NODES);
    let (size, all) = (grid.size, u64::MAX >> (64 - grid.size.squares()));
    let defences = audit::defences(&solver);
    assert!(defences.len() * size_of::<u64>() <= BYTES / 2);
    for &(defender, zone) in defences.iter().step_by(defences.len() / 3 + 1) {
        let attacker = all & !(defender | zone);
        let may_hold = |reply| {
            holds_line(size, defender | reply)
                || attacker_wins(size, attacker, defender | reply) != Some(true)
        };
        let holds = !holds_line(size, attacker) && (zone == 0 || squares_in(zone).any(may_hold));
        assert!(holds, "{zone:x} for {defender:x} on {size}");
    }
}

fn check_forcing_run(grid: &Grid) {
    let (attacker, defender) = grid.sides();
    if let Some(square) = audit::forcing_run(grid.size, attacker, defender) {
        let mut threats = PlainThreats { lines: lines_of(grid.size).to_vec(), moves_left: 3000 };
        assert!(threats.may_win_by(square, attacker, defender), "{square:x} on {grid:?}");
    }
}

/// Tries every run of threats.
struct PlainThreats {
    lines: Vec<u64>,
    moves_left: u32,
}

impl PlainThreats {
    /// The blanks that lie in a line which lacks just so many of `marks`.
    fn lacking(&self, count: u32, marks: u64, opponent: u64) -> u64 {
        let open = self.lines.iter().filter(|&line| line & opponent == 0);
        let lacks = open.map(|line| line & !marks).filter(|lack| lack.count_ones() == count);
        lacks.fold(0, |all, lack| all | lack)
    }

    /// Also true once it has run out of moves.
    fn may_win_by(&mut self, square: u64, attacker: u64, defender: u64) -> bool {
        if self.moves_left == 0 || self.lacking(1, attacker, defender) & square != 0 {
            return true;
        }
        self.moves_left -= 1;
        let attacker = attacker | square;
        let threats = self.lacking(1, attacker, defender);
        if threats == 0 || self.lacking(1, defender, attacker) != 0 {
            return false;
        }
        let defender = defender | threats;
        threats.count_ones() > 1
            || squares_in(self.lacking(2, attacker, defender))
                .any(|next| self.may_win_by(next, attacker, defender))
    }
}

/// Gives the attacker squares until it wins, since the first such win is the slowest to find.
fn check_limited_search(solver: &Solver, grid: &Grid, gifts: u16) {
    let ((mut attacker, defender), size) = (grid.sides(), grid.size);
    let budget = Budget::unlimited().at_most_nodes(NODES);
    let chosen = squares_in(grid.marks(b'.')).zip(0..16).filter(|(_, nth)| gifts >> nth & 1 == 1);
    for gift in [0].into_iter().chain(chosen.map(|(square, _)| square)).take(5) {
        attacker |= gift;
        if holds_line(size, attacker) {
            return skip();
        } else if attacker_wins(size, attacker, defender) == Some(true) {
            let is_held =
                audit::is_held_on_second_search(solver, size, [attacker, defender], &budget);
            return assert!(!is_held, "{attacker:x} against {defender:x} on {size}");
        }
    }
}

/// Whether the attacker, who is to move, can force a win. Zones take no part in finding out.
fn attacker_wins(size: Size, attacker: u64, defender: u64) -> Option<bool> {
    if size.squares() - (attacker | defender).count_ones() <= PLAIN_BLANKS {
        return Some(Minimax::new(size, attacker, defender).value() == 1);
    }
    let solver = Solver::with_table_size(1 << 13).using(Rules { zones: false, ..Rules::ALL });
    audit::attacker_wins(
        &solver,
        size,
        attacker,
        defender,
        &Budget::unlimited().at_most_nodes(NODES / 4),
    )
}

/// The pairs are disjoint blanks, and each line that is still open holds one of them whole.
fn check_pairings(grid: &Grid) {
    let (mover, waiter) = grid.sides();
    for (attacker, defender) in [(mover, waiter), (waiter, mover)] {
        let Some((zone, pairs)) =
            audit::pairing(grid.size, attacker, defender, defender.rotate_left(1))
        else {
            continue;
        };
        let paired = pairs.iter().fold(0, |paired, pair| paired | pair);
        assert!(paired == zone && paired & !grid.marks(b'.') == 0, "{grid:?}");
        assert!(
            pairs.iter().all(|pair| pair.count_ones() == 2)
                && paired.count_ones() as usize == 2 * pairs.len(),
            "{grid:?}"
        );
        let is_stopped =
            |line: &u64| line & defender != 0 || pairs.iter().any(|pair| pair & !line == 0);
        assert!(lines_of(grid.size).iter().all(is_stopped), "{pairs:x?} on {grid:?}");
    }
}

/// A switch that did nothing would make the comparison without its rule an empty one.
#[test]
fn each_rule_changes_the_count_of_nodes() {
    let nodes = |rules| {
        PUBLISHED.map(|([rows, columns, line], ..)| {
            let budget = Budget::unlimited().at_most_nodes(20_000);
            let start = oxo_judge::Position::start(Size::new(rows, columns, line).unwrap());
            let _ = Solver::with_table_size(1 << 16).using(rules).solve(start, &budget);
            budget.nodes()
        })
    };
    let usual = nodes(Rules::ALL);
    for rule in 0..Rules::SWITCHES {
        assert_ne!(nodes(Rules::without(rule)), usual, "rule {rule}");
    }
}
