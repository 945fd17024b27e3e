"""What a phrase takes for granted: "Oren, the smith", "her brother Tam", "Captain Vale"."""

from collections.abc import Iterator

from kg.model.reading import MentionKind, Statement
from kg.model.vocabulary import Category, EntityType
from kg.reading.cast.lexicon import PLACE_NOUNS
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.bonds import Said, bonds, tie
from kg.reading.claims.rules.looks import quality, whole_word
from kg.reading.claims.rules.nouns import by_noun, details, is_for_a_person
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import (
    KIN,
    PEOPLE,
    ROLES,
    TITLES,
    words,
)
from kg.reading.tokens import Token

_NEARBY = 80  # tokens
_SETTLEMENTS = words("village town city hamlet island isle kingdom county province planet valley")
_PARTS = words("whole new old upper lower")
_ENDEARMENTS = {
    f"is {word}"
    for word in words(
        "poor little old young small big silly stupid lovely gentle awkward sensitive careless lively amiable"
    )
}


def in_passing(passage: Passage, token: Token) -> list[Finding]:
    """What the phrase that names or describes a character says of them."""
    mention = passage.mention(token)
    who = passage.character(token)
    if mention is None or who is None or (token.head is not token and passage.mention(token.head) is mention):
        return []
    # "The bearded man" is as likely to bring in someone new.
    is_anyone = mention.kind is not MentionKind.NAME and token.lower in PEOPLE
    is_told = not (is_anyone or passage.speech(token) or token.dep == "attr")
    statements = _epithets(passage, token, who) if is_told else []
    said: list[Said] = [(statement, None) for statement in statements]
    if mention.kind is MentionKind.NAME:
        # In "the brother of Oren, a short man" the man may be either.
        is_second = token.head.lower == "of" and token.head.head.dep == "nsubj"
        # "There were Oren, the miller, Tam and I"
        is_listed = token.head.lower == "were" and token.head.child("expl") and not token.child("conj")
        for noun in () if is_second or is_listed else _nouns_beside(passage, token):
            is_addressed = (
                noun.lower in PEOPLE and passage.speech(noun) is not None and noun.index > token.index
            )
            if noun.tag in ("NN", "NNP") and is_for_a_person(passage, noun) and not is_addressed:
                said += by_noun(passage, noun, who)
        said += [one for noun in _being_a(passage, token) for one in by_noun(passage, noun, who)]
        said += _named_relative(passage, token, who)
    return [Finding(who, token, statement, other) for statement, other in said]


def _named_relative(passage: Passage, name: Token, who: str) -> list[Said]:
    """The tie in "Mara had a brother, Tam", "her father was Oren" and "her son's name was Tam"."""
    first = passage.first_token(name)
    before = passage.tokens[first.index - 1]
    if before.lower in ("named", "called") and passage.word(before, -1) in ("was", "is", ","):
        before = passage.tokens[before.index - 1]
    if first.index < 2 or name.dep in ("poss", "compound") or passage.word(name, 1) == "'s":
        return []
    if before.lemma == "be" and (
        noun := before.child("nsubj", "nsubjpass") or before.head.child("nsubjpass")
    ):
        noun = (noun.child("poss") if noun.lower == "name" else noun) or noun
        is_plain = before.dep in ("ROOT", "auxpass") and not before.child("aux", "neg") and noun.lower in KIN
        return bonds(passage, noun, who) if is_plain and not passage.word(name, 1).isalpha() else []
    noun = passage.tokens[before.index - 1]
    if before.lower not in (",", "named", "called") or noun.lower not in KIN or noun.tag != "NN":
        return []
    verb = noun.head
    owner = verb.child("nsubj") if verb.lemma == "have" and not verb.child("neg", "aux") else None
    other = passage.character(owner)
    if passage.speech(name) and before.lower == ",":
        return []
    told = owner and other and other != who and passage.name(other, owner)
    statement = tie(noun.lower, told, [child.lower for child in noun.children]) if told else None
    return [(statement, other)] if statement else []


def _epithets(passage: Passage, noun: Token, who: str) -> list[Statement]:
    adjectives = [word for child in noun.children if child.dep == "amod" for word in conjuncts(child)]
    first = passage.first_token(noun)
    beside = (
        word
        for word in adjectives
        if (word.index > noun.index and _follows_closely(passage, noun, word))
        or (
            word.index < noun.index
            and all(w.pos != "NOUN" for w in passage.tokens[word.index + 1 : first.index])
        )
    )
    own = (word for word in (*beside, *_being(passage, noun)) if passage.same_voice(word, noun))
    qualities = (quality(whole_word(passage, word)) for word in own)
    lasting = [found for found in qualities if found and found.text not in _ENDEARMENTS]
    return [*details(passage, noun, who), *lasting]


def _follows_closely(passage: Passage, noun: Token, adjective: Token) -> bool:
    """As in "Oren, tall and thin,", but not "Oren, short of breath,"."""
    between = passage.tokens[noun.index + 1 : adjective.index]
    is_whole = passage.word(adjective, 1) not in ("of", "to", "about")
    return passage.word(noun, 1) == "," and is_whole and not any(word.tag == "VBD" for word in between)


def _being(passage: Passage, subject: Token) -> list[Token]:
    """The adjective of "Being left-handed, Mara..."."""
    opening = subject.sentence.tokens[: passage.first_token(subject).index - subject.sentence.tokens[0].index]
    is_so = 2 < len(opening) < 6 and opening[0].lower == "being" and opening[-1].text == ","
    return opening[-2:-1] if is_so and opening[1].lower not in ("not", "no") else []


def _being_a(passage: Passage, name: Token) -> list[Token]:
    """The noun of "Oren, being a clerk, ..."."""
    at = name.index + 1 + (passage.word(name, 1) == ",")
    if passage.words_after(passage.tokens[at - 1], 2) not in ("being a", "being an") or passage.speech(name):
        return []
    noun = passage.tokens[at].child("attr") if name.dep.startswith("nsubj") else None
    return (
        [noun] if noun and noun.lower in ROLES and passage.tokens[at].dep in ("advcl", "acl", "ROOT") else []
    )


def _nouns_beside(passage: Passage, name: Token) -> Iterator[Token]:
    beside = [child for child in name.children if child.dep == "appos"]
    if name.dep == "appos":
        beside.append(name.head)
    # "Her sister Mara" is plain from the order of the words, however it was parsed.
    before = passage.tokens[passage.first_token(name).index - 1]
    if (
        before.index < name.index
        and (before.lower in KIN or before.lower == "friend")
        and before.child("poss")
    ):
        yield before
    after = _noun_after(passage, name)
    for noun in dict.fromkeys([*beside, *filter(None, [after])]):
        if passage.same_voice(noun, name) and (noun is after or _are_one(passage, name, noun)):
            yield noun


def _noun_after(passage: Passage, name: Token) -> Token | None:
    """The noun of "Oren, a smith from Karn, ..." by word order, where the parser has hung it elsewhere."""
    if (
        passage.word(name, 1) != ","
        or passage.word(name, 2) not in ("a", "an", "the")
        or name.dep in ("conj", "npadvmod")
    ):
        return None
    noun = passage.tokens[name.index + 2].head
    if (
        noun.index < name.index
        or noun.dep not in ("appos", "npadvmod", "dep", "conj", "attr")
        or noun.child("cc")
    ):
        return None
    is_listed = noun.dep == "conj" and (noun.child("conj") is not None or name.child("cc") is not None)
    is_other = passage.entity(noun) not in (None, passage.entity(name)) and passage.is_name(noun)
    is_closed = noun.subtree()[-1].pos == "PUNCT" or not passage.word(noun.subtree()[-1], 1).isalpha()
    return noun if is_closed and not (is_listed or is_other or passage.speech(name)) else None


def glossed(passage: Passage, name: Token) -> list[Finding]:
    """What a place, an item or a faction is: "Karn, a fishing town", "the village of Karn"."""
    mention = passage.mention(name)
    if mention is None or mention.name is None or name.end < mention.end or passage.character(name):
        return []
    thing = mention.entity
    kind = name.head.head
    if name.head.lower == "of" and kind.lower in _SETTLEMENTS and passage.entity(name, EntityType.LOCATION):
        text = " ".join(word.lower for word in (*kind.children, kind) if word is kind or word.dep == "amod")
        is_named_so = (
            kind.child("det") is not None
            and passage.entity(kind) != thing
            and _PARTS.isdisjoint(text.split())
        )
        said: list[Said] = [(Statement(f"is {with_article(text)}"), None)] * is_named_so
    else:
        nouns = (
            noun
            for noun in _nouns_beside(passage, name)
            if noun.pos == "NOUN" and noun.child("det", "poss", "relcl")
        )
        said = [one for noun in nouns if name.text.istitle() for one in by_noun(passage, noun, thing)]
    return [Finding(thing, name, *one) for one in said]


def _are_one(passage: Passage, name: Token, noun: Token) -> bool:
    """The parser also takes lists, and the name of the one spoken to, for appositions."""
    first, second = sorted((noun, name), key=lambda token: token.index)
    rest = second.subtree()
    gap = passage.tokens[first.index + 1 : rest[0].index]
    if any(token.text != "," for token in gap) or first.child("conj") or second.child("conj", "cc"):
        return False
    if not gap:
        return second is name
    # "Oren, the smith, Tam and I"; "as for Mara, my friend Tam..."
    others = (word for word in (noun.head, *noun.children) if word is not name and word.dep != "poss")
    if any(
        passage.is_name(word) and word.dep != "pobj" and passage.entity(word) != passage.entity(name)
        for word in others
    ):
        return False
    if second is name and name.child("det") and name.child("amod"):
        return False
    speech = passage.speech(name)
    if speech and second is name and speech.addressee == passage.entity(name):
        return False
    is_closed = rest[-1].pos == "PUNCT" or not passage.word(rest[-1], 1).isalpha()
    return is_closed and (
        passage.speech(name) is None
        or first.dep in ("nsubj", "nsubjpass", "pobj")
        or passage.word(first.head, -1) == "this"
    )


def titled(passage: Passage, token: Token) -> list[Finding]:
    """The calling in "Captain Oren", the first time that it is told."""
    title = TITLES.get(token.lower.rstrip("."))
    if title is None or not token.text.istitle() or token.index + 1 == len(passage.tokens):
        return []
    name = passage.tokens[token.index + 1]
    who = passage.character(name)
    if who is None or not passage.is_name(name) or not name.text.istitle() or passage.speech(token):
        return []
    # "King Oren street"
    if passage.word(name, 1) in PLACE_NOUNS and name.dep == "compound":
        return []
    statement = Statement(f"is {with_article(title)}", Category.ROLE)
    return [Finding(who, name, statement)] if passage.memory.is_new(who, statement) else []


def called(passage: Passage, noun: Token) -> list[Finding]:
    """What the narration keeps calling a character: "the elf"."""
    mention = passage.mention(noun)
    if mention is None or mention.kind is not MentionKind.DESCRIPTION or passage.speech(noun):
        return []
    # "Could not be the king" takes nothing for granted.
    if noun.dep in ("attr", "oprd", "appos") or passage.name(mention.entity, noun) is None:
        return []
    who = mention.entity
    # In "she saw his mother" there are two women.
    if any(
        word is not noun and word.dep == "nsubj" and passage.entity(word) == who for word in passage.run(noun)
    ):
        return []
    if (
        noun.lower not in ROLES
        or noun.child("poss", "relcl", "prep")
        or not _is_named_last(passage, who, noun)
    ):
        return []
    statement = Statement(f"is {with_article(whole_word(passage, noun))}", Category.ROLE)
    # "The guard" is not known to be anything else, and once may be a misreading.
    is_named = any(name.istitle() for name in passage.entities[who].names)
    return (
        [Finding(who, noun, statement)] if is_named and passage.memory.is_new(who, statement, needs=2) else []
    )


def _is_named_last(passage: Passage, who: str, token: Token) -> bool:
    earlier = reversed(passage.tokens[max(0, token.index - _NEARBY) : token.index])
    named = (
        passage.character(word) for word in earlier if passage.is_name(word) and not passage.speech(word)
    )
    return next(filter(None, named), None) == who
