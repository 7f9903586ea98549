"""Results for people to read. Users' text is shown as text: never as markup or control codes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kgservice.progress import printable
from kgservice.records import Answer, Path, Result, Statement, to_json
from kgservice.vocabulary.terms import is_at_head

if TYPE_CHECKING:
    from kgservice.evaluation import report

PIPE_WIDTH = 400  # So that a row stays on one line for grep.

console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPE_WIDTH


def plain(value: object, style: str = "") -> Text:
    text = "" if value is None else to_json(value) if isinstance(value, list | dict) else str(value)
    return Text(printable(text).replace("\n", " "), style)


def print_json(records: Iterable[object], file: TextIO | None = None) -> None:
    for record in records:
        print(to_json(record), file=file, flush=True)


def print_line(text: str, style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def print_table(rows: Sequence[Mapping[str, object]], title: str | None = None) -> None:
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


def print_tables(tables: Iterable["report.Table"], *, details: bool) -> None:
    for table in tables:
        if table.rows and (details or not table.detail):
            print_table(table.texts(), table.title)
            if table.note.strip():
                console.print(plain(table.note.strip(), "dim"))
            console.print()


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


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def shares(parts: Mapping[str, int], wholes: Mapping[str, int]) -> str:
    return ", ".join(
        f"{parts[name]:,} of {whole:,} {name} ({parts[name] / whole:.0%})" for name, whole in sorted(wholes.items())
    )


def score_text(score: float) -> str:
    return f"{score:.3f}" if score >= 0.001 else f"{score:.0e}"


def print_result(result: Result) -> None:
    for text, concepts in ((result.text_a, result.concepts_a), (result.text_b, result.concepts_b)):
        if text:
            console.print(plain(text, "bold") + plain(f"  [{', '.join(concepts)}]", "dim"), soft_wrap=True)
    print_paths(result.paths)
    for fact in result.facts or ():
        console.print(plain(f"  {fact.text}") + plain(f"  ({fact.status}: {fact.origin})", "dim"), soft_wrap=True)
    if not (result.paths or result.facts):
        print_line(f"  {result.error or result.reason}", "yellow")


def print_answer(answer: Answer) -> None:
    print_line(answer.question, "bold")
    for label, text in answer.choices.items():
        is_chosen = label == answer.answer
        print_line(
            f"{'>' if is_chosen else ' '} {answer.probabilities[label]:.3f}  {label}: {text}", "green" * is_chosen
        )
    if answer.without_graph != answer.answer:
        print_line(f"The language model alone would choose {answer.without_graph}.")
    if pairs := [f"{one.question_concept} and {one.answer_concept} ({one.attention:.2f})" for one in answer.pairs]:
        print_line(f"Pairs, by their share of the attention: {'; '.join(pairs)}")
    print_line("Paths, by theirs:" if answer.paths else "No path of the graph had the attention.")
    print_paths(answer.paths)
    console.print()


def print_stored_paths(paths: Sequence[Path]) -> None:
    titles = {False: "Over facts and accepted edges (the score is computed)", True: "With predicted edges"}
    for predicted, title in titles.items():
        if some := [path for path in paths if any(edge.status == "predicted" for edge in path.edges) == predicted]:
            print_line(title, "bold")
            print_paths(some)


def print_paths(paths: Sequence[Path]) -> None:
    """Two lines for each, so that they fit any terminal."""
    for path in paths:
        origins = dict.fromkeys(
            f"predicted by {edge.origin}" if edge.status == "predicted" else f"{edge.status}: {edge.origin}"
            for edge in path.edges
        )
        source = plain(f"  ({', '.join(origins)})", "dim")
        console.print(plain(f"  {score_text(path.score)}  ") + _chain(path) + source, soft_wrap=True)
        print_line(f"         {path.text}")


def _chain(path: Path) -> Text:
    """From source to target, with each arrow in its edge's true direction."""
    here = path.source
    chain = plain(here, "cyan")
    for edge in path.edges:
        forwards = is_at_head(here, edge.head, edge.tail)
        here = edge.tail if forwards else edge.head
        chain += plain(f" -{edge.relation}-> " if forwards else f" <-{edge.relation}- ", "magenta")
        chain += plain(here, "cyan")
    return chain
