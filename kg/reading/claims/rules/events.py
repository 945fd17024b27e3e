"""Events that a bible would record."""

import math
import re
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.bonds import spouse
from kg.reading.claims.rules.life import FIGURES
from kg.reading.claims.words import KIN, PEOPLE, ROLES, words
from kg.reading.tokens import Token

# These matter when done to a person; done to anything else they are mostly figures of speech.
_TO_A_PERSON = words("""
    kill murder slay assassinate execute behead betray wound injure stab shoot poison strangle attack rescue
    save arrest imprison capture kidnap abduct banish exile expel adopt abandon jilt divorce seduce deceive
    blackmail defeat overthrow cure heal resurrect hire marry wed forgive accuse rob bury
    disown disinherit enslave fight duel ambush assault bribe curse denounce evict
    hypnotise knight pardon ransom sacrifice swindle unmask bewitch maim blind
    overpower disarm recruit
""")
_TO_ANYTHING = words("""
    steal inherit bequeath forge invent found destroy invade besiege purchase buy sell build rebuild
    assassinate murder slay
""")
_SUFFERED = _TO_A_PERSON - words("save forgive abandon bury blind disarm overpower fight") | words("""
    crown elect appoint promote knight convict acquit sentence ordain orphan widow curse demote
    shipwreck maroon christen baptise adopt apprentice conscript discharge
""")
_ALONE = words("elope resign abdicate enlist graduate emigrate surrender")
# These matter when they are recalled, and done to someone who is known.
_RECALLED = words("""
    teach train fight defend protect guard serve raise nurse befriend court flirt quarrel refuse reject
    desert cheat trick threaten warn curse create lend free evict dismiss appoint choose join beat
    employ support sponsor insult offend hunt promise
""")
# These matter when one character tells them of another.
_NEWS = words("""
    owe bribe win inherit burn forge swear vow confess rule command conquer ruin gamble earn
    study publish paint design plot conspire banish create
""")
# These do when they are done to a named thing or to wealth.
_NEWS_IF_VALUABLE = words("""
    leave move settle travel sail lead write break give pay lose discover hide waste seal bind open
""")
_FEELINGS = words("""
    pain fear guilt doubt grief remorse jealousy thought memory feeling desire sight word look remark pang
    idea voice sound exasperation question reproach
""")
_NO_NEWS = words("""
    be have do say tell ask speak talk mention think know feel seem look see hear mean want wish like
    suppose believe expect hope fancy understand remember forget notice consider smile laugh nod turn get
    use call keep make stand sit knock begin try come go ring open shut close lay put pick walk answer reply
    order assure read eat drink wait enter reach pass hold wake sleep show express observe describe declare
    add agree allow happen finish stop start spend pull push lift carry run
""")
# Words that set a deed far back in a life.
_LONG_AGO = re.compile(
    r"\b(years (ago|before|earlier|old)|as an? (young |small |little )?(child|boy|girl|baby|youth|young)"
    r"|at the age of"
    r"|in (his|her|my) (\w+ )?(youth|childhood|boyhood|girlhood|infancy|day|twenties|teens)|early in life"
    r"|(during|before|after|in) the war|(for|spent) (\w+ ){1,2}years"
    r"|when (he|she|i) was (a |young|little|small))\b"
)
_WEALTH = words("estate fortune money property land house farm ship business dollar novel soul")
_MAX_TIME_TOKENS = 9
_DENIED = words("be meet touch take visit enter")
_VAGUE = words("pity place thing matter way time moment minute point question subject rest room door care")
_SET_PHRASES = {
    "invent": words("reason excuse pretext story"),
    "steal": words("glance look kiss glimpse peek breath heart moment"),
}
_DEEDS = {
    "swear": words("oath vow allegiance fealty loyalty revenge"),
    "break": words("oath vow promise engagement leg arm ankle neck"),
    "lose": frozenset(KIN) | words("arm leg eye hand fortune job battle war sight memory"),
    "win": words("battle war prize scholarship duel election medal tournament race"),
    "commit": words("murder suicide crime treason"),
    "make": words("will fortune"),
    "declare": words("war"),
    "receive": words("commission inheritance legacy knighthood medal pardon"),
    "attend": words("wedding funeral coronation"),
    "obtain": words("commission degree divorce pardon"),
    "give": words("birth"),
    "save": words("life"),
    "refuse": words("proposal"),
    "accept": words("proposal"),
    "start": words("war fire rebellion revolution"),
    "take": words("throne crown oath vow orders"),
    "fake": words("death"),
    "pay": words("debt ransom"),
    "pass": words("exam examination"),
    "fail": words("exam examination"),
    "end": words("engagement marriage war"),
    "sign": words("treaty will confession"),
}


def events(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal or clause.ongoing or clause.habit or clause.is_plan:
        return []
    if clause.passive and clause.verb.lower in ("married", "engaged", "betrothed"):
        return _match(passage, clause) or _married(clause)
    if not _matters(passage, clause):
        return []
    found = happening(
        passage,
        clause,
        may_be_bare=clause.lemma in _ALONE
        or (clause.passive and clause.lemma in _SUFFERED - {"accuse"} and not clause.verb.child("oprd")),
    )
    if clause.negated:
        # A denial is worth keeping; all that the narration says did not happen is not.
        return found if passage.speech(clause.verb) else []
    return found + (_match(passage, clause) if clause.lemma in ("marry", "wed") else [])


def backstory(passage: Passage, clause: Clause) -> list[Finding]:
    """What is recalled of one entity's dealings with another matters, or it would not be recalled."""
    if clause.negated and not clause.modal and passage.speech(clause.verb) and clause.time is not Time.NOW:
        return _denial(passage, clause)
    if not clause.happens or clause.ongoing or clause.is_plan:
        return []
    if not passage.entity(clause.subject, EntityType.CHARACTER, EntityType.FACTION):
        return []
    if clause.has("ccomp", "xcomp") or clause.verb.dep == "advcl":
        return []
    if clause.time is Time.NOW and (clause.lemma in _NO_NEWS or not _is_long_ago(clause)):
        return []
    found = [replace(finding, visible=False) for finding in happening(passage, clause)]
    if _is_news(passage, clause) or (_is_long_ago(clause) and _stands_alone(clause)):
        return found
    is_gift = (
        clause.lemma in ("give", "leave", "pay")
        and (noun := clause.object) is not None
        and (_is_valuable(passage, noun) or noun.child("nummod") is not None)
    )
    is_paid = clause.lemma == "pay" and passage.character(clause.object) is not None
    return [
        finding for finding in found if finding.other and (is_gift or is_paid or clause.lemma in _RECALLED)
    ]


def _denial(passage: Passage, clause: Clause) -> list[Finding]:
    """What a speaker denies may be a lie: "I never met Tam", "I was never in Karn"."""
    noun = clause.object or clause.noun_after("in", "at")
    if noun is None or not passage.is_name(noun) or clause.ongoing or clause.lemma not in _DENIED:
        return []
    if clause.lemma == "be":
        is_where = clause.time is Time.BEFORE and passage.entity(noun, EntityType.LOCATION)
        return (
            holding(passage, clause, Category.EVENT)
            if is_where and not clause.verb.child("attr", "acomp")
            else []
        )
    return happening(passage, clause) if "never" in (child.lower for child in clause.verb.children) else []


def _is_long_ago(clause: Clause) -> bool:
    own = (
        child
        for child in clause.verb.children
        if child.dep in ("prep", "advmod", "npadvmod", "advcl", "dobj")
    )
    # What follows another verb may date that one.
    later = (word.index for word in clause.verb.subtree() if word.dep == "relcl")
    end = min((index for index in later if index > clause.verb.index), default=math.inf)
    phrases = (
        tokens for child in own if child.index < end and len(tokens := child.subtree()) <= _MAX_TIME_TOKENS
    )
    return any(_LONG_AGO.search(" ".join(word.lower for word in phrase)) for phrase in phrases)


def _stands_alone(clause: Clause) -> bool:
    is_light = clause.lemma == "work" or clause.lemma in _NO_NEWS - {
        "come",
        "go",
        "spend",
        "run",
        "keep",
        "make",
    }
    if clause.object and clause.object.lemma in _VAGUE:
        return False
    return not is_light and not clause.adverbs & {"here", "there", "so"}


def _is_news(passage: Passage, clause: Clause) -> bool:
    """Whether a speaker tells of something weighty that someone has done."""
    if passage.speech(clause.verb) is None or clause.adverbs & {"here", "there"}:
        return False
    nouns = [noun for noun in (clause.object, *(noun for _, noun in clause.phrases)) if noun]
    if clause.lemma in _RECALLED:
        return any(noun.lemma in KIN or noun.lemma in ROLES for noun in nouns)
    if clause.lemma in _NEWS:
        return any(
            noun.lemma not in _VAGUE and (noun.pos == "NOUN" or passage.entity(noun)) for noun in nouns
        )
    things = (noun for noun in nouns if not passage.character(noun))
    return clause.lemma in _NEWS_IF_VALUABLE and any(_is_valuable(passage, noun) for noun in things)


def _is_valuable(passage: Passage, noun: Token) -> bool:
    is_named = passage.is_name(noun) and (noun.text.istitle() or passage.entity(noun, EntityType.ITEM))
    return bool(is_named) or noun.lemma in _WEALTH


def _matters(passage: Passage, clause: Clause) -> bool:
    lemma, noun = clause.lemma, clause.object
    kind = passage.entities[clause.who].type
    if clause.passive:
        cause = clause.noun_after("with", "by")
        if (cause and cause.lemma in _FEELINGS) or passage.word(clause.verb, -1) in ("am", "'m"):
            return False
        return lemma in (_SUFFERED if kind is EntityType.CHARACTER else _TO_ANYTHING)
    if kind not in (EntityType.CHARACTER, EntityType.FACTION):
        return False
    if any(noun.lemma in _FEELINGS for _, noun in clause.phrases) or (
        lemma == "found" and clause.verb.lower == "found"
    ):
        return False
    if noun is None:
        return _matters_without_object(passage, clause)
    if noun.lemma in _DEEDS.get(lemma, ()):
        return True
    if lemma == "marry" and noun.pos in ("NOUN", "PROPN") and noun.child("det") and not clause.has("dative"):
        return True
    if (lemma == "abandon" and clause.phrases) or (lemma == "hire" and not passage.is_name(noun)):
        return False
    if (lemma == "accuse" and not clause.noun_after("of")) or (lemma == "blind" and clause.noun_after("to")):
        return False
    if lemma in _TO_A_PERSON:
        other = passage.entity(noun, EntityType.CHARACTER, EntityType.FACTION)
        if other == clause.who:
            return lemma in ("kill", "shoot", "stab", "poison")
        if (other or noun.lemma in KIN or noun.lemma in ROLES | PEOPLE) and not clause.verb.child("dative"):
            return True
    if lemma in ("buy", "sell", "purchase") and not _is_valuable(passage, noun):
        return False
    return lemma in _TO_ANYTHING and noun.pos != "PRON" and noun.lemma not in _SET_PHRASES.get(lemma, ())


def _matters_without_object(passage: Passage, clause: Clause) -> bool:
    runs = clause.lemma == "run" or (clause.lemma == "go" and clause.time is not Time.NOW)
    if runs and clause.adverbs & {"off", "away"}:
        return any(word.head.lower == "with" and passage.character(word) for word in clause.verb.subtree())
    if clause.lemma == "propose" and not clause.has("ccomp", "xcomp"):
        is_speech_tag = any(passage.speech(word) for word in clause.verb.sentence.tokens) and (
            passage.speech(clause.verb) is None
        )
        return not is_speech_tag and passage.character(clause.noun_after("to")) is not None
    if clause.lemma in ("fight", "quarrel", "duel"):
        return passage.character(clause.noun_after("with", "against")) is not None
    if clause.lemma in ("escape", "flee"):
        return passage.entity(clause.noun_after("from")) is not None
    if clause.lemma in ("die", "drown", "perish"):
        return any(word in ("in", "at", "of") and noun.lemma not in FIGURES for word, noun in clause.phrases)
    return clause.lemma in _ALONE or passage.words_after(clause.verb, 3) == "in love with"


def _married(clause: Clause) -> list[Finding]:
    if (
        clause.verb.lower != "married"
        or clause.phrases
        or clause.verb.dep == "advcl"
        or clause.subject.child("conj")
    ):
        return []
    text = "is not married" if clause.negated else "is married"
    return [Finding(clause.who, clause.subject, Statement(text, Category.KINSHIP, negated=clause.negated))]


def _match(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.noun_after("to") if clause.passive else clause.object
    other = passage.character(noun)
    if noun is None or other is None or other == clause.who or not (name := passage.name(other, noun)):
        return []
    if clause.lemma not in ("marry", "wed") or clause.negated:
        return holding(passage, clause, Category.RELATIONSHIP)
    return [Finding(clause.who, clause.subject, spouse(passage, clause.who, name), other)]


def wedding(passage: Passage, noun: Token) -> list[Finding]:
    """What "since her marriage to Oren" and "his engagement to Mara" take for granted."""
    owner = noun.child("poss") if noun.lower in ("marriage", "wedding", "engagement", "betrothal") else None
    partner = next((child.child("pobj") for child in noun.children if child.lower in ("to", "with")), None)
    who, other = passage.character(owner), passage.character(partner)
    if not (owner and who and partner and other and who != other and (name := passage.name(other, partner))):
        return []
    if noun.lower in ("engagement", "betrothal"):
        is_so = partner.head.lower == "to"
        statement = Statement(f"is engaged to {name}", Category.RELATIONSHIP, Attribute.ALLY, "betrothed")
    else:
        is_so = noun.head.lower in ("since", "after", "by", "during", "on")
        statement = spouse(passage, who, name)
    is_planned = any(word.tag == "MD" or word.lower == "if" for word in passage.run(noun))
    return [Finding(who, owner, statement, other)] if is_so and not is_planned else []
