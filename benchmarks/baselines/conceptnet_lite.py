"""conceptnet-lite's build of its SQLite database, from a file that is unpacked already."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from conceptnet_lite.db import load_dump_to_db


def prepare() -> Callable[..., None]:
    def load(*files: str) -> None:
        for file in map(Path, files):
            with TemporaryDirectory() as folder:
                load_dump_to_db(file, Path(folder, "conceptnet.db"), file.read_bytes().count(b"\n"), delete_dump=False)

    return load
