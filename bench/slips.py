"""Measure the continuity checks, with no database.

books    count what is reported in books that have no known slip
stories  count the slips that are found in keyed stories: one must cite the key's later quote
plant    plant slips in novels and count those found: one of that kind must cite every planted passage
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
from kg.model.slips import DEFAULT_CONFIDENCE, SlipKind
from kg.model.text import shorten, words

Plant = dict[str, Any]
Reported = dict[str, Any]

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


def check(book: Path, plants: Sequence[Plant], cache: Path) -> tuple[list[Reported], int]:
    """The slips of any confidence, and the number of words."""
    draft = next_draft("book", planted(read_manuscript([book]).chapters, plants), Draft(), ())
    rows = derive(StoryInputs({"book": draft}, tuple(notes(plants))), cache, SILENT).rows
    return [row.values for row in rows if row.node is nodes.Conflict], draft.words()


def is_found(plant: Plant, reported: Sequence[Reported]) -> bool:
    def quotes(found: Reported, passage: str) -> bool:
        cited = (one["quote"] for side in found["sides"] for one in side["evidence"])
        return any(quote in passage or passage in quote for quote in cited)

    return any(
        found["kind"] == plant["kind"]
        and found["confidence"] >= DEFAULT_CONFIDENCE
        and all(quotes(found, passage) for _, passage in plant["passages"])
        for found in reported
    )


def show(found: Reported) -> None:
    print(f"  {found['kind']} {found['confidence']} {found['name']}")
    for side in found["sides"]:
        print(f"    {side['text']} ({len(side['evidence'])})")
        for one in side["evidence"][:2]:
            print(f"      {shorten(one['quote'], 200)}")


def is_slip(found: Reported) -> bool:
    """It would be among the `slips` of `kg check`."""
    return bool(found["confidence"] >= DEFAULT_CONFIDENCE and found["kind"] != SlipKind.LIE)


def title(book: Path) -> str:
    return book.parent.name if book.stem == "text" else book.stem


def count_untouched(books: Sequence[Path], cache: Path, show_from: float) -> None:
    slips = lies = length = 0
    for book in books:
        reported, size = check(book, [], cache)
        sure = [one for one in reported if one["confidence"] >= DEFAULT_CONFIDENCE]
        count = sum(map(is_slip, sure))
        print(
            f"{title(book)}: {count} slips, {len(reported) - len(sure)} doubtful, {size:,} words", flush=True
        )
        for found in reported:
            if found["confidence"] >= show_from:
                show(found)
        slips, lies, length = slips + count, lies + len(sure) - count, length + size
    print(
        f"{slips} slips and {lies} lies in {length:,} words: {100_000 * slips / length:.1f} slips in 100,000"
    )


def count_keyed(keys: Sequence[Path], cache: Path, show_from: float) -> None:
    tally: Counter[str] = Counter()
    for path in keys:
        key = json.loads(path.read_text(encoding="utf-8"))
        reported = check(path.parent / key["text"], [], cache)[0]
        later = {_plain(slip["quotes"][-1]) for slip in key["slips"]}
        cited = [{quote for quote in later if quote in _plain(_quotes(one))} for one in reported]
        sure = [own for one, own in zip(reported, cited, strict=True) if is_slip(one)]
        found, listed = len(set().union(*sure)), len(set().union(*cited))
        tally.update(planted=len(later), slips=found, in_any_list=listed, alarms=sure.count(set()))
        tally.update(others_listed=cited.count(set()) - sure.count(set()))
        print(f"{path.stem}: {'found' if found else 'in another list' if listed else 'missed'}", flush=True)
        for one in reported:
            if one["confidence"] >= show_from:
                show(one)
    print(json.dumps(tally))


def _quotes(found: Reported) -> str:
    return " ".join(one["quote"] for side in found["sides"] for one in side["evidence"])


def _plain(text: str) -> str:
    return " ".join(words(text))


def count_planted(books: Sequence[Path], cache: Path, name: str) -> None:
    lines = (DATA / f"slips_{name}.jsonl").read_text(encoding="utf-8").splitlines()
    everything = [json.loads(line) for line in lines]
    found: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for book in books:
        plants = [plant for plant in everything if plant["book"] == title(book)]
        reported = check(book, plants, cache)[0] if plants else []
        for plant in plants:
            tried[plant["kind"]] += 1
            if is_found(plant, reported):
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
    parser.add_argument("measure", choices=("books", "stories", "plant"))
    parser.add_argument("files", type=Path, nargs="+", help="manuscripts; for stories, their keys")
    parser.add_argument("--set", choices=SETS, default=SETS[0], help="which slips to plant")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses and the models' answers in")
    parser.add_argument("--show-from", type=float, default=2, metavar="CONFIDENCE", help="print these slips")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = args.cache or Path(scratch)
        if args.measure == "plant":
            count_planted(args.files, cache, args.set)
        else:
            (count_keyed if args.measure == "stories" else count_untouched)(args.files, cache, args.show_from)


if __name__ == "__main__":
    main()
