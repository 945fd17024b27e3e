"""Compare the labels in labels/ with the independent ones in second/."""

import sys
from collections import Counter
from collections.abc import Hashable

from training.sheets import CHANGES, FOLDER, LabelledParty, LabelledPassage, read_sheet


def _items(passage: LabelledPassage) -> dict[str, set[Hashable]]:
    def who(party: LabelledParty) -> Hashable:
        """The same for both labellers, who choose their own letters."""
        if not isinstance(party, str):
            return party
        starts = [
            passage.text.find(name) for name in passage.names.get(party, ()) if name not in ("I", "you")
        ]
        starts += [start for (start, _), letter in passage.meant.items() if letter == party]
        is_narrator = "I" in passage.names.get(party, ())
        return "I" if is_narrator else min(starts, default=None)

    worded = [label for label in passage.labels if label.kind not in CHANGES]
    plain = [label for label in worded if label.mark != "~"]
    return {
        "he and she": {
            (span, who(letter)) for span, letter in passage.meant.items() if _is_personal(passage, span)
        },
        "speakers": {(sentence, who(speaker)) for sentence, (speaker, _) in passage.turns.items()},
        "a sentence tells of a subject": {(label.sentence, who(label.subjects[0])) for label in worded},
        "... as a fact": {(label.sentence, who(label.subjects[0])) for label in plain},
        "... of this kind": {(label.sentence, who(label.subjects[0]), label.kind) for label in plain},
        "... in these words": {(who(label.subjects[0]), *label.words) for label in plain},
        "ties and changes": {
            (label.sentence, label.kind, who(label.subjects[0]))
            for label in passage.labels
            if label.kind in CHANGES
        },
    }


def _is_personal(passage: LabelledPassage, span: tuple[int, int]) -> bool:
    return passage.text[slice(*span)].lower() in ("he", "him", "his", "she", "her")


def main() -> None:
    shared: Counter[str] = Counter()
    total: Counter[str] = Counter()
    words = 0
    for name in sys.argv[1:] or sorted(path.stem for path in (FOLDER / "second").glob("*.txt")):
        for one, other in zip(read_sheet(name), read_sheet(name, FOLDER / "second"), strict=True):
            words += len(one.text.split())
            for (what, first), second in zip(_items(one).items(), _items(other).values(), strict=True):
                shared[what] += len(first & second)
                total[what] += len(first) + len(second)
    print(f"{words:,} words")
    for what, count in total.items():
        print(f"{what:30} F {2 * shared[what] / count:.2f} on {count // 2}")


if __name__ == "__main__":
    main()
