"""Where the text says that two characters are one. A narrated reveal joins them, so the rules are strict."""

from kg.model.reading import MentionKind
from kg.reading.claims.clauses import is_negated, modal_of, subject_of
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import PEOPLE
from kg.reading.tokens import Token

_TRUE = ("true", "real", "birth")
_UNMASKING = ("none other than", "no other than", "in truth", "in reality", "in fact", "really", "actually")
_SAMENESS = ("one and the same", "the same person", "the same man", "the same woman")
_NO_SUCH = ("no", "never a", "never any", "no such person as", "no such man as")
_AFTERWORDS = ("all along", "in disguise")
# How many tokens back a pronoun's name may stand.
_PRONOUN_REACH = 40


def revealed(passage: Passage, verb: Token) -> tuple[str, str] | None:
    """The guise and the true self that a verb's clause equates."""
    if verb.lemma not in ("be", "know", "call", "turn", "prove") or is_negated(verb) or modal_of(verb):
        return None
    pair = _equated(passage, verb) if verb.lemma in ("be", "turn", "prove") else _also_called(passage, verb)
    if pair is None or not all(_is_certain(passage, token) for token in pair):
        return None
    guise, true_self = (passage.character(token) for token in pair)
    if guise is None or true_self is None or guise == true_self:
        return None
    # A plain "I am Oren" from a woman shows a wrong speaker more often than a disguise.
    genders = {passage.entities[who].gender for who in (guise, true_self)}
    return None if pair[0].lower == "i" and genders == {"female", "male"} else (guise, true_self)


def _equated(passage: Passage, verb: Token) -> tuple[Token, Token] | None:
    if pair := _only(passage, verb):
        return pair
    subject = subject_of(verb)
    if subject is None:
        return None
    subject = _known_as(passage, subject, verb) or subject
    if (second := subject.child("conj")) and passage.words_after(verb, 4).startswith(_SAMENESS):
        return subject, second
    gap, name = _next_name(passage, verb)
    if name is None:
        return None
    if verb.lemma != "be":
        return (subject, name) if gap in ("out to be", "to be") else None
    if subject.lower == "name" and (owner := subject.child("poss")):
        is_true = any(child.lower in _TRUE for child in subject.children)
        is_own = owner.lower == "my" and passage.speech(verb) is not None
        guise = verb.head if owner.lower == "whose" else owner
        return (guise, name) if not gap and (is_true or is_own) else None
    if gap:
        return (subject, name) if gap in _UNMASKING else None
    is_marked = passage.words_after(name, 3).removeprefix(", ").startswith(_AFTERWORDS)
    is_marked = is_marked or _is_plain_equation(passage, subject, name)
    introduces = subject.lower == "i" and verb.tag != "VBD" and passage.word(verb, 1) != ","
    return (subject, name) if is_marked or (introduces and passage.speech(verb)) else None


def _known_as(passage: Passage, subject: Token, verb: Token) -> Token | None:
    """The name in "the man they called Greycloak was..."."""
    name = passage.tokens[verb.index - 1]
    is_so = passage.is_name(name) and passage.word(passage.first_token(name), -1) in ("called", "as")
    return name if is_so and subject.lower in PEOPLE else None


def _is_plain_equation(passage: Passage, subject: Token, name: Token) -> bool:
    """The narration's "Greycloak was Oren, the smith", with a name on either side."""
    if not passage.is_name(subject) or passage.speech(name) or subject.child("conj") or name.child("conj"):
        return False
    before = passage.word(passage.first_token(subject), -1)
    opens_clause = not before.isalpha() or before in ("that", "for", "but", "called", "as")
    is_personal = all(token.text.istitle() and not token.child("det") for token in (subject, name))
    return opens_clause and is_personal and passage.word(name, 1) in (",", ".", ";", ":", "—", "--")


def _only(passage: Passage, verb: Token) -> tuple[Token, Token] | None:
    """The names in "There was no Greycloak; there was only Oren"."""
    gap, true_self = _next_name(passage, verb)
    if gap != "only" or true_self is None or "there" not in (passage.word(verb, -1), passage.word(verb, -2)):
        return None
    for earlier in passage.tokens[max(0, verb.index - _PRONOUN_REACH) : verb.index]:
        if earlier.lemma == "be" and "there" in [passage.word(earlier, -back) for back in (1, 2, 3)]:
            gap, guise = _next_name(passage, earlier)
            is_never = passage.word(earlier, -1) == "never" and gap in ("a", "any")
            if (
                guise
                and (is_never or gap in _NO_SUCH)
                and passage.word(guise, 1) in (",", ";", ".", "and", "at")
            ):
                return guise, true_self
    return None


def _also_called(passage: Passage, verb: Token) -> tuple[Token, Token] | None:
    gap, name = _next_name(passage, verb)
    subject = verb.head if verb.dep == "acl" else subject_of(verb)
    is_alias = (verb.lower == "known" and gap == "as") or (
        verb.lemma == "call" and gap in ("himself", "herself")
    )
    return (name, subject) if is_alias and name and subject else None


def _next_name(passage: Passage, verb: Token) -> tuple[str, Token | None]:
    """The words between a verb and the next name, and that name's last word, unless it is a possessive."""
    gap = []
    for token in passage.tokens[verb.index + 1 : verb.index + 7]:
        mention = passage.mention(token)
        if mention is None or mention.kind is not MentionKind.NAME:
            gap += [] if token.lower in (",", "the") else [token.lower]
        elif token.end >= mention.end:
            stands_alone = token.dep not in ("poss", "compound") and passage.word(token, 1) not in ("'s", "'")
            return " ".join(gap), token if stands_alone else None
    return "", None


def _is_certain(passage: Passage, token: Token) -> bool:
    """A name, a speaker's "I", or a pronoun for the character who was named last."""
    if passage.is_name(token):
        return True
    if token.lower in ("i", "my"):
        return passage.speech(token) is None or passage.has_speech_tag(token)
    earlier = reversed(passage.tokens[max(0, token.index - _PRONOUN_REACH) : token.index])
    last = next((who for word in earlier if passage.is_name(word) and (who := passage.character(word))), None)
    return last is not None and last == passage.character(token)
