"""Draw candidate facts and excerpts from books, for a judge to mark as JUDGING.md says."""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from kg.formats.manuscripts import read_manuscript
from kg.model.reading import SceneInput
from kg.reading.claims.context import SceneContext
from kg.reading.claims.selection import find_excerpt_candidates, kept_candidates, read_candidates
from kg.reading.encoder.linear import Features
from kg.reading.pipeline import resolved_book
from training.acceptance import Item, rounded
from training.examples import PARSES
from training.score import is_held_out_name
from training.sheets import read_sheet, sheet_names

_BEFORE, _AFTER = 600, 120  # characters
_OPENING = 40
# Under the present model, a candidate less likely than this is not worth a judge's time.
_LEAST_CHANCE = 0.2


def items_in(scenes: list[SceneInput]) -> tuple[list[Item], list[Item]]:
    """The candidate facts and the candidate excerpts."""
    book = resolved_book(scenes, cache_folder=PARSES)
    read = read_candidates(book)
    facts = [
        _item(one.context, one.subject.entity, one.quote(), one.features)
        | {"text": one.statement.text, "voice": one.attribution.claimants[0].voice}
        for one in read.candidates
        if one.chance >= _LEAST_CHANCE
    ]
    excerpts = [
        _item(one.context, one.excerpt.entity, (one.excerpt.start, one.excerpt.end), one.features)
        for one in find_excerpt_candidates(read, kept_candidates(book, read))
    ]
    return facts, excerpts


def _item(context: SceneContext, entity: str, span: tuple[int, int], features: Features) -> Item:
    text, (start, end) = context.scene.parsed.text, span
    parts = text[max(0, start - _BEFORE) : start], text[start:end], text[end : end + _AFTER]
    narrator = context.scene.narrator and context.entities[context.scene.narrator].names[0]
    return {
        "subject": " / ".join(context.entities[entity].names[:3]),
        "narrator": narrator,
        **{
            name: " ".join(part.split())
            for name, part in zip(("before", "quote", "after"), parts, strict=True)
        },
        "features": rounded(features),
    }


def scenes_of(book: Path) -> Iterator[SceneInput]:
    for number, chapter in enumerate(read_manuscript([book]).chapters):
        yield from (SceneInput(scene.text, number, chapter.title, scene.voices) for scene in chapter.scenes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, nargs="+")
    parser.add_argument("--facts", type=int, default=300, help="how many to draw from a book")
    parser.add_argument("--excerpts", type=int, default=120, help="how many to draw from a book")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    # The network is too sure of the sentences that it was trained on, so they are left out.
    passages = (passage for name in sheet_names() for passage in read_sheet(name))
    trained = "\n".join(passage.text for passage in passages if not is_held_out_name(passage.name))
    for book in options.books:
        found = items_in(list(scenes_of(book)))
        for items, count in zip(found, (options.facts, options.excerpts), strict=True):
            unseen = (one for one in draw.sample(items, len(items)) if one["quote"][:_OPENING] not in trained)
            for one, _ in zip(unseen, range(count), strict=False):
                print(json.dumps({"source": book.stem, **one}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
