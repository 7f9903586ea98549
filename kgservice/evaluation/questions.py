"""What a marker is asked about each row of a sheet, and the key that says whose row it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from kgservice.errors import InputError
from kgservice.loaders.source import Source
from kgservice.records import Mark, SheetKind

NOT_ASKED = "(not asked)"
YES_NO = {**dict.fromkeys(("yes", "y", "true", "1"), 1), **dict.fromkeys(("no", "n", "false", "0"), 0)}


@dataclass(frozen=True)
class Question:
    name: str
    prompt: str
    answers: Mapping[str, int]

    @property
    def column(self) -> str:
        return f"{self.name}: {self.prompt}"


def _scale(words: Mapping[str, int]) -> dict[str, int]:
    return {**words, **{f"{mark:{sign}}": mark for mark in words.values() for sign in "-+"}}


MARK = Question(
    "mark",
    "2 true and helps to explain why the texts belong together, 1 true but no help, 0 false",
    _scale({mark.name.lower(): mark.value for mark in Mark}),
)
RELEVANCE = Question(
    "relevance",
    "2 very relevant, 1 relevant, 0 neutral, -1 not relevant, -2 misleading",
    _scale({"very relevant": 2, "relevant": 1, "neutral": 0, "not relevant": -1, "misleading": -2}),
)
OF_EVERY_PATH = (
    RELEVANCE,
    Question("implicit", "does it say what the texts leave unsaid? yes or no", YES_NO),
    Question("best", "is it the most helpful path of this item, or as good? yes or no", YES_NO),
)
# Of a longer path between two concepts that also have a direct one.
OF_DETOURS = (
    Question("needless", "is a concept on the way unrelated or uninformative? yes or no", YES_NO),
    Question("misleading", "does a concept on the way mislead? yes or no", YES_NO),
    Question("important", "does a concept on the way add what the direct path lacks? yes or no", YES_NO),
)
QUESTIONS = {SheetKind.RUBRIC: (MARK,), SheetKind.PAPER: (*OF_EVERY_PATH, *OF_DETOURS)}


@dataclass(frozen=True)
class Entry:
    item: int  # The pair of texts, from 1.
    systems: list[str]  # All that gave this row.
    asked: list[str]


@dataclass(frozen=True)
class Key:
    kind: SheetKind
    methods: dict[str, str]  # By system.
    items: int  # Those drawn at random, with or without rows. Later ones were added for their detours.
    entries: dict[str, Entry]  # By the id of a row.

    @staticmethod
    def beside(sheet: Path) -> Path:
        return sheet.with_suffix(".key.json")

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name the key that `kg evaluate sheet` wrote with --key.")
        try:
            return TypeAdapter(cls).validate_json(Source(path).text())
        except ValidationError as error:
            raise InputError(f"{path} is not a key that `kg evaluate sheet` wrote.") from error

    def write(self, path: Path) -> None:
        path.write_bytes(TypeAdapter(Key).dump_json(self, indent=1))
