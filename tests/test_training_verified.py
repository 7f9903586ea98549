"""`kg train explainer|verifier`, on the smallest Flan-T5 and a corpus of a few lines."""

from pathlib import Path

import pytest

from kgservice.errors import InputError
from kgservice.loaders.datasets import read_dataset
from kgservice.methods.verified.scoring import Evidence, probability
from kgservice.models.bundle import Bundle
from kgservice.models.explainer import Explainer
from kgservice.models.verifier import Verifier
from kgservice.records import DataSetName, Mark
from kgservice.training import corpus
from kgservice.training.sheets import read_marked
from kgservice.training.verifier import UNCALIBRATED, calibrated
from tests import small_sets
from tests.small_sets import CAR

YODEL, ZEPPELIN = ("car", "CapableOf", "yodel"), ("car", "AtLocation", "zeppelin")


@pytest.fixture
def small_corpus(monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(corpus, "FOLDER", tmp_path)
    monkeypatch.setattr(corpus, "OUTSIDE_PAIRS", dict.fromkeys(corpus.OUTSIDE_PAIRS, 3))
    marks = (
        "car | CapableOf | yodel | explainer | 2; car | AtLocation | zeppelin | corec | 0; car | IsA | x | corec | 1"
    )
    files = {
        "explained": "copa-sse:0\tcar | CapableOf | yodel\n",
        "marked": "".join(f"Car {n}.\tcopa-sse:0\t{marks}\n" for n in range(16)),
    }
    for folder, rows in files.items():
        Path(folder).mkdir()
        Path(folder, "own.tsv").write_text(f"header\n{rows}")
    Path("marked/second.tsv").write_text(f"header\nA car.\tcopa-sse:0\t{marks.replace('| 0', '| ?')}\n")
    return "--explagraphs", small_sets.write_explagraphs(), "--copa-sse", small_sets.write_copa_sse()


def test_both_learn_the_corpus_and_the_verifier_then_a_users_sheet(kg, small_corpus):
    def truths():
        [verdicts] = Verifier(Bundle.find("verifier")).verdicts([(("Car 1.", CAR[1]), [YODEL, ZEPPELIN])])
        return list(verdicts[:, 0] > 0)

    kg("train", "explainer", *small_corpus, "--base", "google/flan-t5-small", "--epochs", 20, "--rate", 0.002)
    assert Explainer(Bundle.find("explainer")).triples([CAR])[CAR][0] == YODEL
    scores = kg("train", "verifier", *small_corpus, "--epochs", 8, "--rate", 0.002, "--json").rows
    assert scores[0]["useful"] < 50 < scores[3]["useful"]
    assert truths() == [True, False]

    rows = (
        f"Car {n}.;{CAR[1]};car;capable of;yodel;0\nCar {n}.;{CAR[1]};car;AtLocation;zeppelin;2\n" for n in range(16)
    )
    Path("sheet.csv").write_text(f"text_a;text_b;head;relation;tail;Mark\n{''.join(rows)}")
    kg("train", "verifier", "--sheet", "sheet.csv", "--epochs", 15, "--rate", 0.002, "--overwrite")
    assert truths() == [False, True]
    assert "--train is not for verifier" in kg("train", "verifier", "--train", "sheet.csv", status=1).err


def test_a_review_sheet_gives_marks():
    Path("review.csv").write_text(
        "decision,head,relation,tail,example\naccept,car,CapableOf,yodel,A. / B.\n,x,IsA,y,A. / B.\n"
        "Reject,the car,AtLocation,zeppelin,A. / B.\naccept,x,IsA,y,refines something\n"
    )
    assert read_marked(Path("review.csv")) == [
        corpus.Marked(("A.", "B."), [YODEL, ZEPPELIN], [Mark.USEFUL, Mark.FALSE])
    ]


def test_calibration_follows_many_marks_and_barely_one():
    sure = Evidence(3, 3, *[0] * (len(Evidence._fields) - 2))
    marks = [(sure, mark) for mark in (Mark.USEFUL, Mark.TRUE, Mark.FALSE, Mark.FALSE)]
    assert probability(sure, calibrated(marks * 200, UNCALIBRATED)) == pytest.approx(0.25, abs=0.01)
    earlier = calibrated([*marks[:2], *marks[:1] * 50], UNCALIBRATED)
    assert probability(sure, calibrated(marks[3:], earlier)) > probability(sure, earlier) - 0.05


def test_the_shipped_corpus_reads():
    class Ids(dict):
        def __missing__(self, name):
            assert name.partition(":")[0] in corpus.OUTSIDE_PAIRS
            return corpus.Explained((name, name), [YODEL] * 30)

    assert sum(len(pair.triples) for pair in corpus.explained_pairs(Ids())) > 25_000
    assert sum(mark is not None for pair in corpus.marked_rounds(Ids())[0] for mark in pair.marks) > 10_000


def test_another_file_than_the_one_that_the_ids_refer_to_is_refused():
    with pytest.raises(InputError, match="not the file that the data refers to"):
        corpus.outside_pairs(read_dataset(DataSetName.COPA_SSE, Path(small_sets.write_copa_sse())))
