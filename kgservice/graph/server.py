"""The private Neo4j: a process of its own on loopback, which outlives the command that started it."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from pathlib import Path

import psutil
from filelock import FileLock

from kgservice import settings
from kgservice.errors import GraphError
from kgservice.files import replacing
from kgservice.graph.address import Address
from kgservice.progress import progress

START_SECONDS = 300  # Recovery after a kill can take long on a large store.
STOP_SECONDS = 120
SERVER_CLASS = "org.neo4j.server.CommunityEntryPoint"
ADMIN_CLASS = "org.neo4j.cli.AdminTool"
JAVA_OPTIONS = (
    "-Xmx2g",
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    *("-cp", "web:plugins/*:lib/*"),
)


@dataclass(frozen=True)
class _State:
    pid: int | None
    bolt: int
    http: int
    ready: bool = False


class PrivateServer:
    def __init__(self) -> None:
        self.folder = settings.home().resolve() / "neo4j"
        self.password_file = self.folder / "password"
        self._state_file = self.folder / "server.json"
        self._log = self.folder / "logs" / "console.log"

    def address(self) -> Address | None:
        """Return where the server listens, if it is up."""
        state = self._state()
        return self._address(state) if state and state.ready and self._is_running(state) else None

    def start(self) -> Address:
        if address := self.address():
            return address
        with self.lock():
            state = self._state()
            if not (state and self._is_running(state)):
                state = self._launch(state)
            if not state.ready:
                self._await(state)
                self._remember(replace(state, ready=True))
            return self._address(state)

    def stop(self, patience: float = STOP_SECONDS) -> bool:
        """Stop the server, and return whether it was running."""
        with self.lock():
            if state := self._state():
                self._state_file.unlink()
                with suppress(OSError):  # A full disk must not keep it running.
                    self._remember(replace(state, pid=None, ready=False))
            return self.end_strays(patience)

    def end_strays(self, patience: float = STOP_SECONDS) -> bool:
        """End our Java processes but the known server: a killed command may have left one, which holds the store."""
        state = self._state()
        strays = [process for process in self.processes() if process.pid != (state and state.pid)]
        for process in strays:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        deadline = time.monotonic() + patience
        for process in strays:
            while not _has_ended(process.pid):
                if time.monotonic() > deadline:  # On a full disk it would try for ever. Its log keeps every commit.
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                time.sleep(0.05)
        return bool(strays)

    def processes(self) -> list[psutil.Process]:
        return [*filter(self._is_ours, psutil.process_iter())]

    def lock(self) -> FileLock:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(self.folder / "server.lock", is_singleton=True)

    def admin(self, *arguments: str) -> None:
        """Run `neo4j-admin`."""
        command, environment = self._java(ADMIN_CLASS, *arguments)
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().partition("\n\tat ")[0]
            raise GraphError(f"neo4j-admin {' '.join(arguments[:2])} failed: {cause}")

    def _launch(self, previous: _State | None) -> _State:
        self.end_strays()
        # The same ports as last time, where they are free, keep Browser's bookmarks working.
        bolt, http = _free_ports([previous.bolt, previous.http] if previous else [0, 0])
        for name in ("data", "import", "logs"):
            (self.folder / name).mkdir(exist_ok=True)
        template = files(__package__).joinpath("neo4j.conf").read_text(encoding="utf-8")
        with replacing(self.folder / "conf" / "neo4j.conf") as draft:
            draft.write_text(template.format(bolt=bolt, http=http))
        if not (self.password_file.exists() and (self.folder / "data" / "dbms" / "auth.ini").exists()):
            self._set_password()  # A restored store has none, and gets the one in use.
        command, environment = self._java(
            SERVER_CLASS, f"--home-dir={self.folder}", f"--config-dir={self.folder}/conf", "--console-mode"
        )
        with self._log.open("wb") as log:
            process = psutil.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        state = _State(process.pid, bolt, http)
        self._remember(state)
        return state

    def _java(self, *arguments: str) -> tuple[list[str], dict[str, str]]:
        from kgservice.graph import distribution

        java, jars = distribution.java(), distribution.neo4j()
        for name in ("lib", "plugins", "web"):
            (self.folder / name).unlink(missing_ok=True)
            (self.folder / name).symlink_to(jars / name)
        environment = {
            "PATH": os.defpath,
            "LC_ALL": "C.UTF-8",
            "NEO4J_HOME": str(self.folder),
            "NEO4J_CONF": str(self.folder / "conf"),
        }
        return [str(java), *JAVA_OPTIONS, *arguments], environment

    def _set_password(self) -> None:
        password = self.password_file.read_text().strip() if self.password_file.exists() else secrets.token_hex(16)
        arguments = self.folder / "password.arguments"  # A file keeps it out of the process list.
        with replacing(self.password_file) as draft:
            try:
                for file, text in ((draft, password), (arguments, f"-- {password}")):
                    file.touch(mode=0o600)
                    file.write_text(text)
                self.admin("dbms", "set-initial-password", f"@{arguments.name}")
            finally:
                arguments.unlink(missing_ok=True)

    def _await(self, state: _State) -> None:
        deadline = time.monotonic() + START_SECONDS
        with progress("Starting Neo4j", None):
            while b"INFO  Started." not in self._log.read_bytes():
                if _has_ended(state.pid):
                    raise GraphError(f"Neo4j stopped while starting: {_first_error(self._log)} See {self._log}.")
                if time.monotonic() > deadline:
                    raise GraphError(f"Neo4j has not started after {START_SECONDS} s. See {self._log}.")
                time.sleep(0.05)

    def _is_running(self, state: _State) -> bool:
        """After a crash, the server's id may belong to another program."""
        with suppress(psutil.Error):
            return state.pid is not None and self._is_ours(psutil.Process(state.pid))
        return False

    def _is_ours(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            return not {SERVER_CLASS, ADMIN_CLASS}.isdisjoint(process.cmdline()) and self.folder.samefile(process.cwd())
        return False

    def _address(self, state: _State) -> Address:
        password = self.password_file.read_text().strip()
        return Address(f"bolt://127.0.0.1:{state.bolt}", password, browser=f"http://127.0.0.1:{state.http}")

    def _state(self) -> _State | None:
        try:
            return _State(**json.loads(self._state_file.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def _remember(self, state: _State) -> None:
        with replacing(self._state_file) as draft:
            draft.write_text(json.dumps(asdict(state)))


def _has_ended(pid: int | None) -> bool:
    """Just after its start, a process cannot be told by its command line."""
    with suppress(psutil.NoSuchProcess):
        return pid is None or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def _free_ports(preferred: list[int]) -> list[int]:
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports


def _first_error(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    return next((line for line in lines if "ERROR" in line or "Error" in line), "it gave no reason.")
