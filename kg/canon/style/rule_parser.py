"""Parse a voice rule. It must have one of a few fixed forms, so that it is never half understood."""

import re

from kg.canon.views.visible_cast import VisibleCast
from kg.model.decisions import VoiceRule
from kg.model.entries import EntityRef
from kg.model.errors import BadInputError, NotFoundError
from kg.model.text import listed, shorten
from kg.model.validation import build

FORMS = (
    "only NAME calls NAME WORDS",
    "NAME never calls NAME WORDS",
    "NAME always calls NAME WORDS",
    "only NAME says WORDS",
    "NAME never says WORDS",
    "NAME uses no contractions",
)
_LONGEST_RULE = 300
_ACTION = r"(?P<verb>call|say|use)s? (?P<rest>.+)"
_PATTERNS = tuple(
    (how, re.compile(pattern, re.IGNORECASE))
    for how, pattern in (
        ("never", r"(?P<who>.+?) (?P<verb>use)s no (?P<rest>contractions)"),
        ("only", rf"only (?P<who>.+?) {_ACTION}"),
        ("never", rf"(?P<who>.+?) (?:never|does not|doesn['’]t) {_ACTION}"),
        ("always", r"(?P<who>.+?) always (?P<verb>call)s (?P<rest>.+)"),
    )
)
_QUOTED = re.compile(r"(?:(.+?) )?[\"“‘'](.+)[\"”’']")
_NO_WORDS = re.compile(r"(?:^| )[\"“‘'] ?[\"”’']$")
_PRONOUNS = ("her", "him", "them", "it")
_ANYONE = ("anyone", "anybody")


def parse_voice_rule(cast: VisibleCast, text: str, reason: str | None = None) -> VoiceRule:
    sentence = " ".join(text.split()).removesuffix(".")
    for how, pattern in _PATTERNS if len(sentence) <= _LONGEST_RULE else ():
        if match := pattern.fullmatch(sentence):
            speaker, verb, rest = cast.ref(match["who"]), match["verb"].lower(), match["rest"]
            if _NO_WORDS.search(rest):
                raise BadInputError("The quotation marks are empty. Put the words of the rule between them.")
            fields = {"character": speaker, "how": how, "reason": reason}
            if verb == "call":
                other, words = _called(cast, rest)
                if other is None and how == "always":
                    raise BadInputError(f'The rule does not say who is called "{words}". Give their name.')
                if other and how != "only" and cast.shown(other.id) == cast.shown(speaker.id):
                    raise BadInputError(
                        f"The rule has {speaker.names[0]} both calling and being called. Name who is called."
                    )
                return build(VoiceRule, **fields, calls=True, other=other, words=words)
            if verb == "use" and rest.lower() == "contractions":
                return build(VoiceRule, **fields)
            quoted = _QUOTED.fullmatch(rest)
            # Without quotation marks, "uses slang" would be taken for a ban on the word "slang".
            if quoted or verb == "say":
                return build(VoiceRule, **fields, words=quoted[2] if quoted else rest)
    forms = listed((f'"{form}"' for form in FORMS), "or")
    raise BadInputError(f'The rule "{shorten(text)}" cannot be understood. Write it as {forms}.')


def _called(cast: VisibleCast, rest: str) -> tuple[EntityRef | None, str]:
    """Split "her Mara" or "Mara Venn Sparrow" into who is called, and what."""
    quoted, said = _QUOTED.fullmatch(rest), rest.split()
    splits = [(" ".join(said[:n]), " ".join(said[n:])) for n in range(len(said) - 1, 0, -1)]
    splits = [(quoted[1], quoted[2])] if quoted and quoted[1] else splits
    if not splits:
        raise BadInputError(f'"calls {rest}" needs both who is called and what: "calls Ann Sparrow".')
    for whom, words in splits:
        if whom.lower() in _ANYONE:
            return None, words
        if whom.lower() in _PRONOUNS:
            return (cast.ref(words) if cast.matching(words) else None), words
        if cast.matching(whom):
            return cast.ref(whom), words
    whom, words = splits[-1]
    try:
        return cast.ref(whom), words
    except NotFoundError as error:
        raise NotFoundError(f"{error} Name who is called, and put what they are called in quotes.") from None
