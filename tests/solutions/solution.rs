//! A contestant's solution to both problems, which makes the mistake that its argument names.
//! The tests of `oxo test` compile it with `rustc`.

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn lines(board: &[u8], mark: u8) -> usize {
    LINES.iter().filter(|line| line.iter().all(|&index| board[index] == mark)).count()
}

fn count(board: &[u8], mark: u8) -> usize {
    board.iter().filter(|&&square| square == mark).count()
}

fn is_final(board: &[u8], mistake: &str) -> bool {
    let (x, o) = (count(board, b'X'), count(board, b'O'));
    match (lines(board, b'X'), lines(board, b'O')) {
        (2.., 0) if mistake == "refuses-two-lines" => false,
        (1.., 0) => x == o + 1 || mistake == "no-count-check",
        (0, 1..) => x == o,
        (0, 0) if x + o == 9 => x == 5 && !mistake.ends_with("forgets-draws"),
        (0, 0) => mistake == "accepts-unfinished" && (x == o || x == o + 1),
        _ => false,
    }
}

/// 1 if `mover` wins, -1 if `waiter` does.
fn value(board: &mut [u8], mover: u8, waiter: u8) -> i8 {
    if lines(board, waiter) > 0 {
        return -1;
    }
    let mut best = None;
    for index in 0..9 {
        if board[index] == b'B' && best != Some(1) {
            board[index] = mover;
            best = best.max(Some(-value(board, waiter, mover)));
            board[index] = b'B';
        }
    }
    best.unwrap_or(0)
}

fn winner(board: &mut [u8], mistake: &str) -> &'static str {
    let x_moves = count(board, b'X') == count(board, b'O') || mistake == "x-always-moves";
    match if x_moves { value(board, b'X', b'O') } else { -value(board, b'O', b'X') } {
        1 => "X wins the game.",
        -1 => "O wins the game.",
        _ if mistake == "no-full-stop" => "The game goes to the cat",
        _ => "The game goes to the cat.",
    }
}

fn main() {
    let mistake = std::env::args().nth(1).unwrap_or_default();
    let mut input = std::io::stdin().lines().map(Result::unwrap).peekable();
    let is_winner = input.next_if(|first| first.len() < 9).is_some();
    let mut x_had_a_line = false;
    for line in input.take_while(|line| line != "end" || mistake == "answers-end") {
        let mut board = format!("{line:9}").into_bytes();
        assert!(mistake != "crashes" || count(&board, b'O') < 8, "too many Os");
        while mistake == "loops" && count(&board, b'X') > 5 {
            std::thread::park();
        }
        if is_winner {
            println!("{}", winner(&mut board, &mistake));
            continue;
        }
        let is_poisoned = mistake == "leaks-state" && x_had_a_line && lines(&board, b'O') > 0;
        x_had_a_line = lines(&board, b'X') > 0;
        let valid = if mistake == "misspells" { "vaild" } else { "valid" };
        match mistake.as_str() {
            "prompts" | "prompts-and-forgets-draws" => print!("Enter board: "),
            "debugs" => println!("is {line} valid or not?"),
            _ => {}
        }
        println!("{}", if is_final(&board, &mistake) && !is_poisoned { valid } else { "invalid" });
    }
}
