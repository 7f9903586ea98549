"""`kg enrich` and `kg connect`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import (
    SOME_ROWS_UNUSABLE,
    Device,
    DeviceOption,
    Json,
    MethodOption,
    NoGraph,
    Overwrite,
    Threshold,
    Top,
    method_options,
)
from kgservice.errors import GraphError, InputError
from kgservice.methods.options import MethodName, Options

if TYPE_CHECKING:
    from kgservice.records import Result
    from kgservice.runs.enrichment import Enrichment, Summary

ROWS_SHOWN = 5
STAND_IN = "Similarity: MiniLM, standing in for Numberbatch."

app = typer.Typer()


@app.command()
def enrich(
    input: Annotated[Path, typer.Argument(help="CSV, TSV, JSON Lines, xlsx, Parquet, an ARC file or IKAT's folder.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv or .parquet file. [default: INPUT.enriched.RUN.jsonl]",
        ),
    ] = None,
    method: MethodOption = Options.method,
    top: Top = "5",
    min_score: Threshold = None,
    text_a: Annotated[str | None, typer.Option(help="The column of the first text. [default: text_a]")] = None,
    text_b: Annotated[str | None, typer.Option(help="The column of the second text. [default: text_b]")] = None,
    id: Annotated[str | None, typer.Option(help="The column that names a row. [default: id, or a count]")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Preview this many rows, and estimate the time.")] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Read the graph, but do not write to it.")] = False,
    no_graph: NoGraph = False,
    overwrite: Overwrite = False,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Find paths for every pair of a file; write them to a file and into the graph.

    The same command again goes on where it stopped. Example: kg enrich pairs.csv -o paths.jsonl
    """
    from kgservice.engine import Engine
    from kgservice.loaders.pairs import PairFile
    from kgservice.runs.enrichment import Enrichment

    enrichment = Enrichment(
        Engine(graph=not no_graph, device=device),
        PairFile(input, text_a, text_b, id),
        method_options(method, top, min_score),
        output,
        overwrite,
        save=not (no_save or no_graph),
    )
    unusable = _preview(enrichment, sample, json) if sample else _run(enrichment, json)
    raise typer.Exit(SOME_ROWS_UNUSABLE if unusable else 0)


@app.command()
def connect(
    text_a: str,
    text_b: str,
    method: MethodOption = Options.method,
    top: Top = "5",
    min_score: Threshold = None,
    save: Annotated[bool, typer.Option("--save", help="Write the paths into the graph.")] = False,
    no_graph: NoGraph = False,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Show the paths between two texts.

    Example: kg connect "The car was too old." "The engine broke down."
    """
    from kgservice.engine import Engine
    from kgservice.graph.writeback import write_results
    from kgservice.progress import notice

    if save and no_graph:
        raise InputError("--save writes into the graph, which --no-graph forbids. Drop one of them.")
    engine = Engine(graph=not no_graph, device=device)
    result = engine.connect(text_a, text_b, method_options(method, top, min_score))
    _show([result], json)
    if result.run.vectors == "minilm" and not json:
        notice(STAND_IN)
    if save:
        notice(f"Saved as run {result.run.id}: {write_results(engine.connection, [result])} new edges.")


def _show(results: Sequence[Result], json: bool) -> None:
    from kgservice.cli import display

    if json:
        display.print_json(results)
        return
    for result in results:
        display.print_result(result)
        display.console.print()


def _preview(enrichment: Enrichment, size: int, json: bool) -> int:
    from kgservice.progress import duration, notice
    from kgservice.runs.preview import preview

    sample = preview(enrichment, size)
    _show(sample.results, json)
    estimate = " to ".join(dict.fromkeys(map(duration, sample.seconds)))
    notice(
        f"A sample of {len(sample.results):,}; the graph is unchanged. "
        f"All {sample.total_rows:,} rows would take about {estimate}."
    )
    return sum(bool(result.error) for result in sample.results)


def _run(enrichment: Enrichment, json: bool) -> int:
    from kgservice.progress import notice

    first: list[Result] = []

    def report(results: Sequence[Result]) -> None:
        for result in results:
            if result.error:
                notice(result.error)
        first.extend(results[: ROWS_SHOWN - len(first)])
        if json:
            _show(results, json)

    summary = enrichment.run(report)
    if not json:
        _show(first, json)
    notice(_summary_text(summary, enrichment))
    if summary.save_error:
        raise GraphError(
            f"The file is complete, but the graph is not. {summary.save_error} "
            "Run this command again, or `kg load results` on a JSON Lines output."
        )
    return summary.unusable


def _summary_text(summary: Summary, enrichment: Enrichment) -> str:
    from kgservice.cli.display import shares
    from kgservice.graph.browser import browser_hint
    from kgservice.lookups.drawing import run_query
    from kgservice.progress import duration

    unlinked = summary.rows - summary.linked - summary.unusable
    earlier = f" ({summary.resumed:,} were done earlier)" if summary.resumed else ""
    lines = [
        f"Run {summary.run.id} ({summary.run.method}): {summary.rows:,} rows in {duration(summary.seconds)}{earlier}.",
        f"  {summary.linked:,} linked by {summary.paths:,} paths, "
        f"{unlinked:,} with no path, {summary.unusable:,} unusable.",
        f"  All rows: {summary.output}",
    ]
    if enrichment.options.method is MethodName.STATIC_REPLACED and summary.vague:
        lines.append(f"  Replaced: {shares(summary.replaced, summary.vague)}.")
    if summary.run.vectors == "minilm":
        lines.append(f"  {STAND_IN}")
    if enrichment.save and not summary.save_error:
        lines.append(f"  Graph: {summary.new_edges:,} new predicted edges. List them with `kg cypher predictions`.")
        lines += [f"  {line}" for line in browser_hint(enrichment.engine.connection.address, run_query(summary.run.id))]
    return "\n".join(lines)
