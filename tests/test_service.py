"""`kg serve`: its limits, who may call it, and what it survives."""

import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from kgservice.graph.server import PrivateServer
from kgservice.service import bodies, guard
from tests.processes import KG
from tests.serving import Client, serving, wait_until
from tests.small_sets import CAR

TOKEN = "correct horse battery"
QUICK = {"text_a": CAR[0], "text_b": CAR[1], "method": "corec"}


def test_the_command_serves_on_loopback_and_stops_on_ctrl_c():
    with subprocess.Popen([*KG, "serve", "--port", "0", "--no-graph"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://127.0.0.1:\d+", line)))
            assert Client(url).get("/health").json()["graph"] is False
            assert "needs the graph" in Client(url).get("/edges?term=car", status=422).text
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_another_address_needs_a_token_and_a_taken_port_is_named(kg, monkeypatch):
    monkeypatch.delenv("KG_TOKEN", raising=False)
    assert "needs a token" in kg("serve", "--host", "0.0.0.0", status=1).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in kg("serve", "--port", taken.getsockname()[1], status=1).err


def test_with_a_token_only_the_pages_are_open(api):
    with serving(api, TOKEN) as http:
        for path in ("/health", "/metrics", "/c/en/car", "/runs"):
            http.get(path, status=401)
            http.get(path, headers={"Authorization": f"Bearer {TOKEN}!"}, status=401)
        http.get("/health", headers={"Authorization": f"Bearer {TOKEN}", "Host": "kg.example"})
        assert "frame-ancestors 'none'" in http.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_cannot_call_it(empty_graph, http, headers):
    ruling = {"head": "car", "relation": "HasA", "tail": "engine", "verdict": "accepted"}
    http.post("/decisions", json=ruling, headers=headers, status=403)
    assert http.get("/decisions").json() == []
    http.post("/decisions", json=ruling, headers={"Origin": http.url, "Sec-Fetch-Site": "same-origin"})
    assert len(http.get("/decisions").json()) == 1


def test_what_is_too_large_gets_413(http):
    json = {"Content-Type": "application/json"}
    http.post("/connect", json=QUICK | {"text_a": "word " * 500}, status=413)
    http.post("/enrich", json={"pairs": [{}] * (bodies.MAX_PAIRS + 1)}, status=413)
    http.post("/documents", json={"text": "It rained all day. " * 100, "window": 20}, status=413)
    http.post("/enrich", data=iter([b" " * (bodies.MAX_BODY + 1)]), headers=json, status=413)


def test_a_full_queue_gets_429_and_leaves_the_look_ups_free(graph, api, http, monkeypatch):
    held, released = Event(), Event()
    monkeypatch.setattr(guard, "MAX_WAITING", 1)
    monkeypatch.setattr(api.batcher, "on_batch", lambda _: (held.set(), released.wait(120)))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(Client(http.url).post, "/connect", json=QUICK)
        try:
            wait_until(held.is_set)
            assert http.post("/connect", json=QUICK, status=429).headers["Retry-After"] == "1"
            http.get("/edges?term=car")
        finally:
            released.set()
    assert first.result().json() == http.post("/connect", json=QUICK).json()


def test_failures_name_their_cause_and_are_counted(graph, http):
    assert "Close terms: broom" in http.get("/edges?term=brom", status=404).json()["error"]
    assert "minscore" in http.post("/connect", json=QUICK | {"minscore": 0}, status=422).json()["error"]
    assert 'kg_request_seconds_count{route="/edges",status="404"} 1.0' in http.get("/metrics").text
    assert not any("cypher" in path for path in http.get("/openapi.json").json()["paths"])


def test_a_wrong_method_is_told_the_right_ones(http):
    assert http.put("/decisions", status=405).headers["Allow"] == "GET, POST"


def test_it_survives_a_restart_of_neo4j(graph, http):
    before = http.get("/edges?term=broom").json(), http.post("/connect", json=QUICK).json()
    PrivateServer().stop()
    assert (http.get("/edges?term=broom").json(), http.post("/connect", json=QUICK).json()) == before


def test_schemathesis_finds_nothing(graph, http):
    """Input may fit the schema and still be refused: it may not be English, or may name no relation."""
    Path("schemathesis.toml").write_text(
        '[checks.positive_data_acceptance]\nexpected-statuses = ["2xx", "404", "413", "422"]\n'
        '[checks.negative_data_rejection]\nexpected-statuses = ["400", "404", "413", "422"]\n'
    )
    options = "--seed 0 --max-examples 8 --phases examples,fuzzing --generation-database none --request-timeout 120"
    command = [Path(sys.executable).with_name("st"), "run", f"{http.url}/openapi.json", *options.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
