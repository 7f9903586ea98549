"""Specific relations in place of RelatedTo and HasContext (Becker et al., 2021, section 3.3)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from kgservice.methods.direct import THRESHOLD
from kgservice.methods.results import Found
from kgservice.models.corec import Corec
from kgservice.records import Edge, Path, Triple, rounded
from kgservice.vocabulary.relations import CN13, VAGUE
from kgservice.vocabulary.terms import concept_uri, lemma


def refinements(corec: Corec, vague: Iterable[Triple]) -> dict[Triple, list[Edge]]:
    """Return the relations that COREC-LM is sure of for each edge, in either direction, likeliest first."""
    found: dict[Triple, list[Edge]] = {triple: [] for triple in vague}
    asked = [(t, ends) for t in found if lemma(t[0]) != lemma(t[2]) for ends in ((t[0], t[2]), (t[2], t[0]))]
    scores = corec.scores(ends for _, ends in asked)
    for triple, (head, tail) in asked:
        for relation, score in zip(CN13, scores[head, tail].tolist(), strict=False):
            if score >= THRESHOLD:
                refines = f"{concept_uri(triple[0])} {triple[1]} {concept_uri(triple[2])}"
                found[triple].append(Edge(head, relation, tail, rounded(score), "corec", refines=refines))
    return {triple: sorted(edges, key=lambda edge: -edge.score) for triple, edges in found.items()}


def with_specific_relations(found: Found, corec: Corec) -> Found:
    """The paths keep their rank and score: those are the graph's verdict on their concepts."""
    triples = (triple for paths in found.values() for path in paths for triple in path.triples)
    better = refinements(corec, (triple for triple in triples if triple[1] in VAGUE))
    return {question: [_refined(path, better, question.admits) for path in paths] for question, paths in found.items()}


def _refined(path: Path, better: Mapping[Triple, list[Edge]], admits: Callable[[Edge], bool]) -> Path:
    return replace(path, edges=[next(filter(admits, better.get(edge.triple, ())), edge) for edge in path.edges])
