"""The reader's network in PyTorch: a pretrained encoder, outputs for each word, and pointers."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from transformers import AutoModel

from kg.reading.encoder import scheme
from kg.reading.encoder.windows import PAIR_FEATURES, WORD_FEATURES

# The lowest layers are not trained, which saves a sixth of the time. Word features enter above them.
FROZEN_LAYERS = 2
_KEY_WIDTH = 192
_MASKED = -1e4


class Layer(nn.Module):
    """One pretrained BERT layer, with attention as plain products, which is faster on a CPU."""

    def __init__(self, layer: nn.Module, heads: int) -> None:
        super().__init__()
        self.heads = heads
        own = layer.attention.self
        width = own.query.in_features
        self.project = nn.Linear(width, 3 * width)
        self.project.weight.data = torch.cat([own.query.weight, own.key.weight, own.value.weight]).detach()
        self.project.bias.data = torch.cat([own.query.bias, own.key.bias, own.value.bias]).detach()
        self.scale = (width // heads) ** -0.5
        self.mix, self.mix_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen, self.narrow, self.norm = (
            layer.intermediate.dense,
            layer.output.dense,
            layer.output.LayerNorm,
        )

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        batch, _, width = x.shape
        parts = self.project(x).reshape(batch, -1, 3, self.heads, width // self.heads)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind()
        scores = (query * self.scale) @ key.transpose(-1, -2)
        attended = (scores if mask is None else scores + mask).softmax(-1) @ value
        x = self.mix_norm(x + self.mix(attended.transpose(1, 2).reshape(batch, -1, width)))
        return self.norm(x + self.narrow(nn.functional.gelu(self.widen(x))))


class Encoder(nn.Module):
    """The pretrained BERT encoder, with our word features added above its frozen layers."""

    def __init__(self, pretrained: str) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(pretrained, dtype=torch.float32)
        self.width = bert.config.hidden_size
        embeddings = bert.embeddings
        self.pieces, self.norm = embeddings.word_embeddings, embeddings.LayerNorm
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        self.places = nn.Parameter(places.detach())
        self.layers = nn.ModuleList(
            Layer(layer, bert.config.num_attention_heads) for layer in bert.encoder.layer
        )
        for part in (self.pieces, self.norm, self.places, self.layers[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        self.features = nn.Embedding(sum(WORD_FEATURES), self.width)
        nn.init.zeros_(self.features.weight)
        self.register_buffer("offsets", torch.tensor([0, *accumulate(WORD_FEATURES[:-1])]))

    def forward(self, pieces: Tensor, features: Tensor, *, padded: bool) -> Tensor:
        x = self.norm(self.pieces(pieces) + self.places[: pieces.shape[1]])
        mask = ((pieces == 0) * _MASKED)[:, None, None].to(x.dtype) if padded else None
        for depth, layer in enumerate(self.layers):
            if depth == FROZEN_LAYERS:
                x = x + self.features(features + self.offsets).sum(-2)
            x = layer(x, mask)
        return x


class WordOutputs(nn.Module):
    """A vector and the outputs for each word, from its first piece and those of the words above it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = nn.Embedding(sum(WORD_FEATURES), width)
        nn.init.normal_(self.features.weight, std=0.2)
        self.register_buffer("offsets", torch.tensor([0, *accumulate(WORD_FEATURES[:-1])]))
        self.enter, self.leave = nn.LayerNorm(width), nn.LayerNorm(width)
        self.tree = nn.Sequential(
            nn.Linear(3 * width, width), nn.GELU(), nn.Dropout(0.1), nn.Linear(width, width)
        )
        self.outputs = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, sum(scheme.WORD_OUTPUTS.values())))
        # Start from the base rates: few words are names, and fewer state anything.
        biases = dict(
            zip(
                scheme.WORD_OUTPUTS,
                self.outputs[1].bias.data.split([*scheme.WORD_OUTPUTS.values()]),
                strict=True,
            )
        )
        for group, bias in (("speech", -4), ("statement", -4), ("change", -7)):
            biases[group].fill_(bias)
        biases["name"][-1] = biases["noun"][-1] = 5

    def forward(
        self, encoded: Tensor, features: Tensor, firsts: Tensor, heads: Tensor
    ) -> tuple[Tensor, Tensor]:
        own = self.enter(encoded[firsts])
        x = own + self.features(features[firsts] + self.offsets).sum(-2)
        vectors = self.leave(own + self.tree(torch.cat([x, x[heads], x[heads[heads]]], -1)))
        return vectors, self.outputs(vectors)


class Pointers(nn.Module):
    """For each query, a score for each word of the window, and the query's stance and denial."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pointer = nn.Embedding(len(scheme.Pointer), width)
        self.topic = nn.Embedding(len(scheme.CHANGES) + 1, width)
        self.hidden = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Dropout(0.1))
        self.query = nn.Linear(2 * width, _KEY_WIDTH)
        self.key = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, _KEY_WIDTH))
        self.pairs = nn.Linear(2 * width, sum(PAIR_FEATURES))
        self.classes = nn.Linear(2 * width, len(scheme.STANCES) + 1)
        self.register_buffer("offsets", torch.tensor([0, *accumulate(PAIR_FEATURES[:-1])]))

    def forward(
        self, vectors: Tensor, rows: Tensor, pointers: Tensor, topics: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(vectors[rows] + self.pointer(pointers) + self.topic(topics))
        scores = self.query(hidden) @ self.key(vectors).T * _KEY_WIDTH**-0.5
        biases = self.pairs(hidden).gather(1, (pairs + self.offsets).flatten(1))
        return scores + biases.reshape(pairs.shape).sum(-1), self.classes(hidden)


class Network(nn.Module):
    """The whole trainable model: the encoder, the word outputs and the pointers."""

    def __init__(self, pretrained: str) -> None:
        super().__init__()
        self.encoder = Encoder(pretrained)
        self.words = WordOutputs(self.encoder.width)
        self.pointers = Pointers(self.encoder.width)

    def forward(
        self, pieces: Tensor, features: Tensor, firsts: Tensor, heads: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One window."""
        return self.words(
            self.encoder(pieces[None], features[None], padded=False)[0], features, firsts, heads
        )
