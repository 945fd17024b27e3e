"""Who vouches for a clause: the narration, a speaker, a believer, or nobody."""

from dataclasses import replace

from kg.model.reading import SpeechKind, Voice
from kg.model.vocabulary import Learned
from kg.reading.claims.attitudes import ATTITUDES, FACTIVE, FAIRLY_SURE, Stance, attitude_stances, verb_of
from kg.reading.claims.clauses import auxiliaries, is_habit, is_negated, is_perceived, modal_of, subject_of
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_CONDITIONS = words("if unless whether lest until till provided supposing suppose whenever before like than")
_HEDGES = words("""
    perhaps maybe probably possibly apparently seemingly supposedly presumably surely almost nearly hardly
    scarcely barely practically virtually half hopefully likely how why either basically essentially
""")
_GRANTING = words("fact evident obvious plain clear")
_OPENERS = words("the his her he she it they")
_FANCIES = words("dream dreamt nightmare imagine pretend daydream fantasy")
_CLAUSE_BREAKS = words(", ; : - -- — – … ...")


def own_voice(passage: Passage, token: Token) -> list[Stance]:
    """The stance of whoever utters a word, unless they ask or fancy it."""
    run = passage.run(token)
    if any(word.text == "?" for word in run if word.index > token.index) or passage.word(run[-1], 1) == "?":
        return []
    if any(word.lemma in _FANCIES for word in run if word.index < token.index):
        return []
    speech = passage.speech(token)
    if speech is None:
        return [Stance()]
    if speech.kind is SpeechKind.THOUGHT:
        thought = Stance(Voice.BELIEVED, speech.speaker, Learned.INFERRED, None, FAIRLY_SURE)
        return [thought] if speech.speaker else []
    return [Stance(Voice.SAID, passage.speaker(token))]


def stances(passage: Passage, verb: Token) -> list[Stance]:
    """Everyone who holds the verb's clause to be so."""
    if is_habit(verb):
        return stances(passage, verb.head)
    if _is_supposed(passage, verb) or _is_timeless_when(verb):
        return []
    head = verb.head
    if head is verb or not passage.same_voice(head, verb):
        return own_voice(passage, verb)
    if _is_taken_for_granted(passage, verb) or _opens_the_sentence(passage, verb):
        return own_voice(passage, verb)
    if verb.dep == "relcl":
        return _relative_stances(passage, verb)
    is_content = verb.dep == "ccomp" or (verb.dep == "acl" and head.lower == "idea")
    if is_content and not _stands_apart(passage, verb):
        return _reported_stances(passage, verb)
    if verb.dep in ("conj", "ccomp", "advcl") and head.pos in ("VERB", "AUX"):
        return _joined_stances(passage, verb)
    return []


def _is_supposed(passage: Passage, verb: Token) -> bool:
    subject = verb.child("nsubj", "nsubjpass")
    for child in verb.children:
        # "Was nearly forty" is an age.
        if child.lower in ("nearly", "almost", "barely") and passage.word(child, 1).endswith(("teen", "ty")):
            continue
        if child.dep in ("mark", "advmod", "intj") and (child.lower in _CONDITIONS or child.lower in _HEDGES):
            return True
        if child.dep == "mark" and passage.word(child, -1) in ("as", "so", "case", "order"):
            return True
        if child.dep == "advcl" and any(word.lower in ("if", "unless") for word in child.children):
            return passage.word(child.subtree()[0], 0) != "as"
        if child.dep == "advcl" and is_negated(verb) and child.subtree()[0].lower in ("until", "till"):
            return True
        if child.lower == "in" and any(word.lemma in _FANCIES for word in child.children):
            return True
        if child.dep == "parataxis" and child.lemma in ATTITUDES and child.lemma not in FACTIVE:
            return True
    if subject is None:
        return verb.tag == "VB" and verb.dep != "conj"
    if passage.word(subject.subtree()[0], -1) in _CONDITIONS:
        return True
    # "Had he died", "were she here"
    first = next(iter(auxiliaries(verb)), verb)
    return (first.tag == "VBG" and not is_perceived(verb)) or (
        first.index < subject.index and first.lemma in ("be", "have", "do")
    )


def _is_taken_for_granted(passage: Passage, verb: Token) -> bool:
    """As in "Karn, where he made his fortune", "though he was poor" and "it was plain that he loved her"."""
    opening = verb.subtree()[0]
    is_past = next(iter(auxiliaries(verb)), verb).tag == "VBD"
    is_sure = not any(
        word.tag == "MD" or word.lower in _CONDITIONS for word in passage.run(verb) if word.index < verb.index
    )
    if not is_sure or not verb.child("nsubj", "nsubjpass"):
        return False
    if verb.dep == "relcl":
        return is_past and opening.lower in ("where", "when") and passage.word(opening, -1) == ","
    if verb.dep == "advcl":
        return opening.lower in ("though", "although") and passage.word(opening, -1) != "as"
    is_denied = any(word.lower in ("not", "n't") for word in passage.run(verb) if word.index < opening.index)
    return opening.lower == "that" and passage.word(opening, -1) in _GRANTING and not is_denied


def _opens_the_sentence(passage: Passage, verb: Token) -> bool:
    """In "Oren was tall, and his work would pay, he hoped", the hope does not reach the first clause."""
    subject = verb.child("nsubj")
    if subject is None or verb.dep != "ccomp" or verb.lemma != "be" or passage.speech(verb):
        return False
    between = passage.tokens[verb.index : verb.head.index]
    is_joined = any(
        word.text == "," and passage.word(word, 1) in ("and", "but") and passage.word(word, 2) in _OPENERS
        for word in between
    )
    return is_joined and passage.first_token(subject) is verb.sentence.tokens[0]


def _stands_apart(passage: Passage, verb: Token) -> bool:
    """The parser also calls the first of two clauses side by side a complement."""
    if verb.index > verb.head.index:
        return passage.word(verb.subtree()[0], -1) in (";", ":") and verb.head.lemma not in ATTITUDES
    between = passage.tokens[verb.index : verb.head.index]
    if verb.head.lemma in ATTITUDES and not verb.head.child("dobj", "xcomp"):
        return any(word.text == ";" for word in between)
    return any(word.text in _CLAUSE_BREAKS for word in between)


def _joined_stances(passage: Passage, verb: Token) -> list[Stance]:
    head = verb.head
    if verb.dep == "ccomp":
        return own_voice(passage, verb)
    if verb.dep == "advcl" and (modal_of(head) or head.tag == "VB"):
        return []
    if verb.dep == "conj" and any(child.lower == "or" for child in head.children):
        return []
    # In "she thought that he was dead and the ring was lost" the parser may hang the last on "thought".
    content = next((c for c in head.children if c.dep == "ccomp" and head.index < c.index < verb.index), None)
    if content and verb.child("nsubj", "nsubjpass"):
        return []
    return stances(passage, head)


def _is_timeless_when(verb: Token) -> bool:
    is_present = next(iter(auxiliaries(verb)), verb).tag in ("VBZ", "VBP")
    return is_present and any(
        child.lower in ("when", "once") and child.index < verb.index for child in verb.children
    )


def _relative_stances(passage: Passage, verb: Token) -> list[Stance]:
    subject = subject_of(verb)
    # In "the man she loved" the verb's object is missing, so its clause cannot stand alone.
    if subject is not verb.head or not passage.is_name(subject):
        return []
    # "It was Oren who..." is only as true as "it was".
    return stances(passage, subject.head) if subject.dep == "attr" else own_voice(passage, verb)


def _reported_stances(passage: Passage, verb: Token) -> list[Stance]:
    attitude = verb.head
    if verb.subtree()[0].tag in ("WP", "WRB", "WDT"):
        return []
    if is_perceived(verb):
        # "Saw herself winning" is a daydream.
        if (seen := verb.child("nsubj")) and seen.lower.endswith("self"):
            return []
        # What someone is shown to see happens before their eyes.
        return [replace(stance, reported=False) for stance in held_through(passage, attitude)]
    is_finite = next(iter(auxiliaries(verb)), verb).tag in ("VBD", "VBZ", "VBP", "MD")
    if not is_finite and attitude.lemma not in ("believe", "know", "suppose", "think"):
        return []
    # "Oren is dead, Mara thought"
    is_afterthought = attitude.lemma in ("think", "know") and verb.child("mark", "advmod") is None
    return held_through(passage, attitude) if verb.index > attitude.index or is_afterthought else []


def held_through(passage: Passage, attitude: Token) -> list[Stance]:
    """Everyone who holds what a word of saying, knowing or believing leads to."""
    outer = stances(passage, verb_of(attitude))
    return attitude_stances(passage, attitude, outer[0]) if len(outer) == 1 else []
