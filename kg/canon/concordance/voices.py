"""What each character says, and what they call each other."""

from collections import Counter, defaultdict

from kg.canon.concordance.prose import Occurrence, as_hit, namings, visible_prose
from kg.canon.concordance.strips import count_by_chapter
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity, Named
from kg.model.concordance import Concordance, FormOfAddress
from kg.model.text import name_key


def line_occurrences(view_filter: ViewFilter, name: str) -> list[Occurrence]:
    """Each quoted span of a character's, in reading order."""
    ids = set(view_filter.cast.ids([view_filter.cast.find(name).id]))
    return [
        Occurrence(scene, line.start, line.end)
        for scene in visible_prose(view_filter)
        for line in scene.lines
        if line.speaker in ids
    ]


def lines_of(view_filter: ViewFilter, name: str) -> Concordance:
    found = line_occurrences(view_filter, name)
    hits = tuple(as_hit(view_filter, one, in_sentence=False) for one in found)
    return Concordance(hits, count_by_chapter(view_filter, found))


def count_lines(view_filter: ViewFilter) -> list[tuple[Named, int]]:
    """Everyone who speaks, with their number of lines, the most first."""
    stored = Counter(line.speaker for scene in visible_prose(view_filter) for line in scene.lines)
    counts: Counter[Named] = Counter()
    for key, count in stored.items():
        if speaker := view_filter.cast.named(key):
            counts[speaker] += count
    return counts.most_common()


def forms_of_address(view_filter: ViewFilter, name: str | None = None) -> list[FormOfAddress]:
    """Of everyone, or by and to one character. Each pair's forms stand together, in order of first use."""
    cast = view_filter.cast
    wanted = None if name is None else cast.find(name).id
    uses: dict[tuple[Named, Named, str], list[Occurrence]] = defaultdict(list)
    for scene in visible_prose(view_filter):
        for line in scene.lines:
            for start, end, entity in line.addresses:
                speaker, addressee = cast.named(line.speaker), cast.named(entity)
                if (
                    speaker
                    and addressee
                    and speaker != addressee
                    and wanted in (None, speaker.id, addressee.id)
                ):
                    found = Occurrence(scene, start, end)
                    uses[speaker, addressee, name_key(found.words)].append(found)
    forms = [
        FormOfAddress(
            speaker,
            addressee,
            found[0].words,
            len(found),
            as_hit(view_filter, found[0]),
            as_hit(view_filter, found[-1]),
            guessed=_is_guessed(cast.entities[addressee.id], found),
        )
        for (speaker, addressee, _), found in uses.items()
    ]
    rank = {key: n for n, key in enumerate(cast.entities)}
    return sorted(forms, key=lambda form: (rank[form.speaker.id], rank[form.addressee.id]))


def _is_guessed(addressee: Entity, uses: list[Occurrence]) -> bool:
    """A term such as "sir" does not say who is meant, so one use of it may be to somebody else."""
    is_doubtful_term = len(uses) == 1 and not namings(addressee, uses)
    return is_doubtful_term or all(one.line and one.line.guessed for one in uses)
