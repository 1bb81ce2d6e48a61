"""`fuzz/campaign`, on real libFuzzer targets with planted bugs."""

import json
import shutil
import signal
import subprocess

import pytest

from support import ROOT, eventually, shell

pytestmark = pytest.mark.release

SEED = "a needlessly long input"
TARGETS = {
    "clean": "std::hint::black_box(data.iter().filter(|byte| **byte == b'!').count());",
    "crashes": """for (mark, name) in [(b'!', "a bang"), (b'?', "a query")] {
        assert!(!data.contains(&mark), "found {name} among {}", data.len()); }""",
    "hangs": "while data.contains(&b'!') { std::thread::park(); }",
    "swells": "if data.contains(&b'!') { std::hint::black_box(vec![1u8; 1 << 32]); }",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("planted")
    shell("cargo init --lib --vcs none --name planted && cargo fuzz init -t clean", root)
    for name, body in TARGETS.items():
        if name != "clean":
            shell(f"cargo fuzz add {name}", root)
        source = f"#![no_main]\nlibfuzzer_sys::fuzz_target!(|data: &[u8]| {{\n{body}\n}});\n"
        (root / f"fuzz/fuzz_targets/{name}.rs").write_text(source)
    shutil.copy(ROOT / "fuzz/campaign", root / "fuzz")
    shutil.copytree(ROOT / "fuzz/runner", root / "fuzz/runner")
    # Seeds that fail as they load, so that no result depends on how fast the fuzzer is.
    for name, mark in [("crashes", "!"), ("crashes", "?"), ("hangs", "!"), ("swells", "!")]:
        (root / f"fuzz/corpus/{name}").mkdir(parents=True, exist_ok=True)
        (root / f"fuzz/corpus/{name}/{ord(mark)}").write_text(SEED + mark)
    return root


def campaign(project, *arguments, **options):
    # Without the sanitizer, filling the memory races with the limit on time.
    command = ["fuzz/campaign", "--sanitizer=address", *arguments]
    return subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, **options)


def report_of(project, running):
    stdout, _ = running.communicate(timeout=600)
    return json.loads((project / stdout.decode().split("report: ")[1].strip()).read_text())


def test_findings_are_told_apart_minimised_and_reproducible(project):
    running = campaign(project, "--time=4s", "--jobs=2", "--hang=1", "--seed=1")
    targets = report_of(project, running)["targets"]
    assert running.returncode == 1
    causes = {name: sorted(f["cause"] for f in targets[name]["findings"]) for name in TARGETS}
    assert causes == {
        "clean": [],
        "crashes": [
            f"panic at fuzz_targets/crashes.rs:4: found a {mark} among"
            for mark in ("bang", "query")
        ],
        "hangs": ["hang"],
        "swells": ["out of memory"],
    }
    first = targets["crashes"]["findings"][0]
    assert len((project / first["input"]).read_bytes()) < len(SEED)
    assert "panicked at" in shell(f"! {first['reproduce']} 2>&1", project)
    oracle = f"mod crashes {{ pub fn check(data: &[u8]) {{ {TARGETS['crashes']} }} }}\n"
    (project / "pasted.rs").write_text(oracle + first["test"])
    assert "1 failed" in shell("rustc --test pasted.rs && ! ./pasted", project)


def test_an_interrupted_campaign_still_saves_its_report(project):
    shutil.rmtree(project / "fuzz/work/corpus/clean", ignore_errors=True)
    running = campaign(project, "--time=8h", "--seed=7", "clean")
    eventually(lambda: len(list(project.glob("fuzz/work/corpus/clean/*"))) > 3, seconds=600)
    running.send_signal(signal.SIGINT)
    report = report_of(project, running)
    assert (running.returncode, report["interrupted"], report["seed"]) == (0, True, 7)
    assert report["targets"]["clean"]["executions"] > 0 and "nightly" in report["toolchain"]


def test_a_missing_tool_is_named_and_is_no_finding(project, tmp_path):
    python = shell("python3 -c 'import sys; print(sys.executable)'").strip()
    (tmp_path / "python3").symlink_to(python)
    running = campaign(project, "--time=1s", env={"PATH": str(tmp_path)}, stderr=subprocess.PIPE)
    assert b"rustup is missing" in running.communicate()[1] and running.returncode == 3
