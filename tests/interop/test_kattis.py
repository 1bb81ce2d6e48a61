"""The example problem packages, run by problemtools and by BAPCtools."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import ROOT, shell

SOLUTIONS = {
    "final-state": ("play_every_game.cpp", "count_marks_only.cpp"),
    "winner": ("minimax.cpp", "always_a_draw.cpp"),
}
# It needs other versions of some libraries than problemtools does.
BT = ROOT / ".ci/tools/bapctools/bin/bt"


def build(folder, problem, tool):
    shell(f"OXO_PROFILE=dev {ROOT}/examples/kattis/build-package game {problem} {tool}", folder)
    # As DOMjudge's import leaves it.
    shell("find game -type f -name oxo -exec chmod -x {} +", folder)


def spoil_the_jurys_answer(folder):
    """The default checker would pass all the rest. Only Oxo's notices this."""
    answers = next(folder.glob("game/data/sample/*.ans"))
    lines = answers.read_text().splitlines(keepends=True)
    answers.write_text(next(line for line in lines if line != lines[0]) + "".join(lines[1:]))


@pytest.mark.release
@pytest.mark.parametrize("problem", SOLUTIONS)
def test_problemtools_accepts_and_rejects_by_oxos_checker(tmp_path, problem):
    build(tmp_path, problem, "problemtools")
    verify = "verifyproblem game -p config data validators submissions -l info"
    report = shell(f"{verify} 2>&1", tmp_path)
    right, wrong = SOLUTIONS[problem]
    assert "game tested: 0 errors" in report
    assert f"{right} (C++) OK: AC" in report and f"{wrong} (C++) OK: WA" in report
    spoil_the_jurys_answer(tmp_path)
    assert "output validator oxo exited with status 3" in shell(f"! {verify} 2>&1", tmp_path)


@pytest.mark.release
@pytest.mark.parametrize("problem", SOLUTIONS)
def test_bapctools_accepts_and_rejects_by_oxos_checker(tmp_path, problem):
    build(tmp_path, problem, "bapctools")
    # It remembers each package's uuid in the home folder, and warns of a second one.
    bt = f"cd game && HOME={tmp_path} TMPDIR={tmp_path} {BT}"
    shell(f"{bt} validate --input --no-bar", tmp_path)
    report = shell(f"{bt} run --no-generate --no-bar 2>&1", tmp_path).splitlines()
    for solution, verdict in zip(SOLUTIONS[problem], ("AC", "WA"), strict=True):
        assert any(solution in line and verdict in line for line in report), report
    spoil_the_jurys_answer(tmp_path)
    assert "disagrees with Oxo" in shell(f"! ({bt} run --no-generate --no-bar -e) 2>&1", tmp_path)


def assert_another_user_can_build(checker):
    """DOMjudge's daemon owns the files, and lets another user write only to their folder."""
    as_nobody = ["runuser", "-u", "nobody", "--"] if os.geteuid() == 0 else ["sudo", "-u", "nobody"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(checker, folder, dirs_exist_ok=True)
        Path(folder).chmod(0o777)
        subprocess.run([*as_nobody, "./build"], cwd=folder, check=True)
        subprocess.run([*as_nobody, "./oxo", "--version"], cwd=folder, check=True)


@pytest.mark.release
def test_a_package_for_domjudge_has_a_static_checker_where_its_import_looks(tmp_path):
    build(tmp_path, "winner", "domjudge")
    package = tmp_path / "game"
    assert (package / ".timelimit").read_text() == "2\n"
    assert "validation: custom\n" in (package / "problem.yaml").read_text()
    assert "\\" not in (package / "problem.txt").read_text()
    assert_another_user_can_build(package / "output_validators/oxo")
    assert "INTERP" not in shell("readelf -l output_validators/oxo/oxo", package)
    verify = "verifyproblem game -p config data validators submissions -l info"
    assert "game tested: 0 errors" in shell(f"{verify} 2>&1", tmp_path)
    spoil_the_jurys_answer(tmp_path)
    assert "exited with status 3" in shell(f"! {verify} 2>&1", tmp_path)
