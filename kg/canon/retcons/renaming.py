"""Find every form of an entity's name in the text, and what a new name makes of each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.sentence_index import IndexedSentence, SentenceIndex
from kg.canon.views.visible_cast import VisibleCast
from kg.model.bible import Entity
from kg.model.errors import BadInputError
from kg.model.names import TITLES
from kg.model.retcon import LineKind, NameForm
from kg.model.text import name_key


@dataclass(frozen=True, slots=True)
class _Occurrence:
    start: int
    end: int
    # What it becomes. None where the author has to choose.
    new: str | None
    # The other entity that the reader took it for.
    bearer: str | None = None


class Renaming:
    """Maps the words of the old name to those of the new: a new surname leaves the first name alone."""

    def __init__(
        self, index: SentenceIndex, cast: VisibleCast, entity: Entity, asked_name: str, new_name: str
    ) -> None:
        self._index, self._cast, self._entity = index, cast, entity
        names = [_parts(name) for name in (entity.name, *entity.aliases)]
        old, new = _parts(asked_name), _parts(new_name)
        # The words as the story spells them. "Ivor" to "Owen Jones" renames all of "Ivor Prothero".
        spelling = {name_key(word): word for name in names for word in name}
        old = [spelling.get(name_key(word), word) for word in old]
        fuller = (name for name in names if len(name) == len(new) > len(old) and set(old) <= set(name))
        old = next(fuller, old)
        self._changes = _word_changes(old, new)
        if not self._changes:
            raise BadInputError(f'{entity.name} is called "{new_name}" already. Give another name.')
        full = max((name for name in names if set(old) <= set(name)), key=len, default=old)
        # A nickname shares no word with the full name. It goes with the first name.
        first_changes = any(changed.split()[0] == full[0] for changed in self._changes)
        nicknames = {" ".join(name) for name in names if first_changes and set(name).isdisjoint(full)}
        spelled = {form for word in (*self._changes, *nicknames) for form in (word, word.upper())}
        spelled |= {word[0].upper() + word[1:] for word in self._changes}
        self._pattern = re.compile(
            rf"(?<![^\W_])(?:{'|'.join(map(re.escape, sorted(spelled, key=len, reverse=True)))})(?![^\W_])"
        )
        self._new_words = {word.casefold(): new for word, new in self._changes.items()}
        self._found = [(one, found) for one in index.sentences if (found := list(self._occurrences(one)))]

    def lines(self) -> Iterator[FoundLine]:
        for sentence, found in self._found:
            own = [one for one in found if one.new is not None]
            rewritten = sentence.text
            for one in reversed(own):
                rewritten = f"{rewritten[: one.start]}{one.new}{rewritten[one.end :]}"
            form = sentence.text[found[0].start : found[0].end]
            if own:
                yield FoundLine(sentence, LineKind.NAMES, f"names {self._entity.name}", rewritten=rewritten)
            elif bearer := self._cast.named(found[0].bearer):
                yield FoundLine(
                    sentence, LineKind.NAMES, f"“{form}” seems to mean {bearer.name} here", likely=True
                )
            else:
                yield FoundLine(
                    sentence, LineKind.NAMES, f"“{form}” needs a new form of its own", likely=True
                )

    def forms(self) -> tuple[NameForm, ...]:
        """The commonest first."""
        counts: Counter[tuple[str, str | None, str | None]] = Counter()
        for sentence, found in self._found:
            for start, end in dict.fromkeys(self._whole_name(sentence, one) for one in found):
                inside = [one for one in found if start <= one.start < end]
                old = new = sentence.text[start:end]
                for one in reversed(inside):
                    new = f"{new[: one.start - start]}{one.new}{new[one.end - start :]}"
                is_rewritten = all(one.new is not None for one in inside)
                counts[old, new if is_rewritten else None, inside[0].bearer] += 1
        return tuple(
            NameForm(old, new, count, self._cast.named(bearer))
            for (old, new, bearer), count in counts.most_common()
        )

    def _occurrences(self, sentence: IndexedSentence) -> Iterator[_Occurrence]:
        for match in self._pattern.finditer(sentence.text):
            start, end = match.span()
            meant = [entity for low, high, entity in sentence.mentions if low <= start < high]
            new = self._new_words.get(match[0].casefold())
            if meant and self._entity.id not in meant:
                if new:
                    yield _Occurrence(start, end, None, meant[0])
            elif new:
                yield _Occurrence(start, end, _in_case_of(match[0], new))
            elif meant:
                yield _Occurrence(start, end, None)

    def _whole_name(self, sentence: IndexedSentence, one: _Occurrence) -> tuple[int, int]:
        covering = ((low, high) for low, high, _ in sentence.mentions if low <= one.start and one.end <= high)
        return next(covering, (one.start, one.end))


def _parts(name: str) -> list[str]:
    """Without an article or a title, unless nothing else is left."""
    found = name.split()
    return [word for word in found if word.lower() != "the" and name_key(word) not in TITLES] or found[-1:]


def _word_changes(old: list[str], new: list[str]) -> dict[str, str]:
    gone, come = [word for word in old if word not in new], [word for word in new if word not in old]
    if len(gone) == len(come):
        return dict(zip(gone, come, strict=True))
    if not gone or not come:
        return {" ".join(old): " ".join(new)}
    if len(new) == 1:
        # "Ivor Prothero" becomes "Owen", and so does either word alone.
        return dict.fromkeys([" ".join(old), *old], new[0])
    return {" ".join(gone): " ".join(come), gone[0]: come[0], gone[-1]: come[-1]} | (
        {gone[0]: " ".join(come)} if len(gone) == 1 else {}
    )


def _in_case_of(old: str, new: str) -> str:
    if old.isupper() and len(old) > 1:
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() else new
