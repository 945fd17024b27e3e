"""Find the statements that a decision meant, however today's reader words, files and quotes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from rapidfuzz import fuzz

from kg.canon.base.terms import terms
from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.excerpts import FiledExcerpt
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import plain_wording
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.judges.attributes import interpret
from kg.model.decisions import Basis, Quoted, Wording
from kg.model.entries import Anchor, Who
from kg.model.reading import Statement, Voice
from kg.model.vocabulary import BOND_CATEGORIES, Category

Item = Assertion | FiledExcerpt
Terms = frozenset[str]

# The kinds of item. An entry is a fact of the author's.
FACT, CLAIM, BELIEF, EXCERPT, ENTRY = "fact", "claim", "belief", "excerpt", "entry"
_BY_VOICE = {Voice.NARRATED: FACT, Voice.SAID: CLAIM, Voice.BELIEVED: BELIEF}

# How alike, out of 100, a sentence is to what it was before a light edit.
_LIGHT_EDIT = 70
# A statement whose quote is unknown is found in one with up to this many times its words.
_MOST_GROWTH = 4
_DENIALS = frozenset(terms("no not never nor"))
_NEARBY = (
    (Category.LIFE, Category.EVENT, Category.PAST),
    BOND_CATEGORIES,
    (Category.LOOKS, Category.DESCRIPTION, Category.AGE),
    (Category.WHEREABOUTS, Category.POSSESSION, Category.ORIGIN),
    (Category.ROLE, Category.TRAIT, Category.ABILITY, Category.AIM),
)


@dataclass(frozen=True, slots=True)
class _Gist:
    """A statement as it is compared. Its terms leave out its subject's names."""

    statement: Statement
    other: str | None
    wording: str
    stated: Terms
    # Of the quote's own words that state it.
    marked: Terms


@dataclass(frozen=True, slots=True)
class _Candidate:
    item: Item
    kind: str
    gist: _Gist


@dataclass(frozen=True, slots=True)
class _Meant:
    subject: str
    gist: _Gist
    beside: tuple[_Gist, ...]


@dataclass(frozen=True, slots=True)
class Search:
    """The kinds of item that a decision was made on, and those that another reader may have made of them."""

    kinds: Collection[str]
    others: Collection[str] = ()
    # Outside its quotes, also find other wordings of the same thing, and not only when nothing else is found.
    every_wording: bool = False


class Recogniser:
    def __init__(
        self, items: Iterable[Item], timeline: Timeline, cast: Cast, identities: Identities, rulings: Rulings
    ) -> None:
        self._timeline = timeline
        self._cast = cast
        self._identities = identities
        self._items: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            self._items[identities.survivor(item.subject or "")].append(item)
        self._bases: dict[str, list[Basis]] = defaultdict(list)
        for basis in rulings.of(Basis):
            self._bases[basis.key].append(basis)
        self._candidates = cache(self._candidates_of)
        self._names = cache(self._names_of)

    def who(self, entity: Who | None) -> str | None:
        member = self._cast.find(entity) if entity else None
        return self._identities.survivor(member.id) if member else None

    def bases(self, key: str) -> list[Basis]:
        return self._bases.get(key, [])

    def worded(self, wording: Wording, search: Search) -> set[Item]:
        everywhere = wording.quote is None
        return {
            item for basis in self._of(wording) for item in self.find(basis, search, everywhere=everywhere)
        }

    def is_quoted(self, wording: Wording) -> bool:
        """Whether the text still has a sentence that it was read from."""
        return any(map(self.has_quote, self._of(wording)))

    def has_quote(self, basis: Basis) -> bool:
        return any(self._timeline.find(Anchor(scene=one.scene, quote=one.quote)) for one in basis.quotes)

    def find(self, basis: Basis, search: Search, *, everywhere: bool) -> set[Item]:
        """In the basis's quotes. With `everywhere`, also wherever else the same is said."""
        if not (meant := self._meant(basis)):
            return set()
        found = [one for quoted in basis.quotes for one in self._in_quote(meant, quoted, search)]
        if everywhere:
            pool = self._candidates(meant.subject)
            own = [one for one in pool if one.kind in search.kinds]
            found += [one for one in own if one.gist.wording == meant.gist.wording]
            if search.every_wording or not found:
                found += [one for one in own if _says_the_same(meant, one.gist)]
            # Format 1 kept no quote of what was removed.
            if search.every_wording and not basis.quotes and basis in self.bases(basis.key):
                kinds = {*search.kinds, *{EXCERPT}.intersection(search.others)}
                found += [one for one in pool if one.kind in kinds and _includes(meant, one.gist)]
            wordings = {one.gist.wording for one in found if one.kind in search.kinds}
            found += [one for one in own if one.gist.wording in wordings]
        return {one.item for one in found}

    def _of(self, wording: Wording) -> list[Basis]:
        """One that was written by hand in a story file may have no basis."""
        subject = self.who(wording.entity)
        bases = [basis for basis in self.bases(wording.text) if self.who(basis.entity) == subject]
        if wording.quote:
            narrowed = (
                basis.model_copy(
                    update={"quotes": tuple(q for q in basis.quotes if q.quote == wording.quote)}
                )
                for basis in bases
            )
            bases = [basis for basis in narrowed if basis.quotes]
        quotes = (Quoted(quote=wording.quote),) if wording.quote else ()
        return bases or [Basis(key=wording.text, entity=wording.entity, text=wording.text, quotes=quotes)]

    def _meant(self, basis: Basis) -> _Meant | None:
        if not (subject := self.who(basis.entity)):
            return None
        said, named = interpret(basis.text)
        if basis.category:
            said = replace(said, category=basis.category, attribute=basis.attribute, value=basis.value)
        beside = tuple(self._gist(subject, Statement(text), None, text, None) for text in basis.beside)
        return _Meant(subject, self._gist(subject, said, self.who(basis.other or named), None, None), beside)

    def _in_quote(self, meant: _Meant, quoted: Quoted, search: Search) -> list[_Candidate]:
        """Of all that one sentence says of the subject, only what fits best."""
        gist = self._gist(meant.subject, meant.gist.statement, meant.gist.other, quoted.words, quoted.quote)
        meant = replace(meant, gist=gist)
        there = self._read_at(meant.subject, quoted, gist, search)
        if exact := [one for one in there if one.kind in search.kinds and one.gist.wording == gist.wording]:
            return exact
        there = [
            one
            for one in there
            if len({gist.other, one.gist.other} - {None}) < 2 and not _is_beside(meant, one.gist)
        ]
        alike = [one for one in there if _same_stake(gist, one.gist)] or [
            one for one in there if self._shares_words(gist, one.gist)
        ]
        if alike:
            best = max(_fit(gist, one.gist) for one in alike)
            return [one for one in alike if _fit(gist, one.gist) == best]
        # "Is dead" has no word of "Tobin drowned", and so only its category to go by.
        nearby = [one for one in there if _is_nearby(gist.statement.category, one.gist.statement.category)]
        if len(nearby) == 1 and not gist.marked - self._names(gist.other):
            return nearby
        return self._converses(meant, quoted, search)

    def _converses(self, meant: _Meant, quoted: Quoted, search: Search) -> list[_Candidate]:
        """ "Ann is Bea's aunt" may now be read as "Bea is Ann's niece"."""
        gist = meant.gist
        if not gist.other or gist.statement.category not in BOND_CATEGORIES:
            return []
        return [
            one
            for one in self._read_at(gist.other, quoted, gist, search)
            if (one.gist.other, one.gist.statement.attribute) == (meant.subject, gist.statement.attribute)
            and not _is_beside(meant, one.gist)
        ]

    def _read_at(self, subject: str, quoted: Quoted, gist: _Gist, search: Search) -> list[_Candidate]:
        """A quote is followed to another scene, or through a light edit, once its own scene lacks it."""
        home = self._timeline.find(quoted.scene)
        stays = home is not None and quoted.quote in home.scene.text

        def is_there(spot: TimedSpan) -> bool:
            at_home = home is not None and spot.scene is home.scene
            if spot.overlaps(quoted.quote):
                return at_home or not stays
            edited = at_home and not stays and fuzz.ratio(quoted.quote, spot.quote or "") >= _LIGHT_EDIT
            return edited and bool(gist.marked) and gist.marked.issubset(terms(spot.quote or ""))

        kinds = {*search.kinds, *search.others}
        return [
            one
            for one in self._candidates(subject)
            if one.kind in kinds and one.item.span and is_there(one.item.span)
        ]

    def _shares_words(self, one: _Gist, other: _Gist) -> bool:
        """The other party's name counts only where there is no other word: "is in Karn"."""
        names = self._names(one.other or other.other)
        pairs = product((one.stated, one.marked), (other.stated, other.marked))
        if one.stated - names:
            return any(mostly_shared(a - names, b - names) for a, b in pairs)
        return any(mostly_shared(a, b) for a, b in pairs)

    def _candidates_of(self, subject: str) -> list[_Candidate]:
        found = []
        for item in self._items[subject]:
            if isinstance(item, FiledExcerpt):
                kind, said, other = EXCERPT, Statement(item.words, item.category), None
            else:
                kind = _BY_VOICE[item.claim.voice] if item.claim else ENTRY
                said, other = item.statement, item.other and self._identities.survivor(item.other)
            quote = item.span.quote if item.span else None
            found.append(_Candidate(item, kind, self._gist(subject, said, other, item.words, quote)))
        return found

    def _gist(
        self, subject: str, said: Statement, other: str | None, words: str | None, quote: str | None
    ) -> _Gist:
        names = self._names(subject)
        # "Is the miller", of someone called the miller, has no other word.
        stated = frozenset(terms(said.text)) - names or frozenset(terms(said.text))
        marked = frozenset(terms(words)) - names if words else stated.intersection(terms(quote or said.text))
        return _Gist(said, other, plain_wording(said.text), stated, marked)

    def _names_of(self, entity: str | None) -> Terms:
        members = self._identities.members(entity) if entity else ()
        return frozenset(
            term for key in members for name in self._cast.members[key].names for term in terms(name)
        )


def mostly_shared(one: Terms, other: Terms) -> bool:
    """Over half of the shorter: "green eyes" is in "eyes of a deep green", and not in "green boots"."""
    return 2 * len(one & other) > min(len(one), len(other))


def _fit(one: _Gist, other: _Gist) -> float:
    pairs = product((one.stated, one.marked), (other.stated, other.marked))
    return sum(len(a & b) / len(a | b) for a, b in pairs if a and b)


def _is_beside(meant: _Meant, gist: _Gist) -> bool:
    """It is more like something that the author left alone."""
    own = _fit(meant.gist, gist)
    return any(one.wording == gist.wording or _fit(one, gist) > own for one in meant.beside)


def _same_stake(one: _Gist, other: _Gist) -> bool:
    stakes = [(gist.statement.attribute, gist.statement.value, gist.other) for gist in (one, other)]
    return bool(one.statement.attribute and (one.statement.value or one.other)) and stakes[0] == stakes[1]


def _may_stand_for(meant: _Meant, gist: _Gist) -> bool:
    own = meant.gist
    return (
        _DENIALS.isdisjoint(own.stated) == _DENIALS.isdisjoint(gist.stated)
        and own.statement.former == gist.statement.former
        and not _is_beside(meant, gist)
    )


def _says_the_same(meant: _Meant, gist: _Gist) -> bool:
    own = meant.gist
    same_words = bool(own.stated) and own.stated == gist.stated and own.other == gist.other
    return (same_words or _same_stake(own, gist)) and _may_stand_for(meant, gist)


def _includes(meant: _Meant, gist: _Gist) -> bool:
    """It has every word, few more and no other party: "is a miller" is not in "is the miller's son"."""
    own = meant.gist
    has_all = any(
        own.stated <= found and 0 < len(found) <= _MOST_GROWTH * len(own.stated)
        for found in (gist.stated, gist.marked)
    )
    is_other_bond = gist.statement.category in BOND_CATEGORIES and gist.other != own.other
    return has_all and not is_other_bond and _may_stand_for(meant, gist)


def _is_nearby(one: Category, other: Category) -> bool:
    return any(one in group and other in group for group in _NEARBY)
