"""A call in a process of its own, which ends with ours. Unlike multiprocessing, it never reruns a user's script."""

import os
import pickle
import pkgutil
import subprocess
import sys
from threading import Thread
from typing import IO, cast


def run_apart(function: str, *arguments: object) -> str | None:
    """Call `module:function`, and return the cause if it fails."""
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        pickle.dump((function, arguments), cast(IO[bytes], process.stdin))
        log = cast(IO[bytes], process.stderr).read().decode(errors="replace")
        status = process.wait()
    if status == 0:
        return None
    if status < 0:
        return "killed"
    return log.strip().rpartition("\n")[2] or f"status {status}"


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # It returns when the pipe closes, even by a kill.
    os._exit(1)


if __name__ == "__main__":
    name, given = pickle.load(sys.stdin.buffer)
    Thread(target=_end_with_parent, daemon=True).start()
    pkgutil.resolve_name(name)(*given)
