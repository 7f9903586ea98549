"""`kg enrich` and `kg connect`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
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
from kgservice.methods.options import MAX_WINDOW, MethodName, Options

if TYPE_CHECKING:
    from kgservice.records import Result
    from kgservice.runs.enrichment import Enrichment, Summary

ROWS_SHOWN = 5
STAND_IN = "Similarity: MiniLM, standing in for Numberbatch."

app = typer.Typer()


@app.command()
def enrich(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="A table (CSV, TSV, JSON Lines, xlsx, Parquet), ARC's file, IKAT's folder; or plain texts.",
        ),
    ],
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
    text: Annotated[str | None, typer.Option(help="Instead, one column of whole documents.")] = None,
    window: Annotated[
        int | None, typer.Option(min=1, max=MAX_WINDOW, help="Link a sentence to this many after it. [default: 1]")
    ] = None,
    id: Annotated[str | None, typer.Option(help="The column that names a row. [default: id, or a count]")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Preview this many rows, and estimate the time.")] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Read the graph, but do not write to it.")] = False,
    no_graph: NoGraph = False,
    overwrite: Overwrite = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on a Ray cluster: HOST:PORT, auto, or local.")
    ] = None,
    ray_workers: Annotated[int | None, typer.Option(min=1, help="[default: one for each machine]")] = None,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Find paths for every pair of a table, or for the neighbouring sentences of documents.

    They go to a file and into the graph. The same command again goes on where it stopped.

    Example: kg enrich pairs.csv -o paths.jsonl
    """
    from kgservice.engine import Engine
    from kgservice.loaders.documents import open_input
    from kgservice.runs.cluster import Cluster
    from kgservice.runs.enrichment import Enrichment, in_this_process

    if ray_workers and not ray:
        raise InputError("--ray-workers needs --ray. `--ray local` starts Ray on this machine.")
    enrichment = Enrichment(
        Engine(graph=not no_graph, device=device),
        open_input(inputs, text_a=text_a, text_b=text_b, text=text, id=id, window=window),
        method_options(method, top, min_score),
        output,
        overwrite,
        save=not (no_save or no_graph),
        answering=Cluster(ray, ray_workers).answers if ray else in_this_process,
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
    from kgservice.cli import display
    from kgservice.progress import notice

    first: list[Result] = []
    out = sys.stdout

    def report(results: Sequence[Result]) -> None:
        for result in results:
            if result.error:
                notice(result.error)
        first.extend(results[: ROWS_SHOWN - len(first)])
        if not json:
            return
        try:
            display.print_json(results, out)
        except BrokenPipeError:
            notice("The pipe was closed, so the run stopped early. The same command goes on.")
            raise

    with redirect_stdout(sys.stderr):  # Ray prints its messages, which are no results.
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

    unlinked = summary.rows - summary.linked - summary.alone - summary.unusable
    earlier = f" ({summary.resumed:,} were done earlier)" if summary.resumed else ""
    lines = [
        f"Run {summary.run.id} ({summary.run.method}): {summary.rows:,} rows in {duration(summary.seconds)}{earlier}.",
        f"  {summary.linked:,} linked by {summary.paths:,} paths, "
        f"{unlinked:,} with no path, {summary.unusable:,} unusable.",
        f"  All rows: {summary.output}",
    ]
    if summary.alone:
        lines.insert(2, f"  {summary.alone:,} with one sentence, which gets its facts.")
    if enrichment.options.method is MethodName.STATIC_REPLACED and summary.vague:
        lines.append(f"  Replaced: {shares(summary.replaced, summary.vague)}.")
    if summary.run.vectors == "minilm":
        lines.append(f"  {STAND_IN}")
    if enrichment.save and not summary.save_error:
        lines.append(f"  Graph: {summary.new_edges:,} new predicted edges. List them with `kg cypher predictions`.")
        lines += [f"  {line}" for line in browser_hint(enrichment.engine.connection.address, run_query(summary.run.id))]
    return "\n".join(lines)
