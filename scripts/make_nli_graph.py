"""Write kg/judges/nli.onnx: the wiring of DeBERTa-v3-xsmall, with no weights in it.

The model is published as safetensors only. Each weight of the graph is an offset into that file, so
onnxruntime reads the download as it is. Needs `pip install onnx`.
"""

import json
import math
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from kg.judges import nli

LAYERS, HEADS, WIDTH = 12, 6, 384
HEAD_WIDTH = WIDTH // HEADS
EPSILON = 1e-7
# A score is the sum of three: word to word, word to distance and distance to word.
SCALE = 1 / math.sqrt(3 * HEAD_WIDTH)
OPSET, IR_VERSION = 17, 8
HEADER_LENGTH_BYTES = 8


class Graph:
    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as stream:
            length = int.from_bytes(stream.read(HEADER_LENGTH_BYTES), "little")
            self._header = json.loads(stream.read(length))
        self._data_start = HEADER_LENGTH_BYTES + length
        self._file_name = weights.name
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: float | list[int]) -> str:
        name = str(value)
        array = np.array(value, np.float32 if isinstance(value, float) else np.int64)
        self.tensors[name] = numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> str:
        start, end = self._header[name]["data_offsets"]
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=self._header[name]["shape"])
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": self._file_name, "offset": self._data_start + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors[name] = tensor
        return name

    def dense(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.weight(f"{name}.weight")))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=EPSILON)

    def gelu(self, x: str) -> str:
        curve = self.op("Erf", self.op("Div", x, self.constant(math.sqrt(2))))
        doubled = self.op("Mul", x, self.op("Add", curve, self.constant(1.0)))
        return self.op("Mul", doubled, self.constant(0.5))

    def heads(self, x: str) -> str:
        """[batch, token, width] to [batch, head, token, head's width]."""
        split = self.op("Reshape", x, self.constant([0, 0, HEADS, HEAD_WIDTH]))
        return self.op("Transpose", split, perm=[0, 2, 1, 3])

    def flip(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 1, 3, 2])


def attention(graph: Graph, x: str, distances: str, name: str) -> str:
    query, key, value = (
        graph.heads(graph.dense(x, f"{name}.{part}_proj")) for part in ("query", "key", "value")
    )
    scores = graph.op("MatMul", query, graph.flip(key))
    picks = graph.op("Expand", "distance_picks", graph.op("Shape", scores))

    def by_distance(words: str, part: str, picked: str) -> str:
        table = graph.heads(graph.dense(distances, f"{name}.{part}_proj"))
        in_use = graph.op("Gather", table, "distance_rows", axis=2)
        return graph.op("GatherElements", graph.op("MatMul", words, graph.flip(in_use)), picked, axis=3)

    scores = graph.op("Add", scores, by_distance(query, "key", picks))
    scores = graph.op("Add", scores, graph.flip(by_distance(key, "query", graph.flip(picks))))
    shares = graph.op("Softmax", graph.op("Mul", scores, graph.constant(SCALE)))
    mixed = graph.op("Transpose", graph.op("MatMul", shares, value), perm=[0, 2, 1, 3])
    return graph.op("Reshape", mixed, graph.constant([0, 0, WIDTH]))


def layer(graph: Graph, x: str, distances: str, name: str) -> str:
    attended = attention(graph, x, distances, f"{name}.attention.self")
    attended = graph.dense(attended, f"{name}.attention.output.dense")
    x = graph.norm(graph.op("Add", attended, x), f"{name}.attention.output")
    widened = graph.gelu(graph.dense(x, f"{name}.intermediate.dense"))
    return graph.norm(graph.op("Add", graph.dense(widened, f"{name}.output.dense"), x), f"{name}.output")


def distance_table(graph: Graph) -> str:
    """A row for each distance between two tokens, from -MOST_TOKENS up. The middle row is for 0."""
    table = graph.weight("deberta.encoder.rel_embeddings.weight")
    middle = graph.tensors[table].dims[0] // 2
    ends = graph.constant([middle - nli.MOST_TOKENS]), graph.constant([middle + nli.MOST_TOKENS])
    rows = graph.norm(graph.op("Slice", table, *ends), "deberta.encoder")
    return graph.op("Unsqueeze", rows, graph.constant([0]))


def main() -> None:
    graph = Graph(nli.weights_file())
    words = graph.op("Gather", graph.weight("deberta.embeddings.word_embeddings.weight"), "tokens")
    x, distances = graph.norm(words, "deberta.embeddings"), distance_table(graph)
    for number in range(LAYERS):
        x = layer(graph, x, distances, f"deberta.encoder.layer.{number}")
    first_token = graph.op("Gather", x, graph.constant([0]), axis=1)
    logits = graph.dense(graph.gelu(graph.dense(first_token, "pooler.dense")), "classifier")
    chances = graph.op("Flatten", graph.op("Softmax", logits))

    shapes = {
        "tokens": ["batch", "length"],
        "distance_rows": ["rows"],
        "distance_picks": ["length", "length"],
    }
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
    outputs = [helper.make_tensor_value_info(chances, TensorProto.FLOAT, ["batch", 3])]
    whole = helper.make_graph(graph.nodes, "nli", inputs, outputs, list(graph.tensors.values()))
    model = helper.make_model(whole, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    nli.GRAPH.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
