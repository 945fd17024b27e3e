"""Fine-tune the network on the CPU. Each core takes its own windows, and they share their gradients."""

import copy
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.synchronize import Barrier
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.multiprocessing import get_context
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kg.reading.encoder import scheme
from kg.reading.encoder.scheme import Pointer
from kg.reading.encoder.windows import LENGTH, SAME_SENTENCE, Window, cut, word_pieces
from training.examples import IGNORED, TrainingExample, window_targets
from training.network import Network

_WORD_WEIGHTS = {
    "name": 0.4,
    "noun": 0.6,
    "speech": 0.2,
    "statement": 2.0,
    "kind": 0.7,
    "lead": 0.7,
    "grade": 0.7,
    "change": 2.0,
}
_POINTER_WEIGHTS = torch.tensor([0.8, 0.9, 0.6, 0.3, 1.5, 1.2, 1.0, 0.7, 0.35])
_PIECES_PER_BATCH, _MOST_WINDOWS = 3 * LENGTH, 24
_SHORTEST_FIRST_WINDOW = 120
_WARM_UP = 60  # steps
# The new layers learn this many times as fast as the pretrained ones.
_HEADS_FACTOR = 5
_REPORT_EVERY = 50  # steps
_SAVE_EVERY = 300  # seconds

Batch = list[tuple[TrainingExample, Window]]


@dataclass(frozen=True)
class TrainingSettings:
    """The hyperparameters of one round of training."""

    pretrained: str
    epochs: float
    rate: float
    cores: int
    # The share of the rate that is left at the end.
    last_rate: float = 0.0
    seed: int = 1


def fit(
    examples: Sequence[TrainingExample],
    settings: TrainingSettings,
    save_to: Path,
    start_from: Path | None = None,
) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(settings.seed)
    network = Network(settings.pretrained)
    if start_from:
        network.load_state_dict(torch.load(start_from))
    batches = list(_batches(examples, Tokenizer.from_pretrained(settings.pretrained), settings))
    sizes = sum(parameter.numel() for parameter in network.parameters() if parameter.requires_grad)
    gradients = torch.zeros(settings.cores, sizes).share_memory_()
    network.share_memory()
    context = get_context("fork")
    barrier = context.Barrier(settings.cores)
    workers = [
        context.Process(
            target=_work, args=(network, batches, gradients, barrier, rank, settings), daemon=True
        )
        for rank in range(settings.cores)
    ]
    for worker in workers:
        worker.start()
    while running := [worker.sentinel for worker in workers if worker.is_alive()]:
        wait(running, _SAVE_EVERY)
        if any(worker.exitcode for worker in workers):
            raise SystemExit("Training failed.")
        torch.save(network.state_dict(), save_to)


def _batches(
    examples: Sequence[TrainingExample], tokenizer: Tokenizer, settings: TrainingSettings
) -> Iterator[Batch]:
    """Each epoch cuts the passages in other places. The batches of one step are of about one length."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    draw = random.Random(settings.seed)
    pieces = [word_pieces(example.parsed, tokenizer) for example in examples]
    left = settings.epochs
    while left > 0:
        windows = [
            (example, window)
            for example, own in zip(examples, pieces, strict=True)
            for window in cut(example.parsed, own, context=0, first_length=_first_length(own, draw))
        ]
        windows.sort(key=lambda pair: _length(pair[1]) + draw.uniform(0, 12))
        steps = []
        while len(windows) >= (size := _batch_size(windows) * settings.cores):
            steps.append([windows.pop() for _ in range(size)])
        draw.shuffle(steps)
        for step in steps[: round(len(steps) * min(left, 1))]:
            yield from (step[rank :: settings.cores] for rank in range(settings.cores))
        left -= 1


def _length(window: Window) -> int:
    return sum(map(len, window.pieces))


def _batch_size(windows: Batch) -> int:
    """How many of the longest remaining windows fit in one batch."""
    return min(_PIECES_PER_BATCH // _length(windows[-1][1]), _MOST_WINDOWS) if windows else 1


def _first_length(pieces: list[list[int]], draw: random.Random) -> int:
    return LENGTH if sum(map(len, pieces)) <= LENGTH else draw.randint(_SHORTEST_FIRST_WINDOW, LENGTH)


def _work(
    network: Network,
    batches: list[Batch],
    gradients: Tensor,
    barrier: Barrier,
    rank: int,
    settings: TrainingSettings,
) -> None:
    """Computes on a copy, in bfloat16 where that is fast, and updates its own share of the weights."""
    torch.manual_seed(settings.seed + rank)
    local = copy.deepcopy(network).train()
    if torch.cpu._is_avx512_bf16_supported():
        local.encoder.bfloat16()
    trained = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    copies = [weight for weight in local.parameters() if weight.requires_grad]
    sizes = [weight.numel() for weight in copies]
    slots = [row.split(sizes) for row in gradients]
    own = range(rank, len(trained), settings.cores)
    groups = [{"params": [trained[i][1]], "lr": _rate(trained[i][0], settings)} for i in own]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps = batches[rank :: settings.cores]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - (1 - settings.last_rate) * step / len(steps))
    )
    totals: Counter[str] = Counter()
    started = time.monotonic()
    for step, batch in enumerate(steps, 1):
        losses = _losses(local, batch)
        totals.update({name: loss.item() for name, loss in losses.items()})
        local.zero_grad()
        sum(losses.values()).backward()
        for slot, weight in zip(slots[rank], copies, strict=True):
            slot.copy_(weight.grad.flatten())
        gradients[rank].mul_(1 / gradients[rank].norm().clamp(min=1))
        barrier.wait()
        for i in own:
            trained[i][1].grad = sum(row[i] for row in slots).view_as(trained[i][1])
        optimiser.step()
        schedule.step()
        barrier.wait()
        for (_, weight), working in zip(trained, copies, strict=True):
            working.data.copy_(weight.data)
        if rank == 0 and step % _REPORT_EVERY == 0:
            means = (f"{name} {total / _REPORT_EVERY:.2f}" for name, total in totals.items())
            print(f"{step}/{len(steps)} {time.monotonic() - started:.0f} s:", *means, flush=True)
            totals.clear()


def _rate(name: str, settings: TrainingSettings) -> float:
    return settings.rate * (1 if name.startswith("encoder.layers") else _HEADS_FACTOR)


def _losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    inputs = [
        {name: torch.from_numpy(array) for name, array in window.inputs().items()} for _, window in batch
    ]
    padded = (
        pad_sequence([one[name] for one in inputs], batch_first=True) for name in ("pieces", "features")
    )
    encoded = network.encoder(*padded, padded=True).float()
    losses: dict[str, Tensor] = Counter()  # type: ignore[assignment]
    for (example, window), one, states in zip(batch, inputs, encoded, strict=True):
        targets = {name: torch.from_numpy(array) for name, array in window_targets(example, window).items()}
        vectors, outputs = network.words(states, one["features"], one["firsts"], one["heads"])
        scores, classes = network.pointers(
            vectors, *(targets[name] for name in ("rows", "pointers", "topics", "pairs"))
        )
        for name, loss in (*_word_losses(outputs[1:], targets), *_pointer_losses(scores, classes, targets)):
            losses[name] = losses[name] + loss
    return losses


def _word_losses(outputs: Tensor, targets: dict[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
    groups = outputs.split(list(scheme.WORD_OUTPUTS.values()), -1)
    for name, logits in zip(scheme.WORD_OUTPUTS, groups, strict=True):
        if name in ("speech", "statement", "change"):
            right = targets[name].float().view_as(logits)
            loss = functional.binary_cross_entropy_with_logits(logits, right, reduction="sum")
        else:
            loss = functional.cross_entropy(logits, targets[name], reduction="sum")
        yield name, _WORD_WEIGHTS[name] * loss


def _pointer_losses(
    scores: Tensor, classes: Tensor, targets: dict[str, Tensor]
) -> Iterator[tuple[str, Tensor]]:
    """Any mention of the right entity is a right answer. A wording is a yes or no for each word."""
    pointers, answers = targets["pointers"], targets["answers"]
    chosen = scores.logsumexp(-1) - scores.masked_fill(~answers, -1e4).logsumexp(-1)
    kept = functional.binary_cross_entropy_with_logits(scores, answers.float(), reduction="none")
    kept = (kept * (targets["pairs"][..., 1] == SAME_SENTENCE)).sum(-1)
    each = (
        torch.where(pointers == Pointer.WORDING, kept, chosen)
        * targets["weights"]
        * _POINTER_WEIGHTS[pointers]
    )
    for pointer in Pointer:
        yield pointer.name.lower(), each[pointers == pointer].sum()
    judged = targets["stances"] != IGNORED
    stance = functional.cross_entropy(classes[:, :-1], targets["stances"], reduction="sum")
    denial = functional.binary_cross_entropy_with_logits(
        classes[judged, -1], targets["denials"][judged], reduction="sum"
    )
    yield "stance", 1.5 * (stance + denial)
