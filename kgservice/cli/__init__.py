"""The `kg` command. Commands import what they need when they run, so that `kg --help` is quick."""

import gc
import io
import sys
from typing import Annotated

import typer

from kgservice import __version__, settings
from kgservice.cli import (
    answer,
    curation,
    database,
    enrich,
    evaluate,
    load,
    lookups,
    query,
    refine,
    serve,
    stages,
    train,
)
from kgservice.errors import KgError

INTERRUPTED = 130

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, add_completion=False, rich_markup_mode=None)
for commands in (enrich, answer, lookups, stages, refine, curation, query, serve, train):
    app.add_typer(commands.app)
app.add_typer(load.app, name="load")
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(database.app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kgservice {__version__}")
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Find the unstated commonsense between two sentences, and keep it in Neo4j.

    A fact has a weight: its source's own measure of attestation, and no probability. A prediction has a
    score from 0 to 1, computed by a model.

    Try: kg connect "The car was too old." "The engine broke down."
    """


def main() -> None:
    settings.own_process = True
    gc.set_threshold(20_000, 5, 5)  # Imports and batches make many objects, and hardly any cycles.
    sys.setswitchinterval(0.0005)  # A thread that waits for Neo4j or a model soon gets to go on.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="kg")
    except KgError as error:
        _fail(str(error))
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("Interrupted. Nothing is lost: the same command goes on, or starts again.", file=sys.stderr)
        raise
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        _fail(f"{error.strerror or error}{where}. Mend that, and run the command again.")


def _fail(message: str) -> None:
    from kgservice.progress import printable

    sys.exit(printable(f"Error: {message}"))
