"""Downloads, against a server of our own on loopback."""

import gzip
import hashlib
import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kgservice.downloads import download
from kgservice.errors import SetupError
from kgservice.files import built_once
from kgservice.loaders import conceptnet, datasets, numberbatch
from tests import small_sets, small_world


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(server.content)))
            self.end_headers()
            self.wfile.write(server.content[: server.cut])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.content, server.cut, server.requests = b"x" * 1_000_000, None, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def checksum(server):
    return hashlib.sha256(server.content).hexdigest()


def test_two_downloads_at_once_fetch_once(server, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        paths = list(pool.map(lambda _: download(f"{server.url}/f", checksum(server), tmp_path / "f"), range(2)))
    assert [path.read_bytes() for path in paths] == [server.content] * 2
    assert server.requests == ["/f"]


def test_an_interrupted_download_leaves_no_file_and_the_next_succeeds(server, tmp_path):
    server.cut = 500_000
    with pytest.raises(SetupError, match="Cannot download"):
        download(f"{server.url}/f", None, tmp_path / "f")
    assert not (tmp_path / "f").exists()
    server.cut = None
    assert download(f"{server.url}/f", None, tmp_path / "f").read_bytes() == server.content


def test_a_wrong_checksum_is_refused(server, tmp_path):
    with pytest.raises(SetupError, match="checksum differs"):
        download(f"{server.url}/f", "0" * 64, tmp_path / "f")
    assert not (tmp_path / "f").exists()


def test_an_interrupted_build_starts_afresh(tmp_path):
    def fail(draft):
        (draft / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built_once(tmp_path / "model", fail)
    folder = built_once(tmp_path / "model", lambda draft: (draft / "whole").touch())
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]


@pytest.mark.usefixtures("empty_graph")
def test_loads_without_a_file_download_it(server, kg, tmp_path, monkeypatch):
    monkeypatch.setenv("KG_CACHE", str(tmp_path / "cache"))
    server.content = gzip.compress(small_world.write_assertions(tmp_path / "a", "cat IsA pet").read_bytes())
    monkeypatch.setattr(conceptnet, "URL", f"{server.url}/assertions.csv.gz")
    monkeypatch.setattr(conceptnet, "SHA256", checksum(server))
    assert kg("load", "conceptnet", "--json").rows[0]["added"] == 1

    server.content = gzip.compress(small_world.write_vectors(tmp_path / "v", [["cat", "pet"]]).read_bytes())
    monkeypatch.setattr(numberbatch, "URL", server.url)
    assert kg("load", "numberbatch", "--json").rows[0]["added"] == 2
    assert server.requests == ["/assertions.csv.gz", "/numberbatch-en-19.08.txt.gz"]


def test_ikat_is_fetched_once_and_unpacked(server, kg, monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for file in Path(small_sets.write_ikat()).iterdir():
            packed.write(file, f"IKAT-EN-master/corpus/{file.name}")
    server.content = archive.getvalue()
    monkeypatch.setenv("KG_CACHE", "cache")
    monkeypatch.setitem(datasets.URLS, "ikat", f"{server.url}/master.zip")
    assert [len(kg("evaluate", "pairs", "--download", "ikat").rows) for _ in range(2)] == [3, 3]
    assert server.requests == ["/master.zip"]
