"""Paths of up to three edges between two terms, the most trustworthy first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice, pairwise, product

from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.lookups.edges import Filters, Hop, Neighbourhood
from kgservice.lookups.terms import Term, require_known
from kgservice.records import Edge, Path, Statement, rounded
from kgservice.text.wording import sentence
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import WEAK, is_negative
from kgservice.vocabulary.terms import differ_in_number_only

BREADTH = 100  # A path of three edges starts and ends with one of this many best edges of its terms,
HUB = 1000  # and passes no concept with more edges than this.
OTHER_FORM = 0.5  # A path's factor each time it arrives at "tired" and goes on from "tire".

Walk = tuple[Hop, ...]


@dataclass(frozen=True)
class PathList:
    shown: list[Path]
    cut: bool


def find_paths(
    connection: Connection, blocklist: Blocklist, typed: tuple[str, str], filters: Filters, top: int | None, length: int
) -> PathList:
    """Return the best `top` paths of facts, and then the best `top` that need a prediction."""
    source, target = (Term.parse(text, blocklist) for text in typed)
    if source.language != target.language:
        raise InputError("The two terms must be of one language.")
    filters = filters.resolved(connection)
    if source.lemma == target.lemma:
        raise InputError(f"{typed[0]!r} and {typed[1]!r} are forms of one term. `kg edges` shows its edges.")

    walks = _walks(Neighbourhood(connection, source.language, filters), source.lemma, target.lemma, length)
    if not walks:
        for term in (source, target):
            require_known(connection, blocklist, term)
    ways = Counter((first.near, second.far) for first, second in _distinct_turns(walks))
    scores = (_score(walk, ways) * OTHER_FORM ** _changes_of_form(walk, source, target) for walk in walks)
    scored = sorted(zip(scores, walks, strict=True), key=lambda entry: -entry[0])
    shown, cut = [], False
    for predicted in (False, True):
        paths = (
            stored_path(score, (hop.edge for hop in walk), source.name, target.name)
            for score, walk in scored
            if score >= (filters.min_score or 0)
            and any(hop.edge.status == "predicted" for hop in walk) == predicted
            and not any(blocklist.blocks_edge(hop.edge.head, hop.edge.tail) for hop in walk)
        )
        shown += [*islice(paths, top)]
        cut |= next(paths, None) is not None
    return PathList(shown, cut)


def strength(edge: Statement) -> float:
    """From 0 to 1. ConceptNet's usual weight of 1 gives two thirds, as does a prediction with a score of 1."""
    if edge.status == "accepted":
        return 1.0
    weight = max(0.0, 1.0 if edge.weight is None else edge.weight)
    attested = weight / (weight + 0.5) * (1.0 if edge.score is None else edge.score)
    return attested * (0.4 if edge.relation in WEAK else 1.0)


def _walks(around: Neighbourhood, source: str, target: str, length: int) -> list[Walk]:
    """Only the edges that may be on a path are fetched, since a hub has tens of thousands."""
    with ThreadPoolExecutor(1) as beside:
        short = beside.submit(lambda: [*_short_walks(around, source, target, length)])
        long = [*_long_walks(around, source, target)] if length > 2 else []
        return short.result() + long


def _short_walks(around: Neighbourhood, source: str, target: str, length: int) -> Iterator[Walk]:
    middles = around.between(source, target) - {source, target} if length > 1 else set()
    short = around.hops([source, target], towards=[*middles, target])
    yield from ((hop,) for hop in short if (hop.near, hop.far) == (source, target))
    steps = _best_parallel(short)
    for middle in sorted(middles):
        yield from product(steps.get((source, middle), ()), map(_reversed, steps.get((target, middle), ())))


def _long_walks(around: Neighbourhood, source: str, target: str) -> Iterator[Walk]:
    first, last = (_promising(around, end, {source, target}) for end in (source, target))
    bridges = around.hops([far for _, far in first], towards=[far for _, far in last]) if first and last else []
    for (one, other), parallel in _best_parallel(hop for hop in bridges if hop.near != hop.far).items():
        yield from product(first[source, one], parallel, map(_reversed, last[target, other]))


def _best_parallel(found: Iterable[Hop]) -> dict[tuple[str, str], list[Hop]]:
    """Between two lemmas, keep the best fact and the best prediction. They come best first."""
    best: dict[tuple[str, str], list[Hop]] = defaultdict(list)
    for hop in found:
        kept = best[hop.near, hop.far]
        if (hop.edge.status == "predicted") not in [other.edge.status == "predicted" for other in kept]:
            kept.append(hop)
    return dict(best)


def _promising(around: Neighbourhood, lemma: str, ends: set[str]) -> dict[tuple[str, str], list[Hop]]:
    kinds = around.kinds([lemma], max_degree=HUB, limit=BREADTH)
    return _best_parallel(hop for kind in kinds for hop in kind.best if hop.far not in ends)


def _reversed(hop: Hop) -> Hop:
    return Hop(hop.far, hop.near, 0, not hop.forwards, hop.edge)


def _distinct_turns(walks: Iterable[Walk]) -> Iterable[tuple[Hop, Hop]]:
    turns = (turn for walk in walks for turn in pairwise(walk))
    return {(first.near, first.far, second.far): (first, second) for first, second in turns}.values()


def _score(walk: Walk, ways: Counter[tuple[str, str]]) -> float:
    """The edges' strengths, times a factor for each concept on the way.

    That is low for a hub, which links anything. It is also low if nothing else joins the concepts on its
    two sides, since then it has probably changed its sense: oak IsA tree IsA diagram.
    """
    score = math.prod(strength(hop.edge) for hop in walk)
    for first, second in pairwise(walk):
        joined = ways[first.near, second.far]
        score *= joined / (joined + 1) / math.sqrt(1 + first.degree / HUB)
        if is_negative(first.edge.relation) or is_negative(second.edge.relation):
            score /= 2  # Little follows from what is not so.
    return score


def _changes_of_form(walk: Walk, source: Term, target: Term) -> int:
    names = [source.name, *(name for hop in walk for name in hop.names), target.name]
    return sum(not differ_in_number_only(*forms) for forms in zip(names[::2], names[1::2], strict=True))


def stored_path(score: float, stored: Iterable[Statement], source: str, target: str) -> Path:
    edges = [
        Edge(e.head, e.relation, e.tail, e.score or rounded(strength(e)), e.origin, e.status, e.weight, e.refines)
        for e in stored
    ]
    text = " ".join(sentence(*edge.triple, {}) for edge in edges)
    return Path(source=source, target=target, score=rounded(score), text=text, edges=edges)
