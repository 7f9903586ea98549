"""A run's rows on disk, so that the same command again goes on where it stopped."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from kgservice import settings
from kgservice.errors import InputError
from kgservice.files import digest, replacing
from kgservice.loaders.results import RESULT
from kgservice.progress import notice
from kgservice.records import Result, to_json


def runs_folder() -> Path:
    return settings.home() / "runs"


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_id = path.stem
        self.rows = 0
        with path.open("a+b") as file:
            file.seek(0)
            whole = 0
            for line in takewhile(_is_whole, file):
                self.rows, whole = self.rows + 1, whole + len(line)
            file.truncate(whole)  # From a row that was cut short or damaged, the work is done again.

    def __iter__(self) -> Iterator[Result]:
        with self.path.open("rb") as lines:
            yield from map(RESULT.validate_json, lines)

    def append(self, results: Sequence[Result]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.writelines(f"{to_json(result)}\n" for result in results)
            file.flush()
            os.fsync(file.fileno())
        self.rows += len(results)

    def revise(self, change: Callable[[Result], Result]) -> None:
        with replacing(self.path) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(f"{to_json(change(result))}\n" for result in self)


def _is_whole(line: bytes) -> bool:
    try:
        RESULT.validate_json(line)
    except ValueError:
        return False
    return line.endswith(b"\n")


@contextmanager
def open_journal(folder: Path, run_id: str, total: int) -> Iterator[Journal]:
    """Hold a job's journal: that of an unfinished run, even from before later decisions, or else this run's."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notice("Another process is doing this very run. Waiting for it...")
        lock.acquire()
    try:
        unfinished = (journal for journal in map(Journal, sorted(folder.glob("*.jsonl"))) if 0 < journal.rows < total)
        yield next(unfinished, None) or Journal(folder / f"{run_id}.jsonl")
    finally:
        lock.release()


def sole_writer(output: Path) -> AbstractContextManager[object]:
    """Two different runs would mix their rows."""
    try:
        return FileLock(runs_folder() / f"{digest(output.resolve().as_uri())}.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {output}. Choose another -o.") from None
