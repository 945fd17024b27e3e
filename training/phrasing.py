"""Fit the weights that choose a statement's words, on passages that the network was not trained on."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from kg.reading.claims.phrasing import WordingOptions, is_word, options
from kg.reading.encoder.marking import mark_scenes
from kg.reading.encoder.scheme import Pointer
from training.examples import TrainingExample

_PENALTY = 2.0
_STEPS = 40


def fit_phrasing(examples: Sequence[TrainingExample], weights: Path) -> dict[str, float]:
    cases = list(_cases(examples, weights))
    names = {name: n for n, name in enumerate(sorted({name for one, _ in cases for name in one.names}))}
    prepared = [
        (torch.from_numpy(one.features), torch.tensor([names[name] for name in one.names]), right)
        for one, right in cases
    ]
    start = torch.tensor([float(name == "log odds") for name in names])
    fitted = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([fitted], max_iter=_STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        each = [-(features @ fitted[own]).log_softmax(0)[right] for features, own, right in prepared]
        total = torch.stack(each).sum() + _PENALTY * (fitted - start).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    for what, vector in (("word by word", start), ("whole", fitted)):
        same = sum(int((features @ vector[own]).argmax()) == right for features, own, right in prepared)
        print(f"Wordings chosen {what}: {same} of {len(cases)} are the label's.")
    return dict(zip(names, fitted.tolist(), strict=True))


def _cases(examples: Sequence[TrainingExample], weights: Path) -> Iterator[tuple[WordingOptions, int]]:
    """The options for each labelled wording that is among them, and which one it is."""
    marked = mark_scenes([example.parsed for example in examples], weights=weights)
    for example, marks in zip(examples, marked, strict=True):
        tokens = example.parsed.tokens
        labelled = {
            q.token: q.targets for q in example.queries if q.pointer is Pointer.WORDING and q.weight == 1
        }
        for mark in marks.statements:
            if mark.change is None and mark.anchor in labelled:
                found = options(tokens, mark)
                wanted = [word.index in labelled[mark.anchor] and is_word(word) for word in found.words]
                yield from ((found, int(row)) for row in (found.kept == wanted).all(1).nonzero()[0])
