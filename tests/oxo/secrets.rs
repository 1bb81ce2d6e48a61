//! By default, nothing is exposed to the network or to a program under test, and no file is destroyed.

use std::fs;

use crate::support::*;

/// No machine has this address, so a server that gets as far as binding it exits 3.
const ELSEWHERE: &str = "192.0.2.1:1";

#[test]
fn a_server_beyond_loopback_needs_tls_and_a_token_or_to_be_told() {
    let serve = |flag: &[&str]| command(&[&["serve", "--listen", ELSEWHERE], flag].concat());
    for ran in [run(&mut serve(&[]), ""), run(serve(&[]).env("OXO_TOKEN", "t"), "")] {
        assert!(ran.status == 2 && ran.stderr.contains("add --insecure"), "{ran:?}");
    }
    assert_eq!(run(&mut serve(&["--insecure"]), "").status, 3);
    assert_eq!(run(serve(&[]).env("OXO_INSECURE", "1"), "").status, 3);

    let names_the_way =
        |start: fn(&str, _) -> Result<oxo_judge::Server, oxo_judge::ListenError>| {
            start(ELSEWHERE, oxo_judge::Engine::default())
                .unwrap_err()
                .to_string()
                .contains("start_insecure")
        };
    assert!(
        names_the_way(oxo_judge::Server::start)
            && !names_the_way(oxo_judge::Server::start_insecure)
    );
}

#[cfg(unix)]
#[test]
fn a_program_under_test_sees_only_the_variables_that_it_needs() {
    let flags = words("test --problem winner --count 1 --format json -- env GIVEN=given sh -c");
    let script = "echo $OXO_TOKEN$CLOUD_KEY:$LANG:$GIVEN >&2; exit 1";
    let variables = [("OXO_TOKEN", "secret"), ("CLOUD_KEY", "secret"), ("LANG", "C")];
    let ran = run(command(&flags).arg(script).envs(variables), "");
    assert!(ran.stdout.contains(r#"":C:given"#) && !ran.stdout.contains("secret"), "{ran:?}");
}

#[test]
fn a_proof_replaces_only_a_proof_or_an_empty_file() {
    let folder = Folder::new();
    let (notes, empty) = (folder.file("notes", "mine"), folder.file("empty", ""));
    let statuses = [&notes, &empty, &empty].map(|path| oxo(&["solve", "--proof", path], "").status);
    assert_eq!((statuses, fs::read_to_string(notes).unwrap().as_str()), ([3, 0, 0], "mine"));
}

#[test]
fn a_failing_input_never_replaces_the_program() {
    let folder = Folder::new();
    let program = folder.file("solution.sh", "exit 1");
    for command in [["sh", "--", &program], ["sh", "-c", &format!("sh {program} 2>&1")]] {
        let ran = oxo(
            &[&["test", "--problem=winner", "--save", &program, "--"], &command[..]].concat(),
            "",
        );
        assert!(ran.status == 2 && ran.stderr.contains("name another file"), "{ran:?}");
    }
    assert_eq!(fs::read_to_string(program).unwrap(), "exit 1");
}
