"""Backups of the private Neo4j, in `neo4j-admin`'s own dump format."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from kgservice.errors import GraphError, InputError
from kgservice.files import draft_folder, replacing
from kgservice.graph.server import PrivateServer
from kgservice.graph.store import connect_to_server
from kgservice.progress import progress

DUMP = "neo4j.dump"


def timestamp() -> str:
    return datetime.now().strftime("%Y-%m-%d-%H%M%S")


def back_up(target: Path) -> None:
    server = PrivateServer()
    with server.lock(), _scratch(server) as scratch:
        was_running = server.address()
        connect_to_server().close()  # A store that was not shut down cleanly cannot be dumped until it has recovered.
        server.stop()
        try:
            with progress("Writing the backup", None):
                server.admin("database", "dump", "neo4j", f"--to-path={scratch.name}")
                (scratch / DUMP).chmod(0o600)
                with replacing(target) as draft:
                    shutil.move(scratch / DUMP, draft)
        finally:
            if was_running:
                server.start()


def restore(source: Path, on_keeping: Callable[[Path], object]) -> None:
    """Take a dump, or a store that an earlier restore kept. `on_keeping` is told where the replaced one goes.

    The new store is made beside the old one, so that a damaged backup costs nothing.
    """
    if not (source.is_file() or (source / "databases" / "neo4j").is_dir()):
        raise InputError(f"{source} is neither a file of `kg db backup` nor a store that a restore has kept.")
    server = PrivateServer()
    with server.lock(), _scratch(server) as scratch:
        current, kept = server.folder / "data", server.folder / f"replaced-{timestamp()}"
        if source.is_dir() and current.exists() and source.samefile(current):
            raise InputError(f"{source} is the store in use.")
        with progress("Reading the backup", None):
            if source.is_dir():
                shutil.copytree(source, scratch / "data")
            else:
                _unpack(server, source, scratch)
        server.stop()
        if current.exists():
            on_keeping(kept)
            current.rename(kept)
        (scratch / "data").rename(current)
        connect_to_server().close()


def _unpack(server: PrivateServer, dump: Path, scratch: Path) -> None:
    (scratch / DUMP).symlink_to(dump.resolve())
    (scratch / "data").mkdir()
    (scratch / "neo4j.conf").write_text(f"server.directories.data={scratch.name}/data\n")
    try:
        server.admin(
            "database", "load", "neo4j", f"--from-path={scratch.name}", f"--additional-config={scratch.name}/neo4j.conf"
        )
    except GraphError as error:
        raise InputError(f"{dump} is damaged, or no backup; the graph is unchanged. {error}") from error


def _scratch(server: PrivateServer) -> AbstractContextManager[Path]:
    """Inside the server's folder, since Neo4j misreads absolute paths with letters outside ASCII."""
    server.end_strays()
    return draft_folder(server.folder / "backup")
