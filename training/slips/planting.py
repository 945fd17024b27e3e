"""Add labelled passages to stories that are taken to have no slip, and label the pairs of passages."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.formats.manuscripts import read_manuscript
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText
from kg.model.progress import SILENT
from training.slips.labels import FINE, Continuation, Plant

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
class Label:
    is_slip: bool
    # What was added to make the pair. None for a chance pair.
    source: Plant | Continuation | None = None


@dataclass(frozen=True, slots=True)
class Host:
    """A story, as the checks see it, after passages were added."""

    name: str
    story: CheckedStory
    # For each scene: the plant or continuation that it is from, and which of its passages or wordings.
    origins: Sequence[tuple[Plant | Continuation, int] | None]

    @property
    def wording(self) -> int:
        """Which wording of its continuations it has."""
        return next((one[1] for one in self.origins if one and isinstance(one[0], Continuation)), 0)

    def source(self, span: TimedSpan) -> Plant | Continuation | None:
        origin = self.origins[span.scene.index]
        return origin[0] if origin else None

    def label(self, earlier: TimedSpan, later: TimedSpan) -> Label | None:
        """None if it is not known, as for a pair that mixes two plants."""
        match self.origins[earlier.scene.index], self.origins[later.scene.index]:
            case None, None:
                return Label(False)
            case None, (Continuation() as added, wording):
                if earlier.overlaps(added.earlier):
                    return Label(wording == 0, added)
                # The story may tell the same thing twice, so a slip may contradict other sentences too.
                return None if wording == 0 else Label(False)
            case (Plant() as plant, first), (other, last) if plant is other:
                if plant.label == FINE:
                    return Label(False, plant)
                if first == 0 and last == len(plant.passages) - 1:
                    return Label(True, plant)
        return None


def host(
    path: Path, plants: Sequence[Plant], continuations: Sequence[Continuation], wording: int, cache: Path
) -> Host:
    """`wording` says which wording of each continuation to add."""
    chapters = list(read_manuscript([path]).chapters)
    origins: list[tuple[Plant | Continuation, int] | None] = [None for one in chapters for _ in one.scenes]
    added: list[tuple[str, Plant | Continuation, int]] = [
        (one.wordings[wording], one, wording) for one in continuations if wording < len(one.wordings)
    ]
    for number, plant in enumerate(plants):
        added += ((text, plant, part) for part, text in enumerate(_scenes(plant, number), -1))
    for text, source, part in added:
        chapters.append(ChapterText(f"Chapter {len(chapters) + 1}", (SceneText(text),)))
        origins.append((source, part))
    inputs = StoryInputs({"book": next_draft("book", chapters, Draft(), ())}, ())
    return Host(path.stem, derive(inputs, cache, SILENT).checked, origins)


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
