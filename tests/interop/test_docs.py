"""Runs the commands that the README and the docs show.

In a `console` block each `$` command runs, and must print what follows it; a line `...` stands for
any text. A command in an `sh` block builds or takes long, and is accounted for below.
"""

import re
import shutil
import subprocess

import pytest

from support import ROOT, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Not run here: each takes many minutes, or runs until it is stopped.
LONG = ("cargo bench", "fuzz/campaign --time", "fuzz/mutants", "fuzz/refresh-corpus", "haproxy -f")
LONG += ("cargo test --test oxo -- --ignored soak", "cargo +nightly fuzz", "oxo serve")
LONG += ("examples/kattis/build-package", "nginx -p")
# Nor these, which would rewrite what CI compares against.
LONG += ("buf build -o", "cargo +nightly public-api")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_prints_what_the_page_shows(page, server, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for block in blocks(page, "console"):
        steps = re.findall(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
        assert steps, block
        for command, shown in steps:
            command = command.replace("localhost:50051", server.address)
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=tmp_path,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            pattern = ".*".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.MULTILINE)))
            assert re.fullmatch(pattern, done.stdout.decode(), re.DOTALL), (command, done.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_longer_command_is_run_by_ci_or_is_known_to_be_too_long(page):
    ci = (ROOT / ".ci/run").read_text() + (ROOT / ".ci/release").read_text()
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", "").splitlines():
            command = line.split("#")[0].strip()
            assert command.startswith(LONG) or command in ci, command


def test_the_opponent_of_the_recipes_plays_both_best_moves_and_mistakes():
    recipe = next(block for block in blocks(ROOT / "docs/recipes.md", "bash") if "random" in block)
    moves = set(shell(f"for _ in $(seq 60); do {recipe} done").split())
    assert moves & {"b1", "a2", "c2", "b3"} and moves & {"c1", "a3"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_every_flag_and_variable_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    commands = re.findall(r"^  (\w+) ", shell("oxo --help").split("Commands:")[1], re.MULTILINE)
    for command in set(commands) - {"help", "printf", "0"}:
        usage = shell(f"oxo {command} --help")
        assert f"oxo {command}" in usage.split("Example")[1]
        for name in set(re.findall(r"--[a-z][a-z-]+|OXO_[A-Z_]+", usage)):
            assert name in manual, (command, name)


def test_the_readmes_picture_is_what_oxo_draws():
    drawn = shell("oxo review --moves 'b2 b1 c1 c2 a3' --format svg")
    assert drawn == (ROOT / "docs/game.svg").read_text()


def test_the_jail_for_a_class_has_no_network(server, tmp_path):
    (jail,) = re.findall(r'jail="[^"]*"', (ROOT / "docs" / "recipes.md").read_text())
    call = f"judge --server {server.address} <<< $'1\\nXOBBBBBBB' 2>&1"
    assert "X wins" in shell(f"oxo {call}", tmp_path)
    assert "cannot reach" in shell(f"{jail}; ! $jail /oxo {call}", tmp_path)
