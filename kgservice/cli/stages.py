"""`kg concepts`, `kg relate` and `kg predict`: one stage of the method each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import Device, DeviceOption, Json, NoGraph

if TYPE_CHECKING:
    from kgservice.records import Statement

app = typer.Typer()


@app.command()
def concepts(text: str, no_graph: NoGraph = False, json: Json = False) -> None:
    """Show the concepts of a text.

    Example: kg concepts "Two horses wait by the fire engine"
    """
    from kgservice.cli import display
    from kgservice.engine import Engine
    from kgservice.progress import notice
    from kgservice.vocabulary.terms import concept_uri

    found = Engine(graph=not no_graph).concepts(text)
    if not found:
        notice("The text has no concept: no noun, verb or adjective that carries meaning.")
    elif json:
        display.print_json({**vars(concept), "uri": concept_uri(concept.name)} for concept in found)
    else:
        display.print_table(
            [
                {
                    "concept": concept.name,
                    "type": concept.type,
                    "negated": "negated" if concept.negated else None,
                    "in the text": text[slice(*concept.span)],
                    "uri": concept_uri(concept.name),
                    "in the graph": None if no_graph else "yes" if concept.in_graph else "no",
                }
                for concept in found
            ]
        )


@app.command()
def relate(
    head: str, tail: str, no_graph: NoGraph = False, device: DeviceOption = Device.AUTO, json: Json = False
) -> None:
    """Show the facts between two terms, and the relations that COREC-LM predicts.

    Example: kg relate car engine
    """
    from kgservice.engine import Engine
    from kgservice.lookups import stages

    _show(stages.relate(Engine(graph=not no_graph, device=device), head, tail), json)


@app.command()
def predict(
    head: str,
    relation: str,
    inverse: Annotated[bool, typer.Option("--inverse", help="Take the term as the tail, and find heads.")] = False,
    no_graph: NoGraph = False,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Show the facts with a head and a relation, and the tails that COMET predicts.

    Example: kg predict broom UsedFor
    """
    from kgservice.engine import Engine
    from kgservice.lookups import stages

    _show(stages.predict(Engine(graph=not no_graph, device=device), head, relation, inverse=inverse), json)


def _show(statements: Sequence[Statement], json: bool) -> None:
    from kgservice.cli import display
    from kgservice.progress import notice

    (display.print_json if json else display.print_statements)(statements)
    if not any(statement.status == "predicted" for statement in statements):
        notice("No prediction is likely enough, or passes the blocklist and your decisions.")
