"""`kg enrich --ray`, on a Ray of its own."""

import subprocess
from itertools import product
from pathlib import Path

import psutil

from kgservice.runs.enrichment import BATCH_SIZE
from tests.processes import KG

THINGS = "car bus kettle broom horse violin oak stove printer bicycle fish umbrella dentist pot tree bird book wheel"


def test_two_workers_give_the_output_of_one_process_even_if_one_is_killed(graph, kg, home, monkeypatch):
    rows = [f"The {one} was old.,The {other} broke down.\n" for one, other in product(THINGS.split(), repeat=2)]
    Path("pairs.csv").write_text("".join(["text_a,text_b\n", *rows * 3]))
    arguments = "enrich", "pairs.csv", "--method", "corec", "--no-save", "--json"
    command = [*KG, *arguments, "-o", "ray.jsonl", "--ray", "local", "--ray-workers", "2"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = [process.stdout.readline()]
        workers = [child for child in process.children(recursive=True) if "MapWorker" in " ".join(child.cmdline())]
        assert len(workers) == 2
        assert Path("ray.jsonl").read_text().count("\n") < 3 * len(rows) - 4 * BATCH_SIZE
        workers[0].kill()
        printed += process.stdout
    assert process.returncode == 0

    for journal in (home / "runs").glob("*/*.jsonl"):
        journal.unlink()
    alone = kg(*arguments, "-o", "alone.jsonl")
    assert "done earlier" not in alone.err
    assert "".join(printed) == Path("ray.jsonl").read_text() == Path("alone.jsonl").read_text()


def test_what_cannot_work_is_refused(kg):
    Path("pairs.csv").write_text("text_a,text_b\nA car.,A bus.\n")
    assert "--ray auto" in kg("enrich", "pairs.csv", "--ray", "ray://127.0.0.1:1", status=1).err
    assert "needs --ray" in kg("enrich", "pairs.csv", "--ray-workers", 2, status=1).err
