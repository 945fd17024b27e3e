"""The order in which a book's files are read, told from their names and first headings."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from natsort import natsort_keygen, ns

from kg.formats.blocks import Document
from kg.formats.structure.headings import CHAPTER_LABELS, PART_LABELS, HeadingKind, parse_heading
from kg.formats.structure.matter_titles import is_matter_title
from kg.judges.numbers import NUMERAL, number_of

# How far down a file its chapter heading may be.
_OPENING_BLOCKS = 3
_BEFORE, _AMONG, _LAST_CHAPTER, _AFTER = -1, 0, 1, 2
_OPENERS = r"(?:prolog(?:ue)?|prelude|preface|foreword|introduction|front matter)\b"
_CLOSERS = r"(?:epilog(?:ue)?|coda|postscript|afterword|back matter)\b"
_LABELLED = re.compile(
    rf"\b(?:{CHAPTER_LABELS}|({PART_LABELS}|scene))\.? ?(?:the |no\. |#)?({NUMERAL})", re.I
)
_AT_AN_END = re.compile(rf"^{NUMERAL}(?=$| ?[.:)–—-])|(?<= ){NUMERAL}$", re.I)
_natural = natsort_keygen(alg=ns.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Order:
    files: list[str]
    # False if some file's place rests on the alphabet alone.
    is_sure: bool


def book_order(documents: Mapping[str, Document]) -> Order:
    """The keys are paths with "/" between folders."""
    below: dict[str, dict[str, Document]] = defaultdict(dict)
    headings: dict[str, str] = {}
    for file, document in documents.items():
        name, _, rest = file.partition("/")
        if rest:
            below[name][rest] = document
        else:
            headings[name] = _heading(document)
    places = _places(headings, list(below))
    files, is_sure = [], len(places) == 1 or all(place.is_sure for place in places.values())
    for name in sorted(places, key=lambda name: (places[name].rank, _natural(places[name].key), name)):
        inner = book_order(below[name]) if name in below else None
        files += [f"{name}/{file}" for file in inner.files] if inner else [name]
        is_sure &= inner is None or inner.is_sure
    return Order(files, is_sure and len(set(places.values())) == len(places))


def guess_notice(place: str, order: Order) -> tuple[str, ...]:
    if order.is_sure:
        return ()
    return (
        f"{place}: the names do not give the files' order, so it is a guess: {', '.join(order.files)}. "
        "To set it, start each name with a number.",
    )


def unshuffled(documents: Sequence[Document]) -> list[Document]:
    """Files that come in alphabetical order, as from *.md, in book order where that is sure."""
    by_name = {document.blocks[0].file: document for document in documents if document.blocks}
    names = list(by_name)
    alphabets = (str, str.casefold, lambda name: re.sub(r"[\W_]", "", name.casefold()))
    if len(names) < len(documents) or not any(names == sorted(names, key=key) for key in alphabets):
        return list(documents)
    order = book_order(by_name)
    return [by_name[name] for name in order.files] if order.is_sure else list(documents)


@dataclass(frozen=True, slots=True)
class _Place:
    rank: int
    # With every number in digits, so that it sorts naturally.
    key: str
    is_sure: bool = True


def _places(headings: Mapping[str, str], folders: Sequence[str]) -> dict[str, _Place]:
    places = {name: _place(PurePath(name).stem) for name in headings}
    by_heading = {name: _place(heading) for name, heading in headings.items() if heading}
    numbers = sorted(_natural(place.key)[:2] for place in by_heading.values() if place.rank == _AMONG)
    # Headings that start again from 1 say nothing of the order.
    if len(list(groupby(numbers))) == len(numbers):
        unnumbered = [
            n for n, place in places.items() if place.rank == _AMONG and not place.key[:1].isdecimal()
        ]
        all_headed = all(name in by_heading for name in unnumbered)
        places |= {
            n: by_heading[n] for n in unnumbered if n in by_heading and (all_headed or not places[n].is_sure)
        }
    return places | {name: _place(name) for name in folders}


def _heading(document: Document) -> str:
    for block in document.blocks[:_OPENING_BLOCKS]:
        heading = parse_heading(block.text, marked=block.level is not None)
        is_chapter = heading and heading.kind in (
            HeadingKind.CHAPTER,
            HeadingKind.NUMERAL,
            HeadingKind.TITLED_NUMERAL,
        )
        if heading and is_chapter and heading.number is not None:
            return str(heading.number)
        if heading and _place(block.text).rank != _AMONG:
            return block.text
    return ""


def _place(name: str) -> _Place:
    name = re.sub(r"_|(?<=[^\W\d])-(?=\w)", " ", name).strip()
    key = _AT_AN_END.sub(lambda numeral: _digits(numeral[0]), _LABELLED.sub(_labelled_digits, name))
    if re.match(rf"(?:the )?(?:{NUMERAL} )?{_OPENERS}", name, re.I) and not name[0].isdecimal():
        return _Place(_BEFORE, re.sub("^(?=(?:the )?(?:prolog|prelude))", "~", key, flags=re.I))
    if re.match(rf"(?:the )?(?:{NUMERAL} )?{_CLOSERS}", name, re.I) and not name[0].isdecimal():
        return _Place(_AFTER, re.sub("^(?=(?:the )?epilog)", "0", key, flags=re.I))
    heading = parse_heading(name, marked=True)
    if heading and heading.kind is HeadingKind.CHAPTER and not key[:1].isdecimal():
        return _Place(_LAST_CHAPTER, key) if heading.number is None else _Place(_AMONG, str(heading.number))
    if is_matter_title(name) and not key[:1].isdecimal():
        return _Place(_AFTER, key)
    # "Saga prologue" goes before "Saga 1".
    key = re.sub(rf"\b{_CLOSERS}", "99999", re.sub(rf"\b{_OPENERS}", "0", key, flags=re.I), flags=re.I)
    # "Interlude 2" may stand anywhere among the chapters.
    is_between = heading is not None and heading.kind is HeadingKind.UNNUMBERED and not key[:1].isdecimal()
    return _Place(_AMONG, key, any(map(str.isdecimal, key)) and not is_between)


def _labelled_digits(found: re.Match[str]) -> str:
    return f"{found[1]} {_digits(found[2])}" if found[1] else _digits(found[2])


def _digits(numeral: str) -> str:
    number = number_of(numeral)
    return numeral if number is None else str(number)
