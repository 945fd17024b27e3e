"""Count the continuity findings in untouched novels, or plant slips in them and count those found.

No database is needed. A slip is found if one finding of its kind, at the default confidence, quotes all
its planted passages.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.formats.manuscripts import read_manuscript
from kg.graph import nodes
from kg.model.decisions import Decision
from kg.model.entries import FactEntry
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText
from kg.model.progress import SILENT
from kg.model.slips import DEFAULT_CONFIDENCE
from kg.model.text import shorten

Plant = dict[str, Any]
Finding = dict[str, Any]

DATA = Path(__file__).parent / "data"
SETS = ("tuning", "held_out")


def planted(chapters: Sequence[ChapterText], plants: Sequence[Plant]) -> list[ChapterText]:
    """Each passage becomes a paragraph in the middle of its chapter's longest scene."""
    result = list(chapters)
    numbered = [index for index, chapter in enumerate(chapters) if chapter.numbered]
    for number, passage in (one for plant in plants for one in plant["passages"]):
        chapter = result[numbered[number - 1]]
        longest = max(chapter.scenes, key=lambda scene: len(scene.text))
        paragraphs = longest.text.split(PARAGRAPH_BREAK)
        paragraphs.insert(len(paragraphs) // 2, passage)
        edited = replace(longest, text=PARAGRAPH_BREAK.join(paragraphs))
        scenes = tuple(edited if scene is longest else scene for scene in chapter.scenes)
        result[numbered[number - 1]] = replace(chapter, scenes=scenes)
    return result


def notes(plants: Sequence[Plant]) -> Iterator[Decision]:
    for number, plant in enumerate(plants):
        if "note" in plant:
            entity, text = plant["note"]
            yield Decision(f"r{number}", FactEntry(id=f"f{number}", entity=entity, text=text))


def check(book: Path, plants: Sequence[Plant], cache: Path) -> tuple[list[Finding], int]:
    """The findings of any confidence, and the number of words."""
    draft = next_draft("book", planted(read_manuscript([book]).chapters, plants), Draft(), ())
    rows = derive(StoryInputs({"book": draft}, tuple(notes(plants))), cache, SILENT).rows
    return [row.values for row in rows if row.node is nodes.Conflict], draft.words()


def is_found(plant: Plant, findings: Sequence[Finding]) -> bool:
    def quotes(finding: Finding, passage: str) -> bool:
        cited = (one["quote"] for side in finding["sides"] for one in side["evidence"])
        return any(quote in passage or passage in quote for quote in cited)

    return any(
        finding["kind"] == plant["kind"]
        and finding["confidence"] >= DEFAULT_CONFIDENCE
        and all(quotes(finding, passage) for _, passage in plant["passages"])
        for finding in findings
    )


def show(finding: Finding) -> None:
    print(f"  {finding['kind']} {finding['confidence']} {finding['name']}")
    for side in finding["sides"]:
        print(f"    {side['text']} ({len(side['evidence'])})")
        for one in side["evidence"][:2]:
            print(f"      {shorten(one['quote'], 200)}")


def count_untouched(books: Sequence[Path], cache: Path, show_from: float) -> None:
    total = length = 0
    for book in books:
        findings, words = check(book, [], cache / book.parent.name)
        count = sum(finding["confidence"] >= DEFAULT_CONFIDENCE for finding in findings)
        print(f"{book.parent.name}: {count} in {words:,} words", flush=True)
        for finding in findings:
            if finding["confidence"] >= show_from:
                show(finding)
        total, length = total + count, length + words
    print(f"{total} findings in {length:,} words: {100_000 * total / length:.1f} in 100,000")


def count_planted(books: Sequence[Path], cache: Path, name: str) -> None:
    lines = (DATA / f"slips_{name}.jsonl").read_text(encoding="utf-8").splitlines()
    everything = [json.loads(line) for line in lines]
    found: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for book in books:
        plants = [plant for plant in everything if plant["book"] == book.parent.name]
        findings = check(book, plants, cache / book.parent.name)[0] if plants else []
        for plant in plants:
            tried[plant["kind"]] += 1
            if is_found(plant, findings):
                found[plant["kind"]] += 1
            else:
                print(
                    f"missed {plant['kind']}: {' / '.join(text for _, text in plant['passages'])}", flush=True
                )
    for kind, count in sorted(tried.items()):
        print(f"{kind}: {found[kind]} of {count}")
    print(f"{name}: {found.total()} of {tried.total()} ({found.total() / max(tried.total(), 1):.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each with NAME/text.txt or NAME/text.md")
    parser.add_argument("--plant", choices=SETS, help="plant this set of slips")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses and verdicts in")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="read only these")
    parser.add_argument("--show-from", type=float, default=DEFAULT_CONFIDENCE, metavar="CONFIDENCE")
    args = parser.parse_args()
    books = [path for folder in args.folders for path in sorted(folder.glob("*/text.*"))]
    books = [path for path in books if not args.only or path.parent.name in args.only]
    if not books:
        parser.error("no book is there. Give a folder with NAME/text.txt for each.")
    with tempfile.TemporaryDirectory() as scratch:
        if args.plant:
            count_planted(books, args.cache or Path(scratch), args.plant)
        else:
            count_untouched(books, args.cache or Path(scratch), args.show_from)


if __name__ == "__main__":
    main()
