"""How someone usually is, let slip in passing: "in his blunt way", "with her usual composure"."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.looks import whole_word
from kg.reading.claims.wording import phrase, with_article
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_USUAL = words("usual habitual customary accustomed characteristic wonted natural innate")
_MANNER = words("way manner fashion")
_UNTELLING = _USUAL | words("""
    own old new former different same small little best last first other particular peculiar special very
    present inimitable unique limited whole
""")
_QUALITY = re.compile(
    r"\w+(ness|lity|[cs]ity|ism)|reserve|composure|languor|calm|charm|tact|wit|gloom|courtesy|gravity|dignity"
    r"|serenity|patience|impatience|indifference|confidence|arrogance|insolence|indolence|prudence|reticence"
    r"|efficiency|energy|enthusiasm|candou?r|vigou?r|grace|caution|sarcasm|gaiety|bluster|swagger|precision"
)
_NO_QUALITY = words("business illness sickness harness witness locality capacity likeness")


def manner(passage: Passage, noun: Token) -> list[Finding]:
    owner = noun.child("poss")
    who = passage.character(owner)
    if owner is None or who is None or passage.speech(noun):
        return []
    text = _habit(passage, noun, who) or _usual(passage, noun, who)
    if text is None or not passage.is_unrivalled(owner):
        return []
    return [Finding(who, owner, Statement(text, Category.TRAIT))]


def _usual(passage: Passage, noun: Token, who: str) -> str | None:
    adjectives = [child for child in noun.children if child.dep == "amod" and child.index < noun.index]
    is_usual = any(word.lower in _USUAL for word in adjectives)
    telling = [whole_word(passage, word) for word in adjectives if word.lower not in _UNTELLING]
    if noun.child("prep") or any(word.tag in ("JJR", "JJS") for word in adjectives):
        return None
    if noun.lower in _MANNER:
        # "In his dry way" is how he always is, but "in his dry manner" may be how he is today.
        is_usual = is_usual or (noun.lower != "manner" and noun.head.lower == "in")
        return f"has {with_article(', '.join(telling))} manner" if is_usual and telling else None
    if not is_usual or not _QUALITY.fullmatch(noun.lower) or noun.lower in _NO_QUALITY:
        return None
    own = {"female": "her", "male": "his"}.get(passage.entities[who].gender or "", "their")
    return " ".join(["is known for", own, *telling, whole_word(passage, noun)])


def _habit(passage: Passage, noun: Token, who: str) -> str | None:
    """As in "his habit of talking to himself"."""
    verb = noun.head
    if noun.lower in ("habit", "custom") and noun.dep == "attr" and passage.word(noun, 1) == "to":
        # "It was his custom to walk after dinner"
        deed = passage.tokens[noun.index + 1].head
        is_so = deed.pos == "VERB" and verb.lower in ("was", "is") and not verb.child("neg", "mark")
        text = phrase(passage, deed, who, without=("conj", "cc", "advcl")) if is_so else None
        return f"makes it a habit {text}" if text and text.startswith("to ") and text.count(" ") > 1 else None
    if noun.lower not in ("habit", "trick") or passage.word(noun, 1) != "of":
        return None
    doing = passage.tokens[noun.index + 1].child("pcomp")
    text = phrase(passage, doing, who, without=("conj", "cc", "advcl")) if doing else None
    return f"has a habit of {text}" if text and " " in text else None
