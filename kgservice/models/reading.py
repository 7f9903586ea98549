"""How the explainer and the verifier are given two texts, in training and afterwards."""

from tokenizers import Tokenizer

Texts = tuple[str, str]

PAD = 0
LENGTH_STEP = 12


def source_ids(tokenizer: Tokenizer, texts: Texts) -> list[int]:
    """The padding is read like any other token, so a pair's output is the same in every batch of its length."""
    tokens: list[int] = tokenizer.encode(" | ".join(text.lower() if text.isupper() else text for text in texts)).ids
    return tokens + [PAD] * (-len(tokens) % LENGTH_STEP)
