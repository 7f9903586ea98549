"""Multiple-choice questions: CommonsenseQA's and OpenBookQA's layout, or a table with a column for each choice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, product, takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Self

from kgservice import settings
from kgservice.downloads import download
from kgservice.errors import InputError
from kgservice.loaders.source import Source
from kgservice.loaders.tables import Layout, Row, as_text, lost_text, read_table
from kgservice.records import MultipleChoice

OFFICIAL = "https://s3.amazonaws.com/commensenseqa"  # It is spelt so.
CSQA_URLS = (
    f"{OFFICIAL}/train_rand_split.jsonl",
    f"{OFFICIAL}/dev_rand_split.jsonl",
    "https://raw.githubusercontent.com/INK-USC/MHGRN/master/data/csqa/inhouse_split_qids.txt",
)
DEV_EVERY = 8
LAYOUT = Layout(
    required={"question": ["question", "question_stem", "stem"]},
    optional={"id": ["id"], "key": ["answerKey", "answer", "answers", "correct answer", "key"]},
    hint="A row needs a question and its choices: as in CommonsenseQA, or in columns named A, B, C and so on.",
    structured=frozenset({"question"}),
)
_CHOICE_COLUMN = re.compile(r"(?:choice|option|answer)[\W_]*([a-z]|\d+)|\(?([a-z])\)?", re.IGNORECASE)


def labelled(choices: Sequence[str]) -> dict[str, str]:
    """
    >>> list(labelled(["x"] * 28))[-3:]
    ['Z', 'AA', 'AB']
    """
    labels = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    return dict(zip(labels, choices, strict=False))


def read_questions(path: Path) -> Iterator[MultipleChoice]:
    for number, row in enumerate(read_table(Source(path), LAYOUT), 1):
        item = MultipleChoice("", {}, row.fields.get("id") or str(number), place=row.place, error=row.problem)
        try:
            yield item if row.problem else _filled(item, row)
        except ValueError as error:
            yield replace(item, error=str(error))


def _filled(item: MultipleChoice, row: Row) -> MultipleChoice:
    others = {name.lower(): value for name, value in row.others.items()}
    question = others["question"] if isinstance(others.get("question"), dict) else others
    listed = question.get("choices", question.get("options"))
    choices = _in_columns(row.others) if listed is None else _choices(listed)
    stem, given = row.fields.get("question") or as_text(question.get("stem")), row.fields.get("key")
    is_bare = isinstance(listed, list) and not any(isinstance(one, dict) for one in listed)
    if given and is_bare and given.isdecimal() and given == str(int(given)) and int(given) <= len(choices):
        raise ValueError(f"its answer, {given}, may count from 0 or from 1; give its letter")
    return replace(item, question=stem, choices=choices, key=_key(given, choices) if given and choices else None)


def _key(given: str, choices: Mapping[str, str]) -> str:
    """An answer is a choice's label, or its text."""
    by_label = [label for label in choices if label.lower() == given.strip("()").lower()]
    by_text = [label for label, text in choices.items() if text.lower() == given.lower()]
    if not (by_label or by_text):
        raise ValueError(f"its answer, {given!r}, is none of its choices")
    if given.isdecimal() and by_label and by_text and by_label != by_text:
        raise ValueError(f"its answer, {given}, is one choice's number and another's text; name the columns by letters")
    return (by_label or by_text)[0]


def _choices(given: Any) -> dict[str, str]:
    match given:
        case {"label": list(labels), "text": list(texts)} if len(labels) == len(texts):  # As Hugging Face has them.
            pairs = list(zip(labels, texts, strict=True))
        case list() if all(isinstance(one, dict) and one.keys() >= {"label", "text"} for one in given):
            pairs = [(one["label"], one["text"]) for one in given]
        case list() if not any(isinstance(one, dict | list) for one in given):
            pairs = list(labelled(given).items())
        case _:
            raise ValueError("its choices are no list of texts, or of objects with a label and a text")
    return _distinct(pairs)


def _in_columns(cells: Mapping[str, Any]) -> dict[str, str]:
    """The columns run on from A or from 1. A question with fewer choices than others leaves cells empty."""
    named = ((_CHOICE_COLUMN.fullmatch(name), cell) for name, cell in cells.items())
    columns = {(found[1] or found[2]).upper(): as_text(cell) for found, cell in named if found}
    labels = ascii_uppercase if "A" in columns else map(str, count(int("0" not in columns)))
    choices = {label: columns[label] for label in takewhile(columns.__contains__, labels) if columns[label]}
    if problem := lost_text(choices):
        raise ValueError(f"choice {problem}")
    return choices


def _distinct(pairs: Sequence[tuple[Any, Any]]) -> dict[str, str]:
    choices = {as_text(label): as_text(text) for label, text in pairs}
    if len(choices) < len(pairs):
        raise ValueError("two of its choices have the same label")
    return choices


def read_answered(path: Path) -> list[MultipleChoice]:
    """For training and evaluation, where every question must be whole."""
    items = list(read_questions(path))
    for item in items:
        if item.error or not item.key:
            raise InputError(f"{item.place}: {item.error or 'the question has no answerKey'}.")
    return items


@dataclass(frozen=True)
class InHouseSplit:
    """CommonsenseQA's official test file has no answers, so Lin et al. test on a part of its training file."""

    train: list[MultipleChoice]
    dev: list[MultipleChoice]
    test: list[MultipleChoice]
    files: list[Path]

    @classmethod
    def read(cls, folder: Path | None) -> Self:
        """With no folder, the three files are downloaded."""
        place = folder or settings.cache() / "data" / "csqa"
        files = [place / url.rpartition("/")[2] for url in CSQA_URLS]
        for url, file in () if folder else zip(CSQA_URLS, files, strict=True):
            download(url, None, file)
        official, ids = read_answered(files[0]), set(map(str.strip, Source(files[2]).lines()))
        train, test = ([item for item in official if (item.id in ids) == listed] for listed in (True, False))
        if not (train and test):
            raise InputError(f"{files[2]} should list some of the ids in {files[0]}, and not all.")
        return cls(train, read_answered(files[1]), test, files)


def own_split(path: Path) -> InHouseSplit:
    """Every eighth question is kept back, as dev."""
    items = read_answered(path)
    if len(items) < DEV_EVERY:
        raise InputError(f"{path} has {len(items)} questions, and training needs at least {DEV_EVERY}.")
    return InHouseSplit([item for n, item in enumerate(items) if n % DEV_EVERY], items[::DEV_EVERY], [], [path])
