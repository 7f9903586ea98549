"""The Python API's methods as routes. Users' texts travel in bodies, which no log or history keeps."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.types import DecoratedCallable

from kgservice import __version__
from kgservice.api.inputs import read_documents
from kgservice.api.kg import KG
from kgservice.errors import TooLargeError
from kgservice.lookups.similar import Neighbour
from kgservice.methods.options import Options
from kgservice.records import Answer, Decided, Path, RelevantFact, Result, Statement
from kgservice.service import bodies
from kgservice.text.concepts import Concept

MAX_OFFSET = 1 << 31
INDEX_SECONDS = 10
NONE: list[str] = []  # FastAPI copies a default.


async def _kg(request: Request) -> KG:
    kg: KG = request.app.state.kg
    return kg


Service = Annotated[KG, Depends(_kg)]
Term = Annotated[str, Query(min_length=1, examples=["broom"])]
Names = Annotated[list[str], Query(description="Repeat it for several.")]
Score = Annotated[float, Query(ge=0, le=1)]
Top = Annotated[int, Query(ge=1, le=bodies.MAX_TOP)]
Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]

router = APIRouter()


def await_index(kg: KG) -> None:
    if not kg.engine.similarity.is_ready(INDEX_SECONDS):
        message = "The index of similar terms is being built, once for each load. Try again in a minute or two."
        raise HTTPException(503, message, {"Retry-After": "30"})


def _route(verb: str, path: str, tag: str) -> Callable[[DecoratedCallable], DecoratedCallable]:
    """As with `--json`, a field that is None is left out."""
    return router.api_route(path, methods=[verb], tags=[tag], response_model_exclude_none=True)


@_route("POST", "/connect", "Texts")
def connect(kg: Service, body: bodies.TwoTexts) -> Result:
    """The paths between two texts. Requests that come together share the models' batches."""
    return kg.connect(**dict(body))


@_route("POST", "/enrich", "Texts")
def enrich(kg: Service, body: bodies.Batch) -> list[Result]:
    """One result for each pair, in order. One that cannot be used has an `error`."""
    return [*kg.enrich(**dict(body))]


@_route("POST", "/documents", "Texts")
def enrich_document(kg: Service, body: bodies.Document) -> list[Result]:
    """The paths between each sentence and the `window` after it. A lone sentence gets its `facts`."""
    pairs = read_documents([body.text], "text", None, body.window)
    if len(pairs) > bodies.MAX_PAIRS:
        raise TooLargeError(
            f"This makes {len(pairs):,} pairs, and the limit is {bodies.MAX_PAIRS:,}. Send it in parts."
        )
    return [*kg.enrich_pairs(pairs, Options(body.method, body.top, body.min_score), save=body.save)]


@_route("POST", "/answer", "Texts")
def answer(kg: Service, body: bodies.Question) -> Answer:
    """KagNet's choice, labelled from A, with the pairs and paths that had the most attention."""
    return kg.answer(body.question, body.choices, top=body.top)


@_route("POST", "/facts", "Texts")
def facts(kg: Service, body: bodies.FactsWanted) -> list[RelevantFact]:
    """The stored facts that matter most for a text. Predictions are left out."""
    return kg.facts(body.text, top=body.top)


@_route("POST", "/concepts", "Texts")
def concepts(kg: Service, body: bodies.OneText) -> list[Concept]:
    """A text's concepts. Spans count Unicode code points."""
    return kg.concepts(body.text)


@_route("GET", "/edges", "Look-ups")
def edges(
    kg: Service, term: Term, relation: Names = NONE, origin: Names = NONE, min_score: Score = 0, top: Top = 25
) -> list[Statement]:
    """A term's best `top` facts, and then its best `top` predictions."""
    return kg.edges(term, relation=relation, origin=origin, min_score=min_score, top=top)


@_route("GET", "/paths", "Look-ups")
def paths(
    kg: Service,
    source: Annotated[str, Query(min_length=1, examples=["spoke"])],
    target: Annotated[str, Query(min_length=1, examples=["bicycle"])],
    hops: Annotated[int, Query(ge=1, le=3)] = 3,
    relation: Names = NONE,
    origin: Names = NONE,
    min_score: Score = 0,
    top: Top = 10,
) -> list[Path]:
    """The stored paths between two terms: those over facts first."""
    return kg.paths(source, target, hops=hops, relation=relation, origin=origin, min_score=min_score, top=top)


@_route("GET", "/similar", "Look-ups")
def similar(
    kg: Service, term: Annotated[list[str], Query(min_length=1, max_length=100, examples=[["violin"]])], top: Top = 10
) -> list[Neighbour]:
    """The terms nearest to a term. Repeat `term` for a set."""
    await_index(kg)
    return kg.similar(*term, top=top)


@_route("GET", "/relate", "Look-ups")
def relate(kg: Service, head: Term, tail: Annotated[str, Query(min_length=1, examples=["floor"])]) -> list[Statement]:
    """The facts between two terms, and then the relations that COREC-LM predicts."""
    return kg.relate(head, tail)


@_route("GET", "/predict", "Look-ups")
def predict(
    kg: Service, head: Term, relation: Annotated[str, Query(examples=["UsedFor"])], inverse: bool = False
) -> list[Statement]:
    """The facts with a head and a relation, and then the tails that COMET predicts."""
    return kg.predict(head, relation, inverse=inverse)


@_route("POST", "/decisions", "Curation")
def decide(kg: Service, body: bodies.Ruling) -> Decided:
    """Accept or reject an edge, in all its word forms."""
    rule = kg.accept if body.verdict == "accepted" else kg.reject
    return rule(body.head, body.relation, body.tail, undo=body.undo)


@_route("GET", "/decisions", "Curation")
def decisions(kg: Service) -> list[dict[str, Any]]:
    """The decisions that stand."""
    return kg.decisions()


@_route("GET", "/runs", "Curation")
def runs(kg: Service) -> list[dict[str, Any]]:
    """The stored runs, the latest first."""
    return kg.runs()


@_route("GET", "/runs/{run}", "Curation")
def results(kg: Service, run: str, offset: Offset = 0, limit: Top = 100) -> list[Result]:
    """A page of a stored run's pairs, in the order of its input."""
    return [*kg.results(run, offset=offset, limit=limit)]


@_route("DELETE", "/runs/{run}", "Curation")
def forget(kg: Service, run: str) -> bodies.Forgotten:
    """Remove a run, with the edges that nothing else supports."""
    return bodies.Forgotten(run=run, removed=kg.forget(run))


@_route("GET", "/health", "Operation")
def health(kg: Service) -> bodies.Health:
    """503 while Neo4j cannot be reached. The private one is started again, as by any request."""
    engine = kg.engine
    known = engine.knowledge
    return bodies.Health(
        version=__version__, graph=engine.uses_graph, revision=known.revision, sources=[*known.sources]
    )
