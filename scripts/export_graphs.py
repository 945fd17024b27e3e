"""Export the graphs in kg/judges/graphs, and check each against the transformers library.

Each is PyTorch's standard ONNX export, with every weight replaced by its offset in the publisher's
safetensors file. Run it with `make graphs`.
"""

import io
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
import transformers

from kg.judges.pair_models import ANSWER_FINDER, NLI, RERANKER, PairModel
from kg.model.progress import SILENT
from kg.runtime import hub

HEADS = {
    NLI: transformers.AutoModelForSequenceClassification,
    RERANKER: transformers.AutoModelForSequenceClassification,
    ANSWER_FINDER: transformers.AutoModelForQuestionAnswering,
}
OPSET = 17
HEADER_LENGTH_BYTES = 8
# Of two lengths, and the second fills the model's window, so that a shape fixed by tracing would show.
CHECK_PAIRS = [("Who has the key?", "Mara has it."), ("Where is Jon?", "Jon rode on to the ford. " * 99)]


class Logits(torch.nn.Module):
    """Gives every model one output: a logit for each class, or a start and an end logit for each token."""

    def __init__(self, network: transformers.PreTrainedModel) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        types = {"token_type_ids": token_type_ids} if self.network.config.type_vocab_size > 1 else {}
        output = self.network(input_ids=input_ids, **types)
        if "logits" in output:
            return output.logits
        return torch.stack([output.start_logits, output.end_logits], dim=1)


def load(model: PairModel) -> Logits:
    with tempfile.TemporaryDirectory() as scratch:
        hub.download(model.repo, model.commit, "config.json", Path(scratch), SILENT)
        shutil.copy(model.weights(), scratch)
        return Logits(HEADS[model].from_pretrained(scratch, attn_implementation="eager")).eval()


def trace(network: Logits) -> onnx.ModelProto:
    inputs = ["input_ids", "token_type_ids"]
    example = torch.full((2, 9), 5), torch.zeros((2, 9), dtype=torch.int64)
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        example,
        exported,
        input_names=inputs,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs},
        opset_version=OPSET,
        dynamo=False,
        # Folding would rename and transpose the weights. onnxruntime folds them as it loads.
        do_constant_folding=False,
    )
    return onnx.load_from_string(exported.getvalue())


def point_at_weights(graph: onnx.GraphProto, weights: Path) -> None:
    with weights.open("rb") as stream:
        length = int.from_bytes(stream.read(HEADER_LENGTH_BYTES), "little")
        header = json.loads(stream.read(length))
    for tensor in graph.initializer:
        start, end = header[tensor.name.removeprefix("network.")]["data_offsets"]
        offset = HEADER_LENGTH_BYTES + length + start
        onnx.external_data_helper.set_external_data(tensor, weights.name, offset, end - start)
        tensor.ClearField("raw_data")


def check(model: PairModel, network: Logits) -> None:
    for tokens, logits in model.run(CHECK_PAIRS):
        with torch.no_grad():
            expected = network(torch.tensor([tokens.ids]), torch.tensor([tokens.type_ids]))[0]
        np.testing.assert_allclose(logits, expected, atol=1e-3)


def main() -> None:
    for model in HEADS:
        network = load(model)
        exported = trace(network)
        point_at_weights(exported.graph, model.weights())
        model.graph.write_bytes(exported.SerializeToString())
        check(model, network)
        print(f"{model.graph.name}: {model.graph.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
