"""`kg edges`, `kg paths`, `kg similar` and `kg facts`."""

from typing import Annotated

import typer

from kgservice.cli.options import Device, DeviceOption, Json, Origins, Relations, ScoreFilter, Top, parse_top

app = typer.Typer()


@app.command()
def edges(
    term: str,
    relation: Relations = None,
    origin: Origins = None,
    min_score: ScoreFilter = None,
    top: Top = "25",
    json: Json = False,
) -> None:
    """Show the stored edges of a term, in all its word forms.

    A fact has a weight: its source's own measure of attestation, and no probability. A prediction has a
    score from 0 to 1, computed by a model, and a support: the number of text pairs that gave it.

    Example: kg edges broom --relation UsedFor
    """
    from kgservice.cli import display
    from kgservice.graph.store import connect
    from kgservice.lookups.edges import Filters, find_edges
    from kgservice.progress import notice
    from kgservice.vocabulary.blocklist import Blocklist

    found = find_edges(connect(), Blocklist.load(), term, Filters(relation, origin, min_score), parse_top(top))
    (display.print_json if json else display.print_statements)(found.shown)
    if found.cut:
        notice(f"This list is cut: {len(found.shown):,} of {found.matches:,} edges. Add --top all for the rest.")
    elif not found.shown:
        notice(f"{term!r} is known, but has no edge that passes the filters, your decisions and the blocklist.")


@app.command()
def paths(
    source: str,
    target: str,
    hops: Annotated[int, typer.Option(min=1, max=3, help="The most edges in a path.")] = 3,
    relation: Relations = None,
    origin: Origins = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1, help="Drop paths that score below this.")] = None,
    top: Top = "10",
    json: Json = False,
) -> None:
    """Show the stored paths between two terms.

    A path's score is computed, from its edges' source weights and from how well its concepts belong
    together. Paths of one and two edges are all found. One of three starts and ends with one of a term's
    100 best edges, and passes no concept with over 1,000 edges.

    Example: kg paths spoke bicycle
    """
    from kgservice.cli import display
    from kgservice.graph.store import connect
    from kgservice.lookups.edges import Filters
    from kgservice.lookups.paths import find_paths
    from kgservice.progress import notice
    from kgservice.vocabulary.blocklist import Blocklist

    filters = Filters(relation, origin, min_score)
    found = find_paths(connect(), Blocklist.load(), (source, target), filters, parse_top(top), hops)
    (display.print_json if json else display.print_stored_paths)(found.shown)
    if found.cut:
        notice("This list is cut. Add --top all for the rest.")
    elif not found.shown:
        notice(f"Both terms are known, but no path of up to {hops} edges passes. `kg relate` predicts a link.")


@app.command()
def similar(
    terms: list[str],
    top: Annotated[int, typer.Option(min=1, max=1000, help="How many to give.")] = 10,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Show the terms nearest to a word, a phrase or a set.

    Example: kg similar violin cello flute
    """
    from kgservice.cli import display
    from kgservice.engine import Engine
    from kgservice.progress import notice

    found = Engine(device=device).similarity.neighbours(terms, top)
    if not found:
        notice("No other term has a vector.")
    elif json:
        display.print_json(found)
    else:
        rows = [{"term": near.term, "cosine": f"{near.cosine:.3f}"} for near in found]
        display.print_table(rows, title=found[0].note or "Vectors: Numberbatch.")


@app.command()
def facts(
    text: str,
    top: Annotated[int, typer.Option(min=1, max=1000, help="How many to give.")] = 10,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Show the stored facts that matter most for a text, one sentence a line. Predictions are left out.

    Example: kg facts "She hit the ball off the tee with her driver."
    """
    from kgservice.cli import display
    from kgservice.engine import Engine
    from kgservice.progress import notice

    found = Engine(device=device).facts(text, top)
    if not found:
        notice("The graph has no fact about this text's concepts. `kg concepts` shows what they are.")
    elif json:
        display.print_json(found)
    else:
        for fact in found:
            display.print_line(fact.text)
