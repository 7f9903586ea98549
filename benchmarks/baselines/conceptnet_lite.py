"""conceptnet-lite's build of its SQLite database, from a file that is unpacked already."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from conceptnet_lite.db import load_dump_to_db


def prepare() -> Callable[[str], None]:
    def load(file: str) -> None:
        with TemporaryDirectory() as folder:
            rows = Path(file).read_bytes().count(b"\n")
            load_dump_to_db(Path(file), Path(folder, "conceptnet.db"), rows, delete_dump=False)

    return load
