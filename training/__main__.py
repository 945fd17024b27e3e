"""Train the reader on the labelled passages, write its weights, and score them on the held-out ones."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from kg.reading.encoder import shipped
from kg.reading.encoder.linear import LinearModel
from training.acceptance import fit_acceptance
from training.doubt import fit_doubt
from training.examples import TrainingExample, load_examples
from training.export import export, write_linear_model
from training.fit import TrainingSettings, fit
from training.gender import fit_gender
from training.phrasing import fit_phrasing
from training.score import is_held_out, report
from training.sheets import sheet_names

_PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
_TRAINED = Path("build/training")
# Sheets that are dense in statements, or written for the first round's errors. Only round two uses them.
_FOCUS = "-focus-"
_SECOND_ROUND_RATE = 0.7


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--pretrained", default=_PRETRAINED, help="a BERT model on Hugging Face")
    parser.add_argument("--epochs", type=float, nargs=2, default=(1.3, 2), help="of each of the two rounds")
    parser.add_argument("--rate", type=float, default=2e-4, help="the encoder's highest learning rate")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--resume", action="store_true", help="keep the first round of the last run")
    parser.add_argument("--out", type=Path, default=shipped.FOLDER)
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    _TRAINED.mkdir(parents=True, exist_ok=True)
    first, second = (_TRAINED / f"{options.out.name}-{number}.pt" for number in (1, 2))
    settings = TrainingSettings(options.pretrained, options.epochs[0], options.rate, options.cores)
    focus = [name for name in sheet_names() if _FOCUS in name]
    if not options.resume:
        general = [name for name in sheet_names() if name not in focus]
        fit(_for_training(general), replace(settings, last_rate=_SECOND_ROUND_RATE), first)
    export(options.pretrained, first, _TRAINED / "first")
    phrasing = fit_phrasing(_for_training(focus), _TRAINED / "first")
    settings = replace(settings, epochs=options.epochs[1], rate=options.rate * _SECOND_ROUND_RATE, seed=2)
    fit(_for_training(sheet_names()), settings, second, start_from=first)
    export(options.pretrained, second, options.out)
    examples = _for_training(sheet_names())
    fitted = {
        LinearModel.GENDER: fit_gender(examples, options.out),
        LinearModel.PHRASING: phrasing,
        LinearModel.DOUBT: fit_doubt(examples),
        **dict(fit_acceptance()),
    }
    for model, weights in fitted.items():
        write_linear_model(options.out, model, weights)
    report(list(filter(is_held_out, load_examples(sheet_names()))), options.out)


def _for_training(names: list[str]) -> list[TrainingExample]:
    return [example for example in load_examples(names) if not is_held_out(example)]


if __name__ == "__main__":
    main()
