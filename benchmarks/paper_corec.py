"""Train COREC-LM as the paper configures it, and score it as `kg evaluate corec` scores ours.

    python -m benchmarks.paper_corec train100k.txt.gz test.txt FOLDER

FOLDER keeps the model. It learns all of CN-100k's relations and RANDOM, so one model serves both sets.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from kgservice.cli.display import print_tables
from kgservice.evaluation.corec import corec_tables
from kgservice.evaluation.random_class import random_pairs
from kgservice.evaluation.split import Split
from kgservice.iteration import batched
from kgservice.loaders.cn100k import Triple, read_examples
from kgservice.models.base import BaseModel
from kgservice.models.networks import has_bfloat16
from kgservice.progress import progress
from kgservice.vocabulary.relations import RANDOM

BASE = BaseModel("distilbert/distilbert-base-uncased")
EPOCHS, BATCH_SIZE, RATE, WEIGHT_DECAY, WARM_UP_STEPS, MAX_TOKENS, RANDOM_PAIRS = 3, 128, 2e-5, 0.01, 100, 15, 2070


class PaperCorec:
    def __init__(self, folder: Path, labels: Sequence[str]) -> None:
        self.labels = labels
        self.tokenizer = AutoTokenizer.from_pretrained(BASE.folder)
        self.network = AutoModelForSequenceClassification.from_pretrained(folder, num_labels=len(labels))

    def logits(self, pairs: Iterable[tuple[str, str]]) -> torch.Tensor:
        texts = [f"{head} {self.tokenizer.mask_token} {tail}" for head, tail in pairs]
        inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        return self.network(inputs["input_ids"], inputs["attention_mask"]).logits

    @torch.no_grad()
    def scores(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], np.ndarray]:
        return {
            pair: row
            for batch in batched(pairs, BATCH_SIZE)
            for pair, row in zip(batch, self.logits(batch).sigmoid().numpy(), strict=True)
        }


def train(model: PaperCorec, triples: Sequence[Triple], folder: Path) -> None:
    random = Random(0)
    relations = defaultdict(set)
    for triple in triples:
        relations[triple.head, triple.tail].add(triple.relation)
    relations |= {pair: {RANDOM} for pair in random_pairs(triples, RANDOM_PAIRS, random, related=relations)}
    lengths = {pair: len(model.tokenizer.tokenize(" ".join(pair))) for pair in relations}
    steps = EPOCHS * -(-len(relations) // BATCH_SIZE)
    optimizer = torch.optim.AdamW(model.network.train().parameters(), RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, WARM_UP_STEPS, steps)
    with progress("Training", steps) as advance:
        for _ in range(EPOCHS):
            # Batches of like lengths save half of the time.
            stretches = batched(random.sample(list(relations), len(relations)), 20 * BATCH_SIZE)
            batches = [batch for some in stretches for batch in batched(sorted(some, key=lengths.get), BATCH_SIZE)]
            for batch in random.sample(batches, len(batches)):
                wanted = torch.tensor([[float(label in relations[pair]) for label in model.labels] for pair in batch])
                with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")):
                    loss = torch.nn.functional.binary_cross_entropy_with_logits(model.logits(batch), wanted)
                loss.backward()
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                advance(1, f"loss {loss.item():.4f}")
    model.network.save_pretrained(folder)


def main(train_file: Path, test_file: Path, folder: Path) -> None:
    torch.manual_seed(0)
    triples = read_examples(train_file)
    labels = [*sorted({triple.relation for triple in triples}), RANDOM]
    if not folder.exists():
        train(PaperCorec(BASE.folder, labels), triples, folder)
    tables = corec_tables(PaperCorec(folder, labels), Split.read(test_file, train_file), seed=0)
    print_tables(tables, details=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
