"""What the docs and the docstrings show is true."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
import typer.main

import kgservice
from kgservice.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(kgservice.__path__, "kgservice.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names if not name.endswith("__main__")]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)


def test_every_command_in_the_docs_parses():
    lines = [line for page in PAGES for line in re.findall(r"^(?:\$ )?kg (.+)", page.read_text(), re.MULTILINE)]
    assert len(lines) > 20
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line.partition(" > ")[0], comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("kg", words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
