"""Names, minimises and keeps what a target finds."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .libfuzzer import Launcher, Session
from .tools import FUZZ, WORK

MINIMISE_SECONDS = 20


@dataclass
class Finding:
    target: str
    cause: str
    input: str
    reproduce: str
    # The input as `cargo fuzz fmt` shows it.
    shown: str
    # A test that fails on it, to paste into `fuzz/oracles/findings.rs`.
    test: str
    times_seen: int = 1


def cause_of(session: Session) -> str:
    """What went wrong and where. Findings with the same cause count as one."""
    text = "\n".join(session.tail)
    if panic := re.search(r"panicked at (\S+?:\d+).*\n?(.*)", text):
        # One line can fail in several ways. The words before any data tell those apart.
        message = re.sub(r"^assertion( `.*?`)? failed:? ?", "", panic[2])
        words = re.findall(r"^(?:[a-z]+ )*[a-z]{2,}\b", message)
        return ": ".join([f"panic at {panic[1].removeprefix(f'{FUZZ.parent}/')}", *words])
    if "libFuzzer: timeout" in text:
        return "hang"
    if "libFuzzer: out-of-memory" in text:
        return "out of memory"
    summary = re.search(r"SUMMARY: \w+: (?:\d+ byte\(s\) )?(\S+)", text)
    return f"crash ({summary[1]})" if summary else "crash"


def keep(launcher: Launcher, target: str, session: Session, artifact: Path) -> Finding:
    """Saves the smallest input with the same cause that can be found quickly."""
    cause = cause_of(session)
    # By its input, so that no later finding can overwrite it.
    name = hashlib.sha256(artifact.read_bytes()).hexdigest()[:12]
    saved = WORK / "findings" / target / name
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_bytes(artifact.read_bytes())
    saved.with_suffix(".log").write_text("\n".join(session.tail) + "\n")

    smaller, scratch = artifact.with_name("smaller"), f"-artifact_prefix={artifact.parent}/"
    arguments = ["-minimize_crash=1", "-runs=20000", f"-exact_artifact_path={smaller}"]
    launcher.run(target, [*arguments, str(saved)], MINIMISE_SECONDS)
    # Minimising can slide from one bug into another.
    if smaller.exists():
        retried = launcher.run(target, [scratch, str(smaller)], launcher.patience)
        if retried.status > 0 and cause_of(retried) == cause:
            saved.write_bytes(smaller.read_bytes())

    path = str(saved.relative_to(FUZZ.parent))
    flags = launcher.binaries[target].build.flags()
    command = ["cargo", "+nightly", "fuzz", "run", *flags, target, path, "--", *launcher.limits]
    shown, test = show(launcher, target, saved), as_test(target, name, saved.read_bytes())
    return Finding(target, cause, path, shlex.join(command), shown, test)


def as_test(target: str, name: str, data: bytes) -> str:
    """The input as a test of Rust."""
    plain = set(range(ord(" "), ord("~") + 1)) - set(b'"\\')
    literal = "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in data)
    return f'#[test]\nfn finding_{name}() {{\n    {target}::check(b"{literal}");\n}}'


def show(launcher: Launcher, target: str, saved: Path) -> str:
    """Has the target describe its input, which it does in place of running it."""
    text = saved.with_suffix(".txt")
    text.write_text("")
    environment = {**os.environ, "RUST_LIBFUZZER_DEBUG_PATH": str(text)}
    command = [str(launcher.binaries[target].path), *launcher.limits, str(saved)]
    subprocess.run(command, env=environment, capture_output=True, check=False)
    return text.read_text(errors="replace").rstrip()
