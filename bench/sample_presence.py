"""Draw presences and hearers at random from some books, with their passages, to be judged by reading."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kg.formats.manuscripts import read_manuscript
from kg.model.reading import SceneInput
from kg.reading.pipeline import read

LONGEST_SHOWN = 200


@dataclass
class Case:
    """A character whom the reader places at a passage."""

    kind: str
    who: str
    where: str
    text: str
    start: int
    end: int

    def show(self, context: int) -> str:
        end = min(self.end, self.start + LONGEST_SHOWN)
        before, after = self.text[max(0, self.start - context) : self.start], self.text[end:][: context // 3]
        passage = " ".join(f"{before}[[{self.text[self.start : end]}]]{after}".split())
        return f"{self.who} ({self.where})\n    {passage}"


def cases_in(book: Path, cache: Path | None) -> Iterator[Case]:
    chapters = enumerate(read_manuscript([book]).chapters)
    scenes = [SceneInput(scene.text, n, chapter.title) for n, chapter in chapters for scene in chapter.scenes]
    reading = read(scenes, cache_folder=cache)
    for index, (scene, found) in enumerate(zip(scenes, reading.scenes, strict=True)):
        where = f"{book.parent.name}, scene {index + 1}"
        placed = [("Presences", stay.entity, stay.start, stay.end) for stay in found.presence]
        placed += [("Hearers", who, said.start, said.end) for said in found.speech for who in said.hearers]
        for kind, who, start, end in placed:
            if kind == "Presences":
                # A stay may reach back before its character is mentioned, so show that mention.
                own = (m for m in found.mentions if m.entity == who and start <= m.start < end)
                start, end = next(((m.start, m.end) for m in own), (start, end))
            yield Case(kind, reading.entities[who].names[0], where, scene.text, start, end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=40, help="how many of each kind to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--context", type=int, default=450, help="characters to show before each passage")
    parser.add_argument("--cache", type=Path, help="a folder that keeps parses between runs")
    options = parser.parse_args()
    cases = [case for book in options.books for case in cases_in(book, options.cache)]
    for kind in ("Presences", "Hearers"):
        pool = [case for case in cases if case.kind == kind]
        drawn = random.Random(options.seed).sample(pool, min(options.size, len(pool)))
        print(f"# {kind}: {len(drawn)} of {len(pool)}")
        for number, case in enumerate(drawn, 1):
            print(f"{number}. {case.show(options.context)}")


if __name__ == "__main__":
    main()
