"""Users' own knowledge: head, relation, tail and an optional weight."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from kgservice.errors import InputError
from kgservice.loaders.source import Skipped, Source
from kgservice.loaders.tables import Layout, Row, read_table
from kgservice.records import Fact
from kgservice.spreadsheets import from_spreadsheet_text
from kgservice.vocabulary.relations import CONCEPTNET_RELATIONS, CONCEPTNET_SPELLINGS, relation_key, spelled
from kgservice.vocabulary.terms import MAX_TERM_LENGTH, term_uri

MAX_RELATIONS = 10_000  # Neo4j never forgets a relationship type, and has room for 65,535.

PREDICTION = Skipped("marked as predicted")

LAYOUT = Layout(
    required={
        "head": ("head", "subject", "start", "source", "from", "node1", "entity1"),
        "relation": ("relation", "predicate", "relationship", "rel", "label", "type"),
        "tail": ("tail", "object", "end", "target", "to", "node2", "entity2"),
    },
    optional={"weight": ("weight",)},
    hint="Name the columns so in a header, or put them in this order.",
    headerless=True,
)
COLUMN_NAMES = {name for names in (*LAYOUT.required.values(), *LAYOUT.optional.values()) for name in names}


def read_triples(source: Source, relations: Iterable[str] = (), layout: Layout = LAYOUT) -> Iterator[Fact | Skipped]:
    """A relation takes ConceptNet's spelling, else its spelling in `relations`, else its first in the file."""
    spellings = {relation_key(name): name for name in relations} | CONCEPTNET_SPELLINGS
    rows = read_table(source, layout)
    first = list(islice(rows, 1))
    _check_order(first)
    for row in chain(first, rows):
        if row.others.get("status") == "predicted":  # A row of `kg export`, which must not come back as a fact.
            yield PREDICTION
            continue
        try:
            _check(row)
            head, relation, tail = (from_spreadsheet_text(row.fields[name]) for name in LAYOUT.required)
            weight = _weight(row.fields.get("weight", ""))
        except ValueError as problem:
            yield Skipped(str(problem), row.place)
            continue
        relation = spellings.setdefault(relation_key(relation), spelled(relation))
        if len(spellings) > MAX_RELATIONS:
            raise InputError(f"{row.place}: over {MAX_RELATIONS:,} relation names. Check the order of the columns.")
        yield Fact(term_uri(head), relation, term_uri(tail), weight)


def _check_order(rows: list[Row]) -> None:
    """Refuse a file whose header was not recognised, or which has its relations in another column."""
    for place, fields, _, _ in rows:
        cells = [fields.get(name, "").lower() for name in LAYOUT.required]
        is_header = cells[1] in LAYOUT.required["relation"] or sum(cell in COLUMN_NAMES for cell in cells) > 1
        misplaced = fields.get("relation") not in CONCEPTNET_RELATIONS and not CONCEPTNET_RELATIONS.isdisjoint(
            fields.values()
        )
        if is_header or misplaced:
            raise InputError(LAYOUT.mismatch(place, [fields[name] for name in LAYOUT.required]))


def _check(row: Row) -> None:
    if row.problem:
        raise ValueError(row.problem)
    for name in LAYOUT.required:
        check_part(name, row.fields[name])


def check_part(name: str, text: str) -> None:
    if not text.strip():
        raise ValueError(f"the {name} is empty")
    if len(text) > MAX_TERM_LENGTH:
        raise ValueError(f"the {name} is longer than {MAX_TERM_LENGTH} characters")
    if "\0" in text:
        raise ValueError(f"the {name} holds a null character")


def _weight(text: str) -> float | None:
    if text.lower() in {"", "na", "n/a", "nan", "null"}:
        return None
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the weight {text} can be read in two ways; write it with a decimal point")
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight):
        raise ValueError(f"the weight {text!r} is not a number")
    return weight
