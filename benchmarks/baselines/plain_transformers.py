"""The papers' way: the product's own steps, with float32 transformers and one input at a time."""

from collections.abc import Callable

from benchmarks.baselines.float_models import FloatModels
from kgservice.engine import Engine
from kgservice.lookups import stages
from kgservice.methods.options import MethodName, Options
from kgservice.records import Triple

TOP = 5


def prepare(job: str, graph: bool) -> Callable[..., object]:
    engine = Engine(graph=graph, models=FloatModels())
    if job == "relate":
        _ = engine.models.corec
        return lambda *terms: len(stages.relate(engine, *terms))
    if job == "predict":
        _ = engine.models.comet
        return lambda *prompt: len(stages.predict(engine, *prompt))

    # CO-NNECT's reference code finds every path before it takes the best.
    options = Options(MethodName(job), top=None if job == MethodName.CONNECT else TOP)
    engine.prepare(options)

    def link(*pairs: list[str]) -> list[list[list[Triple]]]:
        return [[path.triples for path in engine.connect(*pair, options).paths[:TOP]] for pair in pairs]

    return link
