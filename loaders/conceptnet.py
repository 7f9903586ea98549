"""ConceptNet's assertions file: URI, relation, start, end and JSON, separated by tabs."""

from collections.abc import Collection, Iterator
from pathlib import Path

import orjson

from kgservice import settings
from kgservice.downloads import download
from kgservice.loaders.source import Skipped, Source
from kgservice.progress import progress
from kgservice.records import Fact

URL = "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
SHA256 = "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e"
SIZE = 497_963_447

OTHER_LANGUAGE = Skipped("in other languages")
EXTERNAL_URL = Skipped("links to web pages")


def fetch_conceptnet() -> Path:
    with progress("Fetching ConceptNet 5.7 (475 MB, once)", SIZE) as advance:
        return download(URL, SHA256, settings.cache() / "data" / Path(URL).name, advance)


def uri_prefixes(languages: Collection[str] | None) -> tuple[str, ...]:
    return ("/c/",) if languages is None else tuple(f"/c/{language}/" for language in languages)


def read_conceptnet(source: Source, languages: Collection[str] | None = ("en",)) -> Iterator[Fact | Skipped]:
    """Keep the edges with both ends in `languages`, or all if that is None."""
    wanted = uri_prefixes(languages)
    for number, line in enumerate(source.lines(), 1):
        try:
            _, relation, start, end, details = line.split("\t")
            if relation == "/r/ExternalURL":
                yield EXTERNAL_URL
            elif start.startswith(wanted) and end.startswith(wanted) and relation.startswith("/r/"):
                (head, head_sense), (tail, tail_sense) = _split_sense(start), _split_sense(end)
                weight = orjson.loads(details).get("weight")
                if relation == "/r/" or isinstance(weight, str):  # float() would take "nan".
                    raise ValueError(line)
                yield Fact(
                    head,
                    relation[3:],
                    tail,
                    None if weight is None else float(weight),
                    head_sense,
                    tail_sense,
                )
            elif start.startswith("/c/") and end.startswith("/c/") and relation.startswith("/r/"):
                yield OTHER_LANGUAGE
            else:
                raise ValueError(line)
        except (ValueError, TypeError, AttributeError):
            if line.strip():
                yield Skipped("not ConceptNet's five columns; other files need `kg load triples`", source.place(number))


def _split_sense(uri: str) -> tuple[str, str]:
    """The term is the third segment, not the last: /c/en/test/n/wn/act."""
    _, _, language, term, *sense = uri.split("/", 4)
    if not term:
        raise ValueError(uri)
    return (f"/c/{language}/{term}", sense[0]) if sense else (uri, "")
