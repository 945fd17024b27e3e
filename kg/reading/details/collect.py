"""Fill in each scene's details."""

from collections.abc import Container, Mapping

from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.reading import ReadEntity
from kg.reading.book import Book, BookScene
from kg.reading.details import events, names, numbers, qualities, speech
from kg.reading.details.scene import DetailScene
from kg.reading.scene_cache import book_wide

_READERS = (
    qualities.colours_and_materials,
    qualities.sides,
    numbers.numbers,
    numbers.lapses_and_ordinals,
    numbers.implied_counts,
    numbers.dates,
    names.given_names,
    names.places,
    names.genders,
    events.acts,
    events.deaths,
    events.endings,
    speech.sayings,
    speech.learnings,
)


def find_details(book: Book) -> None:
    entities = book_wide(book.entities)
    found = [book.cache.run(_own_details, scene, entities) for scene in book.scenes]
    gone = frozenset(one.noun for details in found for one in details if _is_ending_or_lack(one))
    for scene, details in zip(book.scenes, found, strict=True):
        uses = book.cache.run(_uses, scene, entities, book_wide(gone))
        conditional = scene.voices.conditional
        scene.found.details = sorted(
            (
                one
                for one in (*details, *uses)
                if not any(start <= one.word[0] < end for start, end in conditional)
            ),
            key=lambda one: one.word,
        )


def _own_details(scene: BookScene, entities: Mapping[str, ReadEntity]) -> list[ReadDetail]:
    """Those that do not depend on the other scenes."""
    own = DetailScene(scene, entities)
    return [detail for read in _READERS for detail in read(own)]


def _uses(scene: BookScene, entities: Mapping[str, ReadEntity], gone: Container[str]) -> list[ReadDetail]:
    return list(events.uses(DetailScene(scene, entities), gone))


def _is_ending_or_lack(detail: ReadDetail) -> bool:
    is_lack = detail.aspect is Aspect.COUNT and detail.values == ("0",) and Cue.RELATIVE not in detail.cues
    return is_lack or detail.aspect is Aspect.ENDING
