"""What the explainer's training and the verifier's share."""

import torch
from torch import Tensor
from transformers import T5ForConditionalGeneration


def decoded(
    network: T5ForConditionalGeneration, sources: list[list[int]], given: Tensor, visible: Tensor | None = None
) -> Tensor:
    """Return the decoder's last states. Shapes: given (batch, length); visible (batch, 1, length, length)."""
    read = network.encoder(input_ids=torch.tensor(sources, device=given.device)).last_hidden_state
    mask = None if visible is None else torch.where(visible, 0, -1e4).to(read.dtype)
    states: Tensor = network.decoder(
        input_ids=given, attention_mask=mask, encoder_hidden_states=read, use_cache=False
    ).last_hidden_state
    return states * network.model_dim**-0.5 if network.config.scale_decoder_outputs else states
