"""`kg cypher` and `kg browse`."""

import sys
from itertools import islice
from typing import Annotated

import typer

from kgservice.cli.options import Json

TABLE_ROWS = 1000

app = typer.Typer()


@app.command()
def cypher(
    query: Annotated[str | None, typer.Argument(help="Cypher, or a name from the library. [default: list it]")] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="JSON, or else text.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow the query to change the graph.")] = False,
    json: Json = False,
) -> None:
    """Run a Cypher query. It is read-only unless you add --write.

    Example: kg cypher "MATCH (c:Concept) RETURN count(c) AS concepts"
    """
    from kgservice.cli import display
    from kgservice.cypher import library
    from kgservice.graph.adhoc import Typed, run_cypher
    from kgservice.graph.store import connect_to_server
    from kgservice.progress import notice

    parameters = {name: Typed(value) for name, value in map(_parameter, param or [])}
    if query is None:
        rows = iter([{"name": q.name, "gives": q.summary, "takes": q.takes} for q in library().values()])
    else:
        rows = run_cypher(connect_to_server(), query, parameters, write=write)
    if json:
        display.print_json(rows)
    elif shown := list(islice(rows, TABLE_ROWS)):
        display.print_table(shown)
        if rest := sum(1 for _ in rows):
            notice(f"{rest:,} more rows are not shown. Add --json to get them all.")
    else:
        notice("Done; the query returned no row.")


@app.command()
def browse(
    term: Annotated[str | None, typer.Argument(help="[default: the latest run's edges, or some facts]")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
) -> None:
    """Open Neo4j Browser on a term's best edges, and say how to log in.

    Example: kg browse engine
    """
    import webbrowser

    from kgservice.graph.browser import browser_hint, browser_url
    from kgservice.graph.store import connect
    from kgservice.lookups.drawing import first_query

    connection = connect()
    query = first_query(connection, term)
    print(*browser_hint(connection.address, query), sep="\n")
    if connection.address.browser and sys.stdout.isatty() and not no_open:
        webbrowser.open(browser_url(connection.address, query))


def _parameter(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise typer.BadParameter(f"{assignment!r} should read NAME=VALUE.", param_hint="--param")
    return name.removeprefix("$"), value
