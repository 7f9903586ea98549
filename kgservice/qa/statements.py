"""The language model's side: a vector and a score for each choice, as the answer to its question."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kgservice.errors import InputError
from kgservice.models.adapted import adapt
from kgservice.models.networks import fastest_float, has_bfloat16
from kgservice.records import MultipleChoice

PADDING, QUESTION = -1, 0  # Whose a token is. The choices count from 1.
MAX_ROW = 2048  # Tokens. Attention's memory grows with their square.


class StatementEncoder(nn.Module):
    """A question and all its choices share one row, which takes a third of the work of a row for each choice.

    All choices start at one position, and see each other only through the question, so their order does not matter.
    """

    def __init__(self, base: Path, device: str) -> None:
        super().__init__()
        if (kind := AutoConfig.from_pretrained(base).model_type) not in {"bert", "roberta"}:
            raise InputError(f"KagNet needs a BERT or a RoBERTa model, not a {kind} model.")
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        dtype = fastest_float(device)
        self.encoder = AutoModel.from_pretrained(
            base, dtype=dtype, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        ).requires_grad_(False)
        layers = self.encoder.encoder.layer
        adapt(layers[len(layers) // 4 :])
        self.width: int = self.encoder.config.hidden_size
        self.head = nn.Linear(self.width, 1, bias=False)
        nn.init.zeros_(self.head.weight)

    def row(self, item: MultipleChoice) -> Tensor:
        """Each token's id, position and owner. Shape: (length, 3)."""
        question = self._tokenizer.encode(f"Q: {item.question} A:", split_special_tokens=True)[:-1]
        first = getattr(self.encoder.embeddings, "padding_idx", -1) + 1  # RoBERTa counts from there.
        row = [(token, position, QUESTION) for position, token in enumerate(question, first)]
        for owner, choice in enumerate(item.choices.values(), 1):
            tokens = self._tokenizer.encode(f" {choice}", split_special_tokens=True)[1:]
            row += [(token, position, owner) for position, token in enumerate(tokens, first + len(question))]
        return torch.tensor(row)

    def problem(self, item: MultipleChoice) -> str | None:
        row, limit = self.row(item), self.encoder.config.max_position_embeddings
        if row[:, 1].max() >= limit:
            return f"the question and its longest choice have over {limit - 2} tokens; shorten them"
        return f"the question and its choices have over {MAX_ROW:,} tokens; give fewer" if len(row) > MAX_ROW else None

    @torch.no_grad()
    def read(self, items: Sequence[MultipleChoice]) -> list[Tensor]:
        """Return each question's statement vectors, on the CPU. Shape: (choices, width)."""
        device = self.head.weight.device.type
        with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
            vectors = self([*map(self.row, items)])
        return [*vectors.cpu().split([len(item.choices) for item in items])]

    def forward(self, rows: Sequence[Tensor]) -> Tensor:
        """Return the mean of each choice's last states, one choice after another. Shape: (choices, width)."""
        padded = pad_sequence(list(rows), batch_first=True, padding_value=PADDING).to(self.head.weight.device)
        tokens, positions, owners = padded.unbind(2)
        seeing, seen = owners[:, :, None], owners[:, None, :]
        visible = (seen != PADDING) & ((seeing == seen) | (seeing <= QUESTION) | (seen == QUESTION))
        states = self.encoder.embeddings(
            input_ids=tokens.clamp(min=0), position_ids=positions.clamp(min=0), token_type_ids=torch.zeros_like(tokens)
        )
        states = self.encoder.encoder(states, attention_mask=visible[:, None]).last_hidden_state.float()
        return torch.stack(
            [
                row[mine == owner].mean(0)
                for row, mine in zip(states, owners, strict=True)
                for owner in range(1, int(mine.max()) + 1)
            ]
        )
