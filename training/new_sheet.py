"""Number the sentences of prose, for labelling. In the prose, a line "=== name" starts each passage."""

import argparse
import re
from pathlib import Path

from kg.model.text import sentence_spans
from training.sheets import FOLDER


def write_sheet(name: str, prose: str) -> None:
    _, *parts = re.split(r"^=== *(.+)$", prose, flags=re.MULTILINE)
    lines = []
    for title, text in zip(parts[::2], parts[1::2], strict=True):
        paragraphs = [" ".join(block.split()) for block in re.split(r"\n\s*\n", text) if block.strip()]
        sentences = [sentence for paragraph in paragraphs for sentence in (*_sentences(paragraph), "")]
        numbers = iter(range(1, len(sentences) + 1))
        lines += [f"# {title.strip()}", *(text and f"{next(numbers)} {text}" for text in sentences)]
    (FOLDER / "passages" / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")


def _sentences(paragraph: str) -> list[str]:
    return [paragraph[start:end] for start, end in sentence_spans(paragraph, (0, len(paragraph)))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("prose", type=Path)
    arguments = parser.parse_args()
    write_sheet(arguments.name, arguments.prose.read_text(encoding="utf-8"))
