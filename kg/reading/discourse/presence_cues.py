"""The places in a scene that show a character to be there, arriving, leaving or dying."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kg.model.manuscript import PARAGRAPH_BREAK
from kg.model.reading import SpeechKind
from kg.reading.discourse.absence import is_in_dream_or_picture, is_recalled, shown_dead
from kg.reading.discourse.moves import ROOMS, Move, last_move
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.tokens import Token


@dataclass(frozen=True, slots=True)
class PresenceCue:
    """One piece of evidence that a character is present, enters, leaves or dies."""

    who: str
    start: int
    end: int
    # From where in the text they were surely there, unless this is their entrance.
    since: int
    move: Move = Move.STAYS
    # They do something, which a corpse or someone who has gone could not.
    active: bool = True
    # They are mentioned by name, so this is not a misresolved pronoun.
    named: bool = False
    # Strong enough alone to put them in the scene, unlike a guess or a memory.
    firm: bool = False
    speaks: bool = False
    replies: bool = False
    # The room that they go into.
    place: str = ""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These may be said of someone far away.
_STATE_VERBS = _set(
    """be have live dwell own belong love like hate dislike prefer know believe want need seem remain become
    write send marry use owe deserve resemble possess work serve rule mean intend expect consider"""
)
_INACTIVE_VERBS = _STATE_VERBS | _set("lie hang rest float sprawl slump look stare")
_UNMISTAKABLE = (PhraseForm.NAME, PhraseForm.FIRST)
_PERCEIVES = _set("see watch hear notice find spot")
_DONE_TO_THOSE_PRESENT = _set(
    """tell ask give hand show offer pass face watch kiss hug embrace touch grab push pull hit
    strike join greet interrupt follow lead help meet see find eye study answer"""
)
_PASSIVE_IF_PRESENT = _DONE_TO_THOSE_PRESENT - {"see"} | _set(
    "seat tie chain bind throw drag carry bring usher admit wake awaken startle surprise"
)
_AIMED_AT_THOSE_PRESENT = _set(
    "look glance stare smile grin nod glare turn say speak whisper shout wave frown bow hand give gaze talk"
)
_DONE_TOGETHER = _set("sit stand kneel walk ride dine eat drink dance chat talk wait")
_BESIDE = _set("with by beside opposite behind near")
# In characters of text: how long an exit may take.
_MAX_EXIT_LENGTH = 200
# In characters of text: how soon before a firm cue, or how soon after a kept one, a weak cue must be.
_JUST_BEFORE = 600
_LATELY = 2500
_FIRM_PRONOUN = 0.8
_WHEN = _set("when as while until till before after once")


def find_presence_cues(people: ScenePeople, lines: list[QuotedLine]) -> list[PresenceCue]:
    found = list(_in_narration(people))
    for previous, line in zip([None, *lines], lines, strict=False):
        found += _in_line(people, line, previous)
    found.sort(key=lambda cue: cue.start)
    return _extend_exits(people.scene.parsed.text, list(_confirmed(found)))


def _confirmed(cues: list[PresenceCue]) -> Iterator[PresenceCue]:
    """Drop weak cues, except those shortly before a firm cue or shortly after a kept one."""
    firm: defaultdict[str, list[int]] = defaultdict(list)
    for cue in cues:
        if cue.firm:
            firm[cue.who].append(cue.start)
    last_seen: dict[str, int] = {}
    for cue in cues:
        who, starts = cue.who, firm[cue.who]
        coming = bisect_left(starts, cue.start)
        soon = coming < len(starts) and starts[coming] - cue.end < _JUST_BEFORE
        lately = who in last_seen and cue.start - last_seen[who] < _LATELY
        if soon or lately or (cue.speaks and starts) or cue.move is Move.DIES:
            last_seen[who] = cue.end
            yield cue


def _in_narration(people: ScenePeople) -> Iterator[PresenceCue]:
    named: set[str | None] = set()
    # The paragraph in which each was last brought up as a memory.
    recalled: dict[str, int] = {}
    dead = shown_dead(people)
    for phrase in people.phrases:
        if phrase.quote is not None or phrase.who is None or not phrase.is_sure:
            continue
        who, sentence = phrase.who, phrase.head.sentence
        chance = phrase.chances.get(who, 1.0)
        if phrase.form in _UNMISTAKABLE or (phrase.form is not PhraseForm.THIRD and chance >= _FIRM_PRONOUN):
            named.add(who)
        sure = who in named and chance >= _FIRM_PRONOUN
        if phrase in dead:
            if sure and who != people.narrator:
                yield PresenceCue(
                    who, phrase.head.start, sentence.end, sentence.start, Move.DIES, active=False
                )
        elif is_recalled(phrase):
            recalled[who] = sentence.paragraph
        elif cue := presence_cue(people, phrase):
            if recalled.get(who) == sentence.paragraph and who != people.narrator:
                yield replace(cue, named=False)
            else:
                yield replace(cue, firm=sure and _is_in_view(phrase))


def _is_in_view(phrase: Phrase) -> bool:
    """ "He was fighting in the north" and "Tom was praised" may be news of someone far off."""
    verb = phrase.head.head
    if phrase.head.dep == "nsubjpass":
        return verb.lemma in _PASSIVE_IF_PRESENT
    return phrase.form in _UNMISTAKABLE or verb.tag != "VBG"


def _in_line(people: ScenePeople, line: QuotedLine, previous: QuotedLine | None) -> Iterator[PresenceCue]:
    speech, paragraphs = line.speech, people.scene.parsed.paragraphs
    start, end, since = speech.start, speech.end, paragraphs[line.paragraph][0]
    if speech.kind is SpeechKind.LETTER:
        yield from (PresenceCue(who, start, end, since, firm=True) for who in speech.hearers)
        return
    if line.remembered:
        return
    # Whoever speaks straight after someone else has heard them.
    replies = previous is not None and line.follows == line.paragraph - 1
    if speech.speaker:
        named = line.tag is not None and line.tag.subject.form is PhraseForm.NAME
        heard_from = paragraphs[line.follows][0] if replies else since
        firm = line.tag is not None or any(
            actor and actor.who == speech.speaker for actor in (line.actor_before, line.actor_after)
        )
        yield PresenceCue(
            speech.speaker, start, end, heard_from, named=named, firm=firm, speaks=True, replies=replies
        )
    if speech.kind is SpeechKind.SPOKEN and speech.addressee:
        called = speech.addressee in line.addressed or bool(line.tag and line.tag.listener)
        yield PresenceCue(speech.addressee, start, end, since, active=False, firm=called)


def _extend_exits(text: str, cues: list[PresenceCue]) -> list[PresenceCue]:
    """Count what someone does just after an exit ("She slammed the door.") as part of it."""
    kept: list[PresenceCue] = []
    # Where in `kept` each one's latest exit is.
    exits: dict[str, int] = {}
    for cue in cues:
        place = exits.get(cue.who)
        if place is not None and cue.start < kept[place].end:
            continue
        if place == len(kept) - 1 and _is_part_of_exit(text, kept[-1], cue):
            kept[-1] = replace(kept[-1], end=cue.end)
            continue
        if cue.move in (Move.LEAVES, Move.DIES):
            exits[cue.who] = len(kept)
        kept.append(cue)
    return kept


def _is_part_of_exit(text: str, leaving: PresenceCue, then: PresenceCue) -> bool:
    soon = (
        then.end - leaving.start < _MAX_EXIT_LENGTH and PARAGRAPH_BREAK not in text[leaving.end : then.start]
    )
    return soon and then.move is Move.STAYS


def presence_cue(people: ScenePeople, phrase: Phrase) -> PresenceCue | None:
    if phrase.who is None or phrase.role is SyntacticRole.OTHER:
        return None
    token = phrase.head
    while token.dep in ("conj", "appos") and token.head.pos in ("NOUN", "PROPN", "PRON"):
        token = token.head
    verb = token.head.head if token.dep in ("pobj", "poss") else token.head
    parsed = people.scene.parsed
    start, since = parsed.tokens[phrase.first].start, parsed.paragraphs[token.sentence.paragraph][0]
    seen = PresenceCue(phrase.who, start, token.sentence.end, since, active=False)
    if phrase.role is SyntacticRole.SUBJECT and _has_gone(verb):
        return replace(seen, move=Move.LEAVES, end=verb.end)
    if not _happens_now(people, verb):
        return None
    if phrase.role is SyntacticRole.SUBJECT:
        move, place = last_move(people.scene, verb, passive=token.dep == "nsubjpass")
        if move is Move.STAYS and verb.lemma in _STATE_VERBS and not _states_presence(verb):
            return None
        active = move is Move.ENTERS or (token.dep != "nsubjpass" and verb.lemma not in _INACTIVE_VERBS)
        return replace(seen, move=move, place=place, active=active, named=phrase.form in _UNMISTAKABLE)
    if phrase.role is SyntacticRole.AGENT:
        return None if verb.lemma in _STATE_VERBS or token.head.lemma in ("word", "thought") else seen
    if phrase.role is SyntacticRole.OBJECT:
        return seen if verb.lemma in _DONE_TO_THOSE_PRESENT else None
    aimed = token.dep == "pobj" and token.head.lower in ("at", "to", "toward", "towards")
    joined = token.dep == "pobj" and token.head.lower in _BESIDE
    shown = (aimed and verb.lemma in _AIMED_AT_THOSE_PRESENT) or (joined and verb.lemma in _DONE_TOGETHER)
    return seen if shown else None


def _has_gone(verb: Token) -> bool:
    """ "When he had gone", "once she had left"."""
    linked = any(child.lower in ("when", "after", "once") for child in verb.children)
    return linked and verb.lower in ("gone", "left") and not verb.child("neg", "auxpass")


def _happens_now(people: ScenePeople, verb: Token) -> bool:
    """Whether the verb tells a present event, and not a memory, a wish, a denial or a report."""
    while verb.index not in people.scene.speech_at:
        if is_in_dream_or_picture(verb):
            return False
        for child in verb.children:
            recalled = child.dep == "aux" and (
                child.lemma == "have" or child.lower == "'d" or child.tag == "MD"
            )
            if recalled or child.dep == "neg" or (child.dep == "mark" and child.lower not in _WHEN):
                return False
        if verb.head is verb or (verb.dep == "conj" and verb.child("nsubj", "nsubjpass")):
            return True
        if verb.dep == "ccomp" and verb.index < verb.head.index:
            return True
        if verb.dep not in ("conj", "advcl", "dep") and not (
            verb.dep == "ccomp" and verb.head.lemma in _PERCEIVES
        ):
            return False
        verb = verb.head
    return True


def _states_presence(verb: Token) -> bool:
    """ "Ann was there", "Ann was in the kitchen", "Ann was silent"."""
    if verb.lemma not in ("be", "remain"):
        return False
    inside = (p.child("pobj") for p in verb.children if p.lower in ("in", "at", "by"))
    said = any(
        child.lower in ("there", "here", "silent", "present") and child.dep != "expl"
        for child in verb.children
    )
    return said or any(place and place.lower in ROOMS for place in inside)
