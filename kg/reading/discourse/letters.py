"""Tell letters and thoughts from speech, and find each letter's writer and reader."""

import re

from kg.model.reading import SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole, is_entity
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.quotes import SALUTATION, WRITING, is_signature
from kg.reading.tokens import Token

# How many tokens before a letter may say whose it is.
_LEAD_IN = 300
_PAUSE = 20
_JUST_BEFORE = 8
_LONG_LETTER = 60
# A place and a date may come before the salutation.
_HEADING_LINES = 3
_READING_VERBS = frozenset("read open unfold receive peruse reread".split())
_WRITING_VERBS = frozenset("write scribble scrawl type sign".split())
_HANDING_VERBS = frozenset("give hand hold send leave".split())
_ANNOUNCING = _READING_VERBS | _WRITING_VERBS | frozenset("run follow content effect contain date".split())
_LAST_CLAUSE = re.compile(r"(?:^|[,\n—–-]|[a-z]{3}\.)[\W_]*((?:Mrs?\. )?[^,.\n—–_*-]+)[\W_]*$")


def classify_lines(people: ScenePeople, lines: list[QuotedLine]) -> None:
    """Set the kind of every line, and the writer and reader of letters."""
    last_writer = None
    for passage in _passages(people, lines):
        if _is_letter(people, passage):
            _set_writer_and_reader(
                people, passage, last_writer if _has_same_writer(passage[0].before) else None
            )
            last_writer = passage[0].speech.speaker
        else:
            _mark_thoughts(passage)


def _has_same_writer(lead_in: list[Token]) -> bool:
    """Whether it continues the last letter, or is another from its writer: "She opened the second."."""
    if len(lead_in) < _PAUSE and not _has_letter_noun(lead_in):
        return True
    cues = (token for token in lead_in if token.lower in ("other", "second"))
    return len(lead_in) < _LEAD_IN and any(cue.dep != "amod" or _has_letter_noun([cue.head]) for cue in cues)


def _passages(people: ScenePeople, lines: list[QuotedLine]) -> list[list[QuotedLine]]:
    passages: list[list[QuotedLine]] = []
    for line in lines:
        if passages and (line.joined or _goes_with(people, passages[-1][-1], line)):
            passages[-1].append(line)
        else:
            passages.append([line])
    return passages


def _goes_with(people: ScenePeople, previous: QuotedLine, line: QuotedLine) -> bool:
    """A salutation and a signature may each have quotation marks of their own."""
    if line.before:
        return False
    return previous.speech.kind is line.speech.kind is SpeechKind.LETTER or _text(people, previous).endswith(
        ","
    )


def _mark_thoughts(passage: list[QuotedLine]) -> None:
    thinking = False
    for line in passage:
        if line.tag:
            verb = line.tag.verb
            aloud = verb is None or any(token.lower in ("aloud", "loud") for token in line.after)
            thinking = verb is not None and verb.lemma in words.THINKING_VERBS and not aloud
        if thinking:
            line.speech.kind = SpeechKind.THOUGHT


def _text(people: ScenePeople, line: QuotedLine) -> str:
    return people.scene.parsed.text[line.speech.start : line.speech.end]


def _has_letter_noun(tokens: list[Token]) -> bool:
    return any(WRITING.fullmatch(token.lower) for token in tokens if token.pos == "NOUN")


def _is_letter(people: ScenePeople, passage: list[QuotedLine]) -> bool:
    first = passage[0]
    verbs = [line.tag.verb.lemma for line in passage if line.tag and line.tag.verb]
    if first.speech.kind is SpeechKind.LETTER or not _WRITING_VERBS.isdisjoint(verbs):
        return True
    if any(line.tag and _has_letter_noun([line.tag.subject.head]) for line in passage):
        return True
    if not _ANNOUNCING.issuperset(verbs):
        return False
    heading = passage[:-1][:_HEADING_LINES]
    if any(SALUTATION.match(_text(people, line)) for line in heading if not line.after):
        return True
    lead_in = first.before[-_LEAD_IN:]
    if not _has_letter_noun(lead_in):
        return False
    closing = [token for token in lead_in if token.sentence is lead_in[-1].sentence]
    announced = _has_letter_noun(closing) or any(token.lemma in _ANNOUNCING for token in closing)
    introduced = lead_in[-1].text in (":", "--", "—") or (
        bool(verbs) and (first.shares_paragraph or bool(first.after))
    )
    long = sum(len(line.tokens) for line in passage) > _LONG_LETTER and not any(
        line.after for line in passage
    )
    reads = any(token.lemma in _READING_VERBS or token.lemma == "follow" for token in closing)
    return announced and (introduced or (long and reads) or _is_read_at_once(passage, closing))


def _is_read_at_once(passage: list[QuotedLine], closing: list[Token]) -> bool:
    """Whether untagged words follow "She opened it.", and are not a bystander's question or exclamation."""
    first = passage[0]
    bare = not first.shares_paragraph and not any(line.after or line.tag for line in passage)
    conversational = first.addressed or first.tokens[-1].text in ("?", "!")
    opens = any(
        verb.lemma in _READING_VERBS and (thing.lower == "it" or _has_letter_noun([thing]))
        for verb in closing[-_JUST_BEFORE:]
        if (thing := verb.child("dobj"))
    )
    return bare and opens and not conversational


def _set_writer_and_reader(people: ScenePeople, letter: list[QuotedLine], last_writer: str | None) -> None:
    lead_in = letter[0].before[-_LEAD_IN:] + [token for line in letter for token in line.after]
    nearest_first = (people.at.get(token.index) for token in reversed(lead_in))
    named = [phrase for phrase in nearest_first if phrase and is_entity(phrase.who)]
    greeted = next((who for line in letter[:_HEADING_LINES] for who in _greeted(people, line)), None)
    writers = [
        _signed(people, letter),
        *(phrase.who for phrase in named if _writes(phrase) and phrase.form is not PhraseForm.THIRD),
        last_writer,
        *(phrase.who for phrase in named if _writes(phrase)),
        *(phrase.who for phrase in named if _hands_over(phrase)),
    ]
    writer = next((who for who in writers if who and who != greeted), None)
    readers = [
        *(phrase.who for phrase in named if _is_subject_of(phrase, _READING_VERBS)),
        *(phrase.who for phrase in named if _is_handed(phrase) or phrase.who == greeted),
        *(phrase.who for phrase in named if phrase.role is SyntacticRole.SUBJECT),
        greeted,
        *(who for line in letter for who in line.addressed),
    ]
    reader = next((who for who in readers if who and who != writer), None)
    # A letter that is being written in this scene has no reader yet.
    is_read = any(
        token.lemma in _READING_VERBS or (token.lemma == "get" and _has_letter_noun(token.children))
        for token in lead_in
    )
    unsent = not is_read and any(
        _is_subject_of(p, _WRITING_VERBS) and p.head.head.tag != "VBN" for p in named
    )
    aloud = any(_reads_out(token) for token in lead_in[-_LONG_LETTER:])
    for line in letter:
        line.aloud = aloud
        line.speech.kind = SpeechKind.LETTER
        line.speech.speaker = writer
        line.speech.addressee = greeted or (None if unsent else reader)
        line.speech.hearers = (reader,) if reader and not unsent else ()


def _reads_out(token: Token) -> bool:
    return token.lower in ("aloud", "out") and token.head.lemma == "read"


def _greeted(people: ScenePeople, line: QuotedLine) -> list[str]:
    text = _text(people, line).partition("\n")[0]
    greeting = SALUTATION.match(text.rstrip(",") + ",")
    end = line.speech.start + (greeting.end() if greeting else 0)
    return [p.who for p in line.phrases if p.form is PhraseForm.NAME and p.who and p.head.start < end]


def _signed(people: ScenePeople, letter: list[QuotedLine]) -> str | None:
    for line in reversed(letter[1:]):
        text = _text(people, line)
        if is_signature(text) and not SALUTATION.match(text):
            # A signature in capitals is not among the mentions.
            ending = _LAST_CLAUSE.search(text)
            names = [phrase.who for phrase in line.phrases if phrase.form is PhraseForm.NAME]
            written = [ending[1].strip(), *ending[1].split()] if ending and ending[1].isupper() else []
            if who := next(filter(None, [*names[-1:], *map(people.characters.named, written)]), None):
                return who
    return None


def _verbs_of(subject: Phrase) -> list[Token]:
    verbs = (
        [subject.head.head]
        if subject.role is SyntacticRole.SUBJECT and subject.head.dep != "nsubjpass"
        else []
    )
    for verb in verbs:
        verbs += [c for c in verb.children if c.dep in ("conj", "xcomp", "advcl") and not c.child("nsubj")]
    return verbs


def _is_subject_of(phrase: Phrase, lemmas: frozenset[str]) -> bool:
    return any(verb.lemma in lemmas for verb in _verbs_of(phrase))


def _hands_over(phrase: Phrase) -> bool:
    return any(verb.lemma in _HANDING_VERBS and _has_letter_noun(verb.children) for verb in _verbs_of(phrase))


def _is_handed(phrase: Phrase) -> bool:
    """ "gave it to Ann", "a note for Ann"."""
    link = phrase.head.head
    handed = link.head.lemma in ("give", "hand", "bring", "deliver") or _has_letter_noun([link.head])
    return phrase.head.dep == "pobj" and link.lower in ("to", "for") and handed


def _writes(phrase: Phrase) -> bool:
    """ "Ann wrote", "Ann's letter", "a letter from Ann", "it was from Ann"."""
    token = phrase.head
    if token.dep == "poss":
        return _has_letter_noun([token.head]) or token.head.lower in ("handwriting", "writing")
    if token.dep == "pobj" and token.head.lower in ("from", "by"):
        source = token.head.head
        return (
            _has_letter_noun(token.sentence.tokens) or source.lemma == "be" or source.lemma in _WRITING_VERBS
        )
    return _is_subject_of(phrase, _WRITING_VERBS)
