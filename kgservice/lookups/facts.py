"""The stored edges that matter most for one text, as sentences."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgservice.graph.connection import Connection
from kgservice.memo import BatchMemo
from kgservice.models.minilm import MiniLM
from kgservice.models.sketch import Sketches
from kgservice.records import CONCEPTNET, RelevantFact, Status, rounded
from kgservice.text.concepts import Concept
from kgservice.text.language import English
from kgservice.text.wording import sentence
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import ABOUT_WORDS, VAGUE, PhraseType, is_negative
from kgservice.vocabulary.terms import differ_in_number_only, lemma

EDGES_PER_CONCEPT = 300
READ_FOR_EACH_SHOWN = 4  # The sketches choose this many times `top` edges for MiniLM to read.
SPARES = 3  # Two edges may read the same: "swim Causes drown", "swimming Causes drowning".
FAR_END_SHARE = 0.5  # Any sentence about "driver" is near a text with that word; the far end tells the sense.
DOUBT_PENALTY = 0.4  # For less than the usual weight of 1.
VAGUE_PENALTY = 0.15
THESAURUS_PENALTY = 0.08
THESAURUS = frozenset({"MannerOf", "SimilarTo", "Synonym"})
REPEAT_PENALTY = 0.04  # For each edge of the same concept that ranks higher.


class _Candidate(NamedTuple):
    concept: str  # The lemma of the text's concept.
    other: str  # The name of the other end.
    head: str
    relation: str
    tail: str
    status: Status
    origin: str
    weight: float | None


class FactFinder:
    """Predictions are left out: these sentences go into prompts, where nothing marks them."""

    def __init__(self, connection: Connection, blocklist: Blocklist, minilm: MiniLM, english: English) -> None:
        self._connection = connection
        self._blocklist = blocklist
        self._minilm = minilm
        self._english = english
        self._sketches = Sketches(minilm)
        self._edges = BatchMemo(self._fetch, capacity=2000)

    def facts(self, text: str, concepts: Sequence[Concept], top: int) -> list[RelevantFact]:
        edges = self._edges((concept.name, concept.type) for concept in concepts if concept.in_graph)
        candidates = [candidate for found, _ in edges.values() for candidate in found]
        if not candidates:
            return []
        [meaning] = self._minilm.embed([text])
        sketched = np.concatenate([sketches for _, sketches in edges.values()]) @ meaning
        sketched += np.array([*map(_prior, candidates)])
        shortlist = self._shortlist(candidates, sketched.tolist(), READ_FOR_EACH_SHOWN * top)
        if not shortlist:
            return []
        read = self._minilm.embed([sentence(c.head, c.relation, c.tail, {}) for c in shortlist])
        blends = (np.array(read) + FAR_END_SHARE * self._sketches([c.other for c in shortlist])) / (1 + FAR_END_SHARE)
        best = _varied(shortlist, (blends @ meaning + [*map(_prior, shortlist)]).tolist())[: top + SPARES]
        types = self._english.phrase_types(end for _, c in best for end in (c.head, c.tail))
        types |= {concept.name: concept.type for concept in concepts}
        facts: dict[str, RelevantFact] = {}
        for score, candidate in best:
            wording = sentence(candidate.head, candidate.relation, candidate.tail, types)
            facts.setdefault(wording, RelevantFact(wording, rounded(score), *candidate[2:]))
        return list(facts.values())[:top]

    def _fetch(self, concepts: Sequence[tuple[str, PhraseType]]) -> list[tuple[list[_Candidate], np.ndarray]]:
        lemmas = [lemma(name) for name, _ in concepts]
        rows = self._connection.read(
            "facts_of", lemmas=lemmas, cap=EDGES_PER_CONCEPT, vague=sorted(VAGUE), unwanted=sorted(ABOUT_WORDS)
        )
        # "Swimming" is the verb "swim", but "tired" is not the noun "tire".
        found = [
            [
                _Candidate(row["lemma"], *edge)
                for form, *edge in row["edges"]
                if kind is PhraseType.VP or differ_in_number_only(form, name)
            ]
            for (name, kind), row in zip(concepts, rows, strict=True)
        ]
        return [(edges, self._sketches([f"{edge.head} {edge.tail}" for edge in edges])) for edges in found]

    def _shortlist(self, candidates: list[_Candidate], scores: list[float], size: int) -> list[_Candidate]:
        """The likeliest edge for each two lemmas."""
        chosen: dict[frozenset[str], _Candidate] = {}
        for _, candidate in _varied(candidates, scores):
            if not self._blocklist.blocks_edge(candidate.head, candidate.tail):
                chosen.setdefault(frozenset({candidate.concept, lemma(candidate.other)}), candidate)
                if len(chosen) == size:
                    break
        return list(chosen.values())


def _prior(candidate: _Candidate) -> float:
    if candidate.origin == CONCEPTNET and (candidate.weight or 1) < 1:
        return -DOUBT_PENALTY
    if candidate.relation in VAGUE or is_negative(candidate.relation):
        return -VAGUE_PENALTY
    is_subtype = candidate.relation in {"IsA", "InstanceOf"} and candidate.other == candidate.head
    return -THESAURUS_PENALTY * (is_subtype or candidate.relation in THESAURUS)


def _varied(candidates: Sequence[_Candidate], scores: Sequence[float]) -> list[tuple[float, _Candidate]]:
    earlier: Counter[str] = Counter()
    ranked = []
    for score, candidate in sorted(zip(scores, candidates, strict=True), key=lambda entry: -entry[0]):
        ranked.append((score - REPEAT_PENALTY * earlier[candidate.concept], candidate))
        earlier[candidate.concept] += 1
    return sorted(ranked, key=lambda entry: -entry[0])
