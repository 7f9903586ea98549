"""Verified downloads that are safe against interruption and against two processes at once."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from filelock import FileLock

from kgservice import settings
from kgservice.errors import SetupError
from kgservice.files import built_once, draft_folder, file_digest
from kgservice.progress import Advance, progress

CHANNEL = "conda-forge"
TIMEOUT_SECONDS = 60


def download(url: str, sha256: str | None, target: Path, advance: Advance | None = None) -> Path:
    """Fetch a file unless it is there and intact. `advance` is told the bytes as they arrive."""
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.ERROR)
    downloader = pooch.HTTPDownloader(
        progressbar=_Bar(advance) if advance else False, timeout=TIMEOUT_SECONDS, chunk_size=1 << 18
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not target.exists() or (sha256 and file_digest(target) != sha256):
                with draft_folder(target) as draft:
                    Path(pooch.retrieve(url, sha256, path=draft, downloader=downloader)).replace(target)
    except requests.RequestException as error:
        raise SetupError(f"Cannot download {url} ({_root_cause(error)}). Check the connection.") from error
    except ValueError as error:
        raise SetupError(f"{url} arrived damaged: its checksum differs. Try again.") from error
    return target


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(cause) if (cause := error.__cause__ or error.__context__) else error


class _Bar:
    """The part of tqdm's interface that pooch uses."""

    def __init__(self, advance: Advance) -> None:
        self._advance = advance
        self._done = self.total = 0

    def update(self, size: int) -> None:
        if self._done < self.total or not self.total:  # At the end, pooch reports the total once more.
            self._done += size
            self._advance(size, f"{self._done >> 20} MB")

    def reset(self) -> None:
        pass

    close = reset


def conda_program(spec: str, name: str) -> Path:
    """Return a folder in which a conda-forge package is installed with its dependencies."""

    async def install(draft: Path) -> None:
        import rattler

        virtual = rattler.VirtualPackage.detect()
        records = await rattler.solve([CHANNEL], [spec], gateway=_gateway(), virtual_packages=virtual)
        await rattler.install(
            records,
            draft,
            alternative_target_prefix=settings.cache() / name,
            cache_dir=settings.cache() / "conda" / "packages",
            show_progress=False,
        )

    return _fetched(name, install)


def conda_files(spec: str, name: str) -> Path:
    """Return a folder with the files of one platform-independent conda-forge package."""

    async def extract(draft: Path) -> None:
        import rattler
        from rattler.package_streaming import download_and_extract

        [[*_, record]] = await _gateway().query([CHANNEL], ["noarch"], [spec], recursive=False)
        await download_and_extract(rattler.Client(), record.url, draft, record.sha256)

    return _fetched(name, extract)


def _gateway() -> Any:
    import rattler

    return rattler.Gateway(cache_dir=settings.cache() / "conda" / "index")


def _fetched(name: str, fetch: Callable[[Path], Coroutine[None, None, None]]) -> Path:
    def build(draft: Path) -> None:
        # In a thread, because a notebook already runs an event loop in this one.
        with progress(f"Fetching {name} from {CHANNEL} (once)", None), ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(asyncio.run, fetch(draft)).result()
            except Exception as error:  # rattler's errors have no common base.
                hint = "Check the connection, and the free space."
                raise SetupError(f"Cannot fetch {name} from {CHANNEL} ({error}). {hint}") from error

    return built_once(settings.cache() / name, build)
