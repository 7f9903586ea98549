"""Three pairs of our own in the layout of each data set, and results files as a stranger's system might write them."""

import json
from pathlib import Path

CAR = "The car was too old.", "The engine broke down."
RAIN = "Rain is falling.", "She opens an umbrella."
BROOM = "He took the broom.", "The closet is empty."
GOLD = [
    (CAR, "Cars have engines.", [("car", "HasA", "engine"), ("age", "Causes", "wear")]),
    (RAIN, "An umbrella keeps rain off.", [("rain", "CausesDesire", "umbrella")]),
    (BROOM, "A broom is kept in a closet.", [("broom", "AtLocation", "closet")]),
]


def write_ikat():
    Path("ikat").mkdir(exist_ok=True)
    for number, ((a, b), sentence, triples) in enumerate(GOLD):
        notes = "/".join(f"{head}, {tail} ({relation})" for head, relation, tail in triples)
        lines = [
            "TEXT\tADJACENT?",
            f"e1: {a}",
            f"e2: {b}",
            f"e1-e2\tadjacent\tsup\t1\t\t\t{sentence}\tGENERIC\t{notes}",
        ]
        Path(f"ikat/micro_{number}.tsv").write_text("\n".join(lines))
    return "ikat"


def write_arc():
    rows = [f"{n}\tNot so.\t{sentence}\t1\t{a}\t{b}\tDebate {n}\t" for n, ((a, b), sentence, _) in enumerate(GOLD)]
    header = "#id\twarrant0\twarrant1\tcorrectLabelW0orW1\treason\tclaim\tdebateTitle\tdebateInfo"
    return _write("arc.txt", [header, *rows])


def write_explagraphs():
    graphs = ["".join(f"({'; '.join(triple)})" for triple in triples) for _, _, triples in GOLD]
    return _write(
        "explagraphs.tsv", [f"{a}\t{b}\tsupport\t{g}" for ((a, b), _, _), g in zip(GOLD, graphs, strict=True)]
    )


def write_copa_sse():
    def row(pair, sentence, triples):
        poor = {"text": "No.", "filtered-avg-rating": 1, "triples": [["sky", "HasA", "cloud"]]}
        good = {"text": sentence, "filtered-avg-rating": 4, "triples": triples}
        question = {"asks-for": "effect", "p": pair[0], "a1": "Not so.", "a2": pair[1]}
        return json.dumps(question | {"most-plausible-alternative": "2", "human-explanations": [poor, *[good] * 3]})

    return _write("copa.jsonl", [row(*gold) for gold in GOLD])


WRITERS = {"ikat": write_ikat, "explagraphs": write_explagraphs, "copa-sse": write_copa_sse}


def write_answers(name, method, answers, labels=()):
    """A path is written as "car HasA engine, engine UsedFor drive". Its relations are the words with a capital."""

    def edge(text):
        relation = next(word for word in text.split() if word[0].isupper())
        return dict(zip(("head", "relation", "tail"), map(str.strip, text.partition(relation)), strict=True))

    rows = [
        {
            "text_a": a,
            "text_b": b,
            "run": {"method": method},
            "paths": [{"edges": [*map(edge, p.split(", "))]} for p in paths],
        }
        for (a, b), paths in answers.items()
    ]
    for row, label in zip(rows, labels, strict=False):
        row["meta"] = {"label": label}
    return _write(name, map(json.dumps, rows))


def _write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name
