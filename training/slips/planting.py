"""Plant labelled passages in stories that are taken to have no slip, and collect the checks' suspects."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.canon.derive.slips.checks import find_suspects
from kg.canon.derive.slips.suspects import Suspect
from kg.formats.manuscripts import read_manuscript
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText
from kg.model.progress import SILENT

FINE = "fine"
_NAMES = {
    "F": """Ilka Nora Greta Hester Lucia Mabel Odette Petra Rhoda Sylvia Tessa Una Vera Wanda Yvonne Zelda
        Bridget""",
    "M": """Oren Basil Conrad Dennis Edgar Felix Gordon Hugo Ivor Jasper Kenneth Lionel Martin Nigel Oscar
        Rupert Simon""",
    "X": """Hadrik Corwin Jabez Manning Wadgers Tolliver Dunstan Ferris Garrick Huxley Ingram Larkin Mercer
        Noakes Pruett Rudd Selby""",
}
MOST_PLANTS = 17
_GREETINGS = {
    "F": '"Good morning," said F. She sat down.',
    "M": '"Good morning," said M. He shut the door.',
    "X": '"Good morning," said X. He took off his hat.',
}
_IN_PASSING = ("F looked at the {}.", "Nobody mentioned the {}.", "M asked about the {}.")
_MOST_IN_PASSING = 9


@dataclass(frozen=True, slots=True)
class Plant:
    label: str
    noun: str | None
    passages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Example:
    suspect: Suspect
    # None for two passages of the host story.
    plant: Plant | None

    @property
    def is_slip(self) -> bool:
        return self.plant is not None and self.plant.label != FINE


def read_plants() -> Iterator[Plant]:
    for line in Path(__file__).with_name("plants.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            head, *passages = line.split(" | ")
            label, _, noun = head.partition(" ")
            yield Plant(label.replace("_", " "), noun or None, tuple(passages))


def examples(host: Path, plants: Sequence[Plant], cache: Path) -> Iterator[Example]:
    """A suspect that mixes two plants, or a plant and the host, has no label and is left out."""
    chapters = list(read_manuscript([host]).chapters)
    origins: list[tuple[Plant, int] | None] = [None for chapter in chapters for _ in chapter.scenes]
    for number, plant in enumerate(plants):
        for part, text in enumerate(_scenes(plant, number), -1):
            chapters.append(ChapterText(f"Chapter {len(chapters) + 1}", (SceneText(text),)))
            origins.append((plant, part))
    story = derive(
        StoryInputs({"book": next_draft("book", chapters, Draft(), ())}, ()), cache, SILENT
    ).checked
    for suspect in find_suspects(story):
        one, other = (origins[span.scene.index] for span in suspect.spans)
        if one is None and other is None:
            yield Example(suspect, None)
        elif one and other and (plant := one[0]) is other[0]:
            is_planted = plant.label == suspect.check and min(one[1], other[1]) == 0
            if is_planted or plant.label == FINE:
                yield Example(suspect, plant)


def _scenes(plant: Plant, number: int) -> list[str]:
    """One that brings in the people and the thing, and then the passages."""
    chance = random.Random(plant.passages[0])
    passing = chance.choices(_IN_PASSING, k=chance.randrange(_MOST_IN_PASSING)) if plant.noun else []
    people = "FMX" if re.search(r"\bX\b", " ".join(plant.passages)) else "FM"
    opening = " ¶ ".join([*map(_GREETINGS.get, people), *(line.format(plant.noun) for line in passing)])
    return [
        re.sub(r"\b[FMX]\b", lambda who: _NAMES[who[0]].split()[number], text).replace(" ¶ ", PARAGRAPH_BREAK)
        for text in (opening, *plant.passages)
    ]
