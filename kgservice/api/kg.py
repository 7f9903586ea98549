"""The one object of the Python API. The HTTP service and the spaCy component are built on it."""

from collections.abc import Iterable, Mapping, Sequence
from threading import Lock
from typing import Any

from kgservice.api.batching import Batcher
from kgservice.api.inputs import Documents, Record, is_frame, read_documents, read_pairs
from kgservice.api.views import Answered, FrameResults, Linked, Rows
from kgservice.curation import runs
from kgservice.curation.decisions import Curator
from kgservice.engine import DEFAULT_FACTS, Engine
from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.graph.adhoc import run_cypher
from kgservice.graph.writeback import write_results
from kgservice.iteration import batched
from kgservice.lookups import stages
from kgservice.lookups.edges import Filters, find_edges
from kgservice.lookups.paths import find_paths
from kgservice.lookups.similar import Neighbour
from kgservice.methods.options import Options, checked_top, checked_window, positive
from kgservice.qa.limits import one_question, unanswerable
from kgservice.records import Decided, Decision, Pair, Path, RelevantFact, Run, Statement, to_json
from kgservice.runs.enrichment import BATCH_SIZE
from kgservice.text.concepts import Concept

Names = str | Sequence[str] | None


class KG:
    """kgservice, with the same graph, models and answers as the `kg` command.

    Nothing is loaded until it is needed. It follows loads and decisions, whoever makes them, and restarts of Neo4j.
    Threads may share it, and then share the models' batches. Whatever a user can mend raises a `KgError`.

    Args:
        graph: If False, the graph is neither read nor written, and no Neo4j is started.
        device: "cpu", "cuda", or "auto", which takes CUDA where there is a device.
    """

    def __init__(self, *, graph: bool = True, device: str = "auto") -> None:
        if device not in ("auto", "cpu", "cuda"):
            raise InputError(f"Unknown device {device!r}. Use auto, cpu or cuda.")
        self.batcher = Batcher()
        self._engine = Engine(graph=graph, device=device)
        self._lock, self._answering = Lock(), Lock()

    @property
    def engine(self) -> Engine:
        """The engine for the graph as it is now. It is no part of the stable API."""
        with self._lock:
            self._engine = self._engine.refreshed()
            return self._engine

    def connect(
        self,
        text_a: str,
        text_b: str,
        *,
        method: str = Options.method,
        top: int | None = Options.top,
        min_score: float | None = None,
        save: bool = False,
    ) -> Linked:
        """Find the paths between two texts.

        Args:
            method: "verified", "co-nnect", "corec", "comet", "static" or "static-replaced".
            top: The most paths to give. None gives all.
            min_score: Drop paths that score less: by default 0.45 for "verified", and else 0.
            save: Write the paths into the graph, as predictions.
        """
        engine, options = self.engine, Options.checked(method, top, min_score)
        return self._run(engine, [Pair(text_a, text_b)], options, engine.run_of_two(text_a, text_b, options), save)[0]

    def enrich(
        self,
        pairs: Iterable[Sequence[str] | Record],
        *,
        text_a: str = "text_a",
        text_b: str = "text_b",
        id: str | None = None,
        method: str = Options.method,
        top: int | None = Options.top,
        min_score: float | None = None,
        save: bool = False,
    ) -> Rows[Linked]:
        """As `connect`, for many pairs: tuples of two texts, dicts, or a DataFrame.

        There is one result for each, in order. One that cannot be used has an `error`. Other columns go to `meta`.
        """
        options = Options.checked(method, top, min_score)
        results = self.enrich_pairs(read_pairs(pairs, text_a, text_b, id), options, save=save)
        return FrameResults(results, pairs) if is_frame(pairs) else results

    def enrich_documents(
        self,
        documents: Documents,
        *,
        text: str = "text",
        id: str | None = None,
        window: int = 1,
        method: str = Options.method,
        top: int | None = Options.top,
        min_score: float | None = None,
        save: bool = False,
    ) -> Rows[Linked]:
        """As `enrich`, for each sentence and the `window` after it. A document of one sentence gets its `facts`.

        The documents are texts or `Path`s: one, several, a dict of texts by id, or the column `text` of some rows.
        """
        pairs = read_documents(documents, text, id, checked_window(window))
        return self.enrich_pairs(pairs, Options.checked(method, top, min_score), save=save)

    def answer(self, question: str, choices: Sequence[str] | Mapping[str, str], *, top: int = 3) -> Answered:
        """Choose an answer with KagNet, with the `top` pairs and paths that had the most attention.

        Choices in a list are labelled A, B, C and so on.
        """
        item = one_question(question, choices)
        with self._answering:  # Several at once would only share the same cores, and each load the model.
            found = self.engine.answerer.answer(item, positive("top", top))
        if found.error:
            raise unanswerable(found.error)
        return Answered(**vars(found))

    def concepts(self, text: str) -> Rows[Concept]:
        """The concepts of a text, with their places in it."""
        return Rows(self.engine.concepts(text))

    def facts(self, text: str, *, top: int = DEFAULT_FACTS) -> Rows[RelevantFact]:
        """The stored facts that matter most for a text, as sentences. Predictions are left out."""
        return Rows(self.engine.facts(text, positive("top", top)))

    def edges(
        self,
        term: str,
        *,
        relation: Names = None,
        origin: Names = None,
        min_score: float | None = None,
        top: int | None = 25,
    ) -> Rows[Statement]:
        """A term's stored edges, in all its word forms: the best `top` facts, and then the best `top` predictions."""
        engine, filters = self.engine, _filters(relation, origin, min_score)
        return Rows(find_edges(engine.connection, engine.blocklist, term, filters, checked_top(top)).shown)

    def paths(
        self,
        source: str,
        target: str,
        *,
        hops: int = 3,
        relation: Names = None,
        origin: Names = None,
        min_score: float | None = None,
        top: int | None = 10,
    ) -> Rows[Path]:
        """The stored paths between two terms, of up to three edges: those over facts first."""
        if hops not in (1, 2, 3):
            raise InputError(f"hops is {hops!r}, and must be 1, 2 or 3.")
        engine, filters = self.engine, _filters(relation, origin, min_score)
        return Rows(
            find_paths(engine.connection, engine.blocklist, (source, target), filters, checked_top(top), hops).shown
        )

    def similar(self, *terms: str, top: int = 10) -> Rows[Neighbour]:
        """The terms nearest to a word, a phrase or a set."""
        if not terms:
            raise InputError("Name at least one term.")
        return Rows(self.engine.similarity.neighbours(terms, positive("top", top)))

    def relate(self, head: str, tail: str) -> Rows[Statement]:
        """The facts between two terms, and then the relations that COREC-LM predicts."""
        return Rows(stages.relate(self.engine, head, tail))

    def predict(self, head: str, relation: str, *, inverse: bool = False) -> Rows[Statement]:
        """The facts with a head and a relation, and then the tails that COMET predicts. `inverse` finds heads."""
        return Rows(stages.predict(self.engine, head, relation, inverse=inverse))

    def accept(self, head: str, relation: str, tail: str, *, undo: bool = False) -> Decided:
        """Vouch for an edge, in all its word forms, or take that back."""
        return self._decide(Decision(head, relation, tail, "accepted"), undo)

    def reject(self, head: str, relation: str, tail: str, *, undo: bool = False) -> Decided:
        """Take an edge out of the graph and of all results, or take that back."""
        return self._decide(Decision(head, relation, tail, "rejected"), undo)

    def decisions(self) -> Rows[dict[str, Any]]:
        """The decisions that stand."""
        return self.cypher("decisions")

    def runs(self) -> Rows[dict[str, Any]]:
        """The runs that are stored in the graph, the latest first."""
        return Rows(runs.list_runs(self.engine.connection))

    def results(self, run: str, *, offset: int = 0, limit: int = 100) -> Rows[Linked]:
        """A page of a stored run's pairs, in the order of its input."""
        engine = self.engine
        stored = runs.stored_results(engine.connection, run, offset, positive("limit", limit))
        return Rows(Linked.of(engine.vetted(result)) for result in stored)

    def forget(self, run: str) -> int:
        """Remove a run, with the edges that nothing else supports. Returns how many those were."""
        return runs.forget(self.engine.connection, run)

    def cypher(self, query: str, /, *, write: bool = False, **parameters: object) -> Rows[dict[str, Any]]:
        """Run Cypher, or a query of the library by its name. It is read-only unless `write` is set."""
        return Rows(run_cypher(self.engine.connection, query, parameters, write=write))

    def enrich_pairs(self, pairs: Sequence[Pair], options: Options, *, save: bool = False) -> Rows[Linked]:
        """As `enrich`, for pairs that are read already. It is no part of the stable API."""
        engine = self.engine
        run = engine.describe_run(engine.job(digest(to_json(pairs)), options), options)
        return self._run(engine, pairs, options, run, save)

    def _run(self, engine: Engine, pairs: Sequence[Pair], options: Options, run: Run, save: bool) -> Rows[Linked]:
        store = engine.connection if save else None
        linked: Rows[Linked] = Rows()
        for some in batched(pairs, BATCH_SIZE):
            results = self.batcher.answer(engine, some, options, run)
            if store:
                write_results(store, results)
            linked += (Linked.of(result) for result in results)
        return linked

    def _decide(self, decision: Decision, undo: bool) -> Decided:
        engine = self.engine
        return Curator(engine.connection, engine.blocklist).decide(decision, undo=undo).report


def _filters(relation: Names, origin: Names, min_score: float | None) -> Filters:
    relations, origins = ([names] if isinstance(names, str) else names for names in (relation, origin))
    return Filters(relations, origins, min_score)
