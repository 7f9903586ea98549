"""Accepting and rejecting triples, and taking that back."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kgservice.errors import InputError
from kgservice.graph.claims import claim_of, settle
from kgservice.graph.connection import Connection, Transaction
from kgservice.graph.facts import FactBatch
from kgservice.graph.loading import LoadReport, stream_load
from kgservice.loaders.decisions import read_decisions
from kgservice.loaders.source import Skipped, Source
from kgservice.lookups.edges import Relations
from kgservice.lookups.terms import Term
from kgservice.progress import notice
from kgservice.records import USER, Decided, Decision, Edge, Fact, Verdict
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import SYMMETRIC, triple_key
from kgservice.vocabulary.terms import lemma

BATCH_SIZE = 100


class Outcome(NamedTuple):
    decision: Decision
    before: Verdict | None  # The verdict until now.
    facts: int  # How many stored ones it covers, in all word forms and from all origins.
    predictions: int

    @property
    def report(self) -> Decided:
        return Decided(*self.decision, self.before, self.facts + self.predictions)


class Curator:
    def __init__(self, connection: Connection, blocklist: Blocklist) -> None:
        self._connection = connection
        self._blocklist = blocklist
        self._relations = Relations(connection)

    def decide(self, typed: Decision, *, undo: bool = False) -> Outcome:
        decision = self._checked(typed._replace(verdict=None) if undo else typed)

        def apply(transaction: Transaction) -> Outcome:
            outcome = _apply(decision, transaction)
            if undo and outcome.before != typed.verdict:
                triple = " ".join(decision.triple)
                raise InputError(f"{triple} is not {typed.verdict}. `kg cypher decisions` lists your decisions.")
            return outcome

        return self._connection.write(apply)

    def load(self, source: Source) -> LoadReport:
        """Apply the filled rows of a review sheet."""

        def write(decisions: list[Decision]) -> int:
            outcomes = self._connection.write(lambda transaction: [_apply(one, transaction) for one in decisions])
            for decision, _, facts, predictions in outcomes:
                triple = " ".join(decision.triple)
                if decision.verdict == "rejected" and facts:
                    notice(f"{triple} was also a fact, and is taken out as one too.")
                elif decision.verdict and not (facts or predictions):
                    notice(f"{triple} is {decision.verdict}, though no stored edge said so.")
            return sum(outcome.before != outcome.decision.verdict for outcome in outcomes)

        return stream_load(source, self._agreeing(read_decisions(source)), list, write, size=BATCH_SIZE)

    def _agreeing(self, rows: Iterable[tuple[str, Decision] | Skipped]) -> Iterable[Decision | Skipped]:
        verdicts: dict[str, tuple[str | None, str]] = {}
        for row in rows:
            if isinstance(row, Skipped):
                yield row
                continue
            place, typed = row
            try:
                decision = self._checked(typed)
            except InputError as error:
                yield Skipped(str(error), place)
                continue
            verdict, first = verdicts.setdefault(triple_key(*decision.triple), (decision.verdict, place))
            yield decision if verdict == decision.verdict else Skipped(f"it contradicts {first}, which stands", place)

    def _checked(self, typed: Decision) -> Decision:
        head, tail = Term.parse(typed.head), Term.parse(typed.tail)
        if {head.language, tail.language} != {"en"}:
            raise InputError("Decisions cover English terms only.")
        if typed.verdict == "accepted":
            if head.lemma == tail.lemma:
                raise InputError("An edge from a concept to itself cannot be accepted.")
            if self._blocklist.blocks_edge(head.name, tail.name):
                raise InputError("The blocklist covers this edge, so it cannot be accepted.")
        return Decision(head.name, self._relations.one(typed.relation), tail.name, typed.verdict)


def _apply(decision: Decision, transaction: Transaction) -> Outcome:
    head, relation, tail, verdict = decision
    key = triple_key(head, relation, tail)
    ends = {"head": lemma(head), "relation": relation, "tail": lemma(tail), "symmetric": relation in SYMMETRIC}
    [earlier] = transaction.run("decision_take", triple=key)
    _restore(transaction, earlier["withheld"])
    if verdict:
        transaction.run("decision_put", triple=key, decision=decision._asdict())
    facts = [row["edge"] for row in transaction.run("triple_facts", **ends)]
    if verdict == "rejected":
        transaction.run("withhold_stored", triple=key, edges=facts)
    claims = [row["key"] for row in transaction.run("triple_claims", triple=key)]
    outcome = Outcome(decision, earlier["verdict"], len(facts), len(claims))
    if verdict == "accepted" and not (facts or claims):
        claim = claim_of(Edge(head, relation, tail, 1.0, USER), {})
        transaction.run("write_claims", claims=[claim])
        claims = [claim["key"]]
    settle(transaction, claims)
    if earlier["verdict"] != verdict:
        transaction.run("store_decided")
    return outcome


def _restore(transaction: Transaction, withheld: Iterable[dict[str, object]]) -> None:
    by_origin = defaultdict(list)
    for fact in withheld:
        by_origin[str(fact["origin"])].append(Fact._make(map(fact.get, Fact._fields)))
    for origin, facts in by_origin.items():
        FactBatch(facts).write(transaction, origin)
