"""Apply an adapter: low-rank changes to a pretrained model's weights, which are small enough to ship."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.runtime import files

_HEADER_LENGTH_BYTES = 8
# What `scripts/export_graphs.py` puts before the publisher's name of each weight.
_PREFIX_IN_GRAPH = "network."


def adapted_weights(weights: Path, adapter: Path) -> dict[str, NDArray[np.float32]]:
    """The changed weights of a safetensors file, by their names in the graph.

    For each, the adapter has the arrays NAME.up and NAME.down, whose product is the change.
    """
    changed = {}
    with weights.open("rb") as stream, np.load(adapter) as arrays:
        length = int.from_bytes(stream.read(_HEADER_LENGTH_BYTES), "little")
        header = json.loads(stream.read(length))
        for name in (key.removesuffix(".up") for key in arrays if key.endswith(".up")):
            start, end = header[name]["data_offsets"]
            stream.seek(_HEADER_LENGTH_BYTES + length + start)
            original = np.frombuffer(stream.read(end - start), np.float32).reshape(header[name]["shape"])
            up, down = (arrays[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            changed[_PREFIX_IN_GRAPH + name] = original + up @ down
    return changed


@cache
def adapter_checksum(adapter: Path) -> str:
    return files.sha256(adapter)
