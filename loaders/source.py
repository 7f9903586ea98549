"""An input file: compressed or not, read once from start to end, with its position known."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from isal import igzip, igzip_lib

from kgservice.errors import InputError

GZIP = b"\x1f\x8b"
MAX_LINE_LENGTH = 1 << 20  # The longest row of ConceptNet has some 30,000 characters.
MAX_WHOLE_LENGTH = 1 << 25  # Of a file that is read at once. "War and Peace" has a tenth of that.


class Skipped(NamedTuple):
    """A row that gives no record. With a place, it is faulty; without, it is merely not wanted."""

    reason: str
    place: str | None = None


class Source:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path} is not a regular file." if path.exists() else f"{path} does not exist.")
        self.path = path
        self.size = path.stat().st_size
        self._file: io.BufferedReader | None = None

    @property
    def suffix(self) -> str:
        """The ending that tells the format: `.csv` for `pairs.CSV.gz`."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def position(self) -> int:
        """How many of `size` bytes have been read."""
        if self._file is None:
            return 0
        return self.size if self._file.closed else self._file.tell()

    def place(self, line: int) -> str:
        return f"{self.path.name}, line {line}"

    def lines(self) -> Iterator[str]:
        """Yield lines with their endings. The text is UTF-8, or what its byte order mark says."""
        with self._open() as text:
            while line := text.readline(MAX_LINE_LENGTH):
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(f"{self.path} has a line of over {MAX_LINE_LENGTH:,} characters.")
                yield line

    def starts_with(self, mark: str) -> bool:
        """White space aside, and however long the first line is."""
        with self._open() as text:
            return text.read(MAX_LINE_LENGTH).lstrip().startswith(mark)

    def text(self) -> str:
        with self._open() as text:
            whole = text.read(MAX_WHOLE_LENGTH + 1)
        if len(whole) > MAX_WHOLE_LENGTH:
            raise InputError(f"{self.path} has over {MAX_WHOLE_LENGTH:,} characters. Split it into several files.")
        return whole

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            with self.path.open("rb") as self._file:
                data = igzip.GzipFile(fileobj=self._file) if self._file.peek().startswith(GZIP) else self._file
                yield io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), newline="")
        except (EOFError, igzip_lib.IsalError, igzip.BadGzipFile) as error:  # type: ignore[misc]
            raise InputError(f"{self.path} is cut off or damaged ({error}). Delete it, and fetch it again.") from error
        except UnicodeError as error:
            raise InputError(
                f"{self.path} is not UTF-8 text. Save it as UTF-8 (in Excel: 'CSV UTF-8'), or as .xlsx."
            ) from error
