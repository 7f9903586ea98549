"""The one object behind every interface. Each part is loaded when it is first needed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from kgservice import __version__
from kgservice.errors import GraphError, InputError
from kgservice.files import digest
from kgservice.graph.centrality import prepare_gds
from kgservice.graph.connection import Connection
from kgservice.graph.knowledge import Knowledge
from kgservice.graph.store import connect
from kgservice.lookups.facts import FactFinder
from kgservice.methods.accepted import Accepted
from kgservice.methods.base import LinkByLink, Linker, Method, Question, Ranking
from kgservice.methods.chaining import ForwardChaining
from kgservice.methods.combiner import Preferring
from kgservice.methods.direct import DirectLinks
from kgservice.methods.guards import edge_guard, pair_problem, text_problem
from kgservice.methods.options import MethodName, Options
from kgservice.methods.replacement import with_specific_relations
from kgservice.methods.results import Found, labels, why_none, worded
from kgservice.methods.static import StaticPaths
from kgservice.methods.verified.method import Verified
from kgservice.methods.verified.proposers import Stored, Written
from kgservice.models.minilm import MiniLM
from kgservice.models.shelf import Models
from kgservice.records import Edge, Pair, RelevantFact, Result, Run, Texts
from kgservice.text.concepts import Concept, ConceptExtractor
from kgservice.vectors.numberbatch import Numberbatch
from kgservice.vectors.space import VectorSpace
from kgservice.vocabulary.blocklist import Blocklist

if TYPE_CHECKING:
    from kgservice.lookups.similar import Similarity
    from kgservice.qa.answering import Answerer

RUN_ID_LENGTH = 10
DEFAULT_FACTS = 10


class Engine:
    """It sees the graph's knowledge as it was at first use. `refreshed` follows later loads and decisions."""

    def __init__(self, *, graph: bool = True, device: str = "auto", models: Models | None = None) -> None:
        self.uses_graph = graph
        self.models = models or Models(device)

    def refreshed(self) -> "Engine":
        """Return this engine if the graph is as it was, and else one that shares its models."""
        if not self.uses_graph:
            return self
        connection, fresh = self.connection, Engine(models=self.models)
        try:
            if self.knowledge.is_current:
                return self
            fresh.connection = connection
        except GraphError:
            connection.close()  # Neo4j has stopped or restarted, perhaps on another port.
        _ = fresh.knowledge
        return fresh

    @cached_property
    def connection(self) -> Connection:
        if not self.uses_graph:
            raise InputError("This needs the graph, which is switched off. Drop --no-graph, or graph=False.")
        return connect()

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge.read(self.connection) if self.uses_graph else Knowledge()

    @cached_property
    def blocklist(self) -> Blocklist:
        return Blocklist.load()

    @cached_property
    def space(self) -> VectorSpace:
        dimensions = self.knowledge.dimensions
        return Numberbatch(self.connection, dimensions) if dimensions else self.models.minilm

    @cached_property
    def similarity(self) -> "Similarity":
        from kgservice.lookups.similar import Similarity  # FAISS is slow to import.

        return Similarity(self.connection, self.knowledge, self.blocklist, self.models, self.vectors_name)

    @cached_property
    def answerer(self) -> "Answerer":
        self.knowledge.with_facts("KagNet")  # Before a large model is fetched in vain.
        from kgservice.qa.answering import Answerer
        from kgservice.qa.world import World

        world = World.load(self.knowledge, self.blocklist, self.models.minilm, self.models.kagnet.transe)
        return Answerer(self.models.kagnet, world, self.connection, self.blocklist)

    @property
    def vectors_name(self) -> str:
        return Numberbatch.name if self.knowledge.dimensions else MiniLM.name

    def concepts(self, text: str, *, plurals: bool = False) -> list[Concept]:
        if problem := text_problem(text):
            raise InputError(f"Cannot read this: {problem}.")
        return self._concepts([text], plurals=plurals)[text]

    def facts(self, text: str, top: int = DEFAULT_FACTS) -> list[RelevantFact]:
        if not self.knowledge.has_facts:
            raise InputError("The graph holds no facts. Run `kg load conceptnet`.")
        return self._fact_finder.facts(text, self.concepts(text), top)

    def connect(self, text_a: str, text_b: str, options: Options) -> Result:
        return self.answer([Pair(text_a, text_b)], options, self.run_of_two(text_a, text_b, options))[0]

    def run_of_two(self, text_a: str, text_b: str, options: Options) -> Run:
        """With no other row to go on to, texts that cannot be used are an error."""
        if problem := pair_problem(Pair(text_a, text_b)):
            raise InputError(f"Cannot connect these texts: {problem}.")
        return self.describe_run(self.job(digest(text_a, text_b), options), options)

    def job(self, content: str, options: Options) -> str:
        """Name all that determines the results for some input, decisions aside."""
        known = self.knowledge.facts, self.knowledge.vectors, self.blocklist.entries
        return digest(
            content, replace(options, min_score=options.threshold), self._versions(options), known, __version__
        )

    def describe_run(self, job: str, options: Options) -> Run:
        verdicts = {key: decision.verdict for key, decision in self.knowledge.decisions.items()}
        uses_vectors = "comet" in options.method.models or self.knowledge.sources  # To chain, or to map phrases.
        return Run(
            digest(job, verdicts, length=RUN_ID_LENGTH),
            options.method.value,
            self._versions(options),
            self.vectors_name if uses_vectors else None,
        )

    def answer(self, pairs: Sequence[Pair], options: Options, run: Run) -> list[Result]:
        """Return one result for each pair. It does not depend on the other pairs."""
        problems = [pair_problem(pair) for pair in pairs]
        usable = [(p.text_a, p.text_b) for p, problem in zip(pairs, problems, strict=True) if not (problem or p.alone)]
        questions = self.questions(usable, options)
        best = self._search([*questions.values()], options)

        def result(pair: Pair, problem: str | None) -> Result:
            row = Result(id=pair.id, text_a=pair.text_a, text_b=pair.text_b, meta=pair.meta, run=run, paths=[])
            if problem:
                return replace(row, error=f"{pair.place}: {problem}" if pair.place else problem)
            if pair.alone:
                concepts, top = self.concepts(pair.text_a), options.top or DEFAULT_FACTS
                facts = self._fact_finder.facts(pair.text_a, concepts, top) if self.knowledge.has_facts else []
                reason = "The sentence has no neighbour." + ("" if facts else " No stored fact is about it.")
                return replace(row, concepts_a=labels(concepts), facts=facts, reason=reason)
            question = questions[pair.text_a, pair.text_b]
            row = replace(row, concepts_a=labels(question.concepts_a), concepts_b=labels(question.concepts_b))
            if paths := best[question]:
                return replace(row, paths=paths)
            return replace(row, reason=why_none(question, options, self.blocklist))

        return [*map(result, pairs, problems)]

    def questions(self, pairs: Sequence[Texts], options: Options) -> dict[Texts, Question]:
        concepts = self._concepts((text for texts in pairs for text in texts), plurals=options.method.is_static)

        def question(texts: Texts) -> Question:
            first, second = concepts[texts[0]], concepts[texts[1]]
            admits = edge_guard([first, second], self.blocklist, self.knowledge)
            return Question(first, second, admits, Ranking(options.top, options.threshold), texts)

        return {texts: question(texts) for texts in pairs}

    def vetted(self, result: Result) -> Result:
        """Return a result from earlier without the paths that today's decisions and blocklist rule out."""
        admits = edge_guard([], self.blocklist, self.knowledge)
        paths = [path for path in result.paths if all(map(admits, path.edges))]
        if result.facts:
            kept = [f for f in result.facts if admits(Edge(f.head, f.relation, f.tail, 1, f.origin, f.status))]
            return replace(result, facts=kept)
        if paths or not result.paths:
            return replace(result, paths=paths)
        return replace(result, paths=[], reason="Every path holds a rejected or blocked edge.")

    def prepare(self, options: Options) -> None:
        """Fetch and load all that a method needs, so that its first batch does not have to."""
        self._search([], options)

    def method(self, name: MethodName) -> Method:
        return self.verified if name is MethodName.VERIFIED else LinkByLink(self._linker(name))

    def _linker(self, name: MethodName) -> Linker:
        match name:
            case MethodName.COREC:
                return DirectLinks(self.models.corec)
            case MethodName.COMET:
                return ForwardChaining(self.models.comet, self.space, self.models.english)
            case MethodName.CONNECT:
                return Preferring(self._linker(MethodName.COREC), self._linker(MethodName.COMET))
            case _:
                return self._static

    @cached_property
    def verified(self) -> Verified:
        space = self.space  # A closure over `self` would keep a stale engine's indexes in memory.
        proposers = (
            Written(self.models.explainer, self.knowledge, lambda: space),
            Stored(self.knowledge, self.models.minilm),
        )
        return Verified(proposers, self.models.verifier, self.models.minilm)

    @cached_property
    def _fact_finder(self) -> FactFinder:
        return FactFinder(self.connection, self.blocklist, self.models.minilm, self.models.english)

    @cached_property
    def _static(self) -> StaticPaths:
        connection = self.knowledge.with_facts("A static method")
        prepare_gds(connection)
        return StaticPaths(connection, avoided=self.blocklist.lemmas)

    def _search(self, questions: Sequence[Question], options: Options) -> Found:
        LinkByLink(Accepted(self.knowledge.decisions.values())).search(questions)
        self.method(options.method).search(questions)
        best: Found = {question: question.ranking.paths for question in questions}
        if options.method is MethodName.STATIC_REPLACED:
            best = with_specific_relations(best, self.models.corec)
        return worded(best, self.models.english)

    def _concepts(self, texts: Iterable[str], *, plurals: bool) -> dict[str, list[Concept]]:
        extractor = ConceptExtractor(self.models.english, self.blocklist, lambda: self.space)
        return extractor.extract(texts, self.knowledge, plurals=plurals)

    def _versions(self, options: Options) -> dict[str, str]:
        return {kind: self.models.bundle(kind).version for kind in options.method.models}
