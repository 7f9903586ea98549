"""The two costly parts of KagNet: RoBERTa in float32 on each choice, and paths by NetworkX."""

from collections.abc import Callable

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.baselines.networkx_paths import Paths
from kgservice.models.base import ROBERTA_LARGE
from kgservice.qa.grounding import MAX_ANSWER_CONCEPTS, MAX_QUESTION_CONCEPTS, mentions


def prepare(graph: str) -> Callable[[str, list[str]], int]:
    paths = Paths(graph)
    model, tokenizer = (kind.from_pretrained(ROBERTA_LARGE.folder) for kind in (AutoModel, AutoTokenizer))

    @torch.inference_mode()
    def answer(question: str, choices: list[str]) -> int:
        model(**tokenizer([f"Q: {question} A: {choice}" for choice in choices], padding=True, return_tensors="pt"))
        asked = [one.term for one in mentions(question, paths.graph, MAX_QUESTION_CONCEPTS)]
        offered = {one.term for choice in choices for one in mentions(choice, paths.graph, MAX_ANSWER_CONCEPTS)}
        return sum(paths.count(term, asked) for term in offered)

    return answer
