"""Where things are kept, and how many cores there are."""

import os
from pathlib import Path

import platformdirs

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = os.environ.get("KG_THREADS", "")
WORKERS = int(_THREADS) if _THREADS.isdecimal() and int(_THREADS) else _CORES

own_process = False  # Whether this process is the `kg` command, and no program of a user's.


def home() -> Path:
    """The user's own data: the database, runs, trained models and the blocklist."""
    return _folder("KG_HOME", platformdirs.user_data_path("kgservice"))


def cache() -> Path:
    """Whatever can be downloaded or computed again."""
    return _folder("KG_CACHE", platformdirs.user_cache_path("kgservice"))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
