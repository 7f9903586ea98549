"""`kg enrich --ray`: the batches are answered on Ray Data's workers. Files and the graph are written only here."""

import logging
import os
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from kgservice.engine import Engine
from kgservice.errors import InputError, KgError, SetupError
from kgservice.graph.address import Address
from kgservice.graph.connection import Connection
from kgservice.graph.knowledge import Knowledge
from kgservice.methods.options import Options
from kgservice.progress import notice
from kgservice.records import Pair, Result, Run
from kgservice.vocabulary.blocklist import Blocklist

LOCAL = "local"


@dataclass(frozen=True)
class Order:
    """All that a worker needs to answer as this process would."""

    address: Address | None
    knowledge: Knowledge
    blocklist: Blocklist
    device: str
    options: Options
    run: Run
    job: str  # Of no content: it differs where the models or the version do.


class Worker:
    """Ray keeps one for each of its processes, so the models are loaded once there."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._engine = engine = Engine(graph=bool(order.address), device=order.device)
        engine.blocklist = order.blocklist
        if order.address:
            engine.connection = Connection(order.address)
            engine.knowledge = replace(order.knowledge, connection=engine.connection)

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        """An expected failure travels as a value, which spares it Ray's traceback."""
        try:
            return {"outcome": pickle.dumps(self._answer(pickle.loads(row["pairs"])))}
        except KgError as error:
            return {"outcome": pickle.dumps(error)}

    def _answer(self, pairs: list[Pair]) -> list[Result]:
        order = self._order
        if self._engine.job("", order.options) != order.job:
            raise SetupError(
                "A Ray worker has other models, or another kgservice, than this machine. "
                "Install the same version, and copy KG_HOME/models, to each."
            )
        return self._engine.answer(pairs, order.options, order.run)


@dataclass(frozen=True)
class Cluster:
    address: str
    workers: int | None = None

    def __post_init__(self) -> None:
        if not find_spec("ray"):
            raise SetupError("--ray needs Ray. Run `pip install '.[ray]'` in kgservice's checkout.")
        if "://" in self.address:
            raise InputError("Ray Data cannot stream over ray://. Run this on a cluster's machine, with --ray auto.")

    def answers(
        self, engine: Engine, batches: Iterable[list[Pair]], options: Options, run: Run
    ) -> Iterator[list[Result]]:
        """Yield the batches in their order. Ray restarts a worker that dies, and gives its batch out again."""
        ray = self._joined()
        try:
            machines = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
            address = engine.connection.address if engine.uses_graph else None
            if address and address.browser and len({node["NodeManagerAddress"] for node in machines}) > 1:
                raise InputError("Other machines cannot reach the private Neo4j. Set KG_NEO4J_URI, or add --no-graph.")
            knowledge, job = replace(engine.knowledge, connection=None), engine.job("", options)
            order = Order(address, knowledge, engine.blocklist, engine.models.device, options, run, job)
            rows = [{"pairs": pickle.dumps(pairs)} for pairs in batches]
            workers = min(self.workers or max(1, len(machines)), len(rows))
            notice(f"Ray: {workers} worker{'s' * (workers > 1)}.")
            answered = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
                Worker,
                fn_constructor_args=(order,),
                compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=2),
                **_share(machines, workers, engine.models.device),
            )
            for row in answered.iter_rows():
                if isinstance(outcome := pickle.loads(row["outcome"]), KgError):
                    raise outcome
                yield outcome
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise SetupError(f"Ray failed: {cause}\nThe same command goes on where it stopped.") from error
        finally:
            ray.shutdown()

    def _joined(self) -> Any:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        if self.address == LOCAL:
            # On any system, this keeps Ray on loopback. Whoever reaches its ports can run code.
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        import ray.data

        try:
            own = {"include_dashboard": False} if self.address == LOCAL else {}
            ray.init(self.address, logging_level=logging.ERROR, log_to_driver=False, **own)
        except (ConnectionError, ValueError) as error:
            raise SetupError(
                f"Cannot reach Ray at {self.address}. Start it with `ray start --head`, or use --ray local."
            ) from error
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        return ray


def _share(machines: list[dict[str, Any]], workers: int, device: str) -> dict[str, Any]:
    """What each worker reserves: an equal part of the smallest machine."""
    sharing = -(-workers // max(1, len(machines)))
    cores, gpus = (min((m["Resources"].get(kind, 0) for m in machines), default=0) for kind in ("CPU", "GPU"))

    def part(whole: float) -> float:
        return whole // sharing or whole / sharing  # Ray takes a whole number, or one below 1.

    return {
        "num_cpus": part(cores),
        "num_gpus": 0 if device == "cpu" else min(1, part(gpus)),
        "runtime_env": {"env_vars": {"KG_THREADS": str(max(1, int(part(cores))))}},
    }
