"""A name that is spelled two ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.canon.derive.cast import CastMember
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.model.names import GIVEN_NAMES, TITLES
from kg.model.slips import SlipKind
from kg.model.text import CAPITALISED_WORD, words
from kg.model.vocabulary import EntityType
from kg.runtime.memo import Uncompared, memoize_each, memoize_last

_SURE = 0.85
_LIKELY = 0.65
_DOUBTFUL = 0.35
_UNLIKELY = 0.2
_SHORTEST = 4
# Two names that are both in steady use belong to two people.
_RARE = 3
_RARE_SHARE = 0.1
_SMALL_CAST = 20

# Letters that a writer's ear takes for the same.
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("ph|v", "f"), ("ck|c(?![eiyh])|q", "k"), ("z|c(?=[eiy])", "s"), ("(?<=[aeo])w", "u"),
        ("y|ie$|ey$", "i"), (r"(.)\1", r"\1"), ("(?<=[^cst])h", ""), ("(?<=[^aeiou])e$", ""),
        ("ae(?=l$)", "e"), ("ai(?=l$)", "a"),
    )
]  # fmt: skip
_DERIVED = ("s", "es", "n", "an", "ish")
# A Slavic surname's feminine and plural, and the plural of a word in -sman.
_INFLECTION = re.compile(r"(?<=....(?:[oóeéë]v|[ií]n))[as]$|(?<=...sm)[ae]n$")


def spelled_two_ways(story: CheckedStory) -> Iterator[FoundSlip]:
    return _spelled_two_ways(story.details, list(story.cast.members.values()), Uncompared(story))


@memoize_last
def _spelled_two_ways(
    _details: DetailedStory, _members: list[CastMember], checked: Uncompared[CheckedStory]
) -> Iterator[FoundSlip]:
    """Of the story, it reads only the details, their scenes and the entities."""
    story = checked.value
    uses = story.details.words.capitalised
    counts = {word: use.count for word, use in uses.items()}
    owners = _owners(story)
    variants: dict[str, list[str]] = defaultdict(list)
    for rare, usual in _alike(counts, frozenset(owners)):
        # A word that also comes in lower case is no name.
        if not uses[rare].is_ordinary:
            variants[usual].append(rare)
    parts = _name_parts([name for member in story.cast.members.values() for name in member.names])
    for usual, rares in variants.items():
        yield _slip(story, usual, rares, owners, counts, parts)


def _owners(story: CheckedStory) -> dict[str, str]:
    """For each word of a name, the entity that goes by it most."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for key, member in story.cast.members.items():
        for name, use in member.names.items():
            for word in CAPITALISED_WORD.findall(name):
                if len(word) >= _SHORTEST and word.lower() not in TITLES:
                    uses[word][story.who(key)] += use.uses
    return {word: found.most_common(1)[0][0] for word, found in uses.items()}


@memoize_last
def _alike(counts: Mapping[str, int], in_names: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Each rare spelling, with the usual one."""
    near = _near_names(counts, in_names)
    for word, count in counts.items():
        for usual, distance in sorted(near.get(word, ()), key=lambda one: (one[1], -counts[one[0]], one[0])):
            is_rarer = (count, usual) < (counts[usual], word)
            is_rare = count <= max(_RARE, _RARE_SHARE * counts[usual])
            if (
                distance
                and is_rarer
                and is_rare
                and _is_close(word, usual, distance)
                and not _is_derived(word, usual)
            ):
                yield word, usual
                break


def _near_names(words: Collection[str], in_names: frozenset[str]) -> dict[str, list[tuple[str, float]]]:
    """For each word, the words of names that are at most two letters from it, with their distances."""
    names = _in_order(in_names.intersection(words))
    return {
        word: _near(word, names) for word in words if len(word) >= _SHORTEST and word.lower() not in TITLES
    }


@memoize_last
def _in_order(names: frozenset[str]) -> list[str]:
    """The same list while they stay the same, which is quick to compare."""
    return sorted(names)


@memoize_each
def _near(word: str, names: list[str]) -> list[tuple[str, float]]:
    found = process.extract(word, names, scorer=OSA.distance, score_cutoff=2, limit=None)
    return [(name, distance) for name, distance, _ in found]


def _is_close(one: str, other: str, distance: float) -> bool:
    return (distance == 1 and one[0] == other[0]) or _sound(one) == _sound(other)


def _is_derived(one: str, other: str) -> bool:
    """A family in the plural, a woman of it, or a people from its land."""
    short, long = sorted((one, other), key=len)
    is_suffixed = any(long == short + ending for ending in _DERIVED) and long[-1] != short[-1]
    return is_suffixed or _INFLECTION.sub("", one) == _INFLECTION.sub("", other)


@lru_cache(maxsize=65_536)
def _sound(word: str) -> str:
    word = word.lower()
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word


def _slip(
    story: CheckedStory,
    usual: str,
    rares: list[str],
    owners: Mapping[str, str],
    counts: Mapping[str, int],
    parts: Mapping[str, set[str]],
) -> FoundSlip:
    spans = {word: list(_uses(story, word)) for word in rares}
    first = next(_uses(story, usual))
    return FoundSlip(
        SlipKind.SPELLING,
        owners[usual],
        usual,
        f"{usual} is also spelled {' and '.join(rares)}",
        max(_confidence(story, usual, rare, spans[rare], owners, counts, parts) for rare in rares),
        [
            FoundSide(usual, [story.scene_of(first).sentence_at(first.start)], entity=owners[usual]),
            *(FoundSide(rare, _sentences(story, spans[rare]), entity=owners.get(rare)) for rare in rares),
        ],
    )


def _uses(story: CheckedStory, word: str) -> Iterator[TimedSpan]:
    places = story.details.words.capitalised[word].places
    return (TimedSpan(story.scenes[index].scene, at, at + len(word)) for index, at in places)


def _sentences(story: CheckedStory, spans: list[TimedSpan]) -> list[TimedSpan]:
    return list(dict.fromkeys(story.scene_of(span).sentence_at(span.start) for span in spans))


def _confidence(
    story: CheckedStory,
    usual: str,
    rare: str,
    spans: list[TimedSpan],
    owners: Mapping[str, str],
    counts: Mapping[str, int],
    parts: Mapping[str, set[str]],
) -> float:
    # In speech it may be an accent. In one sentence with the other it is meant.
    is_spoken = all(story.scene_of(span).line_at(span.start) for span in spans)
    is_contrasted = any(usual.lower() in words(span.quote or "") for span in _sentences(story, spans))
    other_parts = [parts.get(word, set()) for word in (rare, usual)]
    if is_contrasted or _is_another(story, owners.get(rare), owners[usual], other_parts[0] - other_parts[1]):
        return _UNLIKELY
    is_established = counts[usual] > _RARE and counts[usual] >= 2 * counts[rare]
    # A short story has no room to establish a name, nor for two so alike by chance.
    is_odd_one = is_established or len(owners) <= _SMALL_CAST
    is_person = story.cast.members[owners[usual]].type is EntityType.CHARACTER
    if _sound(rare) == _sound(usual) and (is_odd_one or is_person):
        return _SURE if is_established and not is_spoken else _LIKELY
    if other_parts[0] & other_parts[1]:
        return _LIKELY
    are_two_names = rare.lower() in GIVEN_NAMES or len(usual) <= _SHORTEST
    return _LIKELY if is_odd_one and not is_spoken and not are_two_names else _DOUBTFUL


@memoize_last
def _name_parts(names: list[str]) -> dict[str, set[str]]:
    """For each word of a name, the other words of the names that have it."""
    found: dict[str, set[str]] = defaultdict(set)
    for parts in map(CAPITALISED_WORD.findall, names):
        for word in parts:
            found[word].update(part for part in parts if part != word and part.lower() not in TITLES)
    return found


def _is_another(story: CheckedStory, bearer: str | None, owner: str, own_parts: set[str]) -> bool:
    """The rare spelling is of another kind of entity, or comes with a name that the usual one never has."""
    members = story.cast.members
    return (
        bearer is not None
        and bearer != owner
        and bool(own_parts or members[bearer].type is not members[owner].type)
    )
