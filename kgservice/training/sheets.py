"""A user's filled sheet as training data: that of `kg evaluate sheet`, or that of `kg export --format review`."""

from collections import defaultdict
from pathlib import Path

from kgservice.errors import InputError
from kgservice.evaluation.marks import read_answer
from kgservice.evaluation.questions import MARK
from kgservice.loaders.decisions import read_verdict
from kgservice.loaders.source import Source
from kgservice.loaders.tables import Layout, read_table
from kgservice.records import Mark, Texts, Triple
from kgservice.spreadsheets import from_spreadsheet_text
from kgservice.training.corpus import Marked
from kgservice.vocabulary.relations import spelled
from kgservice.vocabulary.terms import normalise

LAYOUT = Layout(
    required={name: [name] for name in ("head", "relation", "tail")},
    optional={"mark": [MARK.name, MARK.column], "decision": ["decision", "verdict"]}
    | {name: [name] for name in ("text_a", "text_b", "example")},
    hint="`kg evaluate sheet` and `kg export --format review` write such sheets.",
)


def read_marked(path: Path) -> list[Marked]:
    """An accepted edge counts as useful, and a rejected one as false."""
    marked: dict[Texts, dict[Triple, Mark]] = defaultdict(dict)
    for place, cells, _, problem in read_table(Source(path), LAYOUT):
        if problem:
            raise InputError(f"{place}: {problem}.")
        fields = defaultdict(str, {name: from_spreadsheet_text(cell) for name, cell in cells.items()})
        example = fields["example"].split(" / ")
        # With more parts, it cannot be told where the two texts meet.
        text_a, text_b = example if len(example) == 2 else ("", "")
        texts = fields["text_a"] or text_a, fields["text_b"] or text_b
        mark = _mark(fields["mark"], fields["decision"], place)
        if mark is not None and all(texts):
            marked[texts][normalise(fields["head"]), spelled(fields["relation"]), normalise(fields["tail"])] = mark
    if not marked:
        raise InputError(f"{path} has no row with two texts and a mark or decision. {LAYOUT.hint}")
    return [Marked(texts, list(marks), list(marks.values())) for texts, marks in marked.items()]


def _mark(mark: str, decision: str, place: str) -> Mark | None:
    if mark:
        return Mark(read_answer(mark, MARK, place))
    try:
        verdict = read_verdict(decision) if decision else None
    except InputError as error:
        raise InputError(f"{place}: {error}.") from None
    return {"accepted": Mark.USEFUL, "rejected": Mark.FALSE}.get(verdict or "")
