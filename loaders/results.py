"""Results files in our row format, whoever wrote them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from kgservice.files import file_digest
from kgservice.loaders.source import Skipped, Source
from kgservice.loaders.triples import check_part
from kgservice.records import Edge, Path, Result
from kgservice.vocabulary.relations import spelled
from kgservice.vocabulary.terms import split_uri, term_uri

RESULT = TypeAdapter(Result)


def read_results(source: Source, *, triples_only: bool = False) -> Iterator[Result | Skipped]:
    """Rows that name no run form one, named after the file's content.

    With `triples_only`, a path needs no more than its edges' heads, relations and tails.
    """

    @cache
    def own_run() -> dict[str, str]:
        return {"id": file_digest(source.path)[:10]}

    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if "\\ud" in line.lower():  # JSON can escape what UTF-8, and so Neo4j, cannot hold.
                json.dumps(row, ensure_ascii=False).encode()
            row |= {"id": str(number if row.get("id") is None else row["id"]), "run": row.get("run") or own_run()}
            result = RESULT.validate_python(_filled_in(row) if triples_only else row)
            paths = [*map(_tidy_path, result.paths)]
            yield replace(result, paths=[*map(_with_ends, paths)] if triples_only else paths)
        except ValidationError as error:
            first = error.errors()[0]
            yield Skipped(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", source.place(number))
        except (json.JSONDecodeError, AttributeError, RecursionError):
            yield Skipped("not a JSON object; results are read as JSON Lines", source.place(number))
        except UnicodeError:
            yield Skipped("it holds half a surrogate pair", source.place(number))
        except ValueError as error:
            yield Skipped(str(error), source.place(number))


def _filled_in(row: dict[str, Any]) -> dict[str, Any]:
    """Whatever is of the wrong type is left for the validation to name."""
    row |= {
        "run": {**row["run"], "id": ""} if isinstance(row["run"], dict) else row["run"],
        "meta": row.get("meta") or {},
    }
    with suppress(TypeError, LookupError):
        for path in row["paths"]:
            path.update(source=path.get("source") or "", target=path.get("target") or "", score=0)
            path["edges"] = [{**edge, "origin": "", "status": "predicted", "score": 0} for edge in path["edges"]]
    return row


def _with_ends(path: Path) -> Path:
    """Write its ends as its edges' terms are written. Where it names none, they are the outer terms of its edges."""
    first, last = path.edges[0], path.edges[-1]
    chained = len(path.edges) > 1
    source = first.tail if chained and first.head in path.edges[1].triple[::2] else first.head
    target = last.head if chained and last.tail in path.edges[-2].triple[::2] else last.tail
    return replace(path, source=_term(path.source or source), target=_term(path.target or target))


@lru_cache(maxsize=1 << 16)
def _term(text: str) -> str:
    term, language = split_uri(term_uri(text))
    if language != "en":
        raise ValueError("predictions join English terms only")
    return term


def _tidy_path(path: Path) -> Path:
    if not path.edges:
        raise ValueError("a path has no edge")
    for score in (path.score, *(edge.score for edge in path.edges)):
        if not 0 <= score <= 1:
            raise ValueError(f"the score {score} is not between 0 and 1")
    return replace(path, edges=[*map(_tidy_edge, path.edges)])


def _tidy_edge(edge: Edge) -> Edge:
    for name, text in zip(("head", "relation", "tail"), edge.triple, strict=True):
        check_part(name, text)
    return replace(edge, head=_term(edge.head), relation=spelled(edge.relation), tail=_term(edge.tail))
