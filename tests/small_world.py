"""A small graph and small vectors of our own, in ConceptNet's and Numberbatch's layouts."""

import json
from pathlib import Path

import numpy as np

FACTS = """
horse CapableOf pull_cart 2; horses CapableOf canter; horse IsA animal 3; fire_engine IsA truck
t.v AtLocation home; t_shirt IsA garment; couch Synonym davenport; teacup UsedFor drink_tea
broom UsedFor sweeping 4; broom AtLocation closet 2; broom RelatedTo witch 9; broom HasA handle 0.5
pigs NotCapableOf fly 2; pig IsA animal; bird CapableOf fly 5; soup HasProperty hot
spoke PartOf wheel 2; wheel PartOf bicycle 2; spoke RelatedTo metal; metal RelatedTo bicycle; hubcap PartOf wheel
wheel PartOf car; car RelatedTo engine 3; engine RelatedTo fuel; car AtLocation garage; engine HasContext machinery
umbrella UsedFor stay_dry; rain RelatedTo umbrella; rain IsA weather; bird RelatedTo wing; book RelatedTo library
dentist AtLocation dentist; dentist UsedFor fix_teeth; toothache Causes visit_dentist; toothache RelatedTo dentist
oak IsA tree 2; tree IsA plant 2; tree IsA diagram 2; oak HasA leaf; plant HasA leaf; oak IsA shrub; shrub IsA plant
fish IsA person 2; fish AtLocation water 3; fish IsA animal; person CapableOf swim; person Desires water
kettle UsedFor boil_water 3; kettles AtLocation kitchen; kettle RelatedTo tea; stove AtLocation kitchen
boil_water HasPrerequisite stove; pot UsedFor cook; potato IsA vegetable; woman AtLocation kitchen
violin IsA instrument; cello IsA instrument; flute IsA instrument; clarinet IsA instrument; spring IsA season
roll IsA bread; driver IsA golf_club; driver UsedFor hitting_golf_ball; driver IsA computer_software
driver CapableOf steer_bus 6; printer AtLocation office; golf IsA sport
"""

GROUPS = [
    ["violin", "cello", "flute", "clarinet", "oboe", "violins"],
    ["spring", "autumn", "summer"],
    ["roll", "bun", "bagel"],
    ["kettle", "kettles", "teapot", "pot", "stove"],
    ["car", "engine", "wheel", "##_wheeler"],
]


def assertion(start, relation, end, weight=None):
    details = json.dumps({"dataset": "/d/test"} | ({"weight": float(weight)} if weight else {}))
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"


def write_assertions(path, facts=FACTS):
    parts = [fact.split() for line in facts.strip().splitlines() for fact in line.split(";")]
    path.write_text("".join(assertion(f"/c/en/{h}", r, f"/c/en/{t}", *weight) for h, r, t, *weight in parts))
    return path


def write_vectors(path, groups=GROUPS, prefix=""):
    """The words of a group lie close together."""
    random = np.random.default_rng(0)
    lines = []
    for group in groups:
        centre = random.normal(size=32)
        for word in group:
            lines.append(f"{prefix}{word} {' '.join(f'{x:.4f}' for x in centre + random.normal(size=32) / 2)}\n")
    path.write_text(f"{len(lines)} 32\n{''.join(lines)}")
    return path


def write_results(name, run, *pairs):
    """Each pair is its first text, followed by the (head, relation, tail, score) of its one-edge paths."""
    rows = [
        {
            "id": text,
            "text_a": text,
            "text_b": "And so on.",
            "run": {"id": run, "method": "corec", "models": {"corec": "v1"}},
            "paths": [
                {
                    "source": head,
                    "target": tail,
                    "score": score,
                    "edges": [{"head": head, "relation": relation, "tail": tail, "score": score, "origin": "corec"}],
                }
                for head, relation, tail, score in edges
            ],
        }
        for text, *edges in pairs
    ]
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return name
