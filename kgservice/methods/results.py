"""What a result row says: the best paths in words, or why there are none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kgservice.methods.base import Question
from kgservice.methods.options import MethodName, Options
from kgservice.records import Path
from kgservice.text.concepts import Concept
from kgservice.text.language import English
from kgservice.text.wording import sentence
from kgservice.vocabulary.blocklist import Blocklist

Found = Mapping[Question, list[Path]]


def worded(found: Found, english: English) -> Found:
    """A concept's type as seen in its sentence beats a guess from the bare phrase."""
    guessed = english.phrase_types(
        end for paths in found.values() for path in paths for edge in path.edges for end in (edge.head, edge.tail)
    )

    def text(path: Path, question: Question) -> str:
        seen = {concept.name: concept.type for concept in reversed([*question.concepts_a, *question.concepts_b])}
        return " ".join(
            sentence(head, relation, tail, {end: seen.get(end, guessed[end]) for end in (head, tail)})
            for head, relation, tail in path.triples
        )

    return {question: [replace(path, text=text(path, question)) for path in paths] for question, paths in found.items()}


def labels(concepts: Sequence[Concept]) -> list[str]:
    return list(dict.fromkeys(concept.label for concept in concepts))


def why_none(question: Question, options: Options, blocklist: Blocklist) -> str:
    too_low = f"No path scores {options.threshold:g} or more." if options.threshold else ""
    groups = [concept.name for side in question.sides for concept in side if blocklist.names_group(concept.name)]
    blocked = f" The blocklist keeps out what is said of a group, such as {groups[0]!r}." if groups else ""
    if options.method is MethodName.VERIFIED:  # It reads the texts, and can do without their concepts.
        return (f"{too_low} --min-score 0 gives the best regardless." if too_low else "No candidate is left.") + blocked
    for name, concepts in (("first", question.concepts_a), ("second", question.concepts_b)):
        if not concepts:
            return f"The {name} text has no concept."
        if all(concept.negated for concept in concepts):
            return f"Every concept of the {name} text is negated."
    if too_low:
        return too_low
    return f"No concept of one text could be linked to one of the other.{blocked}"
