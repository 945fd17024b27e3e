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
_RELATED_CATEGORIES = (
    (Category.LIFE, Category.EVENT, Category.PAST),
    BOND_CATEGORIES,
    (Category.LOOKS, Category.DESCRIPTION, Category.AGE),
    (Category.WHEREABOUTS, Category.POSSESSION, Category.ORIGIN),
    (Category.ROLE, Category.TRAIT, Category.ABILITY, Category.AIM),
)


@dataclass(frozen=True, slots=True)
class _Form:
    """A statement in the form in which it is compared. The terms leave out the subject's names."""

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
    form: _Form


@dataclass(frozen=True, slots=True)
class _Target:
    """The statement that a decision meant, and those beside it that the author left alone."""

    subject: str
    form: _Form
    beside: tuple[_Form, ...]


@dataclass(frozen=True, slots=True)
class Search:
    """The kinds of item that a decision was made on, and those that another reader may have made of them."""

    kinds: Collection[str]
    others: Collection[str] = ()
    # Outside its quotes, also find other wordings of the same thing, and not only when nothing else is found.
    every_wording: bool = False


class Recogniser:
    """Matches a decision's `Wording` or `Basis` to the statements and excerpts of the current reading."""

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

    def members(self, entity: Who | None) -> list[str]:
        """The entity and all that are one with it."""
        survivor = self.who(entity)
        return self._identities.members(survivor) if survivor else []

    def bases(self, key: str) -> list[Basis]:
        return self._bases.get(key, [])

    def worded(self, wording: Wording, search: Search) -> set[Item]:
        everywhere = wording.quote is None
        return {
            item
            for basis in self._bases_of(wording)
            for item in self.find(basis, search, everywhere=everywhere)
        }

    def is_quoted(self, wording: Wording) -> bool:
        """Whether the text still has a sentence that it was read from."""
        return any(map(self.has_quote, self._bases_of(wording)))

    def has_quote(self, basis: Basis) -> bool:
        return any(self._timeline.find(Anchor(scene=one.scene, quote=one.quote)) for one in basis.quotes)

    def find(self, basis: Basis, search: Search, *, everywhere: bool) -> set[Item]:
        """In the basis's quotes. With `everywhere`, also wherever else the same is said."""
        if not (target := self._target(basis)):
            return set()
        found = [one for quoted in basis.quotes for one in self._in_quote(target, quoted, search)]
        if everywhere:
            pool = self._candidates(target.subject)
            own = [one for one in pool if one.kind in search.kinds]
            found += [one for one in own if one.form.wording == target.form.wording]
            if search.every_wording or not found:
                found += [one for one in own if _says_the_same(target, one.form)]
            # Format 1 kept no quote of what was removed.
            if search.every_wording and not basis.quotes and basis in self.bases(basis.key):
                kinds = {*search.kinds, *{EXCERPT}.intersection(search.others)}
                found += [one for one in pool if one.kind in kinds and _includes(target, one.form)]
            wordings = {one.form.wording for one in found if one.kind in search.kinds}
            found += [one for one in own if one.form.wording in wordings]
        return {one.item for one in found}

    def _bases_of(self, wording: Wording) -> list[Basis]:
        """The wording's bases. One is made up for a hand-written wording that has none."""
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

    def _target(self, basis: Basis) -> _Target | None:
        if not (subject := self.who(basis.entity)):
            return None
        said, named = interpret(basis.text)
        if basis.category:
            said = replace(said, category=basis.category, attribute=basis.attribute, value=basis.value)
        beside = tuple(self._form(subject, Statement(text), None, text, None) for text in basis.beside)
        return _Target(subject, self._form(subject, said, self.who(basis.other or named), None, None), beside)

    def _in_quote(self, target: _Target, quoted: Quoted, search: Search) -> list[_Candidate]:
        """Of all that one sentence says of the subject, only what fits best."""
        form = self._form(
            target.subject, target.form.statement, target.form.other, quoted.words, quoted.quote
        )
        target = replace(target, form=form)
        there = self._read_at(target.subject, quoted, form, search)
        if exact := [one for one in there if one.kind in search.kinds and one.form.wording == form.wording]:
            return exact
        there = [
            one
            for one in there
            if len({form.other, one.form.other} - {None}) < 2 and not _is_beside(target, one.form)
        ]
        alike = [one for one in there if _same_value(form, one.form)] or [
            one for one in there if self._shares_words(form, one.form)
        ]
        if alike:
            best = max(_fit(form, one.form) for one in alike)
            return [one for one in alike if _fit(form, one.form) == best]
        # "Is dead" has no word of "Tobin drowned", and so only its category to go by.
        nearby = [one for one in there if _are_related(form.statement.category, one.form.statement.category)]
        if len(nearby) == 1 and not form.marked - self._names(form.other):
            return nearby
        return self._converses(target, quoted, search)

    def _converses(self, target: _Target, quoted: Quoted, search: Search) -> list[_Candidate]:
        """ "Ann is Bea's aunt" may now be read as "Bea is Ann's niece"."""
        form = target.form
        if not form.other or form.statement.category not in BOND_CATEGORIES:
            return []
        return [
            one
            for one in self._read_at(form.other, quoted, form, search)
            if (one.form.other, one.form.statement.attribute) == (target.subject, form.statement.attribute)
            and not _is_beside(target, one.form)
        ]

    def _read_at(self, subject: str, quoted: Quoted, form: _Form, search: Search) -> list[_Candidate]:
        """A quote is followed to another scene, or through a light edit, once its own scene lacks it."""
        home = self._timeline.find(quoted.scene)
        stays = home is not None and quoted.quote in home.scene.text

        def is_there(span: TimedSpan) -> bool:
            at_home = home is not None and span.scene is home.scene
            if span.overlaps(quoted.quote):
                return at_home or not stays
            edited = at_home and not stays and fuzz.ratio(quoted.quote, span.quote or "") >= _LIGHT_EDIT
            return edited and bool(form.marked) and form.marked.issubset(terms(span.quote or ""))

        kinds = {*search.kinds, *search.others}
        return [
            one
            for one in self._candidates(subject)
            if one.kind in kinds and one.item.span and is_there(one.item.span)
        ]

    def _shares_words(self, one: _Form, other: _Form) -> bool:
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
            found.append(_Candidate(item, kind, self._form(subject, said, other, item.words, quote)))
        return found

    def _form(
        self, subject: str, said: Statement, other: str | None, words: str | None, quote: str | None
    ) -> _Form:
        names = self._names(subject)
        # "Is the miller", of someone called the miller, has no other word.
        stated = frozenset(terms(said.text)) - names or frozenset(terms(said.text))
        marked = frozenset(terms(words)) - names if words else stated.intersection(terms(quote or said.text))
        return _Form(said, other, plain_wording(said.text), stated, marked)

    def _names_of(self, entity: str | None) -> Terms:
        members = self._identities.members(entity) if entity else ()
        return frozenset(
            term for key in members for name in self._cast.members[key].names for term in terms(name)
        )


def mostly_shared(one: Terms, other: Terms) -> bool:
    """Over half of the shorter: "green eyes" is in "eyes of a deep green", and not in "green boots"."""
    return 2 * len(one & other) > min(len(one), len(other))


def _fit(one: _Form, other: _Form) -> float:
    pairs = product((one.stated, one.marked), (other.stated, other.marked))
    return sum(len(a & b) / len(a | b) for a, b in pairs if a and b)


def _is_beside(target: _Target, form: _Form) -> bool:
    """Whether it is more like a statement that the author left alone than like the target."""
    own = _fit(target.form, form)
    return any(one.wording == form.wording or _fit(one, form) > own for one in target.beside)


def _same_value(one: _Form, other: _Form) -> bool:
    stakes = [(form.statement.attribute, form.statement.value, form.other) for form in (one, other)]
    return bool(one.statement.attribute and (one.statement.value or one.other)) and stakes[0] == stakes[1]


def _may_stand_for(target: _Target, form: _Form) -> bool:
    own = target.form
    return (
        _DENIALS.isdisjoint(own.stated) == _DENIALS.isdisjoint(form.stated)
        and own.statement.former == form.statement.former
        and not _is_beside(target, form)
    )


def _says_the_same(target: _Target, form: _Form) -> bool:
    own = target.form
    same_words = bool(own.stated) and own.stated == form.stated and own.other == form.other
    return (same_words or _same_value(own, form)) and _may_stand_for(target, form)


def _includes(target: _Target, form: _Form) -> bool:
    """It has every word, few more and no other party: "is a miller" is not in "is the miller's son"."""
    own = target.form
    has_all = any(
        own.stated <= found and 0 < len(found) <= _MOST_GROWTH * len(own.stated)
        for found in (form.stated, form.marked)
    )
    is_other_bond = form.statement.category in BOND_CATEGORIES and form.other != own.other
    return has_all and not is_other_bond and _may_stand_for(target, form)


def _are_related(one: Category, other: Category) -> bool:
    return any(one in group and other in group for group in _RELATED_CATEGORIES)
