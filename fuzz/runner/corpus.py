"""The working corpus of a target, which grows from one campaign to the next."""

from __future__ import annotations

import hashlib
from pathlib import Path

from .tools import FUZZ, WORK

# A small file still takes a whole block of the disk.
BLOCK_BYTES = 4096


class Corpus:
    def __init__(self, target: str, max_bytes: int) -> None:
        self.folder = WORK / "corpus" / target
        self.max_bytes = max_bytes
        self.folder.mkdir(parents=True, exist_ok=True)
        for source in ("corpus", "regressions"):
            for seed in (FUZZ / source / target).glob("*"):
                content = seed.read_bytes()
                self._path_of(content).write_bytes(content)

    def forget(self, content: bytes) -> None:
        """Drops a failing input, which would otherwise end every later run as it loads."""
        self._path_of(content).unlink(missing_ok=True)

    def trim(self) -> None:
        """Drops the largest inputs until the rest fit the cap."""
        sizes = []
        for path in self.folder.iterdir():
            try:
                sizes.append((path.stat().st_size, path))
            except FileNotFoundError:  # Another job has just replaced it with a smaller one.
                continue
        used = 0
        for size, path in sorted(sizes):
            used += (size // BLOCK_BYTES + 1) * BLOCK_BYTES
            if used > self.max_bytes:
                path.unlink(missing_ok=True)

    def _path_of(self, content: bytes) -> Path:
        # The name that libFuzzer would give it.
        return self.folder / hashlib.sha1(content).hexdigest()
