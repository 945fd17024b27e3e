"""Deaths, killings and returns."""

import re
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time, is_negated, modal_of, subject_of
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.bonds import owner_of
from kg.reading.claims.words import PEOPLE, ROLES, words
from kg.reading.tokens import Token

_DYING = words("die perish")
_FALLING = words("fall plunge leap jump")
_DYING_SO_TO_SPEAK = re.compile(r"to |a thousand|a little (?!after|before|later|past|while)")
_WATERS = words("sea river lake pond water well flood storm ocean harbour harbor bay canal stream ford")
_KILLING = words("kill murder slay assassinate execute behead slaughter")
_WOUNDING = words("stab shoot beat strike burn stone club crush trample strangle choke hack")
_KILLING_IF_PASSIVE = words("hang guillotine")
_LAST_ACTS = re.compile(
    r"(breathe|draw|take) (his|her) (last ?($|[.,;]|(breath|a|in|at|on|that|before)\b)|final breath)"
    r"|(take|end) (his|her) own life|commit suicide|lose (his|her) life|meet (his|her) (death|end)"
    r"|(bleed|freeze|starve|burn|choke) to death"
    r"|succumb to (his|her|the) (wound|injur|fever)"
    r"|(hang|drown) (him|her)self|give up the ghost"
    r"|give (his|her) life (for|to save)|lay to rest|put to death"
)
_DEATHS = words("death murder funeral burial execution assassination suicide passing")
_INFORMING = words("hear learn tell know read inform")
_FOR_A_BODY = words("find bury discover recover identify burn cremate embalm lie")
_GRAVES = words("grave churchyard cemetery graveyard crypt tomb")
_ILLNESSES = words("fever plague illness disease")
_CAUSES = _ILLNESSES | words("poison fall fire blast blow arrow bullet wound cold explosion")
_RETURNING = words("come return rise bring raise")
_BACK_TO_LIFE = ("back to life", "from the dead", "from the grave")
FIGURES = words("""
    shame embarrassment laughter laughing boredom curiosity envy inside kindness look glance thousand
    happy mortification
""")
_WORDING = {
    "dead": "is dead",
    "alive": "is alive",
    "ghost": "is a ghost",
    "returned": "has returned from death",
}


def life(passage: Passage, clause: Clause) -> list[Finding]:
    if (
        clause.modal
        or clause.ongoing
        or clause.habit
        or (clause.is_plan and clause.lemma not in ("be", "lie"))
    ):
        return []
    if any(noun.lower in FIGURES for _, noun in clause.phrases) or clause.adverbs & FIGURES:
        return []
    if _kills(passage, clause):
        return _killing(passage, clause)
    if passage.entities[clause.who].type is not EntityType.CHARACTER:
        return []
    value = _state(passage, clause)
    is_aside = clause.verb.dep == "advcl" and not passage.is_name(clause.subject)
    if value and not clause.relative and (is_aside or not _is_beyond_doubt(passage, clause.subject)):
        return []
    if value is None or (value == "dead" and not clause.negated and _is_talking(passage, clause.subject)):
        return []
    return [
        _life(
            clause.who,
            clause.subject,
            value,
            negated=clause.negated and clause.lemma not in ("survive", "wake", "breathe"),
        )
    ]


def _kills(passage: Passage, clause: Clause) -> bool:
    if clause.lemma in _WOUNDING:
        following = passage.words_after(clause.verb, 5)
        return "to death" in following or "dead" in following.split()[:3]
    return clause.lemma in _KILLING or (clause.passive and clause.lemma in _KILLING_IF_PASSIVE)


def _is_beyond_doubt(passage: Passage, token: Token) -> bool:
    """A death is too grave to rest on "the old count", or on a pronoun that another could claim."""
    return passage.is_name(token) or (token.pos == "PRON" and passage.is_unrivalled(token))


def _is_talking(passage: Passage, token: Token) -> bool:
    """Those who speak or are spoken to are dead only in a manner of speaking."""
    return token.lower in ("i", "me", "you") and passage.speech(token) is not None


def _state(passage: Passage, clause: Clause) -> str | None:
    if passage.words_after(clause.verb, 3) in ("to his death", "to her death") and clause.lemma in _FALLING:
        return None if clause.negated else "dead"
    if clause.lemma in ("be", "lie", "fall", "drop") or (clause.passive and clause.lemma == "find"):
        return _described_state(passage, clause)
    following = passage.words_after(clause.verb, 4)
    if clause.negated:
        is_last = clause.lemma in ("wake", "breathe") and "again" in clause.adverbs
        return "dead" if is_last or clause.lemma == "survive" else None
    if _LAST_ACTS.match(f"{clause.lemma} {following}"):
        return "dead"
    if clause.object:
        return None
    if clause.lemma == "bury" and clause.passive:
        place = clause.noun_after("in", "at", "beside")
        is_grave = place is not None and (place.pos == "PROPN" or place.lower in _GRAVES)
        return (
            "dead"
            if is_grave or not (clause.noun_after("in", "under", "beneath") or "alive" in following)
            else None
        )
    if clause.lemma in _DYING:
        return None if _DYING_SO_TO_SPEAK.match(following) else "dead"
    if clause.lemma == "drown":
        noun = clause.noun_after("in")
        return "dead" if noun is None or noun.lemma in _WATERS else None
    if clause.lemma == "pass" and "away" in clause.adverbs:
        return "dead"
    is_back = clause.lemma in _RETURNING and any(ending in following for ending in _BACK_TO_LIFE)
    return "returned" if is_back or (clause.lemma == "resurrect" and clause.passive) else None


def _described_state(passage: Passage, clause: Clause) -> str | None:
    for word in clause.verb.children:
        if word.lower not in ("dead", "alive", "ghost") or word.index < clause.verb.index:
            continue
        after = passage.tokens[min(word.index + 1, len(passage.tokens) - 1)]
        # "dead tired", "dead to the world", "alive with fear", "as good as dead"
        if after.pos in ("ADJ", "ADV", "VERB", "NOUN") and after.lower not in (
            "now",
            "already",
            "too",
            "after",
            "then",
            "yet",
            "before",
            "when",
            "long",
        ):
            continue
        if after.lower == "on" and passage.word(after, 1) == "the":
            return word.lower
        if after.lower in ("to", "with", "of", "on", "set", "inside", "if", "unless", "or", "against"):
            continue
        if passage.word(word, -1) in ("as", "half", "nearly", "almost", "more", "so", "-"):
            continue
        # "Had been dead" and "was alive then" do not say how things stand.
        if clause.time is Time.BEFORE and (word.lower != "dead" or clause.negated):
            continue
        if clause.verb.child("attr") not in (None, word):
            continue
        return word.lower
    return None


def _killing(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.negated:
        return []
    killer = clause.noun_after("by") if clause.passive else clause.subject
    if clause.passive:
        victims = (
            [(clause.who, clause.subject)] if passage.character(clause.subject) or clause.relative else []
        )
    else:
        nouns = conjuncts(clause.object) if clause.object else ()
        victims = [(who, noun) for noun in nouns if (who := passage.character(noun))]
    found = []
    for victim, noun in victims:
        if not _is_talking(passage, noun):
            found.append(_life(victim, noun, "dead"))
        who = passage.character(killer)
        if killer and who and who != victim and (name := passage.name(who, killer)):
            statement = Statement(f"was killed by {name}", Category.LIFE, Attribute.KILLER)
            found.append(Finding(victim, noun, statement, who, visible=True))
    return found


def fatal(passage: Passage, verb: Token) -> list[Finding]:
    """A death at the hands of someone or something that has no entry: "the fever killed Oren"."""
    if verb.lemma == "bury" and _is_recounted(verb) and not is_negated(verb):
        body = verb.child("dobj")
        who = passage.character(body) if body and passage.is_name(body) else None
        is_figure = any(word.lower in ("alive", "under", "beneath") for word in verb.children)
        return [_life(who, body, "dead")] if who and body and not is_figure else []
    killer, victim = subject_of(verb), verb.child("dobj")
    is_illness = killer is not None and killer.lemma in _ILLNESSES and verb.lemma in ("take", "claim")
    if verb.lemma not in _KILLING and not (is_illness and not verb.child("prt", "advmod")):
        return []
    if killer is None or victim is None or passage.entity(killer):
        return []
    who = passage.character(victim)
    is_deadly = killer.lemma in _CAUSES | ROLES | PEOPLE or killer.lower in ("they", "someone", "somebody")
    if (
        who is None
        or not is_deadly
        or not _is_recounted(verb)
        or is_negated(verb)
        or _is_talking(passage, victim)
    ):
        return []
    return [_life(who, victim, "dead")]


def remains(passage: Passage, noun: Token) -> list[Finding]:
    """Phrases like "Oren's corpse", "the ghost of Oren" and "since Oren's death" take a death for granted."""
    if noun.lower in _DEATHS:
        is_past = noun.head.lower in ("after", "at", "following") and _is_recounted(noun.head.head)
        is_felt = (
            noun.dep in ("nsubj", "nsubjpass") and _is_recounted(noun.head) and not is_negated(noun.head)
        )
        is_dead = noun.head.lower == "since" or is_past or is_felt or noun.head.lemma in ("mourn", "attend")
    elif noun.lower == "body":
        is_dead = noun.head.lemma in _FOR_A_BODY or passage.word(noun, -1) in ("dead", "lifeless")
    else:
        is_dead = noun.lower in (
            "corpse",
            "ghost",
            "grave",
            "coffin",
            "tombstone",
            "headstone",
            "gravestone",
            "widow",
        )
    # "His grave, gloomy look", "his body had not been found"
    is_dead = is_dead and not (noun.lower == "grave" and noun.dep != "pobj") and not is_negated(noun.head)
    # "Takes the secret to her grave"
    if not is_dead or (
        noun.lower == "grave" and noun.head.lower in ("to", "in") and passage.word(noun, -1) != "'s"
    ):
        return []
    if any(token.tag == "MD" or token.lower == "if" for token in passage.run(noun)):
        return []
    return _death_of(passage, noun)


def late(passage: Passage, name: Token) -> list[Finding]:
    """Whoever is called "the late Mr. Ash" is dead, unless he has been taken for his son, who speaks."""
    first = passage.first_token(name)
    who = passage.character(name) if passage.is_name(name) else None
    is_late = passage.word(first, -1) == "late" and passage.word(first, -2) == "the"
    if who is None or not is_late or who in passage.memory.speakers or name.dep == "compound":
        return []
    return [replace(_life(who, name, "dead"), visible=False)]


def contracted(passage: Passage, name: Token) -> list[Finding]:
    """The parser takes the verb of "Oren's dead" for a possessive."""
    if name.dep != "poss" or (value := passage.word(name, 2)) not in ("dead", "alive"):
        return []
    who = passage.character(name)
    opens_speech = passage.speech(name) and passage.run(name)[0].index >= passage.first_token(name).index
    return [_life(who, name, value)] if who and opens_speech and passage.word(name, 3) in ",.!" else []


def news_of_death(passage: Passage, verb: Token) -> list[Finding]:
    """What is told in "heard of Oren's death" and believed in "thought Oren dead"."""
    for child in verb.children if verb.lemma in _INFORMING else ():
        noun = child.child("pobj")
        if child.lower in ("of", "about") and noun and noun.lower in _DEATHS:
            return _death_of(passage, noun)
    if verb.lemma in ("think", "believe", "presume", "suppose") and passage.word(verb, 2) == "dead":
        victim = passage.tokens[verb.index + 1]
        who = passage.character(victim)
        return [_life(who, victim, "dead")] if who and victim.tag != "PRP$" else []
    return []


def _death_of(passage: Passage, noun: Token) -> list[Finding]:
    owner = owner_of(noun)
    if owner is None or not (who := passage.character(owner)) or _is_talking(passage, owner):
        return []
    if (
        owner.lower == "my"
        or not _is_beyond_doubt(passage, owner)
        or (noun.head.lemma == "lie" and not passage.is_name(owner))
    ):
        return []
    return [Finding(who, owner, _life(who, owner, "ghost" if noun.lower == "ghost" else "dead").statement)]


def _is_recounted(verb: Token) -> bool:
    return verb.tag in ("VBD", "VBN") and not modal_of(verb) and not verb.child("xcomp")


def _life(who: str, token: Token, value: str, *, negated: bool = False) -> Finding:
    text = _WORDING[value].replace("is ", "is not ") if negated else _WORDING[value]
    return Finding(who, token, Statement(text, Category.LIFE, Attribute.LIFE, value, negated), visible=True)
