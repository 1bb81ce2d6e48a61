"""Runs libFuzzer binaries, and reads what they print."""

from __future__ import annotations

import configparser
import os
import re
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .tools import FUZZ, Binary

KEPT_LINES = 200


def shared_flags() -> list[str]:
    """The options that a hosted fuzzer gets too."""
    options = configparser.ConfigParser()
    options.read_dict({"libfuzzer": {}})
    options.read(FUZZ / "libfuzzer.options")
    return [f"-{name}={value}" for name, value in options["libfuzzer"].items()]


@dataclass
class Session:
    """One process's progress, and the end of its output."""

    executions: int = 0
    edges: int = 0
    status: int = 0
    artifact: Path | None = None
    tail: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_LINES))
    # Of the files that it is given: how many it has begun, and on which a check was skipped.
    files: int = 0
    skipped: set[int] = field(default_factory=set)

    def read(self, line: str) -> None:
        self.files += line.startswith("Running: ")
        if line == "oracle: skipped":
            self.skipped.add(self.files)
            return
        if progress := re.match(r"#(\d+)\s.*?cov: (\d+)", line):
            self.executions, self.edges = int(progress[1]), int(progress[2])
            return
        if total := re.match(r"stat::number_of_executed_units:\s*(\d+)", line):
            self.executions = int(total[1])
        if written := re.search(r"Test unit written to (.*)", line):
            self.artifact = Path(written[1])
        self.tail.append(line[:2000])


class Launcher:
    """Starts processes under the campaign's limits, and can stop them all."""

    def __init__(self, binaries: dict[str, Binary], memory_mb: int, hang_seconds: int) -> None:
        self.binaries = binaries
        self.limits = [f"-rss_limit_mb={memory_mb}", f"-timeout={hang_seconds}"]
        # Long enough for libFuzzer to notice and report a hang by itself.
        self.patience = 2.0 * hang_seconds + 30
        self.stopping = threading.Event()
        self._running: set[int] = set()

    def run(
        self,
        target: str,
        arguments: list[str],
        seconds: float,
        on_start: Callable[[Session], None] = lambda _: None,
        variables: dict[str, str] | None = None,
    ) -> Session:
        """Runs until the process ends, `seconds` pass, or the campaign is stopped."""
        session = Session()
        on_start(session)
        # A backtrace takes seconds to print under the sanitizer, and the panic names its place.
        environment = {**os.environ, "RUST_BACKTRACE": "0", **(variables or {})}
        with subprocess.Popen(
            [str(self.binaries[target].path), *self.limits, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env=environment,
            # Out of reach of the terminal's Ctrl-C, and with its children in one group.
            start_new_session=True,
        ) as process:
            self._running.add(process.pid)
            watchdog = threading.Timer(0 if self.stopping.is_set() else seconds, end, [process.pid])
            watchdog.start()
            for line in process.stderr or ():
                session.read(line.rstrip("\n"))
            watchdog.cancel()
            self._running.discard(process.pid)
        session.status = process.returncode
        return session

    def stop(self) -> None:
        self.stopping.set()
        for group in self._running.copy():
            end(group)


def end(group: int) -> None:
    try:
        os.killpg(group, signal.SIGKILL)
    except ProcessLookupError:
        return
