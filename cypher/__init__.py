"""Every query, one to a file. Each runs as it is in Neo4j Browser, given its parameters.

The queries in this folder are a library for users; those in `internal` are the product's own.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kgservice.errors import InputError

FOLDER = Path(__file__).parent


@cache
def query(name: str) -> str:
    return (FOLDER / "internal" / f"{name}.cypher").read_text(encoding="utf-8")


@dataclass(frozen=True)
class NamedQuery:
    """Its first line says what it does, and `// Takes: $term, $limit = 25` gives parameters and defaults."""

    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def takes(self) -> str:
        found = re.search(r"^// Takes: +(.*)", self.text, re.MULTILINE)
        return found[1] if found else ""

    def bind(self, given: Mapping[str, object]) -> dict[str, object]:
        declared = dict(re.findall(r"\$(\w+)(?: = ([^,]+))?", self.takes))
        bound = {name: json.loads(default) for name, default in declared.items() if default} | dict(given)
        if bound.keys() != declared.keys():
            raise InputError(f"{self.name} takes {self.takes or 'no parameter'}. Give each as --param NAME=VALUE.")
        return bound


@cache
def library() -> dict[str, NamedQuery]:
    paths = sorted(FOLDER.glob("*.cypher"))
    return {path.stem: NamedQuery(path.stem, path.read_text(encoding="utf-8")) for path in paths}
