"""What requests hold, with their limits, and the few responses that are no record of the Python API."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from kgservice.methods.guards import MAX_TEXT_LENGTH
from kgservice.methods.options import MAX_COUNT, MAX_WINDOW, MethodName, Options
from kgservice.qa.limits import MAX_CHOICE_LENGTH, MAX_CHOICES
from kgservice.records import Verdict

MAX_BODY = 4 << 20
MAX_PAIRS = 1000
MAX_DOCUMENT = 200_000  # Characters.
MAX_TOP = 1000

Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_LENGTH)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)  # A misspelt option is an error, and not the default.


class Choices(Body):
    method: Annotated[MethodName, Field(strict=False)] = Options.method
    top: Annotated[int | None, Field(ge=1, le=MAX_COUNT, description="The most paths for a pair. null gives all.")] = (
        Options.top
    )
    min_score: Annotated[float | None, Field(ge=0, le=1, description="By default 0.45 for verified, and else 0.")] = (
        None
    )
    save: Annotated[bool, Field(description="Write the paths into the graph, as predictions.")] = False


class TwoTexts(Choices):
    text_a: Annotated[Text, Field(examples=["The car was too old."])]
    text_b: Annotated[Text, Field(examples=["The engine broke down."])]


class Batch(Choices):
    pairs: Annotated[
        list[dict[str, Any]],
        Field(
            max_length=MAX_PAIRS,
            description="Each with text_a, text_b and perhaps an id. Other fields come back in `meta`.",
            examples=[[{"id": "7", "text_a": "She opens an umbrella.", "text_b": "Rain is falling."}]],
        ),
    ]


class Document(Choices):
    text: Annotated[str, Field(min_length=1, max_length=MAX_DOCUMENT, examples=["It snowed. The roads were closed."])]
    window: Annotated[int, Field(ge=1, le=MAX_WINDOW)] = 1


class OneText(Body):
    text: Annotated[Text, Field(examples=["He hit the ball with his driver."])]


class FactsWanted(OneText):
    top: Annotated[int, Field(ge=1, le=MAX_TOP)] = 10


class Question(Body):
    question: Annotated[Text, Field(examples=["Where would you keep a broom?"])]
    choices: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=MAX_CHOICE_LENGTH)]],
        Field(min_length=2, max_length=MAX_CHOICES, examples=[["closet", "ocean", "oven"]]),
    ]
    top: Annotated[int, Field(ge=1, le=MAX_TOP)] = 3


class Ruling(Body):
    head: Annotated[str, Field(min_length=1, examples=["fish"])]
    relation: Annotated[str, Field(min_length=1, examples=["IsA"])]
    tail: Annotated[str, Field(min_length=1, examples=["person"])]
    verdict: Verdict
    undo: Annotated[bool, Field(description="Take this verdict back.")] = False


class Forgotten(BaseModel):
    run: str
    removed: int


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    graph: bool
    revision: int
    sources: list[str]


class Failure(BaseModel):
    error: str
