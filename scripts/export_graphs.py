"""Export the graphs in kg/judges/graphs, and check each against the transformers library.

Each is PyTorch's standard ONNX export, with every weight replaced by its offset in the publisher's
safetensors file. Run it with `make graphs`, or name the models' repositories to export only those.
"""

import copy
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import t5_parts
import torch
import transformers

from kg.judges.inference import open_session
from kg.judges.pair_models import ANSWER_FINDER, NLI, RERANKER, PairModel
from kg.judges.pinned_models import PinnedModel, open_tokenizer
from kg.judges.short_answers import ANSWER_WRITER, START_TOKEN
from kg.model.progress import SILENT
from kg.runtime import hub

HEADS = {
    NLI: transformers.AutoModelForSequenceClassification,
    RERANKER: transformers.AutoModelForSequenceClassification,
    ANSWER_FINDER: transformers.AutoModelForQuestionAnswering,
}
OPSET, T5_OPSET = 17, 20
TOLERANCE, QUANTISED_TOLERANCE = 1e-3, 2.0
HEADER_LENGTH_BYTES = 8
# Of two lengths, and the second fills the model's window, so that a shape fixed by tracing would show.
CHECK_PAIRS = [("Who has the key?", "Mara has it."), ("Where is Jon?", "Jon rode on to the ford. " * 99)]
CHECK_TOKENS, LIKELY_TOKENS = 200, 5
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
# T5 has a few very large activations, so each token is scaled by itself. It is also the largest model, so
# its weights, which come untransposed, are quantised in fewer steps.
T5_PRODUCT = onnx.parser.parse_graph("""
product (float[] x, float[] w) => (float[] y) {
    levels = Constant <value_float = 63.0> ()
    last = Constant <value_ints = [-1]> ()
    zero = Constant <value = int8 {0}> ()
    sizes = Abs(w)
    largest = ReduceMax <keepdims = 0> (sizes, last)
    w_scale = Div(largest, levels)
    rows = Shape(w_scale)
    zeros = Expand(zero, rows)
    w_rows = QuantizeLinear <axis = 0> (w, w_scale, zeros)
    w_int = Transpose(w_rows)
    x_sizes = Abs(x)
    x_largest = ReduceMax(x_sizes, last)
    x_unit = Div(x, x_largest)
    x_int, x_scale, x_zero = DynamicQuantizeLinear(x_unit)
    y_int = MatMulInteger(x_int, w_int, x_zero)
    y_float = Cast <to = 1> (y_int)
    scale = Mul(x_scale, w_scale)
    y_unit = Mul(y_float, scale)
    y = Mul(y_unit, x_largest)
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


def load(model: PinnedModel, head: type) -> transformers.PreTrainedModel:
    with tempfile.TemporaryDirectory() as scratch:
        hub.download(model.repo, model.commit, "config.json", Path(scratch), SILENT)
        shutil.copy(model.weights(), scratch)
        return head.from_pretrained(scratch, attn_implementation="eager").eval()


def trace(
    network: torch.nn.Module,
    example: dict[str, torch.Tensor],
    outputs: list[str],
    axes: dict[str, dict[int, str]],
    opset: int,
) -> onnx.ModelProto:
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        tuple(example.values()),
        exported,
        input_names=list(example),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=opset,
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


def quantise(graph: onnx.GraphProto, product: onnx.GraphProto) -> None:
    """Replace each product with a transposed weight by the steps of `product`."""
    weights = {tensor.name for tensor in graph.initializer}
    dense = {
        n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in weights
    }
    transposes = any(step.op_type == "Transpose" for step in product.node)
    nodes = []
    for node in graph.node:
        if transposes and node.output[0] in dense:
            continue
        if node.op_type != "MatMul" or node.input[1] not in dense:
            nodes.append(node)
            continue
        weight = dense[node.input[1]] if transposes else node.input[1]
        outer = {"x": node.input[0], "w": weight, "y": node.output[0]}
        for step in map(copy.deepcopy, product.node):
            for names in (step.input, step.output):
                names[:] = [outer.get(name, f"{node.name}/{name}") for name in names]
            nodes.append(step)
    graph.ClearField("node")
    graph.node.extend(nodes)


def export_pair_model(model: PairModel) -> float:
    """Returns the largest error in a logit."""
    network = Logits(load(model, HEADS[model])).eval()
    example = {"input_ids": torch.full((2, 9), 5), "token_type_ids": torch.zeros((2, 9), dtype=torch.int64)}
    exported = trace(
        network, example, ["logits"], {name: {0: "batch", 1: "tokens"} for name in example}, OPSET
    )
    point_at_weights(exported.graph, model.weights())
    if model.quantised:
        quantise(exported.graph, INTEGER_PRODUCT)
    model.graph().write_bytes(exported.SerializeToString())
    errors = []
    for tokens, logits in model.run(CHECK_PAIRS):
        expected = network(torch.tensor([tokens.ids]), torch.tensor([tokens.type_ids]))[0]
        errors.append(np.abs(logits - expected.numpy()).max())
    return float(max(errors))


def export_t5(model: PinnedModel) -> float:
    """Returns the largest error in the log probability of a likely token."""
    network = load(model, transformers.T5ForConditionalGeneration)
    encoder, decoder = t5_parts.Encoder(network).eval(), t5_parts.Decoder(network).eval()
    tokens, axes = torch.full((9,), 5), {"tokens": {0: "tokens"}}
    layers = range(network.config.num_decoder_layers)
    names = [f"{kind}_{layer}" for layer in layers for kind in ("keys", "values")]
    memory = dict(zip(names, encoder(tokens), strict=True))
    memory_axes = {name: {2 if name.startswith("keys") else 1: "prompt"} for name in names}
    parts = {
        "encoder": trace(encoder, {"tokens": tokens}, names, axes | memory_axes, T5_OPSET),
        "decoder": trace(
            decoder, {"tokens": tokens[:3], **memory}, ["scores", "attention"], axes | memory_axes, T5_OPSET
        ),
    }
    sessions = {}
    for part, exported in parts.items():
        point_at_weights(exported.graph, model.weights())
        quantise(exported.graph, T5_PRODUCT)
        model.graph(part).write_bytes(exported.SerializeToString())
        sessions[part] = open_session(model.graph(part).read_bytes(), weights_folder=model.weights().parent)
    tokenizer, errors = open_tokenizer(model.vocabulary(), CHECK_TOKENS), []
    for question, passage in CHECK_PAIRS:
        prompt = tokenizer.encode(f"{question} {passage}").ids
        written = [START_TOKEN, tokenizer.encode(passage).ids[0]]
        found = dict(zip(names, sessions["encoder"].run(None, {"tokens": np.array(prompt)}), strict=True))
        scores, _ = sessions["decoder"].run(None, {"tokens": np.array(written), **found})
        logits = network(torch.tensor([prompt]), decoder_input_ids=torch.tensor([written])).logits
        expected = logits[0, -1].log_softmax(-1).topk(LIKELY_TOKENS)
        errors.append(np.abs(scores[expected.indices.numpy()] - expected.values.numpy()).max())
    return float(max(errors))


@torch.no_grad()
def main() -> None:
    for model in (*HEADS, ANSWER_WRITER):
        if sys.argv[1:] and model.repo not in sys.argv[1:]:
            continue
        if isinstance(model, PairModel):
            error, is_exact = export_pair_model(model), not model.quantised
        else:
            error, is_exact = export_t5(model), False
        print(f"{model.repo}: logits within {error:.2g}")
        if not error <= (TOLERANCE if is_exact else QUANTISED_TOLERANCE):
            raise SystemExit("That is too far from what the transformers library computes.")


if __name__ == "__main__":
    main()
