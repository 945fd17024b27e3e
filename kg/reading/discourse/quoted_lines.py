"""Collect each quoted span with its dialogue tag and the narration around it."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import takewhile

from kg.model.reading import ReadSpeech
from kg.reading.discourse import words
from kg.reading.discourse.absence import is_remembered_speech
from kg.reading.discourse.phrases import (
    NON_ENTITY_PREFIX,
    Phrase,
    PhraseForm,
    ScenePeople,
    SyntacticRole,
    is_address,
)
from kg.reading.tokens import Token

# The speaker comes within this many tokens of the speech, or of an inverted verb.
_TAG_REACH = 6
_SENTENCE_ENDS = frozenset(".!?")
_CLAUSE_LINKS = ("conj", "advcl", "xcomp", "ccomp", "acl", "pcomp", "prep", "pobj", "dep", "parataxis")


@dataclass(slots=True)
class DialogueTag:
    """A tag such as "said Ann to her brother": who speaks, by which verb, and to whom."""

    subject: Phrase
    verb: Token | None
    listener: Phrase | None = None

    @property
    def to_self(self) -> bool:
        return self.listener is not None and self.listener.head.lower.endswith("self")


@dataclass(slots=True, eq=False)
class QuotedLine:
    """A quoted span with all that the text around it says."""

    speech: ReadSpeech
    tokens: list[Token]
    phrases: list[Phrase] = field(default_factory=list)
    # The narration since the span before, and that which follows within the paragraph.
    before: list[Token] = field(default_factory=list)
    after: list[Token] = field(default_factory=list)
    # The span before is in the same paragraph, or was left open at the end of its own.
    joined: bool = False
    # The paragraph of the span before.
    follows: int = -1
    tag: DialogueTag | None = None
    # Who acts just before and just after it.
    actor_before: Phrase | None = None
    actor_after: Phrase | None = None
    # Who the next paragraph says it was: "As she spoke, …".
    actor_next: Phrase | None = None
    # Said at another time, and only remembered here.
    remembered: bool = False
    # A letter that is read out.
    aloud: bool = False
    # The people whom it addresses by name.
    addressed: list[str] = field(default_factory=list)
    # The terms of address in it: "sir", "mother".
    terms: list[str] = field(default_factory=list)
    # How likely each person is to speak it and to be spoken to, once the dialogue is worked out.
    speakers: dict[str, float] = field(default_factory=dict)
    listeners: dict[str, float] = field(default_factory=dict)

    @property
    def paragraph(self) -> int:
        return self.tokens[0].sentence.paragraph

    @property
    def shares_paragraph(self) -> bool:
        """Narration comes before it in its own paragraph."""
        return bool(self.before) and self.before[-1].sentence.paragraph == self.paragraph


def find_lines(people: ScenePeople) -> list[QuotedLine]:
    scene = people.scene
    tokens, speech = scene.parsed.tokens, scene.found.speech
    starts = [token.start for token in tokens]
    lines = [QuotedLine(s, tokens[bisect_left(starts, s.start) : bisect_left(starts, s.end)]) for s in speech]
    for phrase in people.phrases:
        if phrase.quote is not None:
            lines[phrase.quote].phrases.append(phrase)
    for index, line in enumerate(lines):
        previous = lines[index - 1] if index else None
        limit = lines[index + 1].tokens[0].index if index + 1 < len(lines) else len(tokens)
        line.before = _unquoted(
            tokens[previous.tokens[-1].index + 1 if previous else 0 : line.tokens[0].index]
        )
        following = _unquoted(tokens[line.tokens[-1].index + 1 : limit])
        line.after = _in_paragraph(following, line.paragraph)
        line.actor_next = _just_spoke(people, following)
        line.joined = previous is not None and _is_joined(people, previous, line)
        line.follows = previous.paragraph if previous else -1
        line.terms = [
            token.lower
            for token in line.tokens
            if token.lower in words.TERMS_OF_ADDRESS and is_address(scene, token.index, token.index)
        ]
        line.tag = _tag_after(people, line) or _tag_before(people, line, previous)
        if line.tag:
            line.remembered = line.tag.verb is not None and is_remembered_speech(line.tag.verb)
        elif previous and line.joined:
            line.remembered = previous.remembered
        # The end of the last speaker's paragraph belongs to them, and says nothing of this line.
        if line.before and (line.joined or line.before[-1].sentence.paragraph != line.follows):
            line.actor_before = _last_actor(people, line.before)
        line.actor_after = next(iter(_actors(people, line.after)), None)
    return lines


def _unquoted(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.text not in ('"', "'")]


def _in_paragraph(tokens: list[Token], paragraph: int) -> list[Token]:
    return [token for token in tokens if token.sentence.paragraph == paragraph]


def _is_joined(people: ScenePeople, previous: QuotedLine, line: QuotedLine) -> bool:
    if previous.paragraph == line.paragraph:
        return True
    parsed = people.scene.parsed
    left_open = previous.speech.end == parsed.paragraphs[previous.paragraph][1]
    return left_open and not line.before and previous.speech.kind is line.speech.kind


def _tag_after(people: ScenePeople, line: QuotedLine) -> DialogueTag | None:
    """ "…," said Ann.  "…," she said."""
    rest = line.after[1:] if line.after and line.after[0].pos == "PUNCT" else line.after
    clause = list(takewhile(lambda token: token.pos != "PUNCT" or token.text == "-", rest))
    if not clause:
        return None
    first, ended = clause[0], line.tokens[-1].text == "."
    if _is_verb(first) and first.text.islower() and first.tag != "VBG":
        subject = _phrase_opening(people, clause[1:])
        return _tag(people, subject, first) if subject else None
    subject = _phrase_opening(people, clause) if first.pos not in ("CCONJ", "SCONJ", "ADP") else None
    if subject is None:
        return None
    verb = next((t for t in rest[: 3 * _TAG_REACH] if t.index > subject.last and _is_verb(t)), None)
    if verb is None:
        return None
    runs_on = line.tokens[-1].text == "," or (first.text.islower() and not ended)
    speaks = _lemma(verb) in words.SPEECH_VERBS and verb.index - subject.last <= _TAG_REACH
    # After a full stop, "He asked the way" is a new sentence and "He asked." is a tag.
    if runs_on or (speaks and not (ended and verb.child("dobj", "ccomp", "xcomp") and verb.lemma != "say")):
        return _tag(people, subject, verb)
    return None


def _tag_before(people: ScenePeople, line: QuotedLine, previous: QuotedLine | None) -> DialogueTag | None:
    """Ann turned and said, "…"."""
    if not line.before:
        return None
    last = line.before[-1]
    sentence = [token for token in line.before if token.sentence is last.sentence]
    verbs = [token for token in sentence if token.pos == "VERB" and _may_introduce(token, last)]
    leads_in = last.text in (",", ":", "--", "—") or (last.text.isalpha() and line.shares_paragraph)
    if not leads_in:
        return None
    # The tag of the span before, in the middle of one sentence, is passed on by `joined`.
    taken = previous.tag if previous and previous.tag else None
    if taken and taken.verb in sentence:
        verbs = [verb for verb in verbs if verb.index > taken.verb.index]
        if not verbs and _last_actor(people, sentence) in (None, taken.subject):
            return None
    for verb in reversed(verbs):
        subject = _subject_of(people, verb)
        if subject and subject.quote is None and verb.dep not in ("relcl", "amod"):
            return _tag(people, subject, verb)
    subject = _last_actor(people, sentence)
    return DialogueTag(subject, None) if subject and line.shares_paragraph else None


def _just_spoke(people: ScenePeople, following: list[Token]) -> Phrase | None:
    """ "As Ann spoke, …", "It was Ann who spoke.", "She said it kindly."."""
    for token in following[: 3 * _TAG_REACH]:
        if token.text in _SENTENCE_ENDS:
            break
        said = token.child("dobj")
        refers_back = (
            said.lower in ("it", "this", "so", "words")
            if said
            else token.lemma == "speak" and (token.dep == "relcl" or token.child("mark"))
        )
        if token.lemma in ("say", "speak", "utter") and refers_back:
            return _subject_of(people, token)
    return None


def _may_introduce(verb: Token, last: Token) -> bool:
    if verb.lemma in words.THINKING_VERBS:
        return last.index - verb.index <= _TAG_REACH // 2
    return _lemma(verb) in words.SPEECH_VERBS and (
        verb.tag != "VBN" or verb.dep not in ("acl", "advcl") or bool(verb.child("agent"))
    )


def _is_verb(token: Token) -> bool:
    # The tagger often takes the verb of an inverted tag for an adjective or a noun.
    return token.pos in ("VERB", "AUX") or (token.text.islower() and token.lower.endswith("ed"))


def _lemma(verb: Token) -> str:
    particle = verb.child("prt")
    return "continue" if verb.lemma == "go" and particle and particle.lower == "on" else verb.lemma


def _tag(people: ScenePeople, subject: Phrase, verb: Token) -> DialogueTag:
    # The parser often takes the subject of an inverted tag for its object.
    if subject.head.dep != "poss":
        subject.role = SyntacticRole.SUBJECT
    tokens = people.scene.parsed.tokens
    for token in tokens[verb.index : verb.index + 2 * _TAG_REACH]:
        if token.index in people.scene.speech_at or token.text in _SENTENCE_ENDS:
            break
        if token.lower in ("to", "at", "addressing") or (token is verb and subject.last < verb.index):
            listener = _phrase_opening(people, tokens[token.index + 1 : token.index + _TAG_REACH])
            if listener and listener is not subject and listener.quote is None:
                return DialogueTag(subject, verb, listener)
    return DialogueTag(subject, verb)


def _phrase_opening(people: ScenePeople, tokens: list[Token]) -> Phrase | None:
    """The person whom these tokens begin with, past any "the poor old" or "Ann's"."""
    owner = None
    for token in tokens[:_TAG_REACH]:
        phrase = people.at.get(token.index)
        if phrase and (token.tag == "PRP$" or token.child("case")):
            owner = phrase
        elif phrase:
            return _named(people, phrase)
        elif token.index in people.scene.mention_at or (
            token.dep in ("compound", "amod") and token.pos != "VERB"
        ):
            continue
        elif token.pos in ("NOUN", "PROPN") or token.lower in ("it", "another"):
            return owner if owner and token.lemma in words.PERSONAL_PARTS else _stranger(token, owner)
        elif token.pos not in ("DET", "ADJ", "ADV", "PART", "NUM") and token.text != "-":
            break
    return None


def _named(people: ScenePeople, phrase: Phrase) -> Phrase:
    """In "her friend Ann", the name."""
    for index in range(phrase.last + 1, phrase.last + 4):
        name = people.at.get(index)
        if (
            name
            and name.form is PhraseForm.NAME
            and name.first == phrase.last + 1
            and phrase.form is not PhraseForm.NAME
        ):
            return name if phrase.form in (PhraseForm.DEFINITE, PhraseForm.POSSESSED) else phrase
    return phrase


def _stranger(noun: Token, owner: Phrase | None) -> Phrase | None:
    if owner or (noun.pos == "NOUN" and not noun.child("det")):
        return None
    form = PhraseForm.THIRD if noun.lower == "it" else PhraseForm.DEFINITE
    return Phrase(
        noun, noun.index, noun.index, form, SyntacticRole.SUBJECT, who=NON_ENTITY_PREFIX + noun.lower
    )


def _subject_of(people: ScenePeople, verb: Token) -> Phrase | None:
    while True:
        if (by := verb.child("agent")) and (doer := by.child("pobj")):
            return _person(people, doer)
        if subject := verb.child("nsubj"):
            if subject.lower != "who":
                return _person(people, subject)
            return _person(people, verb.head.child("attr") or verb.head)
        if verb.dep not in _CLAUSE_LINKS or verb.head is verb:
            return None
        verb = verb.head


def _person(people: ScenePeople, token: Token) -> Phrase | None:
    owner = token.child("poss") if token.lemma in words.PERSONAL_PARTS else None
    return people.at.get((owner or token).index)


def _actors(people: ScenePeople, tokens: list[Token]) -> list[Phrase]:
    """The people who are subjects of main clauses."""
    found = (
        _person(people, token) for token in tokens if token.dep == "nsubj" and _is_main(token.head, people)
    )
    return [phrase for phrase in found if phrase]


def _is_main(verb: Token, people: ScenePeople) -> bool:
    while verb.dep == "conj" and verb.head.index not in people.scene.speech_at:
        verb = verb.head
    if verb.dep == "ccomp" and verb.index < verb.head.index:
        return True
    return verb.head is verb or verb.head.index in people.scene.speech_at


def _last_actor(people: ScenePeople, tokens: list[Token]) -> Phrase | None:
    if not tokens:
        return None
    return next(reversed(_actors(people, _in_paragraph(tokens, tokens[-1].sentence.paragraph))), None)
