"""`kg load`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import SOME_ROWS_UNUSABLE, Json
from kgservice.errors import InputError

if TYPE_CHECKING:
    from kgservice.graph.loading import LoadReport

Languages = Annotated[list[str] | None, typer.Option(help="A code, or all. Repeat it for several. [default: en]")]

app = typer.Typer(no_args_is_help=True, help="Add to the graph. A load replaces nothing, and can be run again.")


@app.command()
def conceptnet(
    file: Annotated[Path | None, typer.Argument(help="The assertions file. [default: download 5.7]")] = None,
    language: Languages = None,
    json: Json = False,
) -> None:
    """Load ConceptNet from its official file, gzipped or not.

    Example: kg load conceptnet --language en --language de
    """
    from kgservice.graph.facts import load_facts
    from kgservice.graph.store import connect
    from kgservice.loaders.conceptnet import fetch_conceptnet, read_conceptnet
    from kgservice.loaders.source import Source
    from kgservice.records import CONCEPTNET

    source = Source(file or fetch_conceptnet())
    finish(load_facts(connect(), source, read_conceptnet(source, _codes(language)), CONCEPTNET), "edge", json)


@app.command()
def numberbatch(
    file: Annotated[Path | None, typer.Argument(help="Either official layout. [default: download 19.08]")] = None,
    language: Languages = None,
    json: Json = False,
) -> None:
    """Load ConceptNet Numberbatch's vectors, before or after ConceptNet.

    Example: kg load numberbatch
    """
    from kgservice.graph.embeddings import load_embeddings
    from kgservice.graph.store import connect
    from kgservice.loaders.numberbatch import fetch_numberbatch, read_numberbatch
    from kgservice.loaders.source import Source

    codes = _codes(language)
    source = Source(file or fetch_numberbatch(english=codes == {"en"}))
    finish(load_embeddings(connect(), source, read_numberbatch(source, codes)), "vector", json)


@app.command()
def triples(
    file: Annotated[Path, typer.Argument(help="A table of head, relation, tail and, if you like, weight.")],
    source: Annotated[str, typer.Option(help="A name for this knowledge; it becomes the edges' origin.")],
    json: Json = False,
) -> None:
    """Load your own knowledge as facts, with any relation names.

    Example: kg load triples parts.csv --source workshop
    """
    from kgservice.graph.facts import load_facts
    from kgservice.graph.store import connect
    from kgservice.loaders.source import Source
    from kgservice.loaders.triples import read_triples
    from kgservice.lookups.edges import Relations
    from kgservice.records import OWN_ORIGINS

    if source.strip().lower() in ("", *OWN_ORIGINS):
        raise InputError(f"Give --source a name of your own. These are taken: {', '.join(OWN_ORIGINS)}.")
    table, connection = Source(file), connect()
    rows = read_triples(table, sorted(Relations(connection).valid))
    finish(load_facts(connection, table, rows, source.strip()), "edge", json)


@app.command()
def results(file: Path, json: Json = False) -> None:
    """Write a JSON Lines results file into the graph, as predictions.

    Example: kg load results paths.jsonl
    """
    from kgservice.engine import Engine
    from kgservice.loaders.source import Source
    from kgservice.runs.importing import load_results

    finish(load_results(Engine(), Source(file)), "predicted edge", json)


@app.command()
def decisions(file: Path, json: Json = False) -> None:
    """Apply a filled review sheet, from `kg export --format review`.

    Example: kg load decisions review.xlsx
    """
    from kgservice.curation.decisions import Curator
    from kgservice.graph.store import connect
    from kgservice.loaders.source import Source
    from kgservice.vocabulary.blocklist import Blocklist

    sheet = Source(file)
    finish(Curator(connect(), Blocklist.load()).load(sheet), "decision", json)


def _codes(languages: list[str] | None) -> set[str] | None:
    codes = {code.strip().lower() for codes in languages or ["en"] for code in codes.split(",")}
    return None if "all" in codes else codes


def finish(report: LoadReport, thing: str, json: bool) -> None:
    from kgservice.cli import display

    skipped = {**report.passed_over, **({"faulty": report.faulty} if report.faulty else {})}
    if json:
        counts = {"kept": report.kept, "added": report.added, "skipped": sum(skipped.values())}
        display.print_json([{**counts, "reasons": skipped}])
    else:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        known = report.kept > report.added and thing != "predicted edge"
        rest = "; the other rows repeat what is stored, which stays as it is" if known else ""
        display.print_line(
            f"Kept {display.counted(report.kept, 'row')}, and skipped {sum(skipped.values()):,}"
            f"{f' ({reasons})' if reasons else ''}. Added {display.counted(report.added, f'new {thing}')}{rest}."
        )
    raise typer.Exit(SOME_ROWS_UNUSABLE if report.faulty else 0)
