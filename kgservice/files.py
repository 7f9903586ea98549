"""Files and folders that appear whole or not at all."""

import glob
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
import psutil
from filelock import FileLock
from isal.isal_zlib import crc32

from kgservice.errors import InputError
from kgservice.progress import notice

CHECKSUMS = ".checksums.json"


def check_target(path: Path, *, overwrite: bool) -> None:
    """Refuse, before any work is done, a file that cannot be written or that would replace another."""
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it, or choose another place.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Name a file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or add --overwrite.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, and move the draft to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for left in path.parent.glob(f".{glob.escape(path.name)}.*.draft"):  # By a process that was killed.
        if (pid := left.suffixes[-2][1:]).isdecimal() and not psutil.pid_exists(int(pid)):
            left.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, first having `build` fill it if it is missing or damaged.

    A second process waits for the first. An interrupted build leaves only its draft, which the next
    build starts afresh.
    """
    if not _is_intact(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not (folder / CHECKSUMS).exists() and _files(folder):  # A machine with no network could not replace it.
                _record_checksums(folder)
            if not _is_intact(folder):
                if folder.exists():
                    notice(f"{folder} is damaged, and is made again.")
                    _discard(folder)
                with draft_folder(folder) as draft:
                    build(draft)
                    _record_checksums(draft)
                    draft.rename(folder)
    return folder


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder beside `path`, for whoever holds its lock."""
    draft = path.with_name(f"{path.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _discard(folder: Path) -> None:
    """In one step, since half of it might pass for the whole."""
    with suppress(FileNotFoundError), draft_folder(folder) as trash:
        folder.rename(trash / folder.name)


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()]


def _record_checksums(folder: Path) -> None:
    sums = {str(file.relative_to(folder)): _checksum(file) for file in _files(folder)}
    (folder / CHECKSUMS).write_bytes(orjson.dumps(sums))


def _is_intact(folder: Path) -> bool:
    try:
        sums = orjson.loads((folder / CHECKSUMS).read_bytes())
        return all(_checksum(folder / name) == checksum for name, checksum in sums.items())
    except (FileNotFoundError, ValueError):
        return False


def _checksum(path: Path) -> int:
    """It is as quick as reading, so that every use can afford it."""
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 18):
            checksum = crc32(block, checksum)
    return checksum


def derived_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """As `built_once`, for a folder named after what it is derived from. Those beside it are then stale, and go."""

    def build_and_tidy(draft: Path) -> None:
        stale = [other for other in folder.parent.iterdir() if other.is_dir() and not other.suffix]
        build(draft)
        for other in stale:
            _discard(other)

    return built_once(folder, build_and_tidy)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: object, length: int = 12) -> str:
    """Return a short, stable name for values that JSON can hold."""
    return hashlib.sha256(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)).hexdigest()[:length]
