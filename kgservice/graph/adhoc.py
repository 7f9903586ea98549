"""Users' own Cypher."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping

from kgservice.cypher import library
from kgservice.errors import InputError
from kgservice.graph.connection import Connection, Row, plain
from kgservice.graph.store import record_load, store_state
from kgservice.vocabulary.relations import spelled
from kgservice.vocabulary.terms import normalise


def run_cypher(connection: Connection, text: str, typed: Mapping[str, str], *, write: bool) -> Iterator[Row]:
    """Run a query, or the library's query of this name, and yield rows that JSON can hold."""
    if named := library().get(text.replace("-", "_")):
        text, parameters = named.text, named.bind({name: _meant(name, value) for name, value in typed.items()})
    elif re.fullmatch(r"[\w-]*", text.strip()):
        raise InputError(f"{text!r} is no query. The library has these: {', '.join(library())}.")
    else:
        parameters = {name: _value(value) for name, value in typed.items()}
    if write:
        store_state(connection)
    rows = connection.stream(text, parameters, write=write, on_change=lambda: _changed(connection))
    return ({name: plain(value) for name, value in row.items()} for row in rows)


def _meant(name: str, text: str) -> object:
    """The library's parameters go by these names."""
    match name:
        case "term" | "source" | "target" | "head" | "tail":
            return normalise(text)
        case "relation":
            return spelled(text)
        case "id" | "run":
            return text
    return _value(text)


def _value(text: str) -> object:
    """What only looks like a number, such as the id 12e4567890, stays text."""
    try:
        return json.loads(text, parse_int=_number, parse_float=_number)
    except ValueError:
        return text


def _number(text: str) -> int | float | str:
    if not re.fullmatch(r"-?\d{1,18}(\.\d+)?", text):
        return text
    return float(text) if "." in text else int(text)


def _changed(connection: Connection) -> None:
    """Nothing tells what a user's query changed, so whatever was derived from the graph is now stale."""
    if connection.read("store_state"):
        connection.write(lambda transaction: record_load(transaction, secrets.token_hex(), None))
