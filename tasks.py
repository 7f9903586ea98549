"""Set up `.venv` with nothing but Python, and run a task in it: python tasks.py install|demo|lint|test"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = ROOT / ".venv" / "bin"


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    if status := subprocess.run(command, cwd=cwd).returncode:
        sys.exit(status)


def install(extras: str = "") -> None:
    if not (BIN / "uv").exists():
        venv.create(BIN.parent, with_pip=True)
        run(BIN / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    run(
        *(BIN / "uv", "pip", "install", "--python", BIN / "python", "--compile-bytecode", "-c", "constraints.txt"),
        *("--editable", f".{extras}", *(["--quiet"] if (BIN / "kg").exists() else [])),
    )


def demo() -> None:
    install()
    run(BIN / "kg", "enrich", "examples/pairs.csv")
    print("\nGo on with `source .venv/bin/activate` and `kg --help`. `kg db stop` stops Neo4j.")


def lint() -> None:
    install("[dev]")
    run(BIN / "ruff", "check", ".")
    run(BIN / "ruff", "format", "--check", ".")
    # mypy must see `loaders` and `cypher` where they are installed: inside the package.
    tree = ROOT / "build" / "mypy"
    shutil.rmtree(tree / "kgservice", ignore_errors=True)
    for folder, place in (("kgservice", ""), ("loaders", "loaders"), ("cypher", "cypher")):
        shutil.copytree(ROOT / folder, tree / "kgservice" / place, ignore=shutil.ignore_patterns("weights"))
    run(BIN / "mypy", "--config-file", ROOT / "pyproject.toml", "kgservice", cwd=tree)


def test() -> None:
    install("[dev]")
    if not shutil.which("chromium"):
        if shutil.which("apt-get") and os.geteuid() == 0:
            run("apt-get", "update", "-qq")
            run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium")
        else:
            run(BIN / "playwright", "install", "chromium")
    run(BIN / "pytest", *sys.argv[2:])


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (install, demo, lint, test)}
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("kgservice needs Python 3.11 or later.")
    tasks.get("".join(sys.argv[1:2]), lambda: sys.exit(__doc__))()
