"""A review sheet, as `kg export --format review` writes it and a user fills it."""

from collections.abc import Iterator

from kgservice.loaders.source import Skipped, Source
from kgservice.loaders.tables import Layout, read_table
from kgservice.records import Decision, Verdict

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
        elif not (word := fields["decision"].lower()):
            yield UNDECIDED
        elif word not in VERDICTS:
            yield Skipped(f"{fields['decision']!r} is no decision; write accept, reject or undo", place)
        else:
            # The export puts an apostrophe before a cell that a spreadsheet would run.
            head, relation, tail = (fields[name].removeprefix("'") for name in ("head", "relation", "tail"))
            yield place, Decision(head, relation, tail, VERDICTS[word])
