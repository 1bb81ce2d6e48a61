//! `oxo solve` and `oxo verify`.

use serde_json::{Value, json};

use crate::support::*;

const VERSION_1: &[u8] = include_bytes!("../proofs/version-1.proof");

#[test]
fn each_value_comes_with_a_proof_that_verifies_on_any_number_of_threads() {
    let folder = Folder::new();
    let proof = folder.path("proof");
    for (flags, value) in [
        ("--size=3x3", "draw"),
        ("XO.......", "x-wins"),
        ("OO.X..... --first=o", "o-wins"),
        ("XXXOO....", "x-wins"),
        ("--size=1x1 --line=1", "x-wins"),
        ("--size=8x8 --line=2", "x-wins"),
        ("--size=5x5 --line=4", "draw"),
        ("--size=6x6 --line=4 --first=o", "o-wins"),
        ("--size=8x8 --line=4", "x-wins"),
        ("--size=7x7 --line=5", "draw"),
        ("--size=4x7 --line=4 --threads=1", "draw"),
        ("--size=4x7 --line=4 --threads=4 --table-size=1M", "draw"),
    ] {
        let solved: Value =
            oxo(&[&["solve", "--format=json", "--proof", &proof], &words(flags)[..]].concat(), "")
                .stdout
                .parse()
                .unwrap();
        let verified = oxo(&["verify", "--format=json", &proof], "");
        let proved: Value = verified.stdout.parse().expect(&verified.stderr);
        assert_eq!(solved["value"], value, "{flags}");
        assert!(
            ["size", "line", "board", "value"].iter().all(|field| solved[field] == proved[field]),
            "{proved}"
        );
    }
}

#[test]
fn a_proof_of_format_version_1_still_opens() {
    let proved: Value = oxo(&["verify", "-", "--format=json"], VERSION_1).stdout.parse().unwrap();
    assert_eq!(
        json!([proved["size"], proved["line"], proved["board"], proved["value"]]),
        json!(["3x3", 3, ".........", "draw"])
    );
}

#[test]
fn a_proof_that_is_cut_altered_misapplied_or_endless_in_its_counts_is_refused() {
    // The checksum is made right, so that it is the reasoning that must fail.
    let forged = |place: usize, byte: u8| {
        let mut bytes = VERSION_1[..VERSION_1.len() - 8].to_vec();
        bytes[place] = byte;
        let sum = bytes.iter().fold(0xcbf2_9ce4_8422_2325u64, |sum, &byte| {
            (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        [bytes, sum.to_le_bytes().into()].concat()
    };
    let last = VERSION_1.len() - 1;
    for (proof, words) in [
        (Vec::new(), "cut short"),
        (VERSION_1[..last].to_vec(), "cut short"),
        ([&VERSION_1[..last], &[!VERSION_1[last]]].concat(), "altered"),
        ([VERSION_1, b"\n"].concat(), "after its end"),
        (b"XO.......\nend\n".to_vec(), "not an Oxo proof"),
        (forged(10, b'2'), "version"),
        (forged(14, 2), "step 1 fails"),
        (forged(16, 0), "one step for a win"),
        (forged(17, 1), "fails: "),
        ([&VERSION_1[..21], &[2, 0, 0, 0, 0], &[0xff; 1 << 20]].concat(), "step 1 fails"),
    ] {
        let ran = oxo(&["verify", "-"], proof);
        assert!(
            ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains(words),
            "{words}: {ran:?}"
        );
    }
}

#[test]
fn with_no_value_there_is_a_move_and_no_file() {
    let folder = Folder::new();
    let proof = folder.file("proof", "oxo-proof mine");
    let ran =
        oxo(&["solve", "--size=8x8", "--line=5", "--search-time=0.05", "--proof", &proof], "");
    assert!(
        ran.status == 3
            && ran.stdout.contains("undecided\nmove: X ")
            && ran.stderr.contains("ran out"),
        "{ran:?}"
    );
    assert_eq!(
        (folder.read("proof").as_str(), std::fs::read_dir(folder.path("")).unwrap().count()),
        ("oxo-proof mine", 1)
    );
    for (flags, status) in [
        ("--size=8x8 --line=5 --proof=absent/proof", 3),
        ("--size=4x4", 2),
        ("XX.......", 1),
        ("XO", 1),
    ] {
        assert_eq!(oxo(&[&["solve"], &words(flags)[..]].concat(), "").status, status, "{flags}");
    }
}

#[test]
fn a_proof_whose_line_ends_were_converted_is_said_to_be() {
    let converted = VERSION_1.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let folder = Folder::new();
    let ran = oxo(&["verify", &folder.file("proof", converted)], "");
    assert!(ran.status == 1 && format!("{ran:?}").contains("line ends were converted"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_proof_goes_through_a_link_or_a_pipe_and_a_bad_path_is_found_before_the_search() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    assert_eq!(oxo(&["solve", "--proof", &folder.path("link")], "").status, 0);
    assert!(std::path::Path::new(&folder.path("link")).is_symlink());
    assert_eq!(oxo(&["verify", &folder.path("target")], "").status, 0);

    let piped = command(&["solve", "--proof=-"]).output().unwrap();
    assert_eq!(piped.stdout, std::fs::read(folder.path("target")).unwrap());

    for path in [folder.path("new") + "/", folder.path(&"n".repeat(300)), folder.path("no/proof")] {
        let ran = oxo(&["solve", "--proof", &path], "");
        assert_eq!((ran.status, ran.stdout.as_str()), (3, ""), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_interrupt_during_a_proof_leaves_no_file() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::new();
    let files = || std::fs::read_dir(folder.path("")).unwrap().flatten();
    let flags = ["solve", "--size=4x7", "--line=4", "--proof", &folder.path("proof")];
    let child = command(&flags).spawn().unwrap();
    let is_begun = |file: std::fs::DirEntry| file.metadata().is_ok_and(|about| about.len() > 0);
    eventually("the proof is begun", || files().any(is_begun)).await;
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    child.wait_with_output().unwrap();
    // On a fast machine, the proof may have been finished first.
    assert!(files().all(|file| file.file_name() == "proof"));
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_slows_a_search_and_ends_a_proof_with_its_cause() {
    let solve = |megabytes: u32, flags: &str| {
        let script = format!(
            "ulimit -c 0 && ulimit -v {megabytes}000 && exec \"$0\" solve --threads 2 {flags}"
        );
        let output = command_of("sh", &["-c", &script, OXO]).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
    };
    // What the process takes before any search depends on how it was built.
    let least = (10..200).find(|&megabytes| solve(megabytes, "--proof -").0 == Some(0));
    let mut refused = 0;
    for megabytes in [4, 8, 12, 20].map(|more| least.unwrap() + more) {
        assert_eq!(solve(megabytes, "--size 4x7 --line 4").0, Some(0), "{megabytes} MB");
        let (status, said) = solve(megabytes, "--size 4x7 --line 4 --proof -");
        match status {
            Some(3) if said.contains("the memory ran out") => refused += 1,
            _ => assert!(status == Some(0) && said.contains("draw"), "{megabytes} MB: {said}"),
        }
    }
    assert!(refused > 0, "no limit was tight enough");
}
