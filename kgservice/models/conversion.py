"""Merge trained weights into their base model, and convert the result for CTranslate2."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from ctranslate2.converters.transformers import GPT2Loader, T5Loader, TransformersConverter
from torch import nn
from transformers import AutoTokenizer, GPT2LMHeadModel

from kgservice.models.adapted import merged_t5
from kgservice.models.bundle import Bundle
from kgservice.models.generator import END, relation_token
from kgservice.models.networks import RelationClassifier, TailGenerator, with_differences
from kgservice.models.retriever import PREFIX
from kgservice.vocabulary.relations import CN13, DIRECTIONS


def merged_classifier(bundle: Bundle) -> RelationClassifier:
    network = with_differences(RelationClassifier(bundle.base.folder), bundle.read_arrays())
    network.head.bias.data[: len(CN13)] += bundle.options["relation_bias"]
    return network


@torch.no_grad()
def merged_generator(bundle: Bundle) -> tuple[GPT2LMHeadModel, list[str]]:
    """Return COMET as a plain GPT-2, with its vocabulary: the writable tokens first, the relations last."""
    base, arrays = bundle.base.folder, bundle.read_arrays()
    arrays = {name: array for name, array in arrays.items() if not name.startswith(PREFIX)}
    writable = arrays.pop("writable").tolist()
    network = with_differences(TailGenerator(base, writable), arrays)
    decoder = network.decoder
    order = [*writable, *sorted(set(range(decoder.wte.num_embeddings)) - set(writable))]
    relations = network.relations + bundle.options["attestation"] * network.attestation
    decoder.wte = nn.Embedding.from_pretrained(torch.cat([decoder.wte.weight[order], relations]))

    decoder.config.update({"vocab_size": len(writable), "tie_word_embeddings": False})
    with torch.device("meta"):
        model = GPT2LMHeadModel(decoder.config)
    model.transformer, model.lm_head = decoder, _output_layer(network)
    tokens = AutoTokenizer.from_pretrained(base).convert_ids_to_tokens(order)
    return model.eval(), [*tokens, *map(relation_token, DIRECTIONS)]


def _output_layer(network: TailGenerator) -> nn.Linear:
    """Return the output layer, with the last layer norm's gain and bias moved into it.

    That gain blows a few features up a hundredfold, which would leave int8 no precision for the rest.
    """
    norm = network.decoder.ln_f
    tokens, width = network.output_weight.shape
    layer = nn.Linear(width, tokens)
    layer.bias.copy_(network.logits(norm.bias))
    layer.weight.copy_((network.output_weight - network.output_weight.mean(0)) * norm.weight)
    norm.reset_parameters()
    return layer


def convert_encoder(source: Path, folder: Path) -> None:
    TransformersConverter(str(source)).convert(str(folder), quantization="int8", force=True)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")


def convert_classifier(bundle: Bundle, folder: Path) -> None:
    network = merged_classifier(bundle)
    tokenizer = AutoTokenizer.from_pretrained(bundle.base.folder)
    with TemporaryDirectory() as merged:
        network.encoder.save_pretrained(merged)
        tokenizer.save_pretrained(merged)
        convert_encoder(Path(merged), folder)
    head = {name: value.numpy() for name, value in network.head.state_dict().items()}
    np.savez(folder / "head.npz", mask=tokenizer.mask_token, **head)


@torch.no_grad()
def convert_generator(bundle: Bundle, folder: Path) -> None:
    model, tokens = merged_generator(bundle)
    spec = GPT2Loader().get_model_spec(model)
    spec.register_vocabulary(tokens)
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = END
    _save(spec, bundle.base.folder, folder)


@torch.no_grad()
def convert_t5(bundle: Bundle, folder: Path) -> None:
    base = bundle.base.folder
    _save(T5Loader()(merged_t5(base, bundle.read_arrays()), AutoTokenizer.from_pretrained(base)), base, folder)


def _save(spec: Any, base: Path, folder: Path) -> None:
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(folder))
    shutil.copyfile(base / "tokenizer.json", folder / "tokenizer.json")
