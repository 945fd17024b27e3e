"""Export the graphs in kg/judges/graphs, and check each against the transformers library.

Each is PyTorch's standard ONNX export, with every weight replaced by its offset in the publisher's
safetensors file. Run it with `make graphs`.
"""

import copy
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
TOLERANCE, QUANTISED_TOLERANCE = 1e-3, 2.0
HEADER_LENGTH_BYTES = 8
# Of two lengths, and the second fills the model's window, so that a shape fixed by tracing would show.
CHECK_PAIRS = [("Who has the key?", "Mara has it."), ("Where is Jon?", "Jon rode on to the ford. " * 99)]
# What onnxruntime's quantize_dynamic writes, except that the weights are quantised as the model loads.
# They get seven bits, since eight can overflow on processors without VNNI.
INTEGER_PRODUCT = onnx.parser.parse_graph("""
product (float[] x, float[] w) => (float[] y) {
    levels = Constant <value_float = 63.0> ()
    sizes = Abs(w)
    largest = ReduceMax <axes = [0], keepdims = 0> (sizes)
    w_scale = Div(largest, levels)
    scaled = Div(w, w_scale)
    rounded = Round(scaled)
    w_int = Cast <to = 3> (rounded)
    x_int, x_scale, x_zero = DynamicQuantizeLinear(x)
    y_int = MatMulInteger(x_int, w_int, x_zero)
    y_float = Cast <to = 1> (y_int)
    scale = Mul(x_scale, w_scale)
    y = Mul(y_float, scale)
}""")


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


def quantise(graph: onnx.GraphProto) -> None:
    """Replace each product with a transposed weight by `INTEGER_PRODUCT`."""
    weights = {tensor.name for tensor in graph.initializer}
    dense = {
        node.output[0] for node in graph.node if node.op_type == "Transpose" and node.input[0] in weights
    }
    nodes = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in dense:
            nodes.append(node)
            continue
        outer = {"x": node.input[0], "w": node.input[1], "y": node.output[0]}
        for step in map(copy.deepcopy, INTEGER_PRODUCT.node):
            for names in (step.input, step.output):
                names[:] = [outer.get(name, f"{node.name}/{name}") for name in names]
            nodes.append(step)
    graph.ClearField("node")
    graph.node.extend(nodes)


def largest_error(model: PairModel, network: Logits) -> float:
    errors = []
    for tokens, logits in model.run(CHECK_PAIRS):
        with torch.no_grad():
            expected = network(torch.tensor([tokens.ids]), torch.tensor([tokens.type_ids]))[0]
        errors.append(np.abs(logits - expected.numpy()).max())
    return float(max(errors))


def main() -> None:
    for model in HEADS:
        network = load(model)
        exported = trace(network)
        point_at_weights(exported.graph, model.weights())
        if model.quantised:
            quantise(exported.graph)
        model.graph.write_bytes(exported.SerializeToString())
        error = largest_error(model, network)
        print(f"{model.graph.name}: {model.graph.stat().st_size:,} bytes, logits within {error:.2g}")
        if not error <= (QUANTISED_TOLERANCE if model.quantised else TOLERANCE):
            raise SystemExit("That is too far from what the transformers library computes.")


if __name__ == "__main__":
    main()
