"""Write a trained network as the 8-bit ONNX files that the reader runs."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from kg.reading.encoder import shipped
from kg.reading.encoder.linear import LinearModel
from kg.reading.encoder.windows import PAIR_FEATURES, WORD_FEATURES
from kg.runtime.files import sha256
from training.network import Network

# For each input: its shape, with a name for each size that varies.
_ENCODER_INPUTS = {
    "pieces": ("pieces",),
    "features": ("pieces", len(WORD_FEATURES)),
    "firsts": ("words",),
    "heads": ("words",),
}
_QUERY_INPUTS = {
    "rows": ("queries",),
    "pointers": ("queries",),
    "topics": ("queries",),
    "pairs": ("queries", "words", len(PAIR_FEATURES)),
}
_EXAMPLE_SIZES = {"pieces": 11, "words": 7, "queries": 5}


def export(pretrained: str, trained: Path, folder: Path) -> None:
    network = Network(pretrained).eval()
    network.load_state_dict(torch.load(trained))
    folder.mkdir(parents=True, exist_ok=True)
    _write(network, _ENCODER_INPUTS, folder / shipped.ENCODER)
    vectors = {"vectors": ("words", network.encoder.width)}
    _write(network.pointers, vectors | _QUERY_INPUTS, folder / shipped.POINTERS)
    tokenizer = Tokenizer.from_pretrained(pretrained)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / shipped.TOKENIZER), pretty=False)
    checksums = {
        name: sha256(folder / name) for name in (shipped.ENCODER, shipped.POINTERS, shipped.TOKENIZER)
    }
    (folder / shipped.CHECKSUMS).write_text(json.dumps(checksums, indent=1) + "\n")


def write_linear_model(folder: Path, model: LinearModel, weights: Mapping[str, float]) -> None:
    rounded = {feature: round(float(weight), 3) for feature, weight in weights.items()}
    model.file(folder).write_text(json.dumps(rounded, indent=0, sort_keys=True) + "\n")


def _write(module: nn.Module, inputs: dict[str, tuple[str | int, ...]], file: Path) -> None:
    varying = {
        name: {axis: size for axis, size in enumerate(shape) if isinstance(size, str)}
        for name, shape in inputs.items()
    }
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, "plain.onnx")
        examples = tuple(_example(name, shape) for name, shape in inputs.items())
        torch.onnx.export(
            module,
            examples,
            plain,
            input_names=[*inputs],
            dynamic_axes=varying,
            opset_version=20,
            dynamo=False,
        )
        # Seven bits a weight, since eight can overflow on processors without VNNI.
        quantize_dynamic(
            onnx.load(plain), file, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )


def _example(name: str, shape: tuple[str | int, ...]) -> Tensor:
    sizes = [_EXAMPLE_SIZES[size] if isinstance(size, str) else size for size in shape]
    return torch.ones(sizes, dtype=torch.float32 if name == "vectors" else torch.int64)
