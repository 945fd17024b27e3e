"""List what is wrong with the labels of the named sheets, or of all."""

import sys
from collections.abc import Iterator

from training.sheets import PRONOUNS, LabelledPassage, read_sheet, sheet_names


def faults(passage: LabelledPassage) -> Iterator[str]:
    yield from passage.errors
    for names in passage.names.values():
        yield from (
            f"the passage does not have the name {name}" for name in names if name not in passage.text
        )
    for number in range(len(passage.sentences)):
        for pronoun in ("he", "she"):
            spans = [span for word, span in passage.words(number) if word in PRONOUNS[pronoun]]
            if any(span not in passage.meant for span in spans):
                yield f"{number + 1} needs {pronoun}= ({len(spans)} of them)"


def main() -> None:
    found = [
        f"{passage.name}: {fault}"
        for name in sys.argv[1:] or sheet_names()
        for passage in read_sheet(name)
        for fault in faults(passage)
    ]
    print("\n".join(found) or "No faults.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
