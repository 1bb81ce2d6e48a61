"""Finds the toolchain, and builds the targets with it."""

from __future__ import annotations

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

FUZZ = Path(__file__).resolve().parent.parent
WORK = FUZZ / "work"
# Oxo has no `unsafe`, so a sanitizer can find something only where dependencies parse the bytes.
# `service` is left out because `connection` sends its messages to the same decoders.
SANITIZED = {"connection", "records"}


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


@dataclass(frozen=True)
class Build:
    """One way to build the targets. Each sanitizer has a folder, so none undoes another."""

    sanitizer: str
    features: tuple[str, ...]

    def flags(self) -> list[str]:
        """For `cargo fuzz`: optimised, with overflow checks and debug assertions."""
        flags = ["-O", "-a", "--sanitizer", self.sanitizer, "--no-default-features"]
        # Tracing comparisons takes up to half the time. It finds magic numbers, but the formats'
        # words are in the dictionaries, and their frames and limits in the input types.
        flags += ["--no-trace-compares", "--features", ",".join(self.features)]
        return [*flags, "--target-dir", str(self.folder().relative_to(FUZZ.parent))]

    def folder(self) -> Path:
        return FUZZ / "target" / self.sanitizer


@dataclass(frozen=True)
class Binary:
    path: Path
    build: Build


def required_features() -> dict[str, list[str]]:
    manifest = str(FUZZ / "Cargo.toml")
    text = output_of(
        "cargo", "metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest
    )
    if text is None:
        raise SetupError(f"cargo cannot read {manifest}")
    targets = (target for package in json.loads(text)["packages"] for target in package["targets"])
    return {target["name"]: target.get("required-features", []) for target in targets}


def build(toolchain: str, targets: list[str], sanitizer: str) -> dict[str, Binary]:
    """Builds only what `targets` need."""
    host, needs = toolchain.split("host: ")[1].split()[0], required_features()
    groups: dict[str, list[str]] = {}
    for target in targets:
        chosen = sanitizer if sanitizer != "auto" else "address" if target in SANITIZED else "none"
        groups.setdefault(chosen, []).append(target)
    print(f"building first, which takes about {4 * len(groups)} minutes from cold", flush=True)
    binaries = {}
    for chosen, group in groups.items():
        # One set of features for all, so that Oxo is compiled once for each sanitizer.
        way = Build(chosen, tuple(sorted({name for target in group for name in needs[target]})))
        for target in group:
            command = ["cargo", "+nightly", "fuzz", "build", *way.flags(), target]
            if subprocess.run(command, cwd=FUZZ.parent, check=False).returncode != 0:
                raise SetupError(f"{target} does not build: see the errors above")
            binaries[target] = Binary(way.folder() / host / "release" / target, way)
    return binaries


def commit() -> str:
    return output_of("git", "describe", "--always", "--dirty", "--abbrev=12") or "unknown"
