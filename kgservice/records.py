"""The records that flow through the product: facts and pairs in, paths out."""

import json
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, Literal, NamedTuple

Status = Literal["fact", "predicted", "accepted"]
Verdict = Literal["accepted", "rejected"]
Triple = tuple[str, str, str]  # Head, relation and tail.
Texts = tuple[str, str]
Span = tuple[int, int]  # In characters: the first, and one past the last.

USER = "user"  # The origin of an edge that was accepted without a prediction.
CONCEPTNET = "conceptnet"
OWN_ORIGINS = (CONCEPTNET, "explainer", "corec", "comet", USER)


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    GRAPHML = "graphml"
    CONCEPTNET = "conceptnet"
    REVIEW = "review"


class DataSetName(StrEnum):
    IKAT = "ikat"
    ARC = "arc"
    EXPLAGRAPHS = "explagraphs"
    COPA_SSE = "copa-sse"

    @property
    def label(self) -> str:
        return "ExplaGraphs" if self is DataSetName.EXPLAGRAPHS else self.upper()


class Mark(IntEnum):
    """The rubric for an edge between two texts."""

    FALSE = 0
    TRUE = 1  # But no help in explaining why they belong together.
    USEFUL = 2


class SheetKind(StrEnum):
    RUBRIC = "rubric"
    PAPER = "paper"


class Fact(NamedTuple):
    """An edge as a source states it. Its ends are concept URIs; an absent sense is ''."""

    head: str
    relation: str
    tail: str
    weight: float | None = None
    head_sense: str = ""
    tail_sense: str = ""


@dataclass(frozen=True)
class Pair:
    text_a: str
    text_b: str
    id: str = "1"
    meta: dict[str, Any] = field(default_factory=dict)
    place: str | None = None  # Where it stands in its file.
    error: str | None = None  # Why it could not be read.
    alone: bool = False  # A document's only sentence has no second text.


@dataclass(frozen=True)
class MultipleChoice:
    question: str
    choices: dict[str, str]  # By label.
    id: str = "1"
    key: str | None = None  # The right label, where it is known.
    place: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Edge:
    """One step of a path, always in its true direction."""

    head: str
    relation: str
    tail: str
    score: float
    origin: str
    status: Status = "predicted"
    weight: float | None = None  # Of a fact, as its source gave it.
    refines: str | None = None  # The vague edge that this one stands for: "/c/en/car RelatedTo /c/en/engine".

    @property
    def triple(self) -> Triple:
        return self.head, self.relation, self.tail

    @property
    def first_relation(self) -> str:
        """The relation before any replacement."""
        return next(iter((self.refines or "").split(" ")[1:]), self.relation)


class Decision(NamedTuple):
    """A user's verdict on a triple, in all its word forms and from all origins."""

    head: str
    relation: str
    tail: str
    verdict: Verdict | None  # None takes an earlier one back.

    @property
    def triple(self) -> Triple:
        return self.head, self.relation, self.tail


@dataclass(frozen=True)
class Decided:
    """What a decision did."""

    head: str
    relation: str
    tail: str
    verdict: Verdict | None = None  # None if it took one back.
    before: Verdict | None = None
    edges: int = 0  # How many stored ones it covers.


@dataclass(frozen=True)
class Statement:
    """An edge as a look-up shows it. A fact has its source's `weight`; a prediction has a model's `score`."""

    head: str
    relation: str
    tail: str
    status: Status
    origin: str
    weight: float | None = None
    score: float | None = None
    support: int | None = None
    model: str | None = None
    head_sense: str | None = None
    tail_sense: str | None = None
    refines: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class RelevantFact:
    text: str
    relevance: float  # Computed for this text; the weight is the source's own.
    head: str
    relation: str
    tail: str
    status: Status
    origin: str
    weight: float | None = None


@dataclass(frozen=True, kw_only=True)
class Path:
    """From a concept of the first text to one of the second."""

    source: str
    target: str
    score: float
    text: str = ""
    edges: list[Edge]
    source_span: Span | None = None  # What it links, in each text.
    target_span: Span | None = None

    @property
    def triples(self) -> list[Triple]:
        return [edge.triple for edge in self.edges]


@dataclass(frozen=True)
class Run:
    id: str
    method: str = "unknown"
    models: dict[str, str] = field(default_factory=dict)
    vectors: str | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str
    text_a: str
    text_b: str
    meta: dict[str, Any] = field(default_factory=dict)
    run: Run
    concepts_a: list[str] = field(default_factory=list)
    concepts_b: list[str] = field(default_factory=list)
    paths: list[Path]
    facts: list[RelevantFact] | None = None  # Of a sentence that has no neighbour.
    reason: str | None = None  # Why there is no path.
    error: str | None = None  # Why the row could not be used.


@dataclass(frozen=True)
class AttendedPair:
    question_concept: str
    answer_concept: str
    attention: float  # Its share, from 0 to 1.


@dataclass(frozen=True, kw_only=True)
class Answer:
    id: str
    question: str
    choices: dict[str, str]  # By label.
    answer: str | None = None  # The chosen label.
    probabilities: dict[str, float] = field(default_factory=dict)
    without_graph: str | None = None  # What the language model alone would choose.
    pairs: list[AttendedPair] = field(default_factory=list)  # For the chosen answer, as the paths are.
    paths: list[Path] = field(default_factory=list)  # Each scores its share of the attention.
    key: str | None = None  # The right label, if the input gave it.
    error: str | None = None


def rounded(score: float) -> float:
    """Round to significant digits, so that a long shot does not read as 0."""
    return float(f"{score:.4g}")


def to_json(record: object) -> str:
    """Write a record, or anything made of records, on one line. Fields that are None are left out."""
    return json.dumps(record, ensure_ascii=False, default=_fields)


def _fields(record: object) -> dict[str, object]:
    return {name: value for name, value in vars(record).items() if value is not None}
