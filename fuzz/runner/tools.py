"""Finds the toolchain, and builds the targets with it."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

FUZZ = Path(__file__).resolve().parent.parent
WORK = FUZZ / "work"


class SetupError(Exception):
    """The campaign cannot run. The message says what to do."""


def output_of(*command: str) -> str | None:
    """What a command prints, or None if it is missing or fails."""
    try:
        done = subprocess.run(command, cwd=FUZZ.parent, capture_output=True, text=True, check=False)
    except OSError:
        return None
    return done.stdout.strip() if done.returncode == 0 else None


def check_tools() -> str:
    """Returns the compiler's description of itself."""
    if shutil.which("rustup") is None:
        raise SetupError("rustup is missing: install it from https://rustup.rs")
    toolchain = output_of("rustc", "+nightly", "--version", "--verbose")
    if toolchain is None:
        raise SetupError("nightly Rust is missing: rustup toolchain install nightly")
    if output_of("cargo", "fuzz", "--version") is None:
        raise SetupError("cargo-fuzz is missing: cargo install --locked cargo-fuzz")
    if shutil.which("c++") is None:
        raise SetupError("libFuzzer needs a C++ compiler: install g++ or clang")
    return toolchain


def known_targets() -> list[str]:
    return sorted(path.stem for path in (FUZZ / "fuzz_targets").glob("*.rs"))


def build(toolchain: str) -> Path:
    """Builds with AddressSanitizer and overflow checks, and returns the folder of binaries."""
    command = ["cargo", "+nightly", "fuzz", "build", "-O", "-a"]
    command += ["--target-dir", str(FUZZ / "target")]
    if subprocess.run(command, cwd=FUZZ.parent, check=False).returncode != 0:
        raise SetupError("the fuzz targets do not build: see the errors above")
    host = toolchain.split("host: ")[1].split()[0]
    return FUZZ / "target" / host / "release"


def commit() -> str:
    return output_of("git", "describe", "--always", "--dirty", "--abbrev=12") or "unknown"
