"""The command line of a campaign."""

from __future__ import annotations

import argparse
import random
import re
import signal
import sys
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from . import report, tools
from .corpus import Corpus
from .libfuzzer import Launcher
from .schedule import Schedule, Target
from .tools import SetupError

CLEAN, FINDINGS, NOT_RUN = 0, 1, 3
# The sanitizer takes a second build and halves the speed, which a shorter campaign cannot spare.
SANITIZED_SECONDS = 3600


def duration(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([smhd]?)", text)
    if match is None or float(match[1]) == 0:
        raise argparse.ArgumentTypeError("expected a time such as 90s, 30m or 8h")
    return float(match[1]) * {"m": 60, "h": 3600, "d": 86400}.get(match[2], 1)


def positive(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", text):
        raise argparse.ArgumentTypeError("expected a whole number from 1 to 999999999")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    known = tools.known_targets()
    parser = argparse.ArgumentParser(
        prog="fuzz/campaign",
        description="Fuzz the targets in turn, going on from the corpus of earlier campaigns.",
        epilog="Exit status: 0 nothing found, 1 findings, 2 wrong usage, 3 could not run.",
    )
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"default: all of {', '.join(known)}")
    add("--time", type=duration, required=True, help="in all, after the build: 90s, 30m, 8h")
    add("--jobs", type=positive, default=1, metavar="N", help="fuzzers at once (default: 1)")
    add("--seed", type=positive, metavar="N", help="default: random")
    add("--memory", type=positive, default=2048, metavar="MB", help="per job (default: 2048)")
    add("--disk", type=positive, default=1024, metavar="MB", help="for corpora (default: 1024)")
    add("--hang", type=positive, default=20, metavar="SECONDS", help="per input (default: 20)")
    add(
        "--sanitizer",
        choices=["auto", "address", "none"],
        default="auto",
        help="default: auto, which is address for records and connection from 1h on",
    )
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.targets) - set(known):
        parser.error(f"no target {name!r}: choose from {', '.join(known)}")
    arguments.targets = list(dict.fromkeys(arguments.targets or known))
    arguments.seed = arguments.seed or random.randrange(1, 10**9)
    return arguments


def fuzz(schedule: Schedule, targets: list[Target], seconds: float, jobs: int) -> str | None:
    """Runs the schedule and shows progress. Returns what broke it, if anything did."""
    on_terminal, began = sys.stdout.isatty(), time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        workers = [pool.submit(schedule.work) for _ in range(jobs)]
        while True:
            done, running = wait(workers, 1 if on_terminal else 60, FIRST_EXCEPTION)
            error = next(filter(None, (worker.exception() for worker in done)), None)
            if error or not running:
                schedule.launcher.stop()
                return str(error) if error else None
            line = report.progress(targets, time.monotonic() - began, seconds)
            print(line, end="\r" if on_terminal else "\n", flush=True)


def campaign(arguments: argparse.Namespace) -> int:
    toolchain, commit = tools.check_tools(), tools.commit()
    is_short = arguments.sanitizer == "auto" and arguments.time < SANITIZED_SECONDS
    sanitizer = "none" if is_short else arguments.sanitizer
    binaries = tools.build(toolchain, arguments.targets, sanitizer)
    launcher = Launcher(binaries, arguments.memory, arguments.hang)
    share = (arguments.disk << 20) // len(tools.known_targets())
    targets = [Target(name, Corpus(name, share)) for name in arguments.targets]
    schedule = Schedule(launcher, targets, arguments.time, arguments.jobs, arguments.seed)

    interruptions: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        interruptions.append(number)
        launcher.stop()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As nohup arranges.
            signal.signal(number, interrupt)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(schedule.count_skipped, targets))
    print(f"fuzzing {commit} with seed {arguments.seed}", flush=True)
    began = time.monotonic()
    error = fuzz(schedule, targets, arguments.time, arguments.jobs)
    facts = {
        "commit": commit,
        "toolchain": toolchain.splitlines()[0],
        "seed": arguments.seed,
        "jobs": arguments.jobs,
        "sanitizers": {name: binary.build.sanitizer for name, binary in binaries.items()},
        "seconds": round(time.monotonic() - began),
        "interrupted": bool(interruptions),
        "error": error,
    }
    saved = report.save(facts, targets)
    print(f"\n{report.table(targets)}\n\nreport: {saved.relative_to(tools.FUZZ.parent)}")
    if error:
        raise SetupError(error)
    return FINDINGS if any(target.findings for target in targets) else CLEAN


def main() -> int:
    try:
        return campaign(parse_arguments())
    except (SetupError, OSError) as error:
        print(f"fuzz/campaign: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("fuzz/campaign: interrupted before fuzzing began", file=sys.stderr)
    return NOT_RUN
