"""Shares a campaign's time between its targets."""

from __future__ import annotations

import itertools
import math
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from . import findings, seeds
from .corpus import Corpus
from .findings import Finding
from .libfuzzer import Launcher, Session, shared_flags
from .tools import FUZZ, WORK, SetupError

# Short turns keep an interrupted campaign even, and the disk cap tight.
MAX_TURN_SECONDS = 300


@dataclass
class Target:
    name: str
    corpus: Corpus
    seconds: float = 0
    # The share of its seeds on which the oracle leaves a check undone.
    skipped: float = 0
    sessions: list[Session] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)

    @property
    def executions(self) -> int:
        return sum(session.executions for session in self.sessions)

    @property
    def edges(self) -> int:
        return max((session.edges for session in self.sessions), default=0)


class Schedule:
    def __init__(
        self, launcher: Launcher, targets: list[Target], seconds: float, jobs: int, seed: int
    ) -> None:
        self.launcher = launcher
        # Whole rounds, in a number of turns that the jobs share equally.
        unit = math.lcm(len(targets), jobs)
        turns = unit * math.ceil(seconds * jobs / MAX_TURN_SECONDS / unit)
        self._turn_seconds = seconds * jobs / turns
        self._turns = itertools.islice(itertools.cycle(targets), turns)
        self._seeds = itertools.count(seed)
        self._lock = threading.Lock()

    def work(self) -> None:
        """Takes turns until none is left. Each job runs this on a thread of its own."""
        while not self.launcher.stopping.is_set():
            with self._lock:
                target = next(self._turns, None)
            if target is None:
                return
            began = time.monotonic()
            try:
                self._take_turn(target, began + self._turn_seconds)
            finally:
                target.seconds += time.monotonic() - began

    def count_skipped(self, target: Target) -> None:
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            seeds.unpack(target.name, Path(scratch))
            # With no files, libFuzzer would begin to fuzz.
            if files := [str(path) for path in Path(scratch).iterdir()]:
                variables = {"OXO_SAY_SKIPS": "1"}
                replay = self.launcher.run(target.name, files, 600, variables=variables)
                target.skipped = len(replay.skipped) / max(replay.files, 1)

    def _take_turn(self, target: Target, end: float) -> None:
        while not self.launcher.stopping.is_set():
            with tempfile.TemporaryDirectory(dir=WORK) as scratch:
                session = self._fuzz(target, end, Path(scratch))
                is_new = session.status > 0 and self._record(target, session)
            session.tail.clear()
            target.corpus.trim()
            if is_new:  # One finding may hide the next, so it never ends a turn.
                continue
            # The pause keeps a bug that fires at once from restarting the target in a tight loop.
            if end - time.monotonic() < 2 or self.launcher.stopping.wait(1):
                return

    def _fuzz(self, target: Target, end: float, scratch: Path) -> Session:
        seconds = max(1, round(end - time.monotonic()))
        arguments = [
            f"-max_total_time={seconds}",
            *shared_flags(),
            f"-seed={next(self._seeds)}",
            f"-artifact_prefix={scratch}/",
            "-print_final_stats=1",
            "-print_funcs=0",
            str(target.corpus.folder),
        ]
        if (dictionary := FUZZ / "dictionaries" / f"{target.name}.dict").exists():
            arguments.append(f"-dict={dictionary}")
        allowed = seconds + self.launcher.patience
        session = self.launcher.run(target.name, arguments, allowed, target.sessions.append)
        if session.status < 0 and not self.launcher.stopping.is_set():
            raise SetupError(f"{target.name} was ended by signal {-session.status}")
        return session

    def _record(self, target: Target, session: Session) -> bool:
        """Keeps a finding, and says whether its cause is new."""
        if session.artifact is None:
            last_words = "\n".join(list(session.tail)[-10:])
            raise SetupError(f"{target.name} failed without naming an input:\n{last_words}")
        target.corpus.forget(session.artifact.read_bytes())
        if known := target.findings.get(findings.cause_of(session)):
            known.times_seen += 1
            return False
        found = findings.keep(self.launcher, target.name, session, session.artifact)
        target.findings[found.cause] = found
        print(f"FOUND in {target.name}: {found.cause}\n  {found.reproduce}", flush=True)
        return True
