"""The example problem package, run by problemtools."""

from support import ROOT, shell


def test_problemtools_accepts_and_rejects_by_oxos_checker(tmp_path):
    shell(f"{ROOT}/examples/kattis/build-package finalstate", tmp_path)
    verify = "verifyproblem finalstate -p config data validators submissions -l info"
    report = shell(f"{verify} 2>&1", tmp_path)
    assert "finalstate tested: 0 errors" in report
    assert "play_every_game.cpp (C++) OK: AC" in report
    assert "count_marks_only.cpp (C++) OK: WA" in report

    # The default checker would pass all of the above. Only Oxo's notices a wrong jury answer.
    answers = tmp_path / "finalstate/data/sample/final-state-001.ans"
    answers.write_text(answers.read_text().replace("invalid", "valid", 1))
    assert "output validator oxo exited with status 3" in shell(f"! {verify} 2>&1", tmp_path)
