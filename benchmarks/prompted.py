"""An instruction model, prompted with three examples and not trained.

python -m benchmarks.prompted flan-t5|smollm PAIRS > prompted.jsonl
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import ctranslate2
from transformers import AutoTokenizer

from benchmarks.harness import print_row
from kgservice.loaders.pairs import PairFile
from kgservice.models.base import FLAN_T5, BaseModel
from kgservice.models.runtime import converted
from kgservice.records import Pair
from kgservice.text.clauses import VERBS, read_clause

SMOLLM = BaseModel("HuggingFaceTB/SmolLM2-360M-Instruct")
TASK = (
    "State the unstated general knowledge that connects two texts, as short facts. "
    f"Each joins two concepts with one of these verbs: {', '.join(VERBS.values())}."
)
EXAMPLES = [
    (
        "The roads were icy. / Two lorries collided.",
        "ice causes skidding. skidding causes collision. lorry is found in road.",
    ),
    (
        "The town should plant more trees, / because its squares are unbearable in summer.",
        "tree causes shade. shade prevents heat. summer is hot.",
    ),
    (
        "I want my money back. / The kettle leaks.",
        "leak is a defect. defect makes you want refund. kettle is used for holding water.",
    ),
]


def in_int8(base: BaseModel) -> str:
    def convert(folder: Path) -> None:
        ctranslate2.converters.TransformersConverter(str(base.folder)).convert(
            str(folder), quantization="int8", force=True
        )

    return str(converted(Path(base.name).name, convert))


def flan_t5(pairs: list[Pair]) -> Iterator[str]:
    tokenizer, model = AutoTokenizer.from_pretrained(FLAN_T5.folder), ctranslate2.Translator(in_int8(FLAN_T5))
    shots = " ".join(f"Texts: {texts} Facts: {facts}" for texts, facts in EXAMPLES)
    prompts = [[*tokenizer.tokenize(f"{TASK} {shots} Texts: {p.text_a} / {p.text_b} Facts:"), "</s>"] for p in pairs]
    for result in model.translate_batch(prompts, max_batch_size=16, beam_size=1, max_decoding_length=48):
        yield tokenizer.convert_tokens_to_string(result.hypotheses[0])


def smollm(pairs: list[Pair]) -> Iterator[str]:
    tokenizer, model = AutoTokenizer.from_pretrained(SMOLLM.folder), ctranslate2.Generator(in_int8(SMOLLM))
    turns = [("system", TASK), *(turn for shot in EXAMPLES for turn in zip(("user", "assistant"), shot, strict=True))]

    def tokens(*more: tuple[str, str]) -> list[str]:
        chat = [{"role": role, "content": content} for role, content in (*turns, *more)]
        return tokenizer.tokenize(tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=bool(more)))

    shots = tokens()
    for pair in pairs:
        prompt = tokens(("user", f"{pair.text_a} / {pair.text_b}"))[len(shots) :]
        [result] = model.generate_batch([prompt], static_prompt=shots, max_length=48, include_prompt_in_result=False)
        yield tokenizer.decode(result.sequences_ids[0])


def main(name: str, path: str) -> None:
    pairs = list(PairFile(Path(path)))
    for pair, answer in zip(pairs, {"flan-t5": flan_t5, "smollm": smollm}[name](pairs), strict=True):
        clauses = (
            clause.strip().lower().replace(" are ", " is ").replace(" have ", " has ")
            for clause in re.split(r"[.\n]", answer)
        )
        print_row(name, pair, [*filter(None, map(read_clause, clauses))])


if __name__ == "__main__":
    main(*sys.argv[1:])
