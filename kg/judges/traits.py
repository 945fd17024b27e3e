"""The lasting things about a subject that have only one value, and what a statement allows each to be."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from kg.judges import lexicon
from kg.judges.lexicon import either
from kg.judges.normal_form import NAME
from kg.judges.numbers import ORDINALS
from kg.judges.statements import ParsedStatement
from kg.model.text import words
from kg.model.vocabulary import Attribute

# More brothers or children than anyone has.
_MANY = 200
_INCHES_IN_FOOT = 12


@dataclass(frozen=True, slots=True)
class Trait:
    # In a writer's words: "eye colour".
    name: str
    # Two statements clash when no value suits both.
    allows: frozenset[Hashable]
    # Whom or what it is relative to, for a trait such as a family tie.
    towards: Hashable = None
    # It cannot change, so "was" and "is" clash as well.
    fixed: bool = False

    @property
    def key(self) -> Hashable:
        return self.name, self.towards


Reader = Callable[[re.Match[str]], Iterable[Trait]]
_READERS: list[tuple[re.Pattern[str], Reader]] = []


def _reads(pattern: str) -> Callable[[Reader], Reader]:
    """Call the function for each statement whose usual form starts with the pattern."""

    def register(reader: Reader) -> Reader:
        _READERS.append((re.compile(pattern), reader))
        return reader

    return register


@lru_cache(maxsize=65_536)
def traits_of(wording: ParsedStatement) -> dict[Hashable, Trait]:
    if not wording.unqualified:
        return {}
    found = [t for pattern, read in _READERS if (match := pattern.match(wording.form)) for t in read(match)]
    return {trait.key: trait for trait in (*_given(wording), *found) if trait.allows}


def _given(wording: ParsedStatement) -> Iterator[Trait]:
    """What the reader or the author set down beside the text."""
    said = wording.statement
    if said.value and not said.negated and not wording.negations:
        if said.attribute in (Attribute.EYE_COLOUR, Attribute.HAIR_COLOUR):
            yield Trait(str(said.attribute), _meanings(said.value, lexicon.SHADES))
        elif said.attribute in (Attribute.HEIGHT, Attribute.HANDEDNESS):
            yield Trait(str(said.attribute), _one(said.value.lower()))
        elif said.attribute in (Attribute.BIRTHPLACE, Attribute.KILLER) and re.fullmatch(NAME, said.value):
            yield Trait(str(said.attribute), _name_parts(said.value), fixed=True)


def _one(value: Hashable) -> frozenset[Hashable]:
    return frozenset({value})


def _meanings(text: str, table: Mapping[str, frozenset[str]]) -> frozenset[Hashable]:
    return frozenset(meaning for word in words(text) for meaning in table.get(word, ()))


def _name_parts(name: str) -> frozenset[Hashable]:
    """Two names may be one person's if they share a word."""
    return frozenset(words(name)) - lexicon.TITLES


def _between(least: int, most: int = _MANY) -> frozenset[Hashable]:
    return frozenset(range(least, min(most, _MANY) + 1))


_IS = r"(?:is|was) "
_HAS = r"(?:has|had) "
_ADJECTIVES = r"(?:(?!(?:an?|the|no|not|with|of|in|for|to)\b)[\w-]+,? )"
_DEGREE = r"(?:(?:very|quite|rather|extremely|unusually|remarkably) )?"


@_reads(rf"{_HAS}(?P<looks>{_ADJECTIVES}{{1,7}}(?:hair|eyes))\b")
def _colours(match: re.Match[str]) -> Iterator[Trait]:
    for look, part in re.findall(r"(.+?) (hair|eyes)\b", match["looks"]):
        # "Red-rimmed" eyes and "grey-streaked" hair keep their own colour.
        look = re.sub(r"\w+-(?:rimmed|streaked|flecked|ringed|tipped)", "", look)
        shades = _meanings(look, lexicon.SHADES) or _meanings(look, lexicon.TONES[part])
        yield Trait("hair colour", shades) if part == "hair" else Trait("eye colour", shades, fixed=True)


@_reads(rf"{_HAS}{_DEGREE}(?:(?P<light>pale|fair|white|ivory)|dark|black|brown|ebony)(?: brown)? skin$")
def _skin(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("skin colour", _one(bool(match["light"])))


@_reads(rf"{_HAS}(?:(?P<none>no)|{_ADJECTIVES}+) ?hair$")
def _hair(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("head of hair", _one(bool(match["none"])))
    yield Trait("hair texture", _meanings(match[0], lexicon.HAIR_TEXTURES))


@_reads(rf"{_IS}(?:an? )?{_DEGREE}(?P<height>tall|short|tiny|petite|towering)(?:$|,| and | (?:wo)?man$)")
def _stature(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("height", _one("tall" if match["height"] in ("tall", "towering") else "short"))


@_reads(rf"{_IS}(?P<feet>\d) f(?:ee|oo)t(?: (?:and )?(?P<inches>\d\d?)(?: inch(?:es)?)?)?(?: tall)?$")
def _measured_height(match: re.Match[str]) -> Iterator[Trait]:
    inches = int(match["feet"]) * _INCHES_IN_FOOT + int(match["inches"] or 0)
    yield Trait("height", _between(inches, inches + 1), towards="measured")


@_reads(rf"{_IS}(?P<hand>left|right)-handed$")
def _handedness(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("handedness", _one(match["hand"]), fixed=True)


@_reads(rf"{_IS}(?:an? )?(?:(?P<male>man|male|boy)|woman|female|girl)$")
def _sex(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("sex", _one(bool(match["male"])))


@_reads(rf"{_IS}(?:an? )?(?:(?:young|old|full-blooded|pure-blooded) )?(?P<people>{either(lexicon.PEOPLES)})$")
def _species(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("species", lexicon.PEOPLES[match["people"]])


@_reads(r"(?:was born|birthday is|is a native) (?P<rest>(?:in|at|on|of) .+)")
def _birth(match: re.Match[str]) -> Iterator[Trait]:
    rest = match["rest"]
    months = re.findall(lexicon.MONTHS, rest)
    yield Trait("month of birth", frozenset(months), fixed=True)
    yield Trait("season of birth", _meanings(rest, lexicon.SEASONS), fixed=True)
    yield Trait("year of birth", frozenset(re.findall(r"\b\d{3,4}\b", rest)), fixed=True)
    if months:
        yield Trait("birthday", frozenset(re.findall(r"\b(\d\d?)(?:st|nd|rd|th)?\b", rest)), fixed=True)
    elif rest == "at sea":
        yield Trait("birthplace", _one(rest), fixed=True)
    elif place := re.match(rf"(?:in|at|of) (?:the \w+ of )?({NAME}(?:, {NAME})*)(?: in \d+)?$", rest):
        yield Trait("birthplace", _name_parts(place[1]), fixed=True)


_SKILLED = "swimmer|rider|shot|archer|cook|singer|dancer|liar|swordsman|fighter"


@_reads(rf"(?:is|comes) from (?P<place>{NAME})$")
def _homeland(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("place of origin", _name_parts(match["place"]))


@_reads(rf"is an? {_DEGREE}(?P<level>{either(lexicon.SKILL_LEVELS)}) (?P<doer>{_SKILLED})$")
def _skill(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait(f"skill as {match['doer']}", frozenset(lexicon.SKILL_LEVELS[match["level"]]))


_DOERS = {
    "killed": "killer",
    "founded": "founder",
    "forged": "maker",
    "built": "builder",
    "written": "author",
}


@_reads(rf"was (?P<deed>{either(_DOERS)}) (?:by (?P<doer>{NAME})|in (?:the year )?(?P<year>\d+))$")
def _done_once(match: re.Match[str]) -> Iterator[Trait]:
    if match["doer"]:
        yield Trait(_DOERS[match["deed"]], _name_parts(match["doer"]), fixed=True)
    else:
        yield Trait("year", _one(match["year"]), match["deed"], fixed=True)


@_reads(
    r"(?:(?P<kind>(?:real|true|birth|first|middle|last|maiden|family) name|surname|capital)"
    rf"|(?P<parent>mother|father)(?:'s name)?) {_IS}(?:named )?(?P<name>{NAME})$"
)
def _named(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait(match["kind"] or f"{match['parent']}'s name", _name_parts(match["name"]), fixed=True)


@_reads(rf"{_IS}(?P<other>{NAME})'s (?:(?P<rank>{lexicon.SENIORITY}) )?(?P<tie>{either(lexicon.TIES)})$")
def _family_tie(match: re.Match[str]) -> Iterator[Trait]:
    other = tuple(words(match["other"]))
    yield Trait("family tie", frozenset(lexicon.TIES[match["tie"]]), other, fixed=True)
    if match["rank"] in ("elder", "older", "big", "younger", "little"):
        yield Trait("order of birth", _one(match["rank"] in ("younger", "little")), other, fixed=True)


@_reads(rf"{_IS}(?:(?:much|\w+ years?) )?(?P<more>older|younger|taller|shorter) than (?P<other>.+)")
def _comparison(match: re.Match[str]) -> Iterator[Trait]:
    name = "order of birth" if match["more"] in ("older", "younger") else "height"
    yield Trait(name, _one(match["more"] in ("younger", "shorter")), tuple(words(match["other"])))


_PLACES_IN_FAMILY = {word: _one(number) for word, number in ORDINALS.items()}
_PLACES_IN_FAMILY |= dict.fromkeys(("eldest", "oldest", "firstborn", "only"), _one(1))
_PLACES_IN_FAMILY |= dict.fromkeys(("youngest", "middle"), _between(2))


@_reads(
    rf"{_IS}(?:the |an? |{NAME}'s )(?P<place>{either(_PLACES_IN_FAMILY)})(?: of (?P<count>\d{{1,2}}))?"
    rf"(?: (?P<among>child|son|daughter|sibling|brother|sister)(?:s|ren)?)?"
    rf"(?: of {NAME}| (?:in|of) \w+ family)?$"
)
def _birth_order(match: re.Match[str]) -> Iterator[Trait]:
    among = {"son": "brother", "daughter": "sister", "child": "sibling"}.get(match["among"], match["among"])
    if among or match["place"] not in ORDINALS:
        among = among or "sibling"
        yield Trait("order of birth", _PLACES_IN_FAMILY[match["place"]], among, fixed=True)
    if among == "sibling":
        others = int(match["count"]) - 1 if match["count"] else 0 if match["place"] == "only" else None
        yield Trait("number of siblings", _between(1) if others is None else _one(others))
    elif among and 1 not in _PLACES_IN_FAMILY[match["place"]]:
        yield Trait("number of siblings", _between(1))


_FAMILIES = {"siblings": ("brother", "sister"), "children": ("son", "daughter")}
_RELATIVES = re.compile(
    rf"(?:(?P<count>\d{{1,3}}|no|an?|many|several) )?(?:(?P<rank>{lexicon.SENIORITY}|young|grown|baby) )?"
    rf"(?P<kin>brother|sister|sibling|son|daughter|child)(?:s|ren)?(?:,? (?:named )?{NAME})?"
)


@_reads(rf"{_HAS}(?:only )?(?P<all>.*(?:brother|sister|sibling|son|daughter|child).*)")
def _family_size(match: re.Match[str]) -> Iterator[Trait]:
    for relatives in filter(None, map(_RELATIVES.fullmatch, match["all"].split(" and "))):
        count, rank, kin = relatives.group("count", "rank", "kin")
        if count == "no" and rank:
            continue
        number = 0 if count == "no" else int(count) if count and count.isdigit() else None
        least, most = (1, _MANY) if number is None else (number, _MANY if rank else number)
        for family, members in _FAMILIES.items():
            if kin in members:
                yield Trait(f"number of {kin}s", _between(least, most))
                yield Trait(f"number of {family}", _between(least))
            elif family.startswith(kin):
                yield Trait(f"number of {family}", _between(least, most))
                yield from (Trait(f"number of {member}s", _between(0, most)) for member in members)
        if rank in ("elder", "older") and kin not in _FAMILIES["children"]:
            yield Trait("order of birth", _between(2), "sibling", fixed=True)


@_reads(rf"{_IS}(?:{NAME}'s (?:(?P<sibling>brother|sister|twin)|mother|father|parent)|a (?P<twin>twin))$")
def _family_implied(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait(
        "number of siblings" if match["sibling"] or match["twin"] else "number of children", _between(1)
    )


@_reads(
    r"(?P<never>(?:has |was )?never (?:been )?(?:married|wed))$"
    rf"|{_IS}(?:a widow(?:er)?|widowed|divorced|married|{NAME}'s (?:wife|husband|spouse|widow(?:er)?))$"
    r"|has a (?:wife|husband)\b"
)
def _marriage(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("marital history", _one(bool(match["never"])), fixed=True)


@_reads(
    r"(?P<orphan>is an orphan)$|(?:both )?(?:parents|mother|father) (?:is|are) (?:both )?(?:alive|living)$"
    r"|lives with (?:his|her|their) (?:parents|mother|father)$"
)
def _parents(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("parents' fate", _one(bool(match["orphan"])))


@_reads(rf"{_HAS}(?:only )?(?P<count>\d+) (?P<thing>{either(lexicon.FIXED_IN_NUMBER)})s?$")
def _count(match: re.Match[str]) -> Iterator[Trait]:
    thing = "feet" if match["thing"] in ("foot", "feet") else f"{match['thing']}s"
    yield Trait(f"number of {thing}", _one(match["count"]))


@_reads(rf"(?=.*\b(?:{lexicon.LASTING_MARK})).*\b(?P<side>left|right) (?:{either(lexicon.BODY)})\b")
def _side(match: re.Match[str]) -> Iterator[Trait]:
    small = {"a", "an", "the", "his", "her", "their", "on", "in", "across", "over", "down", match["side"]}
    yield Trait(
        "side of the body", _one(match["side"]), tuple(w for w in words(match.string) if w not in small)
    )


@_reads(r"(?:is|lies|stands) (?:to the )?(?P<way>north|south|east|west) of (?P<other>.+)")
def _bearing(match: re.Match[str]) -> Iterator[Trait]:
    axis = match["way"] in ("north", "south")
    yield Trait("direction", _one(match["way"]), (axis, *words(match["other"])))


@_reads(rf"{_IS}(?:made|built|forged|carved) (?:of|from) (?P<stuff>(?:\w+ )?\w+)$")
def _material(match: re.Match[str]) -> Iterator[Trait]:
    yield Trait("material", _meanings(match["stuff"], lexicon.MATERIALS), fixed=True)
