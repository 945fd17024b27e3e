"""Pretrained transformers that run on onnxruntime with no PyTorch.

They are published as safetensors only. The package holds each one's ONNX graphs, in which every weight is
an offset into the publisher's file. `scripts/export_graphs.py` makes the graphs.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kg.model.progress import SILENT, Progress
from kg.runtime.models import hub_file

if TYPE_CHECKING:
    from tokenizers import Tokenizer


@dataclass(frozen=True, slots=True)
class PinnedModel:
    """A model on Hugging Face, pinned to a commit and to the checksums of its files."""

    repo: str
    commit: str
    weights_sha256: str
    tokenizer_sha256: str

    def graph(self, *part: str) -> Path:
        """A model with several graphs names each part."""
        name = "-".join([self.repo.partition("/")[2], *part])
        return Path(__file__).with_name("graphs") / f"{name}.onnx"

    def weights(self, progress: Progress = SILENT) -> Path:
        return hub_file(self.repo, "model.safetensors", self.weights_sha256, progress, commit=self.commit)

    def vocabulary(self, progress: Progress = SILENT) -> Path:
        return hub_file(self.repo, "tokenizer.json", self.tokenizer_sha256, progress, commit=self.commit)


def open_tokenizer(vocabulary: Path, max_tokens: int) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    # A manuscript that contains "[SEP]" or "</s>" must not be read as ending there.
    tokenizer.encode_special_tokens = True
    return tokenizer
