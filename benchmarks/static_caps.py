"""How much the static baseline's caps change its first three paths, on the loaded graph.

python -m benchmarks.static_caps PAIRS
"""

import sys
from pathlib import Path
from random import Random

from kgservice.engine import Engine
from kgservice.graph.routes import Caps
from kgservice.loaders.pairs import PairFile
from kgservice.methods.base import LinkByLink, Question, Ranking
from kgservice.methods.static import StaticPaths
from kgservice.records import Pair, Triple

SAMPLE = 48
NO_CAP = 10**9


def top_three(engine: Engine, pairs: list[Pair], caps: Caps) -> list[list[list[Triple]]]:
    sides = ([engine.concepts(text, plurals=True) for text in (pair.text_a, pair.text_b)] for pair in pairs)
    questions = [Question(first, second, lambda _: True, Ranking(top=3)) for first, second in sides]
    LinkByLink(StaticPaths(engine.connection, caps, engine.blocklist.lemmas)).search(questions)
    return [[path.triples for path in question.ranking.paths] for question in questions]


def main(path: Path) -> None:
    engine, sample = Engine(), Random(0).sample(list(PairFile(path)), SAMPLE)
    capped, uncapped = (top_three(engine, sample, caps) for caps in (Caps(), Caps(NO_CAP, NO_CAP)))
    shared = [sum(path in whole for path in cut) for cut, whole in zip(capped, uncapped, strict=True)]
    differ = sum(count < len(whole) for count, whole in zip(shared, uncapped, strict=True))
    print(f"Without caps, the top three differ for {differ} of {len(sample)} pairs.")
    print(f"{sum(shared)} of {sum(map(len, uncapped))} of their paths are the same.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
