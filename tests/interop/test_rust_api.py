"""A program written against the released library still compiles."""

import re

import pytest

from support import ROOT, shell

pytestmark = pytest.mark.release

FEATURES = "--no-default-features --features serde,tables,service"
LIST_API = f"cargo +nightly public-api {FEATURES} --omit blanket-impls"
# Without the auto traits that only nightly Rust can name.
RELEASED = (ROOT / "tests" / "released-api.txt").read_text().splitlines()


@pytest.fixture(scope="module")
def current():
    return shell(LIST_API).splitlines()


def members(api, name):
    """The variants or fields of a type, which are its only lines with no keyword."""
    return {line for line in api if line.startswith(f"pub {name}::")}


def test_every_released_item_keeps_its_signature(current):
    assert len(RELEASED) > 100
    assert sorted(set(RELEASED) - set(current)) == []


def test_no_exhaustive_type_gains_a_variant_or_a_field(current):
    types = (re.match(r"pub (?:enum|struct) ([\w:]+)", line) for line in RELEASED)
    exhaustive = [found[1] for found in types if found and members(RELEASED, found[1])]
    assert "oxo_judge::Outcome" in exhaustive
    for name in exhaustive:
        assert members(current, name) == members(RELEASED, name)
