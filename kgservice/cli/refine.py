"""`kg refine`."""

from typing import Annotated

import typer

from kgservice.cli.options import Device, DeviceOption, Json, Origins, Relations

app = typer.Typer()


@app.command()
def refine(
    terms: Annotated[list[str] | None, typer.Argument(help="Only the edges of these. [default: all]")] = None,
    relation: Relations = None,
    origin: Origins = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many edges.")] = None,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Predict specific relations for stored RelatedTo and HasContext edges. The originals stay.

    The same command again goes on where it stopped. Example: kg refine car engine
    """
    from kgservice.cli import display
    from kgservice.engine import Engine
    from kgservice.lookups.edges import Filters
    from kgservice.progress import duration
    from kgservice.runs import refinement

    report = refinement.refine(Engine(device=device), terms or [], Filters(relation, origin), limit)
    earlier = f" ({report.resumed:,} were done earlier)" if report.resumed else ""
    if json:
        display.print_json([report])
    elif not report.vague:
        display.print_line(f"No vague edge is left to refine{earlier}.")
    else:
        display.print_line(f"Run {report.run}: {report.vague.total():,} edges in {duration(report.seconds)}{earlier}.")
        display.print_line(f"  Refined: {display.shares(report.replaced, report.vague)}.")
        display.print_line(
            f"  Graph: {display.counted(report.new_edges, 'new predicted edge')}. "
            f"`kg export --run {report.run}` lists them, and `kg forget {report.run}` removes them."
        )
