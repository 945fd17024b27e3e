"""Choose the story and the source that an import goes to, where the author has not named them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kg.canon.base.drafts import Draft, words_dropped
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.importing.incoming import Incoming
from kg.canon.revisions.book_order import books_in
from kg.graph.store import Store
from kg.model.errors import AmbiguousError
from kg.model.text import listed

_SAMPLES = 60
# No quotation marks or dashes, which an export from another program may change.
_PHRASE = re.compile(r"(?<!\S)\w+(?:,? \w+){4}")
_FEWEST_HITS = 3
# Of the shorter of two texts, the share that must be in the other for them to be drafts of one book.
_SAME_BOOK = 0.4


@dataclass(frozen=True, slots=True)
class StoredBook:
    story: str
    source: str


def earlier_draft(store: Store, incoming: Incoming) -> StoredBook | None:
    """The stored book that this manuscript is a draft of, told by a sample of its phrases."""
    texts = [scene.text for _, chapter in incoming.chapters for scene in chapter.scenes]
    phrases = list(dict.fromkeys(phrase for text in texts for phrase in _PHRASE.findall(text)))
    sample = phrases[:: len(phrases) // _SAMPLES + 1]
    count = sum(len(text.split()) for text in texts)
    found = [
        StoredBook(row["story"], row["source"])
        for row in store.read("story/with_phrases", phrases=sample, fewest=_FEWEST_HITS)
        if row["hits"] / len(sample) * count >= _SAME_BOOK * min(count, row["words"])
    ]
    stories = list(dict.fromkeys(book.story for book in found))
    if len(stories) > 1:
        raise AmbiguousError(
            f'"{incoming.name}" looks like a draft of {listed(stories, "or")}. '
            "Say which with --story, or give a new name."
        )
    return found[0] if found else None


def default_source(incoming: Incoming, inputs: StoryInputs) -> str:
    books = books_in(inputs.drafts)
    is_book = stored_name(incoming.name, inputs) in books
    if not incoming.chapters:
        # Notes must not replace the entries of a book that has the same file name.
        return f"{incoming.name} notes" if is_book else incoming.name
    if not books or is_book:
        return incoming.name
    alike = books if len(books) == 1 else _alike(incoming, books, inputs)
    if len(alike) != 1:
        raise AmbiguousError(
            f"The story has several books: {listed(books)}. "
            "Say with --source which one this is, or name a new one."
        )
    return alike[0]


def stored_name(source: str, inputs: StoryInputs) -> str:
    """As the story spells it, if it has such a source."""
    return next((known for known in inputs.drafts if known.casefold() == source.casefold()), source)


def _alike(incoming: Incoming, books: Sequence[str], inputs: StoryInputs) -> list[str]:
    new = Draft(tuple(chapter for _, chapter in incoming.chapters))
    drafts = ((book, inputs.drafts[book]) for book in books)
    return [book for book, old in drafts if words_dropped(old, new) <= (1 - _SAME_BOOK) * old.words()]
