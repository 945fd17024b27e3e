"""Join the names of one person that share a word: "Mary Ash", "Mary", "Miss Ash"."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from kg.model.names import FEMALE, GIVEN_NAMES, MALE
from kg.reading.cast.company import NameNeighbours
from kg.reading.cast.cues import speaks
from kg.reading.cast.families import keep_personal_uses
from kg.reading.cast.gender import FIRM, LIKELY, decide_gender, is_gender_shown
from kg.reading.cast.person import WIFELY_TITLES, CoOccurrence, Doubt, Person
from kg.reading.cast.sighting import FoldedName, NameOccurrence
from kg.reading.cast.spelling import core, fits_initial, is_numeral, is_same_full_name
from kg.reading.cast.usage import Usage

# The best candidate must have this many times the support of the next.
_CLEAR_LEAD = 2.0
# A bare given name is parted from the only full name that has it by glaring contrast alone.
_GLARING = 3.0
_OFTEN, _SEVERAL = 10, 3
_EVERYDAY_TITLES = frozenset("mr mrs miss ms master aunt uncle cousin".split())
_RIVAL_TITLES = (({"miss"}, WIFELY_TITLES), ({"mr"}, {"sir", "lord"}))


class PersonMerger:
    """Takes one `Person` for each name, and leaves one for each character."""

    def __init__(self, people: Sequence[Person], company: NameNeighbours) -> None:
        self.doubts: list[Doubt] = []
        self._company = company
        self._people: list[Person] = []
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._entries: dict[int, Person] = {}
        self._usage = Usage(people)
        steps = [(self._step(person), person) for person in people]
        for (_, join), person in sorted(steps, key=lambda step: (step[0][0], -len(step[1].sightings))):
            join(person)

    @property
    def people(self) -> list[Person]:
        return [person for person in self._people if person.forms]

    def _step(self, person: Person) -> tuple[int, Callable[[Person], None]]:
        """The surest joins come first, so that the doubtful ones have their evidence."""
        name = person.forms[0]
        words = core(name)
        if len(words) > 1:
            return -len(words), self._join_full_name
        if not words:
            return 6, self._join_bare_title
        if self._usage.is_given(name):
            return 1 + bool(name.title), self._join_given_name
        if name.title:
            return (3 if name.title == "miss" else 4), self._join_titled_surname
        return 5, self._join_bare_surname

    def _settle(self, person: Person, owner: Person | None) -> None:
        if owner is None:
            owner = person
            self._people.append(person)
        words = person.given | person.surnames | {f"{title}." for title in person.titles}
        if owner is not person:
            owner.absorb(person)
        if owner.known is not None and (entry := self._entries.setdefault(owner.known, owner)) is not owner:
            words |= owner.given | owner.surnames | {f"{title}." for title in owner.titles}
            entry.absorb(owner)
            owner = entry
        for word in words:
            if owner not in self._by_word[word]:
                self._by_word[word].append(owner)

    def _bearers(self, word: str, person: Person) -> list[Person]:
        return [
            other
            for other in self._by_word[word]
            if other.forms and other.admits(person) and fits_initial(person.forms[0], other.forms)
        ]

    def _evidence(self, person: Person, other: Person) -> CoOccurrence:
        return CoOccurrence.of(person, other, self._company)

    def _join_full_name(self, person: Person) -> None:
        words = core(person.forms[0])
        person.given, person.surnames = {words[0]}, {words[-1]}
        matches = [
            other
            for other in dict.fromkeys(self._bearers(words[0], person) + self._bearers(words[-1], person))
            if any(is_same_full_name(words, core(name)) for name in other.forms)
            and self._evidence(person, other).contrast < _GLARING
        ]
        self._settle(person, self._clear_best(person, matches, "they have one name"))

    def _join_given_name(self, person: Person) -> None:
        word = core(person.forms[0])[0]
        person.given = {word}
        # A guess at an invented name's gender does not part it from the full name, unless that is a wife's.
        bearers = [other for other in self._by_word[word] if word in other.given]
        if bearers and not any("mrs" in o.titles for o in bearers) and not is_gender_shown(person.sightings):
            person.gender = None
        options = []
        for other in (other for other in self._bearers(word, person) if word in other.given):
            if self._may_own(other, person):
                options.append(other)
            elif (evidence := self._evidence(person, other)).contrast < 1:
                score = 0.7 if evidence.overlap else 0.4
                self.doubts.append(Doubt(person, other, score, "they have one given name"))
        # "Henry III" is not the book's Henry, if there is another.
        options = [other for other in options if not any(map(is_numeral, other.surnames))] or options
        if person.is_noble:
            options = [other for other in options if person.titles <= other.titles] or options
        self._share_out(person, options, _GLARING)

    def _may_own(self, bearer: Person, short: Person) -> bool:
        """Whether a much used given name may belong to one whose full name begins with it."""
        count = len(short.sightings)
        if count < _SEVERAL or not bearer.sightings or not bearer.surnames:
            return True
        evidence = self._evidence(short, bearer)
        rarer = min(count, len(bearer.sightings))
        seldom_together = 3 * evidence.overlap < rarer
        # A lady is not called by her bare name.
        if bearer.is_noble and not short.titles:
            return not seldom_together
        if count < _OFTEN:
            return True
        # The much named "Princess Mary" is not the much named "Mary Ash" of other scenes.
        if short.titles - bearer.titles - _EVERYDAY_TITLES and count > 2 * _OFTEN:
            return count < 5 * len(bearer.sightings) and not seldom_together
        # A father and a son of one name.
        is_junior = sum(sighting.before() == "young" for sighting in short.sightings) > 2
        if rarer > _OFTEN and seldom_together and (is_junior or evidence.contrast > 0.8):
            return False
        if seldom_together and self._goes_with_another_title(short, bearer, evidence):
            return False
        # A passing "Jack Frost" does not make every "Jack" his.
        family = sum(self._usage.as_surname[surname] for surname in bearer.surnames)
        is_introduction = bearer.debut[0] <= short.debut[0] and evidence.overlap > 0
        is_established = rarer > 2 and evidence.overlap > 0
        return (
            is_established
            or count < _OFTEN * rarer
            or family >= min(count / 5, 2 * _OFTEN)
            or is_introduction
        )

    def _goes_with_another_title(self, short: Person, bearer: Person, evidence: CoOccurrence) -> bool:
        """The "Mary" of Princess Mary's scenes is not Mary Ash."""
        known = bearer.titles | short.titles | _EVERYDAY_TITLES
        rivals = [name for name in self._usage.titled[core(short.forms[0])[0]] if name.title not in known]
        return self._company.overlap(short.forms, rivals) > max(
            2 * evidence.overlap, len(short.sightings) / 2
        )

    def _join_titled_surname(self, person: Person) -> None:
        word = core(person.forms[0])[0]
        person.surnames = {word}
        options = [
            other
            for other in self._bearers(word, person)
            if word in other.surnames or not other.surnames or other.titles & person.titles
            if _titles_agree(person, other) and not self._is_relative(other, person)
        ]
        if person.titles == {"miss"}:
            # Of several sisters the eldest is plain "Miss Ash", and the others need their given names.
            eldest = [other for other in options if not any(map(_is_miss_given, other.forms))]
            often = len(person.sightings) / 3
            options = [other for other in eldest if self._evidence(person, other).overlap >= often] or options
        if person.gender is None:
            options = [other for other in options if other.gender != FEMALE] or options
            # Farmer Ash is the husband of Mrs. Ash.
            if all("mrs" in other.titles and not other.given for other in options):
                options = []
        holders = [other for other in options if person.titles <= other.titles]
        # Mary Ash may as well be the daughter of Mrs. Ash. That is weighed later, with married names.
        if person.titles & WIFELY_TITLES and not holders:
            options = [other for other in options if not other.sightings or not person.sightings]
        self._settle(person, self._clear_best(person, holders or options, "they have one surname"))

    def _is_relative(self, bearer: Person, titled: Person) -> bool:
        """A narrator who writes "Mr. John Ash" time after time may be telling him from "Mr. Ash"."""
        evidence = self._evidence(titled, bearer)
        in_full = sum(s.name.title in titled.titles and not s.spoken for s in bearer.sightings)
        if in_full < max(_OFTEN, len(titled.sightings) / _OFTEN) or evidence.contrasts < 3:
            return evidence.contrast >= 1
        return evidence.contrast >= (1 if 2 * evidence.overlap > len(bearer.sightings) else 0.5)

    def _join_bare_surname(self, person: Person) -> None:
        word = core(person.forms[0])[0]
        family = [other for other in self._by_word[word] if word in other.surnames]
        if family and person.known is None and person.forms[0].words == (word,):
            keep_personal_uses(person, family)
            if not person.sightings:
                return
            # One stray "daughter" beside the name does not take it from the men of the family.
            if person.gender == FEMALE and any(other.gender == MALE for other in family):
                person.gender = decide_gender(person.sightings, FIRM + 1)
        options = self._bearers(word, person)
        if options and not person.described:
            person.surnames = {word}
        else:
            person.given = {word}
        if options and len(person.sightings) < 2 * _OFTEN and decide_gender(person.sightings, LIKELY) == MALE:
            options = [other for other in options if "mrs" not in other.titles]
        # By custom a bare surname is the man's.
        near = [other for other in options if self._evidence(person, other).overlap] or options
        men = [other for other in near if other.gender != FEMALE]
        self._share_out(person, men or options, _GLARING if len(options) == 1 else 2)

    def _join_bare_title(self, person: Person) -> None:
        title = person.forms[0].title
        holders = [
            other
            for other in self._bearers(f"{title}.", person)
            if _goes_by(other, title) and self._evidence(person, other).contrast < 1
        ]
        if person.known is not None or not holders:
            if person.known is not None or person.described or any(speaks(s.head) for s in person.sightings):
                self._settle(person, None)
            return
        nearby = _Nearby(holders)
        owners = [nearby.nearest(sighting) for sighting in person.sightings]
        found = Counter(filter(None, owners))
        usual, count = found.most_common(1)[0] if found else (holders[0], 0)
        if 2 * found.total() < len(owners) and person.described and not _is_of_somewhere(usual):
            score = 0.75 if count and len(holders) == 1 else 0.5
            self.doubts.append(Doubt(person, usual, score, "they have one title"))
            self._settle(person, None)
            return
        # The title is a name of one who mostly has it, and a passing description of the others.
        is_chief_holder = 2 * _titled_uses(usual, title) >= sum(_titled_uses(o, title) for o in holders)
        is_usual = 3 * count >= 2 * found.total() and (is_chief_holder or not person.described)
        sightings, person.sightings = person.sightings, []
        for sighting, owner in zip(sightings, owners, strict=True):
            if is_usual and owner in (usual, None):
                person.sightings.append(sighting)
            elif owner:
                sighting.is_description = True
                owner.sightings.append(sighting)
        if is_usual:
            self._settle(person, usual)

    def _clear_best(self, person: Person, options: list[Person], reason: str) -> Person | None:
        if len(options) < 2:
            return next(iter(options), None)
        ranked = sorted(((self._evidence(person, o).support, o) for o in options), key=lambda pair: -pair[0])
        (best_support, best), (next_support, _) = ranked[:2]
        if best_support >= _CLEAR_LEAD * next_support:
            return best
        total = sum(support for support, _ in ranked)
        self.doubts += [Doubt(person, other, support / total, reason) for support, other in ranked[:2]]
        return None

    def _share_out(self, person: Person, options: list[Person], max_contrast: float) -> None:
        """Give a short name to its usual bearer, except in scenes that name only another bearer."""
        evidence = {other: self._evidence(person, other) for other in options}
        options = [other for other in options if evidence[other].contrast < max_contrast]
        if len(options) > 1:
            options = [other for other in options if other.sightings]
        words = set(person.forms[0].words)
        claims = {other: evidence[other].support * _uses_of(words, other) ** 0.5 for other in options}
        usual = max(options, key=lambda other: claims[other], default=None)
        if usual and len(options) > 1 and person.known is None:
            home = {sighting.scene for sighting in usual.sightings}
            rivals = [other for other in options if other is not usual]
            # One who is named twice in full does not own a name that is used a hundred times.
            nearby = _Nearby([o for o in rivals if 5 * claims[o] >= claims[usual]])
            sightings, person.sightings = person.sightings, []
            uses = Counter(sighting.scene for sighting in sightings)
            named = Counter((other, sighting.scene) for other in rivals for sighting in other.sightings)
            for sighting in sightings:
                owner = None if sighting.scene in home else nearby.nearest(sighting)
                # Nor does one who is named in passing own the name that a whole scene is told by.
                if owner and uses[sighting.scene] > _OFTEN * named[owner, sighting.scene]:
                    owner = None
                (owner or person).sightings.append(sighting)
        self._settle(person, usual)


class _Nearby:
    """Who of several people is named closest before a sighting, or failing that after it, in its scene."""

    def __init__(self, people: list[Person]) -> None:
        named = [(sighting.position, person) for person in people for sighting in person.sightings]
        self._named = sorted(named, key=lambda pair: pair[0])

    def nearest(self, sighting: NameOccurrence) -> Person | None:
        at = bisect(self._named, sighting.position, key=lambda pair: pair[0])
        around = self._named[max(at - 1, 0) : at + 1]
        return next((person for (scene, _), person in around if scene == sighting.scene.index), None)


def _titles_agree(person: Person, other: Person) -> bool:
    """Whether one who has the other's titles may also have this one before the surname."""
    mine, theirs = person.titles, other.titles
    if not mine or not theirs or mine & theirs:
        return True
    if person.gender == FEMALE and other.gender is None:
        return False
    return not any(mine & one and theirs & two for pair in _RIVAL_TITLES for one, two in (pair, pair[::-1]))


def _uses_of(words: set[str], person: Person) -> int:
    return sum(not words.isdisjoint(sighting.name.words) for sighting in person.sightings)


def _titled_uses(person: Person, title: str) -> int:
    return sum(sighting.name.title == title for sighting in person.sightings)


def _goes_by(person: Person, title: str) -> bool:
    uses = _titled_uses(person, title)
    return uses > 1 or _OFTEN * uses >= len(person.sightings)


def _is_miss_given(name: FoldedName) -> bool:
    return name.title == "miss" and bool(name.words) and name.words[0] in GIVEN_NAMES


def _is_of_somewhere(person: Person) -> bool:
    return any(name.words[:1] == ("of",) for name in person.forms)
