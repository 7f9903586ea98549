from pathlib import Path
from random import Random

import pytest
import torch

from kgservice.evaluation.comet import hits
from kgservice.evaluation.random_class import random_pairs
from kgservice.evaluation.repeats import without_repeats
from kgservice.loaders.cn100k import Triple
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.generator import Guess
from kgservice.models.judge import Judge
from kgservice.training import loop

TRIPLES = [
    *(Triple(thing, "AtLocation", "zeppelin") for thing in ("cup", "fork", "spoon", "plate", "bowl", "knife")),
    *(Triple(animal, "CapableOf", "yodel") for animal in ("dog", "cat", "cow", "hen", "fox", "pig")),
]


@pytest.fixture
def triples():
    Path("own.txt").write_text("".join(f"{t.relation}\t{t.head}\t{t.tail}\t1\n" for t in TRIPLES))
    return "--train", "own.txt", "--test", "own.txt"


def test_corec_learns_ones_own_triples_and_is_used_from_then_on(kg, triples, monkeypatch, tmp_path):
    shipped = Bundle.find("corec").version
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    scores = kg("train", "corec", *triples, "--epochs", 40, "--json").rows
    assert [(row["set"], row["threshold"]) for row in scores][::3] == [("CN-13", 0.5), ("CN-13 + RANDOM", 0.9)]
    assert scores[0]["f1"] > 90
    assert Bundle.find("corec").version != shipped
    assert kg("relate", "dog", "yodel", "--no-graph", "--json").triples[0] == ("dog", "CapableOf", "yodel")
    assert "--overwrite" in kg("train", "corec", *triples, status=1).err


def test_comet_learns_ones_own_triples(kg, triples):
    both, alone = kg("train", "comet", *triples, "--epochs", 8, "-o", "model", "--json").rows
    assert (both["hits_at_1"], alone["hits_at_10"]) == (100, 100)


class Line:
    """A task that is interrupted at a given step."""

    def __init__(self, stop_at=None):
        torch.manual_seed(1)
        self.network = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(4, 1))
        self.steps, self.stop_at = 0, stop_at

    def batches(self, random):
        return [torch.tensor([random.random() for _ in range(4)]) for _ in range(5)]

    def loss(self, batch):
        self.steps += 1
        if self.steps == self.stop_at:
            raise KeyboardInterrupt
        return (self.network(batch) - 1).square().sum()


def test_interrupted_training_ends_with_the_same_weights(monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    schedule, whole, resumed = loop.Schedule(epochs=3, rate=0.1), Line(), Line()
    loop.fit(whole, schedule, Path("whole.pt"), "cpu")
    with pytest.raises(KeyboardInterrupt):
        loop.fit(Line(stop_at=8), schedule, Path("cut.pt"), "cpu")
    loop.fit(resumed, schedule, Path("cut.pt"), "cpu")
    assert resumed.steps == 8
    assert torch.equal(resumed.network[1].weight, whole.network[1].weight)


def test_hits_count_the_very_tail_of_the_mixture():
    def always(*guesses):
        return lambda prompts: [[Guess(*guess) for guess in guesses] for _ in prompts]

    comet = Comet((always(("pet", 0.6), ("animal", 0.4)), 0.5), (always(("cats", 0.7), ("animal", 0.3)), 0.5))
    triples = [Triple("cat", "IsA", tail) for tail in ("animal", "pet", "pets", "cats")]
    assert hits(comet, triples) == {"hits_at_1": 25, "hits_at_10": 50}


def test_near_repeats_are_left_out():
    test = [Triple("cats", "CapableOf", "catch the mouse"), Triple("cat", "Desires", "catch mouse")]
    assert without_repeats(test, [Triple("cat", "CapableOf", "catch mice")]) == test[1:]


def test_random_pairs_are_never_true_ones():
    triples = [Triple(f"h{n}", "IsA", f"t{n % 5}") for n in range(30)]
    true = {(triple.head, triple.tail) for triple in triples}
    drawn = random_pairs(triples, 20, Random(0), related=true)
    assert len(set(drawn) - true) == 20
    assert sum(pair[::-1] in true for pair in drawn) == 10


def test_the_judge_learns_ones_own_triples(kg, triples):
    [scores] = kg("train", "judge", *triples, "--epochs", 60, "-o", "model", "--json").rows
    assert scores["true_accepted"] == 100
    swapped = [triple._replace(head=other.head) for triple, other in zip(TRIPLES, TRIPLES[::-1], strict=True)]
    assert not any(Judge.load(Bundle.read(Path("model"))).accepts(swapped))
    assert "holds no corec model" in kg("evaluate", "corec", "--test", "own.txt", "--model", "model", status=1).err
