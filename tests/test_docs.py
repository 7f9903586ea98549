"""What the docs and the docstrings show is true."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer.main

import kgservice
from kgservice.cli import app
from tests.processes import KG

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(kgservice.__path__, "kgservice.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names if not name.endswith("__main__")]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)


def test_every_command_in_the_docs_parses():
    lines = [line for page in PAGES for line in re.findall(r"^(?:\$ )?kg ([a-z].+)", page.read_text(), re.MULTILINE)]
    assert len(lines) > 20
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line.partition(" > ")[0], comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("kg", words)


@pytest.mark.parametrize("name", ["README.md", "docs/python.md", "docs/service.md", "docs/conceptnet-api.md"])
def test_the_python_and_curl_examples_run(graph, api, http, monkeypatch, capsys, name):
    monkeypatch.setattr(kgservice, "KG", lambda: api, raising=False)  # Its models are loaded already.
    text = (ROOT / name).read_text().replace("http://127.0.0.1:8000", http.url)
    exec("".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)), {})
    shown = capsys.readouterr().out
    for line in re.findall(r"^curl .*", text, re.MULTILINE):
        answer = subprocess.run([*shlex.split(line), "--fail", "--noproxy", "*"], capture_output=True, check=True)
        assert b'"error"' not in answer.stdout
        shown += answer.stdout.decode()
    assert "umbrella" in shown or "sweeping" in shown


@pytest.mark.parametrize(("name", "example"), [("enrich.md", "examples/story.txt"), ("ray.md", "examples/pairs.csv")])
def test_the_examples_of_documents_and_of_ray_run(name, example):
    [line] = re.findall(rf"^kg (enrich {example} .*)", (ROOT / "docs" / name).read_text(), re.MULTILINE)
    shutil.copytree(ROOT / "examples", "examples")
    done = subprocess.run([*KG, *shlex.split(line), "--method", "corec", "--no-graph"], capture_output=True, text=True)
    assert (done.returncode, "predicted by corec" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
