"""Files of the size and shape of ConceptNet 5.7 and Numberbatch 19.08, grown from a part of each.

The real edges stay, without their senses, as do the real vectors.
New edges end where real ones of their relation do, so the hubs are real, and grow.
"""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

import numpy as np
from isal import igzip

from kgservice.files import replacing
from kgservice.iteration import batched, grouped
from kgservice.loaders.conceptnet import read_conceptnet
from kgservice.loaders.numberbatch import Embedding, read_numberbatch
from kgservice.loaders.source import Source
from kgservice.records import Fact

NAMES = "assertions.csv.gz", "numberbatch.txt.gz"
ROWS, ENGLISH_ROWS, TERMS, VECTORS, WIDTH = 34_074_917, 3_423_004, 1_200_000, 516_782, 300
# What the whole has more of than a part without Wiktionary, roughly.
GROWTH = {"RelatedTo": 50, "FormOf": 14, "DerivedFrom": 12, "HasContext": 8, "IsA": 8, "Synonym": 8}
TO_HUBS = ("RelatedTo", "HasContext", "IsA")
LANGUAGES = ("de", "fr", "it", "ja", "ru")
DETAILS = (
    '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
    '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], "weight": %s}'
)
THEMES, CLUSTERS = 200, 20_000


def grown_terms(real: list[str], random: Random) -> list[str]:
    """The real terms, and then phrases and blends of their words."""
    words = [word for term in real if (word := term.removeprefix("/c/en/")).isalpha()]
    terms = dict.fromkeys(real)
    while len(terms) < TERMS:
        one, other = random.choices(words, k=2)
        terms[f"/c/en/{one}_{other}" if random.random() < 0.4 else f"/c/en/{one[:5]}{other[-5:]}"] = None
    return list(terms)


def grown_facts(real: list[Fact], terms: list[str], random: Random) -> list[Fact]:
    alike = grouped(real, lambda fact: fact.relation)
    wanted = ENGLISH_ROWS - len(real)
    heads = terms + random.choices(terms, k=wanted - len(terms))
    relations = random.choices([*GROWTH], [*GROWTH.values()], k=wanted)
    return real + [
        Fact(head, relation, random.choice(alike[relation]).tail if relation in TO_HUBS else random.choice(terms), 1.0)
        for head, relation in zip(heads, relations, strict=True)
    ]


def row(relation: str, start: str, end: str, weight: float | None = 1.0) -> str:
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{DETAILS % (weight or 1.0)}\n"


def rows(facts: list[Fact]) -> Iterator[str]:
    """By relation and start, as in the official file. Of the other rows, a third link to web pages."""
    others = count()
    for relation, some in sorted(grouped(facts, lambda fact: fact.relation).items()):
        yield from (row(relation, fact.head, fact.tail, fact.weight) for fact in sorted(some, key=lambda f: f[:3]))
        for number in islice(others, round(len(some) * (ROWS - ENGLISH_ROWS) / ENGLISH_ROWS)):
            head, _, tail, *_ = some[number % len(some)]
            start = f"/c/{LANGUAGES[number % len(LANGUAGES)]}/{head[6:]}é/n"
            if number % 3:
                yield row(relation, start, tail)
            else:
                yield row("ExternalURL", start, f"http://en.wiktionary.org/wiki/{head[6:]}")


def clustered(size: int) -> np.ndarray:
    """Small clusters within broad themes. A vector's nearest neighbours have cosines of about 0.65."""
    random = np.random.default_rng(0)

    def noise(rows: int) -> np.ndarray:
        return random.standard_normal((rows, WIDTH), np.float32)

    centres = 0.7 * noise(THEMES)[random.integers(THEMES, size=CLUSTERS)] + noise(CLUSTERS)
    vectors = centres[random.integers(CLUSTERS, size=size)] + noise(size)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def vector_rows(real: dict[str, np.ndarray], terms: list[str]) -> Iterator[str]:
    numerals = np.array([f"{step / 10_000:.4f}" for step in range(-10_000, 10_001)], object)
    uris = sorted(islice(real | dict.fromkeys(terms), VECTORS))
    yield f"{VECTORS} {WIDTH}\n"
    for uri, generated in zip(uris, clustered(VECTORS), strict=True):
        steps = np.rint(real.get(uri, generated) * 10_000).astype(int) + 10_000
        yield f"{uri.removeprefix('/c/en/')} {' '.join(numerals[steps].tolist())}\n"


def write(path: Path, lines: Iterator[str]) -> None:
    with replacing(path) as draft, igzip.open(draft, "wb") as file:
        for some in batched(lines, 2000):
            file.write("".join(some).encode())


def generate(assertions: Path, vectors: Path, folder: Path) -> None:
    random = Random(0)
    facts = [fact for fact in read_conceptnet(Source(assertions)) if isinstance(fact, Fact)]
    real = dict(one for one in read_numberbatch(Source(vectors)) if isinstance(one, Embedding))
    terms = grown_terms(sorted({end for fact in facts for end in (fact.head, fact.tail)}), random)
    write(folder / NAMES[0], rows(grown_facts(facts, terms, random)))
    write(folder / NAMES[1], vector_rows(real, terms))
