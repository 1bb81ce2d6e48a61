"""What a campaign did, for people and as JSON."""

from __future__ import annotations

import json
import time
from dataclasses import asdict
from pathlib import Path

from .schedule import Target
from .tools import WORK

SHOWN_LINES = 40


def progress(targets: list[Target], elapsed: float, total: float) -> str:
    executions = sum(target.executions for target in targets)
    found = sum(len(target.findings) for target in targets)
    return f"{elapsed:.0f} of {total:.0f} s: {executions:,} executions, {found} findings"


def table(targets: list[Target]) -> str:
    lines = [f"{'target':<14}{'seconds':>9}{'executions':>14}{'a second':>10}{'edges':>8}"]
    lines[0] += f"{'skipped':>9}{'findings':>10}"
    for target in targets:
        rate = target.executions / max(target.seconds, 1)
        figures = f"{target.seconds:>9.0f}{target.executions:>14,}{rate:>10,.0f}{target.edges:>8}"
        lines.append(f"{target.name:<14}{figures}{target.skipped:>9.0%}{len(target.findings):>10}")
    for finding in (finding for target in targets for finding in target.findings.values()):
        lines += ["", f"{finding.target}: {finding.cause}", f"  {finding.reproduce}"]
        shown = finding.shown.splitlines()
        lines += [f"  | {line}" for line in shown[:SHOWN_LINES]]
        lines += [f"  | ... the rest is in {finding.input}.txt"] * (len(shown) > SHOWN_LINES)
        lines += ["", finding.test]
    return "\n".join(lines)


def save(facts: dict[str, object], targets: list[Target]) -> Path:
    results = {
        target.name: {
            "seconds": round(target.seconds, 1),
            "executions": target.executions,
            "edges": target.edges,
            "share_of_seeds_skipped": round(target.skipped, 3),
            "findings": [asdict(finding) for finding in target.findings.values()],
        }
        for target in targets
    }
    path = WORK / "reports" / f"{time.strftime('%Y%m%d-%H%M%S')}-{facts['seed']}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({**facts, "targets": results}, indent=2) + "\n")
    return path
