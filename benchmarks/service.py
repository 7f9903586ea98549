"""`kg serve` on the loaded ConceptNet: its look-ups, and 16 clients beside `kg enrich` and the Python API.

python -m benchmarks.service PAIRS [COUNT]
"""

import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import requests

from benchmarks.harness import kg, timed
from kgservice import KG
from kgservice.loaders.pairs import PairFile
from kgservice.records import to_json

CLIENTS = 16
LOOK_UPS = 100
ROUTES = (
    "/edges?term={0}",
    "/c/en/{0}",
    "/query?start=/c/en/{0}&rel=/r/IsA",
    "/similar?term={0}",
    "/paths?source={0}&target={1}",
)


@contextmanager
def served() -> Iterator[str]:
    command = [sys.executable, "-m", "kgservice", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            process.terminate()


def main(path: Path, count: int) -> None:
    distinct = sorted({(pair.text_a, pair.text_b) for pair in PairFile(path)})
    pairs = [{"text_a": text_a, "text_b": text_b} for text_a, text_b in Random(0).sample(distinct, count)]
    with TemporaryDirectory() as folder:
        seconds = []
        for size in (1, count):  # The difference leaves out the start, which the service has behind it too.
            file = Path(folder, f"{Path(folder).name}-{size}.jsonl")
            file.write_text("".join(f"{to_json(pair)}\n" for pair in pairs[:size]), "utf-8")
            seconds.append(timed(lambda f=file: kg("enrich", f, "-o", f.with_suffix(".csv"), "--no-save"))[0])
    rate = (count - 1) / (seconds[1] - seconds[0])
    print(f"kg enrich, once started: {rate:.2f} pairs a second")

    with served() as url, requests.Session() as session, ThreadPoolExecutor(CLIENTS) as pool:
        took, _ = timed(
            lambda: [*pool.map(lambda p: requests.post(f"{url}/connect", json=p).raise_for_status(), pairs)]
        )
        print(f"{CLIENTS} clients: {count / took:.2f} pairs a second, or {count / took / rate:.0%}")
        found = (one for pair in pairs for one in session.post(f"{url}/concepts", json={"text": pair["text_a"]}).json())
        terms = Random(0).sample(sorted({one["name"].replace(" ", "_") for one in found if one["in_graph"]}), LOOK_UPS)
        for route in ROUTES:
            addresses = [url + route.format(*two) for two in zip(terms, reversed(terms), strict=True)]
            times = [1000 * timed(lambda address=address: session.get(address))[0] for address in addresses]
            print(f"{route}: {statistics.median(times):.1f} ms at the median, {sorted(times)[-10]:.0f} ms at the 90th")

    api = KG()
    api.connect("It is dark.", "The lamp is off.")
    print(f"KG.enrich: {count / timed(lambda: api.enrich(pairs))[0]:.2f} pairs a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 192)
