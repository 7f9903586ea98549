"""Java and Neo4j's jars, fetched at first use. The jars are GPL-3.0, and are never shipped."""

import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path, PurePosixPath

from kgservice import settings
from kgservice.downloads import conda_program, download
from kgservice.files import built_once, digest
from kgservice.progress import progress


def java() -> Path:
    return conda_program("openjdk=21", "java-21") / "lib" / "jvm" / "bin" / "java"


def neo4j() -> Path:
    """Return a folder with the server in `lib`, Graph Data Science in `plugins` and Browser in `web`."""
    listing = files(__package__).joinpath("jars.txt").read_text(encoding="utf-8")
    jars = dict(line.split() for line in listing.splitlines() if not line.startswith("#"))
    folder = settings.cache() / f"neo4j-{digest(jars, length=8)}"
    return built_once(folder, lambda draft: _assemble(jars, draft))


def _assemble(jars: dict[str, str], folder: Path) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("KG_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    arrivals = settings.cache() / "jars"  # Outside the draft, so that an interrupted download goes on.

    def fetch(path: str) -> None:
        *group, _artifact, _version, name = PurePosixPath(path).parts
        jar = download(f"{repository}/{path}", jars[path], arrivals / ".".join([*group, name]))
        if name.startswith("neo4j-browser"):
            with zipfile.ZipFile(jar) as browser:
                browser.extractall(folder / "web")
        else:
            shutil.copy(jar, folder / ("plugins" if group == ["org", "neo4j", "gds"] else "lib"))

    (folder / "lib").mkdir()
    (folder / "plugins").mkdir()
    pool = ThreadPoolExecutor(8)
    try:
        with progress("Fetching Neo4j (150 MB, once)", len(jars)) as advance:
            for _ in pool.map(fetch, jars):
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
    shutil.rmtree(arrivals)
