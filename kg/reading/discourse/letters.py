"""Tell letters and thoughts from speech, and find each letter's writer and reader."""

from itertools import groupby

from kg.model.reading import SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.phrases import Form, People, Phrase, Role, is_entity
from kg.reading.discourse.tags import Line
from kg.reading.quotes import SALUTATION, WRITING, is_signature
from kg.reading.tokens import Token

# How many tokens before a letter may say whose it is, and how many may announce it.
_LEAD_IN = 300
_ANNOUNCEMENT = 90
_LONG_LETTER = 60
_READING_VERBS = frozenset("read open unfold receive peruse reread".split())
_WRITING_VERBS = frozenset("write scribble scrawl type sign".split())
_ANNOUNCING = _READING_VERBS | _WRITING_VERBS | frozenset("run follow content effect contain date".split())


def sort_lines(people: People, lines: list[Line]) -> None:
    """Set the kind of every line, and the speaker and addressee of letters."""
    letter: list[Line] = []
    for passage in _passages(lines):
        first = passage[0]
        verbs = [line.tag.verb for line in passage if line.tag and line.tag.verb]
        if _is_letter(people, passage, verbs):
            _deliver(people, passage, letter if letter and len(first.before) < _LEAD_IN else [])
            letter = passage
        else:
            _mark_thoughts(passage)


def _passages(lines: list[Line]) -> list[list[Line]]:
    passages: list[list[Line]] = []
    for line in lines:
        if passages and (line.joined or _goes_with(passages[-1][-1], line)):
            passages[-1].append(line)
        else:
            passages.append([line])
    return passages


def _goes_with(previous: Line, line: Line) -> bool:
    return not line.before and previous.speech.kind is line.speech.kind is SpeechKind.LETTER


def _mark_thoughts(passage: list[Line]) -> None:
    thinking = False
    for _, group in groupby(passage, lambda line: line.paragraph):
        for line in group:
            if line.tag and line.tag.verb:
                aloud = any(token.lower == "aloud" for token in line.tag.verb.children)
                thinking = line.tag.verb.lemma in words.THINKING_VERBS and not aloud
            if thinking:
                line.speech.kind = SpeechKind.THOUGHT


def _text(people: People, line: Line) -> str:
    return people.scene.parsed.text[line.speech.start : line.speech.end]


def _is_letter(people: People, passage: list[Line], verbs: list[Token]) -> bool:
    first = passage[0]
    if first.speech.kind is SpeechKind.LETTER or any(verb.lemma in _WRITING_VERBS for verb in verbs):
        return True
    lead_in = first.before[-_ANNOUNCEMENT:]
    of_writing = any(WRITING.fullmatch(token.lower) for token in first.before[-_LEAD_IN:])
    if any(verb.lemma not in _ANNOUNCING for verb in verbs):
        return False
    if len(passage) > 1 and any(
        SALUTATION.match(_text(people, line)) for line in passage[:2] if not line.after
    ):
        return True
    if not of_writing or not lead_in:
        return False
    closing = [token for token in lead_in if token.sentence is lead_in[-1].sentence]
    announced = any(token.lemma in _ANNOUNCING or WRITING.fullmatch(token.lower) for token in closing)
    introduced = lead_in[-1].text in (":", "--", "—") or bool(verbs)
    long = sum(len(line.tokens) for line in passage) > _LONG_LETTER and not any(
        line.after for line in passage
    )
    reads = any(token.lemma in _READING_VERBS or token.lemma == "follow" for token in closing)
    return announced and (introduced or (long and reads))


def _deliver(people: People, letter: list[Line], previous: list[Line]) -> None:
    lead_in = letter[0].before[-_LEAD_IN:] + [token for line in letter for token in line.after]
    named = [people.at[token.index] for token in reversed(lead_in) if token.index in people.at]
    named = [phrase for phrase in named if is_entity(phrase.who)]
    greeted = next((who for line in letter[:2] for who in _greeted(people, line)), None)
    writers = [
        _signed(people, letter),
        *(phrase.who for phrase in named if _writes(phrase) and phrase.form is not Form.THIRD),
        previous[0].speech.speaker if previous else None,
        *(phrase.who for phrase in named if _writes(phrase)),
    ]
    writer = next((who for who in writers if who and who != greeted), None)
    readers = [
        *(phrase.who for phrase in named if _does(phrase, _READING_VERBS)),
        greeted,
        *(who for line in letter for who in line.addressed),
        *(phrase.who for phrase in named if phrase.role is Role.SUBJECT and not _writes(phrase)),
    ]
    reader = next((who for who in readers if who and who != writer), None)
    # One that we watch being written has no reader yet.
    unsent = not any(token.lemma in _READING_VERBS for token in lead_in) and any(map(_is_writing, named))
    for line in letter:
        line.speech.kind = SpeechKind.LETTER
        line.speech.speaker = writer
        line.speech.addressee = greeted or reader
        line.speech.hearers = (reader,) if reader and not unsent else ()


def _greeted(people: People, line: Line) -> list[str]:
    greeting = SALUTATION.match(_text(people, line).partition("\n")[0])
    end = line.speech.start + (greeting.end() if greeting else 0)
    return [p.who for p in line.phrases if p.form is Form.NAME and p.who and p.head.start < end]


def _signed(people: People, letter: list[Line]) -> str | None:
    for line in reversed(letter[1:]):
        names = [phrase for phrase in line.phrases if phrase.form is Form.NAME]
        if names and is_signature(_text(people, line)) and not SALUTATION.match(_text(people, line)):
            return names[-1].who
    return None


def _does(phrase: Phrase, verbs: frozenset[str]) -> bool:
    verb = phrase.head.head
    lemmas = [verb.lemma, *(child.lemma for child in verb.children if child.dep in ("conj", "xcomp"))]
    return phrase.head.dep == "nsubj" and not verbs.isdisjoint(lemmas)


def _is_writing(phrase: Phrase) -> bool:
    verb = phrase.head.head
    return (
        _does(phrase, _WRITING_VERBS)
        and verb.tag != "VBN"
        and verb.index < phrase.head.sentence.tokens[-1].index
        and phrase.head.index < verb.index
        and verb.head is verb
    )


def _writes(phrase: Phrase) -> bool:
    """ "Ann wrote", "Ann's letter", "a letter from Ann", "it was from Ann"."""
    token = phrase.head
    if token.dep == "poss":
        return bool(WRITING.fullmatch(token.head.lower)) or token.head.lower in ("handwriting", "writing")
    if token.dep == "pobj" and token.head.lower in ("from", "by"):
        source = token.head.head
        about_letter = any(WRITING.fullmatch(other.lower) for other in token.sentence.tokens)
        return about_letter or source.lemma == "be" or source.lemma in _WRITING_VERBS
    return _does(phrase, _WRITING_VERBS)
