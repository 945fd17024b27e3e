"""Train the reader on the labelled passages, write its weights, and score them on the held-out ones."""

import argparse
import os
from pathlib import Path

from kg.reading.encoder import shipped
from training.examples import load_examples
from training.export import export
from training.fit import Settings, fit
from training.score import is_held_out, report
from training.sheets import sheet_names

_TRAINED = Path("build/training")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--pretrained", default="intfloat/e5-small-v2", help="a BERT model on Hugging Face")
    parser.add_argument("--epochs", type=float, default=4)
    parser.add_argument("--rate", type=float, default=2e-4, help="the encoder's highest learning rate")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--out", type=Path, default=shipped.FOLDER)
    options = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    examples = load_examples(sheet_names())
    trained = _TRAINED / f"{options.out.name}.pt"
    settings = Settings(options.pretrained, options.epochs, options.rate, options.cores)
    fit([example for example in examples if not is_held_out(example)], settings, trained)
    export(options.pretrained, trained, options.out)
    report([example for example in examples if is_held_out(example)], options.out)


if __name__ == "__main__":
    main()
