"""`kg db`."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.options import Json, Overwrite
from kgservice.errors import InputError

app = typer.Typer(no_args_is_help=True, help="The private Neo4j, or the server that KG_NEO4J_URI names.")


@app.command()
def start(json: Json = False) -> None:
    """Start the private Neo4j. Commands that need it do so by themselves."""
    from kgservice.graph.store import connect_to_server

    require_private("start")
    connect_to_server().close()
    status(json)


@app.command()
def stop() -> None:
    """Stop the private Neo4j."""
    from kgservice.graph.server import PrivateServer

    require_private("stop")
    print("Neo4j has stopped." if PrivateServer().stop() else "Neo4j was not running.")


@app.command()
def status(json: Json = False) -> None:
    """Say whether Neo4j runs, where, and what it holds. This starts nothing."""
    from kgservice.cli import display
    from kgservice.graph.store import describe

    report = describe()
    if json:
        display.print_json([report])
        return
    for name, value in report.items():
        text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else value
        display.print_line(f"{name.replace('_', ' '):<15}{', '.join(text) if isinstance(text, list) else text}")


@app.command()
def init() -> None:
    """Set up the database of an outside server for kgservice."""
    from kgservice.graph.store import connect_to_server, gds_version, initialise

    connection = connect_to_server()
    print(f"{connection.address.uri} {'is now' if initialise(connection) else 'was already'} set up.")
    if not gds_version(connection):
        print("It lacks the Graph Data Science plugin, which only the static methods need.")


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="[default: kgservice-TIME.dump]")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the whole graph, with its runs, vectors and decisions, to one file. Neo4j stops for a moment."""
    from kgservice.files import check_target
    from kgservice.graph.backup import back_up, timestamp

    require_private("back up")
    if file is None or file.is_dir():
        file = (file or Path()) / f"kgservice-{timestamp()}.dump"
    check_target(file, overwrite=overwrite)
    back_up(file)
    print(f"Wrote {file}. `kg db restore` reads it.")


@app.command()
def restore(file: Path) -> None:
    """Replace the graph with a backup. The store that it replaces is kept."""
    from kgservice.graph import backup

    require_private("restore")
    hint = "`kg db restore` takes that folder too."
    backup.restore(file, lambda kept: print(f"The replaced store is kept in {kept}. {hint}", flush=True))
    print(f"Restored {file}.")


def require_private(action: str) -> None:
    from kgservice.graph.address import Address

    if Address.outside():
        raise InputError(f"KG_NEO4J_URI names an outside server, which kgservice does not {action}. Unset it.")
