"""`kg accept`, `kg reject`, `kg runs`, `kg forget` and `kg export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.options import Json, Origins, Overwrite, Relations, ScoreFilter
from kgservice.records import Decision, ExportFormat

Undo = Annotated[bool, typer.Option("--undo", help="Take the decision on this triple back.")]

app = typer.Typer()


class Status(StrEnum):
    FACT = "fact"
    PREDICTED = "predicted"
    ACCEPTED = "accepted"


@app.command()
def accept(head: str, relation: str, tail: str, undo: Undo = False, json: Json = False) -> None:
    """Vouch for an edge, in all its word forms. Every method then treats it as known.

    Example: kg accept car HasA engine
    """
    _decide(Decision(head, relation, tail, "accepted"), undo, json)


@app.command()
def reject(head: str, relation: str, tail: str, undo: Undo = False, json: Json = False) -> None:
    """Take an edge out of the graph and of all results, whatever is loaded or predicted later.

    Example: kg reject fish IsA person
    """
    _decide(Decision(head, relation, tail, "rejected"), undo, json)


def _decide(typed: Decision, undo: bool, json: bool) -> None:
    from kgservice.cli import display
    from kgservice.curation.decisions import Curator
    from kgservice.graph.store import connect
    from kgservice.vocabulary.blocklist import Blocklist

    done = Curator(connect(), Blocklist.load()).decide(typed, undo=undo).report
    triple, verdict, edges = f"{done.head} {done.relation} {done.tail}", done.verdict, done.edges
    if json:
        display.print_json([vars(done)])
    elif verdict:
        unmatched = "No stored edge said so, and one is added" if verdict == "accepted" else "No stored edge says so"
        covered = f"It covers {display.counted(edges, 'stored edge')}" if edges else unmatched
        display.print_line(f"{verdict.capitalize()} {triple}. {covered}. --undo takes it back.")
    else:
        display.print_line(f"{triple} is no longer {done.before}.")


@app.command()
def runs(json: Json = False) -> None:
    """List the runs that are stored in the graph."""
    from kgservice.cli import display
    from kgservice.curation.runs import list_runs
    from kgservice.graph.store import connect
    from kgservice.progress import notice

    if rows := list(list_runs(connect())):
        (display.print_json if json else display.print_table)(rows)
    else:
        notice("No run is stored. `kg enrich` and `kg refine` make them.")


@app.command()
def forget(run: str, json: Json = False) -> None:
    """Remove a run from the graph, with the edges that no other run or decision supports.

    Its results file stays, and the same `kg enrich` again brings the run back.
    """
    from kgservice.cli import display
    from kgservice.curation import runs
    from kgservice.graph.store import connect

    removed = runs.forget(connect(), run)
    if json:
        display.print_json([{"run": run, "removed": removed}])
    else:
        display.print_line(f"Forgot run {run}, and removed {display.counted(removed, 'edge')}.")


@app.command()
def export(
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    format: Annotated[
        ExportFormat | None,
        typer.Option(help="conceptnet holds facts only; review is a sheet of predictions. [default: by -o, or jsonl]"),
    ] = None,
    status: Annotated[list[Status] | None, typer.Option(help="Only this status. Repeat it for several.")] = None,
    relation: Relations = None,
    origin: Origins = None,
    min_score: ScoreFilter = None,
    run: Annotated[str | None, typer.Option(help="Only the edges of this run's paths.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the graph's edges to a file.

    Example: kg export --format review -o review.xlsx
    """
    from kgservice.cli import display
    from kgservice.curation import export as exporting
    from kgservice.files import check_target
    from kgservice.graph.store import connect
    from kgservice.lookups.edges import Filters
    from kgservice.progress import notice

    if output:
        check_target(output, overwrite=overwrite)
    format = exporting.format_for(output, format)
    selection = exporting.Selection(Filters(relation, origin, min_score), [*map(str, status or ())], run)
    count = exporting.export(connect(), selection, format, output)
    notice(f"Exported {display.counted(count, 'edge')}{f' to {output}' if output else ''}.")
    if format is ExportFormat.REVIEW:
        notice("Write accept or reject in the decision column, and then run `kg load decisions` on the file.")
