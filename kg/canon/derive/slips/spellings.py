"""A name that is spelled two ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.canon.derive.slips.cues import matches
from kg.canon.derive.slips.values import CheckedStory, FoundSlip, SlipSide
from kg.canon.derive.timeline import TimedSpan
from kg.model.names import GIVEN_NAMES, TITLES
from kg.model.slips import SlipKind
from kg.model.vocabulary import EntityType

_SURE = 0.85
_LIKELY = 0.65
_DOUBTFUL = 0.4
_SHORTEST = 4
# Two names that are both in steady use belong to two people.
_RARE = 3
_RARE_SHARE = 0.1
_SMALL_CAST = 20

_CAPITALISED = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]+")
_WORD = re.compile(r"[^\W\d_]+")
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


def spelled_two_ways(telling: CheckedStory) -> Iterator[FoundSlip]:
    text = "\n".join(stage.scene.text for stage in telling.stages)
    counts = Counter(_CAPITALISED.findall(text))
    owners = _owners(telling)
    variants: dict[str, list[str]] = defaultdict(list)
    for rare, usual in _alike(counts, owners):
        # A word that also comes in lower case is no name.
        if not re.search(rf"{rare.lower()}\b(?<=\b.{{{len(rare)}}})", text):
            variants[usual].append(rare)
    for usual, rares in variants.items():
        yield _finding(telling, usual, rares, owners, counts)


def _owners(telling: CheckedStory) -> dict[str, str]:
    """For each word of a name, the entity that goes by it most."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for key, member in telling.cast.members.items():
        for name, use in member.names.items():
            for word in _CAPITALISED.findall(name):
                if len(word) >= _SHORTEST and word.lower() not in TITLES:
                    uses[word][telling.who(key)] += use.uses
    return {word: found.most_common(1)[0][0] for word, found in uses.items()}


def _alike(counts: Mapping[str, int], owners: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """(a rare spelling, the usual one)"""
    names = sorted((word for word in owners if word in counts), key=lambda word: (-counts[word], word))
    for word, count in counts.items():
        if len(word) < _SHORTEST or word.lower() in TITLES:
            continue
        near = process.extract(word, names, scorer=OSA.distance, score_cutoff=2, limit=None)
        for usual, distance, _ in near:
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


def _is_close(one: str, other: str, distance: float) -> bool:
    return (distance == 1 and one[0] == other[0]) or _sound(one) == _sound(other)


def _is_derived(one: str, other: str) -> bool:
    """A family in the plural, a woman of it, or a people from its land."""
    short, long = sorted((one, other), key=len)
    is_suffixed = any(long == short + ending for ending in _DERIVED) and long[-1] != short[-1]
    return is_suffixed or _INFLECTION.sub("", one) == _INFLECTION.sub("", other)


def _sound(word: str) -> str:
    word = word.lower()
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word


def _finding(
    telling: CheckedStory, usual: str, rares: list[str], owners: Mapping[str, str], counts: Mapping[str, int]
) -> FoundSlip:
    spots = {word: list(_uses(telling, word)) for word in rares}
    first = next(_uses(telling, usual))
    return FoundSlip(
        SlipKind.SPELLING,
        owners[usual],
        usual,
        f"{usual} is also spelled {' and '.join(rares)}",
        max(_confidence(telling, usual, rare, spots[rare], owners, counts) for rare in rares),
        [
            SlipSide(usual, [telling.stage(first).sentence_at(first.start)], entity=owners[usual]),
            *(SlipSide(rare, _sentences(telling, spots[rare]), entity=owners.get(rare)) for rare in rares),
        ],
    )


def _uses(telling: CheckedStory, word: str) -> Iterator[TimedSpan]:
    pattern = re.compile(rf"{word}(?![a-zß-ÿ])")
    return (TimedSpan(stage.scene, *match.span()) for stage, match in matches(telling.stages, pattern))


def _sentences(telling: CheckedStory, spots: list[TimedSpan]) -> list[TimedSpan]:
    return list(dict.fromkeys(telling.stage(spot).sentence_at(spot.start) for spot in spots))


def _confidence(
    telling: CheckedStory,
    usual: str,
    rare: str,
    spots: list[TimedSpan],
    owners: Mapping[str, str],
    counts: Mapping[str, int],
) -> float:
    # In speech it may be an accent. In one sentence with the other it is meant.
    is_spoken = all(telling.stage(spot).line_at(spot.start) for spot in spots)
    is_contrasted = any(usual in _WORD.findall(spot.quote or "") for spot in _sentences(telling, spots))
    company = [_company(telling, word) for word in (rare, usual)]
    if is_contrasted or _is_another(telling, owners.get(rare), owners[usual], company[0] - company[1]):
        return _DOUBTFUL
    is_established = counts[usual] > _RARE and counts[usual] >= 2 * counts[rare]
    # A short story has no room to establish a name, nor for two so alike by chance.
    is_odd_one = is_established or len(owners) <= _SMALL_CAST
    is_person = telling.cast.members[owners[usual]].type is EntityType.CHARACTER
    if _sound(rare) == _sound(usual) and (is_odd_one or is_person):
        return _SURE if is_established and not is_spoken else _LIKELY
    if company[0] & company[1]:
        return _LIKELY
    are_two_names = rare.lower() in GIVEN_NAMES or len(usual) <= _SHORTEST
    return _LIKELY if is_odd_one and not is_spoken and not are_two_names else _DOUBTFUL


def _company(telling: CheckedStory, word: str) -> set[str]:
    """The other words of the names that have this one."""
    names = (
        _CAPITALISED.findall(name)
        for member in telling.cast.members.values()
        for name in member.names
        if word in name
    )
    return {part for parts in names if word in parts for part in parts if part.lower() not in TITLES} - {word}


def _is_another(telling: CheckedStory, bearer: str | None, owner: str, own_company: set[str]) -> bool:
    """The rare spelling is of another kind of entity, or comes with a name that the usual one never has."""
    members = telling.cast.members
    return (
        bearer is not None
        and bearer != owner
        and bool(own_company or members[bearer].type is not members[owner].type)
    )
