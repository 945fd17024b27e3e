"""Train low-rank changes to the inference model's weights, so that it tells slips from chance pairs."""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from tokenizers import Encoding

from kg.judges.pair_models import NLI
from kg.model.progress import SILENT
from kg.runtime import hub
from training.slips.labels import SentencePair

_RANK, _SCALE = 8, 2.0
# The layers under this one stay as they are, which saves a sixth of the time.
_FIRST_LAYER = 4
_BATCH, _LEARNING_RATE, _WARM_UP = 16, 1e-3, 0.06
_SLIP_WEIGHT = 2.0


class _Adapted(torch.nn.Module):
    def __init__(self, dense: torch.nn.Linear) -> None:
        super().__init__()
        self.dense = dense
        self.down = torch.nn.Parameter(torch.randn(_RANK, dense.in_features) / (3 * dense.in_features) ** 0.5)
        self.up = torch.nn.Parameter(torch.zeros(dense.out_features, _RANK))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.dense(inputs) + (inputs @ self.down.T) @ (_SCALE * self.up.T)


def train(epochs: Sequence[Sequence[SentencePair]], path: Path) -> None:
    """Goes once through each epoch's pairs, and writes the changes as `PairModel.adapter` has them."""
    torch.manual_seed(1)
    network = _pretrained()
    adapted = _adapt(network)
    batches = [batch for number, pairs in enumerate(epochs) for batch in _batches(pairs, number)]
    weights = [weight for layer in adapted.values() for weight in (layer.down, layer.up)]
    optimiser = torch.optim.AdamW(weights, _LEARNING_RATE)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, _WARM_UP * len(batches), len(batches))
    losses = []
    for step, batch in enumerate(batches, 1):
        loss = _loss(network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 25 == 0:
            print(f"step {step} of {len(batches)}: loss {np.mean(losses[-25:]):.3f}", flush=True)
    arrays = {}
    for name, layer in adapted.items():
        arrays[f"{name}.weight.up"] = (_SCALE * layer.up).detach().half().numpy()
        arrays[f"{name}.weight.down"] = layer.down.detach().half().numpy()
    np.savez(path, **arrays)


def _pretrained() -> transformers.PreTrainedModel:
    with tempfile.TemporaryDirectory() as scratch:
        hub.download(NLI.repo, NLI.commit, "config.json", Path(scratch), SILENT)
        shutil.copy(NLI.weights(), scratch)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(scratch)
    # In evaluation mode, as dropout is slow on a CPU.
    return network.eval().requires_grad_(False)


def _adapt(network: transformers.PreTrainedModel) -> dict[str, _Adapted]:
    frozen = tuple(f"deberta.encoder.layer.{number}." for number in range(_FIRST_LAYER))
    adapted = {
        name: _Adapted(module)
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and not name.startswith(frozen)
    }
    for name, module in adapted.items():
        network.set_submodule(name, module)
    return adapted


def _batches(pairs: Sequence[SentencePair], seed: int) -> Iterator[list[tuple[Encoding, bool]]]:
    """Pairs of about one length go together, so that there is little padding."""
    chance, tokenizer = random.Random(seed), NLI.tokenizer()
    rows = [(tokenizer.encode(pair.earlier, pair.later), pair.is_slip) for pair in pairs]
    rows.sort(key=lambda row: len(row[0]) + 4 * chance.random())
    starts = range(0, len(rows), _BATCH)
    return (rows[start : start + _BATCH] for start in chance.sample(starts, len(starts)))


def _loss(network: transformers.PreTrainedModel, batch: Sequence[tuple[Encoding, bool]]) -> torch.Tensor:
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(tokens.ids) for tokens, _ in batch], batch_first=True)
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(input_ids=ids, attention_mask=ids != 0).logits.float()
    odds = logits[:, 0] - logits[:, 1:].logsumexp(1)
    labels = torch.tensor([float(is_slip) for _, is_slip in batch])
    return torch.nn.functional.binary_cross_entropy_with_logits(
        odds, labels, pos_weight=torch.tensor(_SLIP_WEIGHT)
    )
