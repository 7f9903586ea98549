"""A review sheet, as `kg export --format review` writes it and a user fills it."""

from collections.abc import Iterator

from kgservice.errors import InputError
from kgservice.loaders.source import Skipped, Source
from kgservice.loaders.tables import Layout, read_table
from kgservice.records import Decision, Verdict
from kgservice.spreadsheets import from_spreadsheet_text, typed_word

UNDECIDED = Skipped("with no decision")
VERDICTS: dict[str, Verdict | None] = {
    **dict.fromkeys(("accept", "accepted", "yes", "y", "true", "1"), "accepted"),
    **dict.fromkeys(("reject", "rejected", "no", "n", "false", "0"), "rejected"),
    "undo": None,
}
LAYOUT = Layout(
    required={name: [name] for name in ("head", "relation", "tail")} | {"decision": ["decision", "verdict"]},
    hint="`kg export --format review` writes such a sheet.",
)


def read_decisions(source: Source) -> Iterator[tuple[str, Decision] | Skipped]:
    """Yield each decision with its place."""
    for place, fields, _, problem in read_table(source, LAYOUT):
        if problem:
            yield Skipped(problem, place)
        elif not fields["decision"]:
            yield UNDECIDED
        else:
            head, relation, tail = (from_spreadsheet_text(fields[name]) for name in ("head", "relation", "tail"))
            try:
                yield place, Decision(head, relation, tail, read_verdict(fields["decision"]))
            except InputError as error:
                yield Skipped(str(error), place)


def read_verdict(cell: str) -> Verdict | None:
    if (word := typed_word(cell)) not in VERDICTS:
        raise InputError(f"{cell!r} is no decision; write accept, reject or undo")
    return VERDICTS[word]
