"""Join the names of one person that share a word: "Mary Ash", "Mary", "Miss Ash"."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from kg.model.names import FEMALE, GIVEN_NAMES, MALE
from kg.reading.cast.bare_surnames import keep_personal_uses
from kg.reading.cast.cooccurrence import NameNeighbours
from kg.reading.cast.cues import speaks
from kg.reading.cast.gender import SLIGHT_LEAD, STRONG_LEAD, decide_gender, female_chance, is_gender_shown
from kg.reading.cast.name_parts import NameParts
from kg.reading.cast.occurrence import FoldedName, NameOccurrence
from kg.reading.cast.person import MARRIED_TITLES, CoOccurrence, Person, PossibleMatch
from kg.reading.cast.spelling import core, fits_initial, is_numeral, is_same_full_name

# The best candidate must have this many times the support of the next.
_MIN_SUPPORT_RATIO = 2.0
# Only this much contrast keeps a bare given name from the one full name that contains it.
_STRONG_CONTRAST = 3.0
_OFTEN, _SEVERAL = 10, 3
_UNSURE = 0.7
_EVERYDAY_TITLES = frozenset("mr mrs miss ms master aunt uncle cousin".split())
_RIVAL_TITLES = (({"miss"}, MARRIED_TITLES), ({"mr"}, {"sir", "lord"}))


class PersonMerger:
    """Takes one `Person` for each name, and merges them into one `Person` for each character."""

    def __init__(self, people: Sequence[Person], neighbours: NameNeighbours) -> None:
        self.possible_matches: list[PossibleMatch] = []
        self._neighbours = neighbours
        self._people: list[Person] = []
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._entries: dict[int, Person] = {}
        self._name_parts = NameParts(people)
        steps = [(self._step(person), person) for person in people]
        for (_, join), person in sorted(steps, key=lambda step: (step[0][0], -len(step[1].occurrences))):
            join(person)

    @property
    def people(self) -> list[Person]:
        return [person for person in self._people if person.forms]

    def _step(self, person: Person) -> tuple[int, Callable[[Person], None]]:
        """The priority and the join method for a name.

        Safer joins run first, and give evidence to later ones.
        """
        name = person.forms[0]
        words = core(name)
        if len(words) > 1:
            return -len(words), self._join_full_name
        if not words:
            return 6, self._join_bare_title
        if self._name_parts.is_given(name):
            return 1 + bool(name.title), self._join_given_name
        if name.title:
            return (3 if name.title == "miss" else 4), self._join_titled_surname
        return 5, self._join_bare_surname

    def _assign(self, person: Person, owner: Person | None) -> None:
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
            if other.forms and other.is_compatible(person) and fits_initial(person.forms[0], other.forms)
        ]

    def _evidence(self, person: Person, other: Person) -> CoOccurrence:
        return CoOccurrence.of(person, other, self._neighbours)

    def _join_full_name(self, person: Person) -> None:
        words = core(person.forms[0])
        person.given, person.surnames = {words[0]}, {words[-1]}
        matches = [
            other
            for other in dict.fromkeys(self._bearers(words[0], person) + self._bearers(words[-1], person))
            if any(is_same_full_name(words, core(name)) for name in other.forms)
            and not (_is_named_for_husband(person, other) or _is_named_for_husband(other, person))
            and self._evidence(person, other).contrast < _STRONG_CONTRAST
        ]
        self._assign(person, self._clear_best(person, matches, "they have one name"))

    def _join_given_name(self, person: Person) -> None:
        word = core(person.forms[0])[0]
        person.given = {word}
        # A guessed gender must not keep a given name from its full name, unless that is a married woman's.
        bearers = [other for other in self._by_word[word] if word in other.given]
        if (
            bearers
            and not any("mrs" in o.titles for o in bearers)
            and not is_gender_shown(person.occurrences)
        ):
            person.gender = None
        options = []
        for other in (other for other in self._bearers(word, person) if word in other.given):
            if self._may_own(other, person):
                options.append(other)
            elif (evidence := self._evidence(person, other)).contrast < 1:
                score = 0.7 if evidence.overlap else 0.4
                self.possible_matches.append(PossibleMatch(person, other, score, "they have one given name"))
        # "Henry III" is not the book's Henry, if there is another.
        options = [other for other in options if not any(map(is_numeral, other.surnames))] or options
        if person.is_noble:
            options = [other for other in options if person.titles <= other.titles] or options
        self._assign_short_name(person, options, _STRONG_CONTRAST)

    def _may_own(self, bearer: Person, short: Person) -> bool:
        """Whether a much used given name may belong to one whose full name begins with it."""
        count = len(short.occurrences)
        if count < _SEVERAL or not bearer.occurrences or not bearer.surnames:
            return True
        evidence = self._evidence(short, bearer)
        rarer = min(count, len(bearer.occurrences))
        seldom_together = 3 * evidence.overlap < rarer
        # A lady is not called by her bare name.
        if bearer.is_noble and not short.titles:
            return not seldom_together
        if count < _OFTEN:
            return True
        # A frequent "Princess Mary" is not the frequent "Mary Ash" of other scenes.
        if short.titles - bearer.titles - _EVERYDAY_TITLES and count > 2 * _OFTEN:
            return count < 5 * len(bearer.occurrences) and not seldom_together
        # A father and a son of one name.
        is_junior = sum(occurrence.before() == "young" for occurrence in short.occurrences) > 2
        if rarer > _OFTEN and seldom_together and (is_junior or evidence.contrast > 0.8):
            return False
        if seldom_together and self._goes_with_another_title(short, bearer, evidence):
            return False
        # One mention of "Jack Frost" does not make every "Jack" refer to him.
        family = sum(self._name_parts.as_surname[surname] for surname in bearer.surnames)
        is_introduction = bearer.first_position[0] <= short.first_position[0] and evidence.overlap > 0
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
        rivals = [
            name for name in self._name_parts.titled[core(short.forms[0])[0]] if name.title not in known
        ]
        return self._neighbours.overlap(short.forms, rivals) > max(
            2 * evidence.overlap, len(short.occurrences) / 2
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
            often = len(person.occurrences) / 3
            options = [other for other in eldest if self._evidence(person, other).overlap >= often] or options
        if person.gender is None:
            options = [other for other in options if other.gender != FEMALE] or options
            # Farmer Ash is the husband of Mrs. Ash.
            if all(other.titles & MARRIED_TITLES and not other.given for other in options):
                options = []
        holders = [other for other in options if person.titles <= other.titles]
        # Mary Ash could also be the daughter of Mrs. Ash. marriage.py decides that later.
        if person.titles & MARRIED_TITLES and not holders:
            options = [other for other in options if not other.occurrences or not person.occurrences]
        best = self._clear_best(person, holders or options, "they have one surname")
        if best and not holders and _may_be_older_relative(person, best):
            self.possible_matches.append(PossibleMatch(person, best, _UNSURE, "they have one surname"))
            best = None
        self._assign(person, best)

    def _is_relative(self, bearer: Person, titled: Person) -> bool:
        """Whether they are two relatives, as when the narration keeps using both "Mr. John Ash" and "Mr.
        Ash".
        """
        evidence = self._evidence(titled, bearer)
        in_full = sum(s.name.title in titled.titles and not s.spoken for s in bearer.occurrences)
        if in_full < max(_OFTEN, len(titled.occurrences) / _OFTEN) or evidence.contrasts < 3:
            return evidence.contrast >= 1
        return evidence.contrast >= (1 if 2 * evidence.overlap > len(bearer.occurrences) else 0.5)

    def _join_bare_surname(self, person: Person) -> None:
        word = core(person.forms[0])[0]
        family = [other for other in self._by_word[word] if word in other.surnames]
        if family and person.known is None and person.forms[0].words == (word,):
            keep_personal_uses(person, family)
            if not person.occurrences:
                return
            # If the family has men, a bare surname needs stronger evidence to count as a woman's.
            if person.gender == FEMALE and any(other.gender == MALE for other in family):
                person.gender = decide_gender(person.occurrences, STRONG_LEAD + 1)
        options = self._bearers(word, person)
        if options and not person.described:
            person.surnames = {word}
        else:
            person.given = {word}
        if (
            options
            and len(person.occurrences) < 2 * _OFTEN
            and decide_gender(person.occurrences, SLIGHT_LEAD) == MALE
        ):
            options = [other for other in options if "mrs" not in other.titles]
        # By custom a bare surname is the man's.
        near = [other for other in options if self._evidence(person, other).overlap] or options
        men = [other for other in near if other.gender != FEMALE]
        men = [other for other in men if other.gender or female_chance(other.occurrences) <= 0.5] or men
        self._assign_short_name(person, men or options, _STRONG_CONTRAST if len(options) == 1 else 2)

    def _join_bare_title(self, person: Person) -> None:
        title = person.forms[0].title
        holders = [
            other
            for other in self._bearers(f"{title}.", person)
            if _often_has_title(other, title) and self._evidence(person, other).contrast < 1
        ]
        if person.known is not None or not holders:
            if (
                person.known is not None
                or person.described
                or any(speaks(s.head) for s in person.occurrences)
            ):
                self._assign(person, None)
            return
        nearby = _NearestPerson(holders)
        owners = [nearby.nearest(occurrence) for occurrence in person.occurrences]
        found = Counter(filter(None, owners))
        usual, count = found.most_common(1)[0] if found else (holders[0], 0)
        if 2 * found.total() < len(owners) and person.described and not _has_title_of_place(usual):
            score = 0.75 if count and len(holders) == 1 else 0.5
            self.possible_matches.append(PossibleMatch(person, usual, score, "they have one title"))
            self._assign(person, None)
            return
        # The title becomes a name of its main holder, and only a description of the other holders.
        is_chief_holder = 2 * _titled_uses(usual, title) >= sum(_titled_uses(o, title) for o in holders)
        is_usual = 3 * count >= 2 * found.total() and (is_chief_holder or not person.described)
        occurrences, person.occurrences = person.occurrences, []
        for occurrence, owner in zip(occurrences, owners, strict=True):
            if is_usual and owner in (usual, None):
                person.occurrences.append(occurrence)
            elif owner:
                occurrence.is_description = True
                owner.occurrences.append(occurrence)
        if is_usual:
            self._assign(person, usual)

    def _clear_best(self, person: Person, options: list[Person], reason: str) -> Person | None:
        if len(options) < 2:
            return next(iter(options), None)
        ranked = sorted(((self._evidence(person, o).support, o) for o in options), key=lambda pair: -pair[0])
        (best_support, best), (next_support, _) = ranked[:2]
        if best_support >= _MIN_SUPPORT_RATIO * next_support:
            return best
        total = sum(support for support, _ in ranked)
        self.possible_matches += [
            PossibleMatch(person, other, support / total, reason) for support, other in ranked[:2]
        ]
        return None

    def _assign_short_name(self, person: Person, options: list[Person], max_contrast: float) -> None:
        """Give a short name to its usual bearer, except in scenes that name only another bearer."""
        evidence = {other: self._evidence(person, other) for other in options}
        options = [other for other in options if evidence[other].contrast < max_contrast]
        if len(options) > 1:
            options = [other for other in options if other.occurrences]
        words = set(person.forms[0].words)
        scores = {other: evidence[other].support * _uses_of(words, other) ** 0.5 for other in options}
        usual = max(options, key=lambda other: scores[other], default=None)
        if usual and len(options) > 1 and person.known is None:
            usual_scenes = {occurrence.scene for occurrence in usual.occurrences}
            rivals = [other for other in options if other is not usual]
            # A rival with little support does not get any uses of the short name.
            nearby = _NearestPerson([o for o in rivals if 5 * scores[o] >= scores[usual]])
            occurrences, person.occurrences = person.occurrences, []
            uses = Counter(occurrence.scene for occurrence in occurrences)
            named = Counter((other, occurrence.scene) for other in rivals for occurrence in other.occurrences)
            for occurrence in occurrences:
                owner = None if occurrence.scene in usual_scenes else nearby.nearest(occurrence)
                # Nor does a rival who is barely named in a scene that uses the short name throughout.
                if owner and uses[occurrence.scene] > _OFTEN * named[owner, occurrence.scene]:
                    owner = None
                (owner or person).occurrences.append(occurrence)
        self._assign(person, usual)


class _NearestPerson:
    """Who of several people is named closest before an occurrence, or failing that after it, in its scene."""

    def __init__(self, people: list[Person]) -> None:
        named = [(occurrence.position, person) for person in people for occurrence in person.occurrences]
        self._named = sorted(named, key=lambda pair: pair[0])

    def nearest(self, occurrence: NameOccurrence) -> Person | None:
        at = bisect(self._named, occurrence.position, key=lambda pair: pair[0])
        around = self._named[max(at - 1, 0) : at + 1]
        return next((person for (scene, _), person in around if scene == occurrence.scene.index), None)


def _titles_agree(person: Person, other: Person) -> bool:
    """Whether the two sets of titles can belong to one person, unlike "Miss" and "Mrs."."""
    mine, theirs = person.titles, other.titles
    if not mine or not theirs or mine & theirs:
        return True
    if person.gender == FEMALE and other.gender is None:
        return False
    return not any(mine & one and theirs & two for pair in _RIVAL_TITLES for one, two in (pair, pair[::-1]))


def _is_named_for_husband(wife: Person, bearer: Person) -> bool:
    """ "Mrs. Ivo Ash" is not Ivo Ash, unless that one seems to be a woman."""
    if not wife.titles & MARRIED_TITLES or bearer.titles or bearer.gender or not bearer.occurrences:
        return False
    return GIVEN_NAMES.get(core(wife.forms[0])[0]) != FEMALE and female_chance(bearer.occurrences) < 0.5


def _may_be_older_relative(titled: Person, bearer: Person) -> bool:
    """A rare "Dr. Ash" may be the father of a Tom Ash who goes by "Tom", so the alias model decides."""
    if not titled.occurrences or not bearer.occurrences or titled.known is not None:
        return False
    is_custom = titled.titles == {"miss"} or FoldedName("", titled.forms[0].words) in bearer.forms
    return len(titled.occurrences) < _SEVERAL and not is_custom


def _uses_of(words: set[str], person: Person) -> int:
    return sum(not words.isdisjoint(occurrence.name.words) for occurrence in person.occurrences)


def _titled_uses(person: Person, title: str) -> int:
    return sum(occurrence.name.title == title for occurrence in person.occurrences)


def _often_has_title(person: Person, title: str) -> bool:
    uses = _titled_uses(person, title)
    return uses > 1 or _OFTEN * uses >= len(person.occurrences)


def _is_miss_given(name: FoldedName) -> bool:
    return name.title == "miss" and bool(name.words) and name.words[0] in GIVEN_NAMES


def _has_title_of_place(person: Person) -> bool:
    return any(name.words[:1] == ("of",) for name in person.forms)
