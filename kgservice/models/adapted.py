"""Low-rank adapters (Hu et al., 2021), and Flan-T5 with them: the network of the explainer and of the verifier."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, T5ForConditionalGeneration

from kgservice.errors import InputError

RANK = 16


class Adapter(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))
        # T5's matrices differ in size a hundredfold, so each is moved in proportion to its own.
        self.scale = 32 * float(frozen.weight.float().std())

    @property
    def weight(self) -> Tensor:
        return self.frozen.weight  # T5 asks for its type.

    def forward(self, inputs: Tensor) -> Tensor:
        low = nn.functional.linear(inputs, self.down) * self.scale
        return torch.addmm(self.frozen(inputs).flatten(0, 1), low.flatten(0, 1), self.up.T).view(*inputs.shape[:2], -1)

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        self.frozen.weight.copy_(self.frozen.weight.float() + self.scale * self.up @ self.down)
        return self.frozen


def adapt(blocks: Iterable[nn.Module]) -> None:
    for block in blocks:
        for name, module in list(block.named_modules()):
            if isinstance(module, nn.Linear):
                block.set_submodule(name, Adapter(module))


def set_weights(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    for name, array in arrays.items():
        network.get_parameter(name).data.copy_(torch.from_numpy(array))


def adapted_t5(
    base: Path, dtype: torch.dtype, adapters: Mapping[str, np.ndarray] | None = None
) -> T5ForConditionalGeneration:
    """Only the adapters can be trained. The encoder's lower half has none, which spares it the backward pass."""
    config = AutoConfig.from_pretrained(base)
    if config.model_type != "t5":
        raise InputError(f"This needs a T5 model such as google/flan-t5-base, not a {config.model_type} model.")
    # The same function as T5's own GELU, in one kernel.
    activation = "gelu_pytorch_tanh" if config.is_gated_act else config.dense_act_fn
    network = T5ForConditionalGeneration.from_pretrained(
        base, dtype=dtype, dropout_rate=0.0, dense_act_fn=activation, attn_implementation="eager"
    )
    network.requires_grad_(False)
    adapt([*network.encoder.block[config.num_layers // 2 :], *network.decoder.block])
    set_weights(network, adapters or {})
    return network


def merged_t5(base: Path, adapters: Mapping[str, np.ndarray]) -> T5ForConditionalGeneration:
    """In bfloat16, which halves the memory, and is still finer than the int8 that it will become."""
    network = adapted_t5(base, torch.bfloat16, adapters)
    for name, module in list(network.named_modules()):
        if isinstance(module, Adapter):
            network.set_submodule(name, module.merged())
    return network
