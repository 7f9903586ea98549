"""The one object behind every interface. Each part is loaded when it is first needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from kgservice import __version__
from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.graph.knowledge import Knowledge
from kgservice.graph.store import connect
from kgservice.methods.base import Method, Question
from kgservice.methods.chaining import ForwardChaining
from kgservice.methods.combiner import Preferring
from kgservice.methods.direct import DirectLinks
from kgservice.methods.guards import edge_guard, pair_problem, text_problem
from kgservice.methods.options import MethodName, Options
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.corec import Corec
from kgservice.models.vectors import MiniLM, VectorSpace
from kgservice.records import Pair, Path, Result, Run
from kgservice.text.concepts import Concept, ConceptExtractor
from kgservice.text.language import English
from kgservice.vocabulary.blocklist import Blocklist

if TYPE_CHECKING:
    from kgservice.graph.connection import Connection

RUN_ID_LENGTH = 10


class Engine:
    def __init__(self, *, graph: bool = True, device: str = "auto") -> None:
        self.uses_graph = graph
        self._device = device
        self._bundles = {kind: Bundle.find(kind) for kind in ("corec", "comet")}

    @cached_property
    def connection(self) -> Connection:
        return connect()

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge.read(self.connection) if self.uses_graph else Knowledge()

    @cached_property
    def blocklist(self) -> Blocklist:
        return Blocklist.load()

    @cached_property
    def english(self) -> English:
        return English()

    @cached_property
    def corec(self) -> Corec:
        return Corec(self._bundles["corec"], self._device)

    @cached_property
    def comet(self) -> Comet:
        return Comet(self._bundles["comet"], self._device)

    @cached_property
    def space(self) -> VectorSpace:
        return MiniLM(self._device)

    def concepts(self, text: str) -> list[Concept]:
        if problem := text_problem(text):
            raise InputError(f"Cannot read this: {problem}.")
        return self._concepts([text])[text]

    def connect(self, text_a: str, text_b: str, options: Options) -> Result:
        run = self.describe_run(self.job(digest(text_a, text_b), options), options)
        [result] = self.answer([Pair(text_a, text_b)], options, run)
        if result.error:
            raise InputError(f"Cannot connect these texts: {result.error}.")
        return result

    def job(self, content: str, options: Options) -> str:
        """Name all that determines the results for some input, decisions aside."""
        versions = self._versions(options)
        return digest(content, options, versions, self.knowledge.facts, self.blocklist.entries, __version__)

    def describe_run(self, job: str, options: Options) -> Run:
        run_id = digest(job, self.knowledge.decisions, length=RUN_ID_LENGTH)
        vectors = MiniLM.name if "comet" in options.method.models else None
        return Run(run_id, options.method.value, self._versions(options), vectors)

    def answer(self, pairs: Sequence[Pair], options: Options, run: Run) -> list[Result]:
        """Return one result for each pair. It does not depend on the other pairs."""
        problems = [pair_problem(pair) for pair in pairs]
        usable = [(pair.text_a, pair.text_b) for pair, problem in zip(pairs, problems, strict=True) if not problem]
        concepts = self._concepts(text for texts in usable for text in texts)
        questions = {texts: self._question(concepts[texts[0]], concepts[texts[1]]) for texts in usable}
        wanted = [(question, link) for question in questions.values() for link in question.links()]
        found = defaultdict(list)
        for (question, _), paths in zip(wanted, self.method(options.method).paths(wanted), strict=True):
            found[question] += paths

        results = []
        for pair, problem in zip(pairs, problems, strict=True):
            given = {
                "id": pair.id,
                "text_a": pair.text_a,
                "text_b": pair.text_b,
                "meta": pair.meta,
                "run": run,
            }
            if problem:
                results.append(Result(**given, paths=[], error=f"{pair.place}: {problem}" if pair.place else problem))
                continue
            question = questions[pair.text_a, pair.text_b]
            paths = _best(found[question], options)
            results.append(
                Result(
                    **given,
                    concepts_a=_labels(question.concepts_a),
                    concepts_b=_labels(question.concepts_b),
                    paths=paths,
                    reason=None if paths else _why_none(question, found[question], options),
                )
            )
        return results

    def vetted(self, result: Result) -> Result:
        """Return a result from earlier without the paths that today's decisions and blocklist rule out."""
        admits = edge_guard([], self.blocklist, self.knowledge)
        paths = [path for path in result.paths if all(map(admits, path.edges))]
        if paths or not result.paths:
            return replace(result, paths=paths)
        return replace(result, paths=[], reason="Every path holds a rejected or blocked edge.")

    def prepare(self, options: Options) -> None:
        """Fetch and load all that a method needs, so that its first batch does not have to."""
        self.method(options.method)
        self._concepts([])

    def method(self, name: MethodName) -> Method:
        match name:
            case MethodName.COREC:
                return DirectLinks(self.corec)
            case MethodName.COMET:
                return ForwardChaining(self.comet, self.space, self.english)
            case MethodName.CONNECT:
                return Preferring(self.method(MethodName.COREC), self.method(MethodName.COMET))

    def _concepts(self, texts: Iterable[str]) -> dict[str, list[Concept]]:
        return ConceptExtractor(self.english, self.blocklist).extract(texts, self.knowledge)

    def _question(self, first: list[Concept], second: list[Concept]) -> Question:
        return Question(first, second, edge_guard([first, second], self.blocklist, self.knowledge))

    def _versions(self, options: Options) -> dict[str, str]:
        return {kind: self._bundles[kind].version for kind in options.method.models}


def _best(paths: list[Path], options: Options) -> list[Path]:
    """Best first. Both ends of a link, or two links, may have found the same edges."""
    distinct: dict[frozenset[tuple[str, str, str]], Path] = {}
    for path in sorted(paths, key=lambda path: (-path.score, path.text)):
        distinct.setdefault(frozenset((edge.head, edge.relation, edge.tail) for edge in path.edges), path)
    return [path for path in distinct.values() if path.score >= options.min_score][: options.top]


def _labels(concepts: Sequence[Concept]) -> list[str]:
    return list(dict.fromkeys(concept.label for concept in concepts))


def _why_none(question: Question, found: list[Path], options: Options) -> str:
    if found:
        return f"No path scores {options.min_score:g} or more."
    for name, concepts in (("first", question.concepts_a), ("second", question.concepts_b)):
        if not concepts:
            return f"The {name} text has no concept."
        if all(concept.negated for concept in concepts):
            return f"Every concept of the {name} text is negated."
    return "No concept of one text could be linked to one of the other."
