"""Which questions can be answered."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kgservice.errors import InputError
from kgservice.loaders.questions import labelled
from kgservice.methods.guards import text_problem
from kgservice.records import MultipleChoice

MAX_CHOICES = 100
MAX_CHOICE_LENGTH = 300


def question_problem(item: MultipleChoice) -> str | None:
    if problem := item.error or text_problem(item.question, "the question"):
        return problem
    if not 2 <= len(item.choices) <= MAX_CHOICES:
        return f"a question needs 2 to {MAX_CHOICES} choices, and this has {len(item.choices)}"
    for label, text in item.choices.items():
        if not 0 < len(text.strip()) <= MAX_CHOICE_LENGTH:
            return f"choice {label} needs 1 to {MAX_CHOICE_LENGTH} characters"
    return None


def one_question(question: str, choices: Sequence[str] | Mapping[str, str]) -> MultipleChoice:
    """With no other row to go on to, one that cannot be used is an error."""
    item = MultipleChoice(question, dict(choices) if isinstance(choices, Mapping) else labelled(choices))
    if problem := "the choices must be a list" if isinstance(choices, str) else question_problem(item):
        raise unanswerable(problem)
    return item


def unanswerable(problem: str) -> InputError:
    return InputError(f"Cannot answer this: {problem}.")


def usable(items: list[MultipleChoice], file: Path) -> list[MultipleChoice]:
    """Refuse a file that gives nothing to answer, before any model is loaded."""
    if not items:
        raise InputError(f"{file} has no question.")
    if all(map(question_problem, items)):
        raise InputError(f"No row can be used. {items[0].place}: {question_problem(items[0])}.")
    return items
