"""The networks in PyTorch, for training and for conversion. Inference does not import this."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, GPT2Model

from kgservice.errors import InputError
from kgservice.vocabulary.relations import CN13, DIRECTIONS

Network = TypeVar("Network", bound=nn.Module)

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def torch_device(device: str) -> str:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device. Use --device cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def has_bfloat16(device: str) -> bool:
    """Four times as fast where the processor has it, and far slower where it is emulated."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def fastest_float(device: str) -> torch.dtype:
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


@torch.no_grad()
def with_differences(network: Network, differences: dict[str, np.ndarray]) -> Network:
    """Add what training changed to a network as it starts."""
    for name, difference in differences.items():
        network.get_parameter(name).add_(torch.from_numpy(difference))
    return network.eval()


class RelationClassifier(nn.Module):
    """COREC-LM (Becker et al., 2021): reads `head [MASK] tail`, and scores each relation and RANDOM."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(base)
        # Frozen embeddings halve the shipped weights, and treat unseen words like seen ones.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(CN13) + 1)
        nn.init.zeros_(self.head.weight)
        nn.init.constant_(self.head.bias, -2.5)  # About one label in fourteen is on.

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Shapes: tokens and mask (batch, length); logits (batch, labels)."""
        states = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        logits: Tensor = self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return logits


class TailGenerator(nn.Module):
    """COMET (Bosselut et al., 2019): reads a head and a relation, and writes a tail.

    It differs from the paper's in three ways. A relation is one learned token. That token also carries
    how strongly the triple is attested, so that inference can ask for what many people would say. And
    only tokens seen in training can be written, which makes the output layer a quarter as large.
    """

    def __init__(self, base: Path, writable: list[int]) -> None:
        super().__init__()
        if (kind := AutoConfig.from_pretrained(base).model_type) != "gpt2":
            raise InputError(f"COMET needs a GPT-2 model such as distilbert/distilgpt2, not a {kind} model.")
        # The same function as GPT-2's own GELU, in one kernel. Dropout costs a third of a step on a CPU.
        self.decoder = GPT2Model.from_pretrained(
            base, activation_function="gelu_pytorch_tanh", attn_pdrop=0.0, resid_pdrop=0.0
        )
        self.decoder.wte.requires_grad_(False)
        self.decoder.wpe.requires_grad_(False)
        words = self.decoder.wte.weight
        self.relations = nn.Parameter(words.mean(0).repeat(len(DIRECTIONS), 1))
        self.attestation = nn.Parameter(torch.zeros(words.shape[1]))
        self.output_weight = nn.Buffer(words[writable].clone(), persistent=False)
        self.output_bias = nn.Parameter(torch.zeros(len(writable)))

    def forward(self, tokens: Tensor, attested: Tensor, positions: Tensor, visible: Tensor) -> Tensor:
        """Return the last states. Token ids past the base vocabulary are relations.

        Shapes: tokens, attested and positions (batch, length); visible (batch, 1, length, length).
        """
        words = self.decoder.wte.num_embeddings
        is_relation = (tokens >= words)[..., None]
        relations = self.relations[(tokens - words).clamp(min=0)] + attested[..., None] * self.attestation
        inputs = torch.where(is_relation, relations, self.decoder.wte(tokens.clamp(max=words - 1)))
        states: Tensor = self.decoder(
            inputs_embeds=inputs, position_ids=positions, attention_mask=visible, use_cache=False
        ).last_hidden_state
        return states

    def logits(self, states: Tensor) -> Tensor:
        # GPT-2's logits share an offset near -100, which leaves bfloat16 no precision. Softmax ignores it.
        centred = self.output_weight - self.output_weight.mean(0)
        return nn.functional.linear(states, centred, self.output_bias)
