//! What a review tells a person, against its moves, which `grades` has already checked.

use oxo_judge::{Grade, Illegal, Outcome, Player, Review, ReviewedMove};

pub(super) fn check(review: &Review, has_retries: bool) {
    check_totals(review);
    check_terminal_view(review);
    check_picture(review);
    for each in &review.moves {
        assert_eq!(each.grade.name(), documented_names(each.grade).0);
    }
    let last_grade = review.moves.last().map(|last| last.grade).filter(|_| !has_retries);
    assert_eq!(
        review.illegal().map(Illegal::name),
        last_grade.and_then(|grade| documented_names(grade).1)
    );
}

/// Those of the grade, and of its cause.
fn documented_names(grade: Grade) -> (&'static str, Option<&'static str>) {
    match grade {
        Grade::Best => ("best", None),
        Grade::Mistake => ("mistake", None),
        Grade::Undecided => ("undecided", None),
        Grade::Illegal(Illegal::Occupied) => ("illegal", Some("occupied")),
        Grade::Illegal(Illegal::OffBoard) => ("illegal", Some("off-board")),
        Grade::Illegal(Illegal::AfterEnd) => ("illegal", Some("after-end")),
        unknown => panic!("{unknown:?} is not in the manual"),
    }
}

fn graded(review: &Review, grade: Grade) -> Vec<&ReviewedMove> {
    review.moves.iter().filter(|each| each.grade == grade).collect()
}

fn flag(grade: Grade) -> &'static str {
    match grade {
        Grade::Mistake => "?",
        Grade::Undecided => "~",
        _ => "",
    }
}

fn legal_moves(review: &Review) -> impl Iterator<Item = &ReviewedMove> {
    review.moves.iter().filter(|each| !matches!(each.grade, Grade::Illegal(_)))
}

fn check_totals(review: &Review) {
    let (mistakes, undecided) = (graded(review, Grade::Mistake), graded(review, Grade::Undecided));
    for player in [Player::X, Player::O] {
        let own = mistakes.iter().filter(|mistake| mistake.player == player);
        assert_eq!(review.mistakes(player) as usize, own.count());
        let attempts = review.moves.iter().filter(|each| each.player == player).count();
        let legal = legal_moves(review).filter(|each| each.player == player).count();
        assert_eq!(review.illegal_attempts(player) as usize, attempts - legal);
    }
    assert_eq!(review.undecided_moves() as usize, undecided.len());
    let has_no_value = matches!(review.analysis.value, Some(Err(_)));
    assert_eq!(review.is_undecided(), has_no_value || !undecided.is_empty());
    // After an undecided move, a mistake may not be the first.
    let is_surely_first =
        |mistake: &&ReviewedMove| undecided.iter().all(|doubt| doubt.number > mistake.number);
    assert_eq!(review.first_mistake(), mistakes.first().copied().filter(is_surely_first));
}

fn check_terminal_view(review: &Review) {
    let view = review.to_string();
    let (board, caption) = view.split_once("\n\n").expect("a blank line follows the board");
    let rows: Vec<_> = board.lines().skip(1).collect();
    for each in legal_moves(review) {
        // The row's label comes first.
        let mut cells = rows[each.played.row as usize].split_whitespace().skip(1);

        let expected = format!("{}{}{}", each.player, each.number, flag(each.grade));
        assert_eq!(cells.nth(each.played.column as usize), Some(&*expected), "{view}");
    }
    let mistakes = graded(review, Grade::Mistake);
    assert_eq!(caption.matches("is a mistake").count(), mistakes.len(), "{view}");
    let is_flawless = mistakes.is_empty() && graded(review, Grade::Undecided).is_empty();
    let was_won = matches!(review.moves.first().map(|it| it.value), Some(Ok(Outcome::Win(_))));
    assert_eq!(caption.contains("lost from the start"), was_won, "{view}");
    assert!(is_flawless && !was_won || !caption.contains("Neither side"), "{view}");
}

/// The part of an SVG picture that draws each square, row by row.
pub(super) fn cells_of(picture: &str) -> Vec<&str> {
    picture.lines().filter(|line| line.starts_with("<g ")).collect()
}

fn check_picture(review: &Review) {
    let (picture, size) = (review.to_svg(), review.analysis.board.size());
    let cells = cells_of(&picture);
    assert_eq!(cells.len(), size.squares() as usize);
    for each in legal_moves(review) {
        let cell = cells[(each.played.row * size.columns() + each.played.column) as usize];

        let label = format!(">{}{}</text>", each.number, flag(each.grade));
        assert!(cell.contains(&label), "{each:?} in {cell}");
        assert_eq!(cell.contains("<path"), each.player == Player::X, "{each:?} in {cell}");
        assert_eq!(cell.contains("dasharray"), each.grade != Grade::Best, "{each:?} in {cell}");
    }
    assert_eq!(picture.contains("<polyline"), !review.analysis.winning_squares.is_empty());
    let numbered = cells.iter().filter(|cell| cell.contains("<text"));
    assert_eq!(numbered.count(), legal_moves(review).count());
}
