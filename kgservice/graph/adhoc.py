"""Users' own Cypher."""

import json
import re
import secrets
from collections.abc import Callable, Iterator, Mapping

from kgservice.cypher import library
from kgservice.errors import InputError
from kgservice.graph.connection import Connection, Row, plain
from kgservice.graph.store import record_load, store_state
from kgservice.vocabulary.relations import spelled
from kgservice.vocabulary.terms import normalise

# The library's parameters go by these names.
_TEXT_PARAMETERS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("term", "source", "target", "head", "tail"), normalise),
    "relation": spelled,
    **dict.fromkeys(("id", "run"), str),
}


class Typed(str):
    """A parameter from the command line: JSON, or else text."""

    @property
    def value(self) -> object:
        """What only looks like a number, such as the id 12e4567890, stays text."""
        try:
            return json.loads(self, parse_int=_number, parse_float=_number)
        except ValueError:
            return str(self)


def run_cypher(connection: Connection, text: str, given: Mapping[str, object], *, write: bool) -> Iterator[Row]:
    """Run a query, or the library's query of this name, and yield rows that JSON can hold."""
    parameters = {name: value.value if isinstance(value, Typed) else value for name, value in given.items()}
    if named := library().get(text.replace("-", "_")):
        texts = {name: _TEXT_PARAMETERS[name](str(value)) for name, value in given.items() if name in _TEXT_PARAMETERS}
        text, parameters = named.text, named.bind(parameters | texts)
    elif re.fullmatch(r"[\w-]*", text.strip()):
        raise InputError(f"{text!r} is no query. The library has these: {', '.join(library())}.")
    if write:
        store_state(connection)
    rows = connection.stream(text, parameters, write=write, on_change=lambda: _changed(connection))
    return ({name: plain(value) for name, value in row.items()} for row in rows)


def _number(text: str) -> int | float | str:
    if not re.fullmatch(r"-?\d{1,18}(\.\d+)?", text):
        return text
    return float(text) if "." in text else int(text)


def _changed(connection: Connection) -> None:
    """Nothing tells what a user's query changed, so whatever was derived from the graph is now stale."""
    if connection.read("store_state"):
        connection.write(lambda transaction: record_load(transaction, secrets.token_hex(), None))
