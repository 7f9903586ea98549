"""One model at a time, beside what the graph holds on the same question."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kgservice.engine import Engine
from kgservice.lookups.edges import Filters, Neighbourhood, known_edges
from kgservice.lookups.terms import Term
from kgservice.methods.direct import THRESHOLD
from kgservice.models.corec import LABELS
from kgservice.records import Statement, rounded
from kgservice.vocabulary.relations import CN13, Direction, resolve_relation, triple_key
from kgservice.vocabulary.terms import lemma, normalise

WORTH_SHOWING = 0.1


def relate(engine: Engine, head: str, tail: str) -> list[Statement]:
    """Return the facts between two terms, and then COREC-LM's likely relations in either direction."""
    first, second = (Term.parse(term, engine.blocklist) for term in (head, tail))
    scores = engine.models.corec.scores([(first.name, second.name), (second.name, first.name)])
    guesses = [
        Statement(start, relation, end, "predicted", "corec", score=rounded(score), note=_doubt(score))
        for (start, end), row in scores.items()
        for relation, score in zip(LABELS, row, strict=True)
        if relation in CN13 and score >= WORTH_SHOWING
    ]
    guesses.sort(key=lambda guess: -(guess.score or 0))
    return [*_facts(engine, first, Filters(), second), *_vetted(engine, guesses)]


def predict(engine: Engine, term: str, relation: str, *, inverse: bool = False) -> list[Statement]:
    """Return the facts with this head and relation, and then COMET's beam. `inverse` asks for heads."""
    given, relation = Term.parse(term, engine.blocklist), resolve_relation(relation, CN13, " for COMET")
    [beam] = engine.models.comet.guesses([(given.name, Direction(relation, inverse))]).values()
    guesses = []
    for guess in beam:
        ends = (given.name, normalise(guess.term))
        head, tail = reversed(ends) if inverse else ends
        guesses.append(Statement(head, relation, tail, "predicted", "comet", score=rounded(guess.probability)))
    facts = _facts(engine, given, Filters([relation]))
    same_side = [fact for fact in facts if lemma(fact.tail if inverse else fact.head) == given.lemma]
    return [*same_side, *_vetted(engine, guesses)]


def _doubt(score: float) -> str | None:
    return f"below the threshold of {THRESHOLD}" if score < THRESHOLD else None


def _facts(engine: Engine, term: Term, filters: Filters, other: Term | None = None) -> list[Statement]:
    if engine.knowledge.connection is None:
        return []
    around = Neighbourhood(engine.connection, term.language, filters)
    stored = around.hops([term.lemma], towards=[other.lemma] if other else None)
    return list(known_edges(stored, engine.blocklist))


def _vetted(engine: Engine, guesses: Iterable[Statement]) -> Iterator[Statement]:
    for guess in guesses:
        key = triple_key(guess.head, guess.relation, guess.tail)
        if engine.knowledge.verdict(key) == "rejected" or engine.blocklist.blocks_edge(guess.head, guess.tail):
            continue
        if lemma(guess.head) != lemma(guess.tail):
            contradicted = key in engine.knowledge.denied
            yield replace(guess, note=f"contradicts the fact Not{guess.relation}") if contradicted else guess
