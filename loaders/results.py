"""Results files in our row format, whoever wrote them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter, ValidationError

from kgservice.files import file_digest
from kgservice.loaders.source import Skipped, Source
from kgservice.records import Edge, Result
from kgservice.vocabulary.relations import CONCEPTNET_SPELLINGS, relation_key
from kgservice.vocabulary.terms import MAX_TERM_LENGTH, split_uri, term_uri

RESULT = TypeAdapter(Result)


def read_results(source: Source) -> Iterator[Result | Skipped]:
    """Rows that name no run form one, named after the file's content."""

    @cache
    def own_run() -> dict[str, str]:
        return {"id": file_digest(source.path)[:10]}

    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            row |= {"id": str(row.get("id", number)), "run": row.get("run") or own_run()}
            result = RESULT.validate_python(row)
            yield replace(result, paths=[replace(path, edges=[*map(_tidy, path.edges)]) for path in result.paths])
        except ValidationError as error:
            first = error.errors()[0]
            yield Skipped(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", source.place(number))
        except (json.JSONDecodeError, AttributeError, RecursionError):
            yield Skipped("not a JSON object; results are read as JSON Lines", source.place(number))
        except ValueError as error:
            yield Skipped(str(error), source.place(number))


def _tidy(edge: Edge) -> Edge:
    parts = edge.head, edge.relation, edge.tail
    if not all(part.strip() and len(part) <= MAX_TERM_LENGTH and "\0" not in part for part in parts):
        raise ValueError(f"an edge's head, relation and tail each need 1 to {MAX_TERM_LENGTH} characters")
    if not 0 <= edge.score <= 1:
        raise ValueError(f"the score {edge.score} is not between 0 and 1")
    head, tail = (split_uri(term_uri(end))[0] for end in (edge.head, edge.tail))
    return replace(
        edge,
        head=head,
        relation=CONCEPTNET_SPELLINGS.get(relation_key(edge.relation), edge.relation),
        tail=tail,
    )
