"""Results for people to read. Users' text is shown as text: never as markup or control codes."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kgservice.records import Path, Result, Statement, to_json

PIPE_WIDTH = 400  # So that a row stays on one line for grep.

console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPE_WIDTH


def plain(value: object, style: str = "") -> Text:
    text = "" if value is None else to_json(value) if isinstance(value, list | dict) else str(value)
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style)


def print_json(records: Iterable[object]) -> None:
    for record in records:
        print(to_json(record), flush=True)


def print_line(text: str, style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def print_table(rows: Sequence[dict[str, object]], title: str | None = None) -> None:
    """Columns that are empty throughout are left out."""
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)] or list(rows[0])
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*(plain(row[name]) for name in names))
    if title:
        print_line(title, "bold")
    console.print(table)


def print_statements(statements: Sequence[Statement]) -> None:
    """Facts and predictions never share a table."""
    titles = {
        "fact": "Facts (a weight is the source's own, and no probability)",
        "accepted": "Accepted by you",
        "predicted": "Predicted (a score is computed by a model, from 0 to 1)",
    }
    groups = [(title, [_row(s) for s in statements if s.status == status]) for status, title in titles.items()]
    for number, (title, rows) in enumerate(group for group in groups if group[1]):
        if number:
            console.print()
        print_table(rows, title)


def _row(statement: Statement) -> dict[str, object]:
    def with_sense(term: str, sense: str | None) -> str:
        return f"{term} ({sense})" if sense else term

    return {
        "head": with_sense(statement.head, statement.head_sense),
        "relation": statement.relation,
        "tail": with_sense(statement.tail, statement.tail_sense),
        "weight": statement.weight,
        "score": None if statement.score is None else score_text(statement.score),
        "support": statement.support,
        "origin": statement.origin,
        "refines": statement.refines,
        "note": statement.note,
    }


def score_text(score: float) -> str:
    return f"{score:.3f}" if score >= 0.001 else f"{score:.0e}"


def print_result(result: Result) -> None:
    for text, concepts in ((result.text_a, result.concepts_a), (result.text_b, result.concepts_b)):
        console.print(plain(text, "bold") + plain(f"  [{', '.join(concepts)}]", "dim"), soft_wrap=True)
    if result.paths:
        print_paths(result.paths)
    else:
        print_line(f"  {result.error or result.reason}", "yellow")


def print_paths(paths: Sequence[Path]) -> None:
    table = Table.grid(padding=(0, 2))
    for path in paths:
        origins = dict.fromkeys(
            f"predicted by {edge.origin}" if edge.status == "predicted" else f"{edge.status}: {edge.origin}"
            for edge in path.edges
        )
        table.add_row(score_text(path.score), _chain(path), plain(path.text), plain(", ".join(origins), "dim"))
    console.print(Padding(table, (0, 0, 0, 2), expand=False))


def _chain(path: Path) -> Text:
    """From source to target, with each arrow in its edge's true direction."""
    here = path.source
    chain = plain(here, "cyan")
    for edge in path.edges:
        forwards = edge.head == here or edge.tail != here
        here = edge.tail if forwards else edge.head
        chain += plain(f" -{edge.relation}-> " if forwards else f" <-{edge.relation}- ", "magenta")
        chain += plain(here, "cyan")
    return chain
