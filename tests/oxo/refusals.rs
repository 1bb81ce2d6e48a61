//! Input with two readings is refused alike by the shell, the service and the library.

use oxo_judge::{Board, Budget, Engine, FileJudge, Problem, ReadOptions, Size, Transcript};
use tonic::Code;

use crate::support::*;

/// The answers to a file and the code and line of its rejection, on which the three must agree.
async fn judged(
    client: &mut Client,
    problem: Option<Problem>,
    file: &str,
) -> (String, Option<(String, u64)>) {
    let (mut options, mut transcript) = (ReadOptions::default(), Transcript::default());
    options.problem = problem;
    let mut judge = FileJudge::new(Engine::default(), options, Budget::unlimited());
    let outcome =
        judge.feed(file.as_bytes(), &mut transcript).and_then(|()| judge.finish(&mut transcript));
    let answers: String = transcript.answers().iter().map(|it| format!("{it}\n")).collect();
    let fault = outcome.err().map(|it| (it.diagnostic().code().to_owned(), it.diagnostic().line()));

    let flag = problem.map(|problem| format!("--problem={problem}"));
    let ran = oxo(&["judge"].into_iter().chain(flag.as_deref()).collect::<Vec<_>>(), file);
    assert_eq!((&ran.stdout, ran.status), (&answers, i32::from(fault.is_some())), "{file}");
    assert!(fault.iter().all(|(code, _)| ran.stderr.contains(&format!("error[{code}]"))));

    let problem = match problem {
        None => pb::Problem::Unspecified,
        Some(Problem::Winner) => pb::Problem::Winner,
        Some(_) => pb::Problem::FinalState,
    } as i32;
    let request = pb::JudgeTextRequest { problem, ..chunk(file) };
    let stream = client.judge_text(tokio_stream::iter([request])).await.unwrap().into_inner();
    let (responses, status) = drain(stream).await;
    let rejection = responses.last().and_then(|last| last.rejection.clone());
    assert_eq!(joined_output(&responses), answers);
    let help = rejection.as_ref().map(|it| it.help.clone()).unwrap_or_default();
    assert_eq!(rejection.map(|it| (it.code, it.line)), fault);
    assert_eq!(status.map(|it| it.code()), fault.as_ref().map(|_| Code::InvalidArgument));

    let check = pb::CheckRequest {
        problem,
        input: Some(pb::check_request::Input::InputText(file.into())),
        output: Some(pb::check_request::Output::OutputText(answers.clone())),
        ..Default::default()
    };
    let status = client.check(check).await.err();
    assert!(status.iter().all(|it| it.message().ends_with(&help)), "{status:?}");
    assert_eq!(status.map(|it| it.code()), fault.as_ref().map(|_| Code::InvalidArgument));
    (answers, fault)
}

#[tokio::test]
async fn a_contest_file_with_two_readings_is_refused_after_the_answers_before_it() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let named = Some(Problem::FinalState);
    for (problem, file, answers, code, line) in [
        (None, "XOXOXOXOX\n", "valid\n", "missing-end", 2),
        (None, "QWERTYUIP\nXOXOXOXOX\nend\n", "", "bad-square", 1),
        (None, "Boards\nend\n", "", "bad-square", 1),
        (None, "QWE RTY UIP\nXOXOXOXOX\nend\n", "", "bad-square", 1),
        (named, "1\nXBBBBBBBB\n", "", "ambiguous-problem", 2),
        (named, "XXXBB....\nend\n", "", "mixed-blanks", 1),
        (named, "X|X|X\nB|B| \n | |O\nend\n", "", "mixed-blanks", 1),
        (
            None,
            "XOXOXOXOX\nend\n[null,null,null,null,'X',null,null,null,null]\n",
            "valid\n",
            "after-close",
            3,
        ),
        (None, "XOXOXOXOX\nend\n[[null,null,null],\n", "valid\n", "after-close", 3),
        (None, "XOXOXOXOX\nend\n1 |   |   |   |\n", "valid\n", "after-close", 3),
        (None, "X X X  O O .  X O X\nend\n", "", "bad-separator", 1),
        (named, "X|-|-\n-|-|-\n-|O|-\n-|-|-\n-|-|X\n-|-|-\nend\n", "", "ambiguous-line", 2),
        (None, "1\nX|O| \n | | \nO|X|", "", "ambiguous-line", 4),
    ] {
        let expected = (answers.to_owned(), Some((code.to_owned(), line)));
        assert_eq!(judged(&mut client, problem, file).await, expected, "{file}");
    }
}

#[tokio::test]
async fn the_samples_are_read_between_a_heading_and_a_footer_and_refused_when_cut() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    for (input, output) in [(WINNER_IN, WINNER_OUT), (FINAL_IN, FINAL_OUT)] {
        for heading in ["Sample Input", "Input", "INPUT:"] {
            let page = format!("{heading}\n\n{input}\nSample Output\n\n{output}\nSource\n");
            assert_eq!(judged(&mut client, None, &page).await, (output.into(), None));
        }
        for length in 0..input.len() {
            let (answers, fault) = judged(&mut client, None, &input[..length]).await;
            assert!(output.starts_with(&answers));
            assert_eq!(fault.is_none(), length + 1 == input.len(), "{:?}", &input[..length]);
        }
    }
    let bare_list = oxo(&words("judge --problem winner"), "XOBBBBBBB\n");
    assert_eq!(bare_list, Ran { status: 0, stdout: X_WINS.into(), stderr: String::new() });
}

#[tokio::test]
async fn a_size_of_four_both_ways_needs_its_line() {
    for command in [
        "judge",
        "validate",
        "check - -",
        "analyze",
        "review",
        "solve",
        "explain ................",
        "generate --problem winner",
        "test --problem winner",
    ] {
        let program = if command.starts_with("test") { " -- true" } else { "" };
        let ran = oxo(&words(&format!("{command} --size 4x4{program}")), "");
        assert!(ran.status == 2 && ran.stderr.contains("--line 3"), "{command}: {ran:?}");
    }
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let size = Some(pb::BoardSize { rows: 4, columns: 4, line: 0 });
    let text = [pb::JudgeTextRequest { size, ..chunk("") }];
    let validate = [pb::ValidateRequest { size, ..Default::default() }];
    for status in [
        client.judge(pb::JudgeRequest { size, ..winner(&[]) }).await.err(),
        drain(client.judge_text(tokio_stream::iter(text)).await.unwrap().into_inner()).await.1,
        client.validate(tokio_stream::iter(validate)).await.err(),
        client.check(pb::CheckRequest { size, ..Default::default() }).await.err(),
        client.analyze(pb::AnalyzeRequest { size, ..Default::default() }).await.err(),
        client.review(pb::ReviewRequest { size, ..Default::default() }).await.err(),
    ] {
        let status = status.expect("it is refused");
        assert!(status.code() == Code::InvalidArgument && status.message().contains("line: 3"));
    }
}

#[tokio::test]
async fn a_stream_of_analyses_refuses_a_message_that_could_inherit_who_began() {
    use pb::First::{Either, O, Unspecified, X};
    let server = Server::start(&[]);
    let mut client = server.client().await;
    for (firsts, answered) in
        [([O, Unspecified, X], 1), ([X, Either, Unspecified], 2), ([O, X, Unspecified], 3)]
    {
        let requests = firsts.map(|first| pb::AnalyzeRequest {
            boards: vec!["XO.......".into()],
            first: first as i32,
            ..Default::default()
        });
        let stream = client.analyze_stream(tokio_stream::iter(requests)).await.unwrap();
        let (responses, status) = drain(stream.into_inner()).await;
        assert_eq!(responses.len(), answered);
        assert_eq!(status.map(|it| it.code()), (answered < 3).then_some(Code::InvalidArgument));
    }
}

#[tokio::test]
async fn a_move_in_row_or_column_zero_is_told_that_they_count_from_one() {
    let server = Server::start(&[]);
    let game =
        |(row, column)| pb::Game { moves: vec![pb::Square { row, column }], ..Default::default() };
    let games = [(0, 1), (1, 0), (0, 0)].map(game).into();
    let request = pb::ReviewRequest { games, ..Default::default() };
    let results = server.client().await.review(request).await.unwrap().into_inner().results;
    let messages: Vec<_> = results.iter().map(|it| &it.message).collect();
    assert!(messages.len() == 3 && messages.iter().all(|it| it.ends_with("count from 1.")));
}

#[test]
fn labels_place_the_squares_of_a_drawing() {
    for (drawing, expected) in [
        ("3 X . .\n2 . O .\n1 . X O\n  a b c\n", "1 .XO.O.X.."),
        ("  c b a\n1 X . .\n2 . O .\n3 . X O\n", "2 ..X.O.OX."),
        ("1 X . .\n2 . O .\n3 . X O\n  c b a\n", "1 ..X.O.OX."),
        ("  1 2 3\nA X . .\nB . O .\nC . X O\n", "2 X...OX..O"),
        ("  2 1 0\n2 X . .\n1 . O .\n0 . X O\n", "2 OX..O...X"),
        ("  a b c\n0 X . .\n1 . O .\n2 . X O\n", "2 bad-grid"),
        ("X . .\n. O .\n. X O\nc b a\n", "1 X...O..XO, 4 bad-grid"),
    ] {
        assert_eq!(read(&["--from=text"], drawing), expected, "{drawing}");
    }
    let lettered_rows = "  1 2 3\nA X . .\nB . O .\n";
    let fault = Board::parse(lettered_rows, Size::new(2, 3, 3).unwrap()).unwrap_err();
    assert!(fault.message().contains("do not fit the columns"), "{fault}");
}

#[test]
fn a_cut_line_earns_no_advice_about_sizes() {
    let ran = oxo(&["judge"], "XO.OX");
    assert!(ran.stderr.contains("wrong-length") && !ran.stderr.contains("size"), "{ran:?}");
}

#[test]
fn a_board_that_would_read_back_as_another_game_is_not_written() {
    for size in ["1,9,3", "3,3,2"] {
        assert!(serde_json::to_string(&Board::empty(size.parse().unwrap())).is_err());
    }
}
