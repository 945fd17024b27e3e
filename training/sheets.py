"""Read a sheet of passages and its labels. GUIDE.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
TYPES = ("person", "place", "thing", "group", "event", "lore")
WORDED = (
    "looks age trait ability role member home born owns bond foe wants past event place thing rule".split()
)
CHANGES = "kin married dead alive at left holds lost destroyed same".split()
LEADS = ("", "is", "is a", "is the", "was", "has", "has a", "wears", "'s")
PARTIES = ("says", "told", "thinks", "suspects", "knows")
FLAGS = ("rumour", "not", "if", "fig")
PRONOUNS = {
    "he": {"he", "him", "his", "himself"},
    "she": {"she", "her", "hers", "herself"},
    "it": {"it", "its", "itself"},
    "they": {"they", "them", "their", "theirs", "themselves"},
    "i": {"i", "me", "my", "mine", "myself"},
    "you": {"you", "your", "yours", "yourself"},
}
NOBODY = "-"

_WORD = re.compile(r"[^\W_]+")
_ENTITY = re.compile(r"([A-Z]{1,2}) (\w+):(.*)")
_NUMBERED = re.compile(r"(\d+) (.*)")
_LEAD = re.compile(r"(?:\[(.*?)\])?(.*)")
_NEEDS_OTHER = ("kin", "married", "at", "holds", "same")

Span = tuple[int, int]
# An entity's letter, or the place of a noun that has none.
LabelledParty = str | Span


class LabelError(ValueError):
    pass


@dataclass(slots=True)
class Label:
    """A statement, tie or change."""

    sentence: int
    kind: str
    # "!", "~" or "".
    mark: str
    subjects: list[LabelledParty]
    lead: str
    words: list[Span]
    others: list[LabelledParty]
    parties: dict[str, list[LabelledParty]]
    flags: set[str]


@dataclass(slots=True)
class LabelledPassage:
    """A passage of a sheet, with its entities, references, speakers and statements as labelled."""

    name: str
    text: str
    sentences: list[Span]
    types: dict[str, str] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)
    # Pronouns, descriptions and false names, each with its entity's letter or NOBODY.
    meant: dict[Span, str] = field(default_factory=dict)
    # By sentence: the speaker and the listener.
    turns: dict[int, tuple[str, str]] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_labelled: bool = False

    def words(self, sentence: int) -> list[tuple[str, Span]]:
        return [(m[0].lower(), m.span()) for m in _WORD.finditer(self.text, *self.sentences[sentence])]


def sheet_names() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "labels").glob("*.txt"))


def read_sheet(name: str, labels_folder: Path = FOLDER / "labels") -> list[LabelledPassage]:
    """A line that cannot be understood is left out, and named in its passage's `errors`."""
    labelled = dict(_sections(labels_folder / f"{name}.txt"))
    passages = [_passage(title, lines) for title, lines in _sections(FOLDER / "passages" / f"{name}.txt")]
    for passage in passages:
        passage.is_labelled = passage.name in labelled
        if not passage.is_labelled:
            passage.errors.append("the passage has no labels")
        lines = [line.strip() for line in labelled.get(passage.name, ()) if line.strip()]
        for line in sorted(lines, key=lambda line: line[0].isdigit()):
            try:
                _read_line(passage, line)
            except LabelError as error:
                passage.errors.append(f"{line}  <- {error}")
    return passages


def _sections(path: Path) -> Iterator[tuple[str, list[str]]]:
    for section in re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        title, *lines = section.strip().split("\n")
        yield title.strip(), lines


def _passage(name: str, lines: list[str]) -> LabelledPassage:
    text, sentences, gap = "", [], ""
    for line in lines:
        if line:
            sentence = line.partition(" ")[2]
            text += gap + sentence
            sentences.append((len(text) - len(sentence), len(text)))
        gap = " " if line else "\n\n"
    return LabelledPassage(name, text, sentences)


def _read_line(passage: LabelledPassage, line: str) -> None:
    if entity := _ENTITY.fullmatch(line):
        letter, kind, listed = entity.groups()
        if kind not in TYPES or letter in passage.types:
            raise LabelError("no such type, or the letter is taken")
        passage.types[letter] = kind
        passage.names[letter] = [name.strip() for name in listed.split(";") if name.strip()]
        return
    numbered = _NUMBERED.fullmatch(line)
    if not numbered or not 0 < int(numbered[1]) <= len(passage.sentences):
        raise LabelError("neither an entity nor the number of a sentence")
    sentence, rest = int(numbered[1]) - 1, numbered[2]
    if "|" in rest:
        passage.labels.append(_label(passage, sentence, [part.strip() for part in rest.split("|")]))
        return
    for pair in rest.split():
        try:
            _read_pair(passage, sentence, pair)
        except LabelError as error:
            passage.errors.append(f"{sentence + 1} {pair}  <- {error}")


def _read_pair(passage: LabelledPassage, sentence: int, pair: str) -> None:
    word, _, value = pair.lower().partition("=")
    letters = re.split("[,>]", value.upper())
    if not all(letter == NOBODY or letter in passage.types for letter in letters):
        raise LabelError("no such entity")
    if word == "say":
        passage.turns[sentence] = (letters[0], letters[-1] if ">" in value else NOBODY)
        return
    head = (_WORD.findall(word) or [""])[-1]
    forms = next((forms for forms in PRONOUNS.values() if head in forms), {head})
    spans = [span for text, span in passage.words(sentence) if text in forms]
    if not spans:
        raise LabelError("the sentence has no such word")
    if len(set(letters)) > 1 and len(letters) != len(spans):
        raise LabelError(f"the sentence has {len(spans)} of these")
    passage.meant.update(zip(spans, letters * len(spans), strict=False))


def _label(passage: LabelledPassage, sentence: int, parts: list[str]) -> Label:
    kind = parts[0].rstrip("!~")
    if len(parts) < 3 or kind not in (*WORDED, *CHANGES):
        raise LabelError("no such kind, or a field is missing")
    lead, wording = _LEAD.findall(parts[2])[0]
    lead = lead.replace("’", "'").replace(" an", " a")
    if lead not in LEADS:
        raise LabelError("no such lead")
    words = _align(passage.words(sentence), _WORD.findall(wording.lower()))

    def parties(names: str) -> list[LabelledParty]:
        return [_party(passage, sentence, name.strip(), words[0]) for name in names.split(",")]

    label = Label(sentence, kind, parts[0][len(kind) :][:1], parties(parts[1]), lead, words, [], {}, set())
    for extra in " ".join(parts[3:]).split():
        role, _, names = extra.partition("=")
        if role in PARTIES and names:
            label.parties[role] = parties(names) if names != NOBODY else []
        elif extra in FLAGS:
            label.flags.add(extra)
        elif kind not in CHANGES:
            raise LabelError(f"no such extra: {extra}")
        elif extra != NOBODY:
            label.others = parties(extra)
    if kind in _NEEDS_OTHER and not label.others and not label.flags:
        raise LabelError("the other party is missing")
    return label


def _party(passage: LabelledPassage, sentence: int, name: str, near: Span) -> LabelledParty:
    if name in passage.types:
        return name
    head = (_WORD.findall(name.lower()) or [""])[-1]
    spans = [span for text, span in passage.words(sentence) if text == head]
    if not spans:
        raise LabelError(f"{name} is neither an entity nor a word of the sentence")
    return min(spans, key=lambda span: abs(span[0] - near[0]))


def _align(sentence: list[tuple[str, Span]], wording: list[str]) -> list[Span]:
    """The tightest run of the sentence that has the wording's words in order."""
    runs = []
    for first, (word, span) in enumerate(sentence):
        if wording and word == wording[0]:
            rest = iter(sentence[first + 1 :])
            found = [next((at for text, at in rest if text == wanted), None) for wanted in wording[1:]]
            if None not in found:
                runs.append([span, *filter(None, found)])
    if not runs:
        raise LabelError("these are not the sentence's words, in order")
    return min(runs, key=lambda run: run[-1][1] - run[0][0])
