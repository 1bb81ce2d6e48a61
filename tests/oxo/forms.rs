//! Every form of input in `docs/formats.md`: whole and byte by byte, through the library, the
//! command line and the service.

use oxo_judge::{Budget, Engine, FileJudge, Problem, ReadOptions, Transcript};

use crate::support::*;

const WINNER: Option<Problem> = Some(Problem::Winner);
const FINAL: Option<Problem> = Some(Problem::FinalState);

/// Diagnostics are written `code@line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Reading {
    output: String,
    warnings: Vec<String>,
    fault: Option<String>,
}

#[derive(Debug)]
struct Form {
    problem: Option<Problem>,
    strict: bool,
    input: Vec<u8>,
    expected: Reading,
}

fn form(problem: Option<Problem>, input: impl AsRef<[u8]>, output: &str) -> Form {
    let expected = Reading { output: output.into(), ..Reading::default() };
    Form { problem, strict: false, input: input.as_ref().into(), expected }
}

impl Form {
    fn warns(mut self, warning: &str) -> Form {
        self.expected.warnings.push(warning.into());
        self
    }

    fn fails(mut self, fault: &str) -> Form {
        self.expected.fault = Some(fault.into());
        self
    }

    fn strictly(self) -> Form {
        Form { strict: true, ..self }
    }
}

/// Forms that default reading accepts, each with the fault that strict reading finds.
fn lenient_forms() -> Vec<(Form, &'static str)> {
    let winner = |input: &str| form(None, input, WINNER_OUT);
    let one_final = |board: &str| form(None, format!("{board}\nend\n"), "valid\n");
    let pasted = "Sample Input\n\n1. 2\n2. XOBBBBBBB\n3. BBBBBBBBB\n\ndownload as text file";
    vec![
        (winner(&WINNER_IN.replace('\n', "\r\n")), "carriage-return@1:2"),
        (winner(&WINNER_IN.replace('\n', "\r")), "carriage-return@1:2"),
        (form(None, FINAL_IN.replace('\n', "\r\n"), FINAL_OUT), "carriage-return@1:10"),
        (winner("2\nXOBBBBBBB\r\nBBBBBBBBB\r"), "carriage-return@2:10"),
        (winner(WINNER_IN.trim_end()), "missing-newline@3:10"),
        (winner(&format!("{WINNER_IN}\x1a")), "control-z@4:1"),
        (form(None, "XO.OX...X\nend\x1a", "valid\n"), "missing-newline@2:4"),
        (winner(&format!("\u{feff}{WINNER_IN}")), "byte-order-mark@1:1"),
        (
            form(None, utf16(&FINAL_IN.replace('\n', "\r\n"), u16::to_le_bytes), FINAL_OUT),
            "byte-order-mark@1:1",
        ),
        (form(None, utf16(WINNER_IN, u16::to_be_bytes), WINNER_OUT), "byte-order-mark@1:1"),
        (winner("\n2\n\n \t\nXOBBBBBBB\nBBBBBBBBB\n\n"), "blank-line@1:1"),
        (winner("2\n\u{a0} XOBBBBBBB\n\tBBBBBBBBB\n"), "extra-space@2:1"),
        (winner("2 \nXOBBBBBBB\u{a0}\nBBBBBBBBB\t\n"), "extra-space@1:2"),
        (winner("2\nXobbbbbbb\nbbbbbbbbb\n"), "letter-case@2:2"),
        (form(None, "XO.OX...X\neNd\n", "valid\n"), "letter-case@2:2"),
        (one_final("XO./OX./..X"), "separator@1:4"),
        (one_final("X  O  .  O  X  .  .  .  X"), "separator@1:2"),
        (one_final("X\tO\t.\tO\tX\t.\t.\t.\tX"), "separator@1:2"),
        (one_final("X,O,.,O,X,.,.,.,X"), "separator@1:2"),
        (one_final("X;O;.;O;X;.;.;.;X"), "separator@1:2"),
        (winner("1. 2\n2.\tXOBBBBBBB\n3.\n4.\u{a0}BBBBBBBBB\n5. \n"), "numbered-line@1:1"),
        (form(WINNER, "1. 1\n2. XOBBBBBBB\n3. end\n", X_WINS), "numbered-line@1:1"),
        (winner(pasted).warns("heading@1:1").warns("trailing-text@7:1"), "heading@1:1"),
        (winner(&format!("Input:\n{WINNER_IN}")).warns("heading@1:1"), "heading@1:1"),
        (form(WINNER, "1\nXO.......\n", X_WINS), "wrong-blank@2:3"),
        (form(FINAL, "XOBOXBBBX\nend\n", "valid\n"), "wrong-blank@1:3"),
        (form(WINNER, "XOBBBBBBB\nend\n", X_WINS), "missing-count@1:1"),
        (form(WINNER, "1\nXOBBBBBBB\nend\n", X_WINS), "unexpected-end@3:1"),
        (form(FINAL, "1\nXO.OX...X\n", "valid\n"), "unexpected-count@1:1"),
        (form(FINAL, "1\nXO.OX...X\nend\n", "valid\n"), "unexpected-count@1:1"),
        (
            form(None, format!("101\n{}", "BBBBBBBBB\n".repeat(101)), &CAT.repeat(101)),
            "count-too-large@1:1",
        ),
        (form(None, "2\nBBBBBBBBB\nOOOXXBXBB\n", &[CAT, O_WINS].concat()), "finished-game@3:1"),
        (form(WINNER, "1\nXXOOOXXOX\n", CAT), "finished-game@2:1"),
        (form(WINNER, "XOBBBBBBB", X_WINS), "missing-count@1:1"),
        (
            winner(&format!("{WINNER_IN}© 2000 Северный\n{}\nBack to top\n", "-".repeat(40)))
                .warns("trailing-text@4:1"),
            "trailing-text@4:1",
        ),
        (winner(&format!("{WINNER_IN}end\n")).warns("trailing-text@4:1"), "trailing-text@4:1"),
        (one_final(&format!("{:4096}", "XO.OX...X")), "extra-space@1:10"),
        (form(None, "XOX\nOXO\nXOX\n\nXO.\nOX.\n..X\nend\n", "valid\nvalid\n"), "grid-row@1:4"),
        (winner("2\nXOB\nBBB\nBBB\nB B B\nB B B\nB B B\n"), "grid-row@2:4"),
        (winner("2\n\nXOB\n\nBBB\n\nBBB\n\n\n\nBBB\n\nBBB\n\nBBB\n"), "blank-line@2:1"),
        (form(WINNER, "1\nX_O\n___\n___\n", X_WINS), "bad-square@2:2"),
        (form(WINNER, "1\n---\n---\nX-O\n", X_WINS), "bad-square@2:1"),
        (form(WINNER, "2\nXO-------\n---------\n", WINNER_OUT), "bad-square@2:3"),
        (one_final("XO_OX___X"), "bad-square@1:3"),
        (one_final("X | O |\n--+---+--\nO | X |\n--+---+--\n  |   | X"), "bad-square@1:3"),
        (one_final("X | O | -\n---------\nO | X | -\n---------\n- | - | X"), "bad-square@1:3"),
        (
            form(
                FINAL,
                "1\n┌─┬─┬─┐\n│X│O│ │\n├─┼─┼─┤\n│O│X│ │\n├─┼─┼─┤\n│ │ │X│\n└─┴─┴─┘\n",
                "valid\n",
            ),
            "unexpected-count@1:1",
        ),
        (form(FINAL, "1;;\nX|O|.\nO|X|.\n.|.|X\n-+-+-;;\n", "valid\n"), "bad-count@1:2"),
        (one_final("\"XO.OX...X\""), "bad-square@1:1"),
        (one_final("'XO OX   X'"), "bad-square@1:1"),
        (one_final(r#"["X","O",null,"O","X",""," ",null,"X"]"#), "bad-square@1:1"),
        (one_final("[['X', 'O', ' '], ['O', 'X', None], ['', '', 'X']]"), "bad-square@1:1"),
        (one_final(r#"["XO ", "OX ", "  X"]"#), "bad-square@1:1"),
        (form(None, "sep=;\n1;;;;;;;;\nX;O;B;B;B;B;B;B;B\n;;;;;;;;\n", X_WINS), "bad-square@1:1"),
        (form(None, "XO.OX...X\n,,,\nend,,,\n", "valid\n"), "bad-separator@2:1"),
        (winner(&format!("Sample Input 1\n{WINNER_IN}")).warns("heading@1:1"), "heading@1:1"),
        (winner(&format!("Входные данные\n{WINNER_IN}")).warns("heading@1:1"), "heading@1:1"),
    ]
}

fn rejected_forms() -> Vec<Form> {
    let bad = |input: &str, fault| form(None, input, "").fails(fault);
    let second =
        |line: &str, fault| form(None, format!("XO.OX...X\n{line}\nend\n"), "valid\n").fails(fault);
    let after_close = |tail: &str| {
        form(None, format!("{WINNER_IN}{tail}\n"), WINNER_OUT).fails("after-close@4:1")
    };
    vec![
        bad("", "no-boards@1:1"),
        bad("\n\n", "no-boards@3:1"),
        bad("end\n", "no-boards@1:1"),
        bad("0\n", "bad-count@1:1"),
        bad("01\nXOBBBBBBB\n", "bad-count@1:1"),
        bad("-1\n", "bad-count@1:1"),
        bad("2 boards\n", "bad-count@1:2"),
        bad("2.0\n", "bad-count@1:2"),
        bad("1234567890\n", "bad-count@1:1"),
        bad("120000000\n", "bad-square@1:1"),
        bad("99999999\n", "too-few-boards@2:1"),
        form(None, "2\nXOBBBBBBB\n", X_WINS).fails("too-few-boards@3:1"),
        form(WINNER, "2\nXOBBBBBBB\nend\n", X_WINS).fails("too-few-boards@3:1"),
        bad("XOBBBBBBB\n", "ambiguous-problem@1:3"),
        bad("1\nXO.......\n", "ambiguous-problem@2:3"),
        bad("1\nXXOOOXXOX\n", "ambiguous-problem@2:1"),
        form(None, "3\nXOBBBBBBB\nXXOOOXXOX\n", X_WINS).fails("ambiguous-problem@3:1"),
        second("XObOXbbbX", "ambiguous-problem@2:3"),
        bad("1\nXXBBBBBBB\n", "unreachable-position@2:1"),
        form(None, "3\nXOBBBBBBB\nXXXOOOBBB\n", X_WINS).fails("unreachable-position@3:1"),
        second("X0.OX...X", "bad-square@2:2"),
        second("XO.O\u{425}...X", "bad-square@2:5"),
        second("X\u{39f}.OX...X", "bad-square@2:2"),
        second("×O.OX...X", "bad-square@2:1"),
        second("XO.OX…X", "bad-square@2:6"),
        second("XO.OX\x1a..X", "bad-square@2:6"),
        second("\u{feff}XO.OX...X", "bad-square@2:1"),
        second("Sample Output", "bad-square@2:1"),
        second("XO.OX..X", "wrong-length@2:9"),
        second("XO.OX....X", "wrong-length@2:10"),
        second("XO.\nOX.\n..X", "grid-row@2:4"),
        second("X O .\nO X .\n. . X", "grid-row@2:6"),
        second("XO./OX/...X", "bad-separator@2:5"),
        second("XO./OX./..X/", "bad-separator@2:13"),
        second("XO. OX. ..X", "bad-separator@2:2"),
        second("X,O,,O,X,.,.,.,X,.", "bad-separator@2:5"),
        second("X\tO\t\t.\tO\tX\t.\t.\t.\tX", "bad-separator@2:5"),
        second("X, O, ., O, X, ., ., ., X", "bad-separator@2:3"),
        second("2", "unexpected-count@2:1"),
        second("2. XO.OX...X", "bad-numbering@2:1"),
        bad("2. 1\n3. XOBBBBBBB\n", "bad-numbering@1:1"),
        bad("1. 1\n3. XOBBBBBBB\n", "bad-numbering@2:1"),
        bad("1. 1\nXOBBBBBBB\n", "bad-numbering@2:1"),
        bad("Box\nXO.OX...X\nend\n", "grid-row@1:4"),
        bad("XOXOXOXOZ\nend\n", "bad-square@1:9"),
        bad("Sample Input\nInput\nXO.OX...X\nend\n", "bad-square@2:1").warns("heading@1:1"),
        bad("a b c\nSample\nXO.OX...X\nend\n", "bad-square@2:1").warns("heading@1:1"),
        after_close("XOBBBBBBB"),
        after_close("X0BBBBBB"),
        after_close("XO."),
        after_close("---------"),
        after_close("\"X,O,B,B,B,B,B,B,B\""),
        after_close("And one more case to try is XOBBBBBBB, please"),
        after_close("2"),
        after_close("\u{feff}2"),
        after_close("\0\0\0"),
        form(None, FINAL_IN.repeat(2), FINAL_OUT).fails("after-close@10:1"),
        form(None, format!("{FINAL_IN}Page 2\n2. XO.OX...X\n"), FINAL_OUT)
            .warns("trailing-text@10:1")
            .fails("after-close@11:4"),
        form(None, b"XO.OX...X\nXO\xa0\n", "valid\n").fails("bad-encoding@2:3"),
        form(None, b"XO.OX...X\nend\xe2\x80", "valid\n").fails("bad-encoding@2:4"),
        form(None, b"\xff", "").fails("bad-encoding@1:1"),
        form(None, b"\xff\xfeX\0\0\xd8\n\0", "").fails("bad-encoding@1:2"),
        form(None, b"\xff\xfeX\0O", "").fails("bad-encoding@1:2"),
        form(None, &utf16(FINAL_IN, u16::to_le_bytes)[2..], "").fails("bad-square@1:2"),
        second(&" ".repeat(4097), "line-too-long@2:4097"),
        second("XO-OX---X", "mixed-blanks@2:3"),
        bad("XO_OX...X\n", "mixed-blanks@1:6"),
        form(None, "XO.\nOX.\n..X\nXO.OX...X\n", "valid\n").fails("mixed-layout@4:1"),
        bad("XO.\nOX\n..X\n", "bad-grid@2:3"),
        bad("XO.\nOX..\n..X\n", "bad-grid@2:5"),
        bad("XO.\nOX.\n\nXO.\nOX.\n..X\n", "bad-grid@3:1"),
        bad("XO.\n\nOX.\n..X\n", "bad-grid@2:1"),
        bad("1\nXOB\n\nBBB\n\nBBB\n", "bad-grid@3:1"),
        bad("XO.\nOX.\nend\n", "bad-grid@3:1"),
        bad("XO.\nOX.\n", "bad-grid@3:1"),
        bad("X|O|X\n-+-+-\n-+-+-\nX|O|X\n", "bad-grid@5:1"),
        bad("X|O|X\n-+-+-\nO|X|O\nX|O|X\n", "bad-grid@4:1"),
        bad("|X|O|X|\n|O|\n|X|O|X|\n", "bad-grid@2:1"),
        bad("XO. XO.\nOX. OX.\n..X ..X\n", "bad-separator@1:2"),
        bad("X|O|X  X|O|X\n", "bad-separator@1:1"),
        bad("---------\n", "ambiguous-line@1:1"),
        bad("___\n___\n___\n", "ambiguous-line@1:1"),
        bad("XOX\n---\nOXO\n---\nXOX\n", "ambiguous-line@2:1"),
        bad("X|O|X\n-|-|-\nO|X|O\n-|-|-\nX|O|X\n", "ambiguous-line@2:1"),
        bad("-----\nXO.OX...X\n", "ambiguous-line@1:1"),
        second("---------", "ambiguous-line@2:1"),
        bad("X E E\nXOX\nOXO\n", "ambiguous-line@1:1").warns("heading@1:1"),
        bad("name,board\nfirst,XO.OX...X\n", "header-row@1:1"),
        bad("first,XO.OX...X\n", "extra-column@1:1"),
        bad("Case 1: XO.OX...X\n", "extra-column@1:1"),
        bad("x,o,b,o,x,b,b,b,x,true\n", "extra-column@1:19"),
        bad("XOXOXOXOX -> valid\n", "extra-column@1:11"),
        bad("XOXOXOXOX XO.OX...X\n", "several-boards@1:11"),
        bad("[\"X\",\"O\"\n", "bad-list@1:9"),
        bad("[[\"X\",\"O\",\"X\"]]\n", "bad-grid@1:15"),
        form(None, "1\nXOB\nBBB\nBBB\nB|B|B\n", X_WINS).fails("after-close@5:1"),
    ]
}

fn all_forms() -> Vec<Form> {
    let exact = || [form(None, WINNER_IN, WINNER_OUT), form(FINAL, FINAL_IN, FINAL_OUT)];
    let lenient = lenient_forms().into_iter().map(|(form, _)| form);
    exact()
        .into_iter()
        .chain(exact().map(Form::strictly))
        .chain(lenient)
        .chain(rejected_forms())
        .collect()
}

fn label(code: &str, line: u64, column: u64) -> String {
    format!("{code}@{line}:{column}")
}

fn read_by_library(form: &Form, chunk_length: usize) -> Reading {
    let mut options = ReadOptions::default();
    (options.problem, options.strict) = (form.problem, form.strict);
    let mut judge = FileJudge::new(Engine::default(), options, Budget::unlimited());
    let mut transcript = Transcript::default();
    let fed =
        form.input.chunks(chunk_length).try_for_each(|chunk| judge.feed(chunk, &mut transcript));
    let stopped = fed.and_then(|()| judge.finish(&mut transcript)).err();
    let label = |found: &oxo_judge::Diagnostic| label(found.code(), found.line(), found.column());
    Reading {
        output: transcript.answers().iter().map(|answer| format!("{answer}\n")).collect(),
        warnings: transcript.warnings().iter().map(label).collect(),
        fault: stopped.map(|stopped| label(stopped.diagnostic())),
    }
}

fn show(form: &Form) -> String {
    form.input.escape_ascii().to_string()
}

#[test]
fn the_library_reads_each_form_whole_and_byte_by_byte() {
    let mut wrong = Vec::new();
    for form in all_forms() {
        let mut readings =
            [usize::MAX, 1, 3].map(|length| read_by_library(&form, length)).into_iter();
        let other = readings.find(|reading| *reading != form.expected);
        wrong.extend(
            other.map(|other| format!("{}: {other:?}, not {:?}", show(&form), form.expected)),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn strict_reading_rejects_each_lenient_form() {
    for (form, fault) in lenient_forms() {
        let form = form.strictly();
        for chunk_length in [usize::MAX, 1] {
            assert_eq!(
                read_by_library(&form, chunk_length).fault.as_deref(),
                Some(fault),
                "{}",
                show(&form)
            );
        }
    }
}

#[test]
fn the_command_line_reads_each_form_alike_here_and_through_a_server() {
    let server = Server::start(&[]);
    for form in all_forms() {
        let problem = form.problem.map(|problem| format!("--problem={problem}"));
        let mut arguments = vec!["judge"];
        arguments.extend(problem.as_deref().into_iter().chain(form.strict.then_some("--strict")));
        let ran = oxo(&arguments, &form.input);
        let labels = |severity: &str| -> Vec<String> {
            let parse = |line: &str| {
                let (place, rest) =
                    line.strip_prefix("<stdin>:")?.split_once(&format!(": {severity}["))?;
                Some(format!("{}@{place}", rest.split_once(']')?.0))
            };
            ran.stderr.lines().filter_map(parse).collect()
        };
        let reading = Reading {
            output: ran.stdout.clone(),
            warnings: labels("warning"),
            fault: labels("error").pop(),
        };
        assert_eq!(reading, form.expected, "{}", show(&form));
        assert_eq!(ran.status, i32::from(form.expected.fault.is_some()));
        arguments.extend(["--server", &server.address]);
        assert_eq!(oxo(&arguments, &form.input), ran);
    }
}

#[tokio::test]
async fn the_service_reads_each_form_whole_and_byte_by_byte() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    for (form, chunk_length) in all_forms().iter().flat_map(|form| [(form, usize::MAX), (form, 1)])
    {
        let problem = match form.problem {
            WINNER => pb::Problem::Winner,
            FINAL => pb::Problem::FinalState,
            _ => pb::Problem::Unspecified,
        };
        let options = pb::JudgeTextRequest {
            problem: problem.into(),
            strict: form.strict,
            ..Default::default()
        };
        let messages =
            [options].into_iter().chain(form.input.chunks(chunk_length).map(chunk)).collect();
        let (responses, status) = judge_text(&mut client, messages).await;
        let label = |found: &pb::Diagnostic| label(&found.code, found.line, found.column);
        let reading = Reading {
            output: joined_output(&responses),
            warnings: responses.iter().flat_map(|response| &response.warnings).map(label).collect(),
            fault: responses.last().and_then(|response| response.rejection.as_ref()).map(label),
        };
        assert_eq!(reading, form.expected, "{}", show(form));
        assert_eq!(
            status.map(|status| status.code()),
            reading.fault.map(|_| tonic::Code::InvalidArgument)
        );
    }
}

#[tokio::test]
async fn a_batch_string_is_one_board_in_any_spelling_or_is_rejected_alone() {
    let table = [
        ("XOBBBBBBB", "", ""),
        ("xobbbbbbb", "", "letter-case@0:1"),
        ("XO.......", "", "wrong-blank@0:3"),
        ("XOB/BBB/BBB", "", "separator@0:4"),
        ("X;O;B;B;B;B;B;B;B", "", "separator@0:2"),
        (" XOBBBBBBB\u{a0}", "", "extra-space@0:1"),
        ("\u{feff}XOBBBBBBB", "", "byte-order-mark@0:1"),
        ("XOBBBBBBB\r\n\r\n", "", "not-one-board@0:10"),
        ("XXXOOBBBB", "", "finished-game@0:1"),
        ("", "not-one-board@0:0", "not-one-board@0:0"),
        ("XOB\nBBB\nBBB", "", "not-one-board@0:4"),
        ("X|O|\n-+-+-\n | |\n-+-+-\n | |\n", "", "bad-square@0:2"),
        ("XOB\nBBB", "bad-grid@0:1", "not-one-board@0:4"),
        ("XOB", "grid-row@0:4", "grid-row@0:4"),
        ("XOBBBBBBB\nXOBBBBBBB", "not-one-board@0:1", "not-one-board@0:10"),
        ("X0BBBBBBB", "bad-square@0:2", "bad-square@0:2"),
        ("end", "bad-square@0:1", "bad-square@0:1"),
        ("XOBBBBBB", "wrong-length@0:9", "wrong-length@0:9"),
        ("OOBBBBBBB", "unreachable-position@0:1", "unreachable-position@0:1"),
        (&"X".repeat(5000), "line-too-long@0:4097", "line-too-long@0:4097"),
    ];
    let server = Server::start(&[]);
    for strict in [false, true] {
        let request = pb::JudgeRequest { strict, ..winner(&table.map(|(board, ..)| board)) };
        let response = server.client().await.judge(request).await.unwrap().into_inner();
        let found: Vec<_> = response
            .results
            .into_iter()
            .map(|result| match result.outcome.unwrap() {
                pb::case_result::Outcome::Rejection(why) => label(&why.code, why.line, why.column),
                pb::case_result::Outcome::Answer(answer) if answer == pb::Answer::XWins as i32 => {
                    String::new()
                }
                other => panic!("{other:?}"),
            })
            .collect();
        assert_eq!(found, table.map(|(_, lenient, exact)| if strict { exact } else { lenient }));
    }
}

#[test]
fn each_near_miss_names_its_fix() {
    for (flags, input, words) in [
        (&[][..], "XOX/O O/XOX\n", "stand for a blank"),
        (&[], "XO  X   O\n", "oxo analyze --marks"),
        (&[], "X O\n X \nO X\n", "oxo analyze --marks"),
        (&[], "X,O,,O,X,,,,X\n", "oxo analyze --marks"),
        (&[], "X0X\n.0.\n.X.\n", "oxo analyze --marks"),
        (&[], "1 0 2 0 1 0 0 0 2\n", "oxo analyze --marks"),
        (&[], "120\n012\n001\n", "oxo analyze --marks"),
        (&[], "name,board\n", "keep its other columns, use `oxo analyze`"),
        (&[], "XOXOXOXOXOXOXOXO\n", "their --size"),
        (&[], "XOXO\nXOXO\nXOXO\nXOXO\n", "the 3x3 board"),
        (&[], "XOXO/XOXO/XOXO\n", "their --size"),
        (&[], "XOX OXO\n", "side by side"),
        (&[], "1\nOBBBBBBBB\n", "--first o"),
    ] {
        let ran = oxo(&[&["judge"], flags].concat(), input);
        assert!(ran.stderr.contains(words), "{input}: {ran:?}");
    }
    assert_eq!(oxo(&["judge", "--size=4x4", "--line=3"], "XOXOXOXOXOXOXOXO\nend\n").stderr, "");
}

#[tokio::test]
async fn boards_sent_without_line_ends_are_said_to_have_run_together() {
    let server = Server::start(&[]);
    for (chunks, is_joined) in [
        (&["XO.OX...X", "XO.OX...X"][..], true),
        (&["2", "XOBBBBBBB", "BBBBBBBBB"], true),
        (&["XO.OX...X", "end"], true),
        (&["XO.OX...X", "\nXO", "X\n"], false),
    ] {
        let (_, status) =
            judge_text(&mut server.client().await, chunks.iter().map(chunk).collect()).await;
        assert_eq!(
            status.unwrap().message().contains("messages with no line end"),
            is_joined,
            "{chunks:?}"
        );
    }
}
