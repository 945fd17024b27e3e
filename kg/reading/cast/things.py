"""Find the objects, places and people that matter though they have no capital."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.cast import lexicon
from kg.reading.cast.cues import CHARACTER, ITEM, LOCATION, is_byname, speaks
from kg.reading.cast.form import is_many_people
from kg.reading.cast.sighting import Group, Name, Sighting, is_glued
from kg.reading.tokens import Token

_DETERMINERS = frozenset("the a an his her their my your our its this that 's".split())
_FATES = frozenset("burn destroy hide steal forge smash melt shatter".split())
_CONTAINING = frozenset("in into inside to under from".split())
# Up to this many tokens, one telling use of a noun is enough. The bar rises with the length from there.
_SHORT_STORY = 1200
_BAR_GROWTH = 0.33
_NOVEL = 15_000
_MIN_HANDLED_SHARE = 0.15
_MIN_DEFINITE_RATIO = 2.5
_ACTOR_BARS = 3


def find_things(book: Book, taken: set[tuple[int, int]]) -> Iterator[Group]:
    length = sum(len(scene.parsed.tokens) for scene in book.scenes)
    phrases: dict[Name, list[Sighting]] = defaultdict(list)
    for scene in book.scenes:
        for sighting in _phrases(scene, taken, short=length <= _SHORT_STORY):
            phrases[sighting.name].append(sighting)
    for sightings in phrases.values():
        kind = _kind(sightings, length)
        if kind is CHARACTER:
            yield Group(kind, list(filter(None, map(_with_article, sightings))))
        elif kind:
            for variant in _by_colour(sightings) if length <= _SHORT_STORY else [sightings]:
                yield Group(kind, variant)


def _phrases(scene: Scene, taken: set[tuple[int, int]], *, short: bool) -> Iterator[Sighting]:
    """Each noun that follows a determiner, with the nouns that qualify it: "the old *signet ring*"."""
    tokens = scene.parsed.tokens
    for token in tokens:
        if token.lower not in _DETERMINERS:
            continue
        last = _noun_after(token, tokens, short=short)
        if last is None or last.lemma in lexicon.INTANGIBLE:
            continue
        first, last = _widen(scene, token, last)
        text = " ".join(scene.parsed.text[first.start : last.end].split())
        is_free = (scene.index, first.index) not in taken and (scene.index, last.index) not in taken
        if is_free and (text.islower() or "_" in text):
            yield Sighting(scene, first, last, last.end, text, Name.of(text))


def _widen(scene: Scene, determiner: Token, noun: Token) -> tuple[Token, Token]:
    tokens = scene.parsed.tokens
    start, end = noun.index, noun.index
    while start - 1 > determiner.index:
        before = tokens[start - 1]
        is_compound = before.dep == "compound" and before.lower not in lexicon.COLOURS
        if not (is_compound or "-" in (before.text, tokens[start].text) or is_glued(scene, before.end)):
            break
        start -= 1
    while end + 1 < len(tokens) and is_glued(scene, tokens[end].end):
        end += 1
    return tokens[start], tokens[end]


def _noun_after(determiner: Token, tokens: list[Token], *, short: bool) -> Token | None:
    if short and determiner.lower == "the":
        # A lone word before the end of a phrase is a noun, whatever the tagger makes of it.
        following = tokens[determiner.index + 1 : determiner.index + 3]
        if len(following) == 2 and following[1].lower in (".", "is", "to") and following[0].text[0].isalpha():
            return following[0]
    noun = determiner.head.head if determiner.dep == "case" else determiner.head
    is_noun = noun.pos in ("NOUN", "PROPN") and noun.text[-1].isalpha()
    return noun if is_noun and 0 < noun.index - determiner.index < 6 else None


def _kind(sightings: Sequence[Sighting], length: int) -> EntityType | None:
    noun = sightings[0].last.lower
    bar = max(1.0, length / _SHORT_STORY) ** _BAR_GROWTH
    if len(sightings) < bar:
        return None
    uses = Counter(_use(sighting) for sighting in sightings)
    if uses["speaks"] or noun in lexicon.PERSON_NOUNS or sightings[0].last.lemma in lexicon.PERSON_NOUNS:
        return CHARACTER if _is_someone(sightings, uses, bar) else None
    if length <= _SHORT_STORY:
        return _kind_in_short_story(sightings[0], uses)
    definite = sum(sighting.before() == "the" for sighting in sightings)
    if noun in lexicon.PLACE_NOUNS:
        particular = noun not in lexicon.ANYWHERE or len(sightings[0].name.words) > 1
        visited = uses["entered"] + (uses["contains"] + uses["setting"]) / 2
        return LOCATION if particular and uses["entered"] and min(visited, definite / 2) >= bar else None
    # A thing whose fate is told of again and again matters, though nobody is seen to touch it.
    if sum(map(_meets_a_fate, sightings)) >= bar and definite >= bar:
        return ITEM
    handled = uses["transferred"] + uses["handled"] / 2
    if noun not in lexicon.ITEM_NOUNS:
        handled = handled / (3 if length > _NOVEL else 1.5) if uses["transferred"] else 0
    often = uses["transferred"] + uses["handled"] >= _MIN_HANDLED_SHARE * len(sightings)
    # "A letter" and "a letter" again are many letters, not one that matters.
    is_one = definite >= _MIN_DEFINITE_RATIO * (sum(s.before() in ("a", "an") for s in sightings) - 1)
    return ITEM if often and is_one and handled >= bar * 0.7 and definite >= bar * 0.7 else None


def _meets_a_fate(sighting: Sighting) -> bool:
    noun = sighting.last
    return sighting.before() == "the" and noun.dep == "nsubjpass" and noun.head.lemma in _FATES


def _kind_in_short_story(sighting: Sighting, uses: Counter[str]) -> EntityType | None:
    noun = sighting.last.lower
    # "The blue pantry" that nobody enters is a cupboard.
    is_place = noun in lexicon.PLACE_NOUNS and sighting.first.lower not in lexicon.COLOURS
    if uses["entered"] or (is_place and (uses["contains"] or uses["setting"] or uses["left"])):
        return LOCATION
    if is_place:
        return None
    if uses["transferred"] or uses["handled"] or uses["left"] or uses["placed"] or uses["contains"]:
        return ITEM
    return ITEM if noun in lexicon.ITEM_NOUNS and (uses["owned"] or uses.total() > 1) else None


def _is_someone(sightings: Sequence[Sighting], uses: Counter[str], bar: float) -> bool:
    last = sightings[0].last
    if last.tag == "NNS" or last.lower in ("latter", "former", "voice", "letter", "note"):
        return False
    speeches = sum(speaks(s.last) and not s.spoken and _with_article(s) is not None for s in sightings)
    if last.lower in lexicon.ANYONE or (is_many_people(sightings) and last.lower not in lexicon.UNNAMED):
        return False
    if bar <= 1:
        return speeches > 0 or sum(s.last.dep == "nsubj" and s.before() == "the" for s in sightings) > 1
    # "Mr. Ash, the vicar" makes the word his, so that less speech will do.
    is_gloss = any(
        (s.last.dep == "appos" and s.last.head.text.istitle() and s.before(2) == ",") or is_byname(s)
        for s in sightings
    )
    # So does a monster's acting time after time. "The elf" or "the ghost" more often has a name.
    deeds = sum(s.last.dep == "nsubj" and s.before() == "the" and not s.spoken for s in sightings)
    definite = sum(s.before() == "the" for s in sightings)
    is_actor = (last.lower,) in lexicon.MONSTERS and deeds >= bar and definite >= _ACTOR_BARS * bar
    return speeches >= (1 if is_gloss or is_actor else max(2.0, bar * 0.8))


def _use(sighting: Sighting) -> str:
    noun = sighting.last
    governor = noun.head
    if speaks(noun) and noun.dep == "nsubj":
        return "speaks"
    if noun.dep == "dobj":
        # One gives a shrug and takes a sip.
        is_idiom = sighting.before() in ("a", "an") and governor.lemma in ("give", "take", "get", "draw")
        return "" if is_idiom and noun.lemma not in lexicon.ITEM_NOUNS else _use_as_object(governor.lemma)
    if noun.dep in ("nsubj", "nsubjpass"):
        preposition = governor.child("prep")
        is_placed = preposition and preposition.lower in ("in", "inside", "on", "under")
        return "placed" if is_placed and governor.lemma in ("be", "lie", "hide", "keep") else ""
    if noun.dep == "pobj":
        return _use_after_preposition(governor)
    return ""


def _use_as_object(verb: str) -> str:
    if verb == "leave":
        return "left"
    if verb in lexicon.ENTERING:
        return "entered"
    if verb in lexicon.TRANSFERRING:
        return "transferred"
    if verb in lexicon.HANDLING:
        return "handled"
    return "owned" if verb in ("have", "own") else ""


def _use_after_preposition(preposition: Token) -> str:
    verb = preposition.head
    while verb.pos != "VERB" and verb.dep in ("advmod", "dobj", "prt"):
        verb = verb.head
    if preposition.lower in ("to", "into") and verb.lemma in lexicon.GOING and not verb.child("dobj"):
        return "entered"
    if verb.lemma in lexicon.HANDLING and preposition.lower in _CONTAINING:
        return "contains"
    if preposition.lower not in ("in", "inside") or verb.pos not in ("AUX", "VERB"):
        return ""
    return "contains" if verb.lemma in ("be", "lie") else "setting"


def _with_article(sighting: Sighting) -> Sighting | None:
    """ "The stranger" is one person; "a stranger" is anyone."""
    article = sighting.last.child("det")
    if article is None or article.lower != "the":
        return None
    if article.index + 1 != sighting.first.index:
        return replace(sighting, is_description=True)
    return replace(sighting, first=article, text=f"the {sighting.text}")


def _by_colour(sightings: list[Sighting]) -> list[list[Sighting]]:
    """Keep "the red box" from "the blue box". "The box" is the one last named."""
    if len({sighting.before() for sighting in sightings} & lexicon.COLOURS) < 2:
        return [sightings]
    variants: dict[str, list[Sighting]] = defaultdict(list)
    colour = next(sighting.before() for sighting in sightings if sighting.before() in lexicon.COLOURS)
    for sighting in sightings:
        if sighting.before() in lexicon.COLOURS:
            colour = sighting.before()
            sighting.first = sighting.scene.parsed.tokens[sighting.first.index - 1]
            sighting.text = f"{colour} {sighting.text}"
        variants[colour].append(sighting)
    return list(variants.values())
