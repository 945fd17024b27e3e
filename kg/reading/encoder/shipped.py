"""The weights that come with the package, checked before they are used."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.judges.inference import open_session
from kg.model.errors import UnavailableError
from kg.model.ids import content_id
from kg.runtime import files

if TYPE_CHECKING:
    from tokenizers import Tokenizer

FOLDER = Path(__file__).with_name("weights")
ENCODER, POINTERS, TOKENIZER, CHECKSUMS = "encoder.onnx", "pointers.onnx", "tokenizer.json", "checksums.json"


@dataclass(frozen=True, slots=True)
class OnnxNetwork:
    """The loaded ONNX sessions and their tokenizer."""

    encoder: Any
    pointers: Any
    tokenizer: "Tokenizer"


def weights_id(folder: Path) -> str:
    return content_id("weights", _checksums(folder))


@cache
def open_network(folder: Path) -> OnnxNetwork:
    from tokenizers import Tokenizer

    checksums = _checksums(folder)
    for name in (ENCODER, POINTERS, TOKENIZER):
        file = folder / name
        if not file.is_file() or files.sha256(file) != checksums.get(name):
            raise unusable(file)
    return OnnxNetwork(
        open_session(folder / ENCODER),
        open_session(folder / POINTERS),
        Tokenizer.from_file(str(folder / TOKENIZER)),
    )


def _checksums(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / CHECKSUMS).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise unusable(folder / CHECKSUMS) from error


def unusable(file: Path) -> UnavailableError:
    return UnavailableError(
        f"The reader's model file {file} is {'damaged' if file.exists() else 'missing'}, "
        "so nothing was read. Install Loregraph again to restore it."
    )
