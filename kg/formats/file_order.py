"""The order in which a book's files are read, told from their names and first headings."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from kg.formats.blocks import Document
from kg.formats.structure.headings import CHAPTER_LABELS, PART_LABELS, HeadingKind, parse_heading
from kg.formats.structure.matter_titles import is_matter_title
from kg.formats.trees import natural_key
from kg.judges.numbers import NUMERAL, number_of

# How far down a file its chapter heading may be.
_OPENING_BLOCKS = 3
_BEFORE, _AMONG, _LAST_CHAPTER, _AFTER = -1, 0, 1, 2
_OPENERS = r"(?:prolo(?:g|gue|uge)|prelude|preface|foreword|introduction|front matter)\b"
_CLOSERS = r"(?:epilo(?:g|gue|uge)|coda|postscript|afterword|back matter)\b"
_LABELLED = re.compile(
    rf"\b(?:{CHAPTER_LABELS}|({PART_LABELS}|scene))\.? ?(?:the |no\. |#)?({NUMERAL}|\d{{1,4}}(?=[a-z]\b))",
    re.I,
)
_AT_AN_END = re.compile(rf"^{NUMERAL}(?=$| ?[.:)–—-])|(?<= ){NUMERAL}$", re.I)
_FIRST_WORD = re.compile(NUMERAL, re.I)
_DATE = re.compile(r"\d{4}-?\d\d-?\d\d")


@dataclass(frozen=True, slots=True)
class FileOrder:
    """Files in reading order."""

    files: list[str]
    # False if some file's place was decided only by the alphabet.
    is_sure: bool


def book_order(documents: Mapping[str, Document]) -> FileOrder:
    """The keys are paths with "/" between folders."""
    below: dict[str, dict[str, Document]] = defaultdict(dict)
    headings: dict[str, str] = {}
    for file, document in documents.items():
        name, _, rest = file.partition("/")
        if rest:
            below[name][rest] = document
        else:
            headings[name] = _heading(document)
    keys = _sort_keys(headings, list(below))
    files, is_sure = [], len(keys) == 1 or all(place.is_sure for place in keys.values())
    for name in sorted(keys, key=lambda name: (keys[name].rank, natural_key(keys[name].key), name)):
        inner = book_order(below[name]) if name in below else None
        files += [f"{name}/{file}" for file in inner.files] if inner else [name]
        is_sure &= inner is None or inner.is_sure
    return FileOrder(files, is_sure and len(set(keys.values())) == len(keys))


def guess_notice(place: str, order: FileOrder) -> tuple[str, ...]:
    if order.is_sure:
        return ()
    return (
        f"{place}: the names do not give the files' order, so it is a guess: {', '.join(order.files)}. "
        "To set it, start each name with a number.",
    )


def in_book_order(documents: Sequence[Document]) -> list[Document]:
    """Reorder files that were given alphabetically, as by *.md, if their book order is certain."""
    by_name = {document.blocks[0].file: document for document in documents if document.blocks}
    names = list(by_name)
    alphabets = (str, str.casefold, lambda name: re.sub(r"[\W_]", "", name.casefold()))
    if len(names) < len(documents) or not any(names == sorted(names, key=key) for key in alphabets):
        return list(documents)
    order = book_order(by_name)
    return [by_name[name] for name in order.files] if order.is_sure else list(documents)


@dataclass(frozen=True, slots=True)
class _SortKey:
    rank: int
    # With every number in digits, so that it sorts naturally.
    key: str
    is_sure: bool = True


def _sort_keys(headings: Mapping[str, str], folders: Sequence[str]) -> dict[str, _SortKey]:
    keys = {name: _sort_key(PurePath(name).stem) for name in headings}
    by_heading = {name: _sort_key(heading) for name, heading in headings.items() if heading}
    numbers = sorted(natural_key(place.key)[:2] for place in by_heading.values() if place.rank == _AMONG)
    # Headings that start again from 1 say nothing of the order.
    if len(list(groupby(numbers))) == len(numbers):
        unnumbered = [
            n for n, place in keys.items() if place.rank == _AMONG and not place.key[:1].isdecimal()
        ]
        all_headed = all(name in by_heading for name in unnumbered)
        keys |= {
            n: by_heading[n] for n in unnumbered if n in by_heading and (all_headed or not keys[n].is_sure)
        }
    keys |= {name: _sort_key(name) for name in folders}
    stems = {name: PurePath(name).stem if name in headings else name for name in keys}
    return keys | _by_numbers_alone({n: key for n, key in keys.items() if key.rank == _AMONG}, stems)


def _by_numbers_alone(keys: Mapping[str, _SortKey], stems: Mapping[str, str]) -> dict[str, _SortKey]:
    """New keys where the names' words would outweigh the numbers: "Rain - Chapter 1", "Ford - Chapter 2"."""
    names = {name: _spaced(stems[name]) for name in keys}
    prefixes = {re.split(r"\d", key.key)[0].casefold() for key in keys.values() if key.is_sure}
    if len(keys) < 2 or (
        prefixes == {""}
        and all(key.is_sure for key in keys.values())
        and not any(map(_DATE.match, names.values()))
    ):
        return {}
    labelled = {n: " ".join(_digits(found[2]) for found in _LABELLED.finditer(names[n])) for n in names}
    if len({len(numbers.split()) for numbers in labelled.values()}) == 1 and len(
        set(labelled.values())
    ) == len(names):
        return {name: _SortKey(_AMONG, numbers) for name, numbers in labelled.items()}
    only = {name: _only_number(names[name], keys[name].key) for name in names}
    if set(only.values()) in (set(range(len(names))), set(range(1, len(names) + 1))):
        return {name: _SortKey(_AMONG, str(number)) for name, number in only.items()}
    return {name: replace(key, is_sure=False) for name, key in keys.items()} if len(prefixes) > 1 else {}


def _only_number(name: str, key: str) -> int | None:
    """From "Rain (1)" or "One Rain"."""
    if digits := re.findall(r"\d{1,9}", key):
        return int(digits[0]) if len(digits) == 1 else None
    return number_of(first[0]) if (first := _FIRST_WORD.match(name)) else None


def _spaced(name: str) -> str:
    return re.sub(r"_|(?<=[^\W\d])-(?=\w)", " ", name).strip()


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
        if heading and _sort_key(block.text).rank != _AMONG:
            return block.text
    return ""


def _sort_key(name: str) -> _SortKey:
    name = _spaced(name)
    key = _AT_AN_END.sub(lambda numeral: _digits(numeral[0]), _LABELLED.sub(_labelled_digits, name))
    if re.match(rf"(?:the )?(?:{NUMERAL} )?{_OPENERS}", name, re.I) and not name[0].isdecimal():
        return _SortKey(_BEFORE, re.sub("^(?=(?:the )?(?:prolog|prelude))", "~", key, flags=re.I))
    if re.match(rf"(?:the )?(?:{NUMERAL} )?{_CLOSERS}", name, re.I) and not name[0].isdecimal():
        return _SortKey(_AFTER, re.sub("^(?=(?:the )?epilog)", "0", key, flags=re.I))
    heading = parse_heading(name, marked=True)
    if heading and heading.kind is HeadingKind.CHAPTER and not key[:1].isdecimal():
        return (
            _SortKey(_LAST_CHAPTER, key) if heading.number is None else _SortKey(_AMONG, str(heading.number))
        )
    if is_matter_title(name) and not key[:1].isdecimal():
        return _SortKey(_AFTER, key)
    # "Saga prologue" goes before "Saga 1".
    key = re.sub(rf"\b{_CLOSERS}", "99999", re.sub(rf"\b{_OPENERS}", "0", key, flags=re.I), flags=re.I)
    # "Interlude 2" may stand anywhere among the chapters.
    is_between = heading is not None and heading.kind is HeadingKind.UNNUMBERED and not key[:1].isdecimal()
    return _SortKey(_AMONG, key, any(map(str.isdecimal, key)) and not is_between)


def _labelled_digits(found: re.Match[str]) -> str:
    return f"{found[1]} {_digits(found[2])}" if found[1] else _digits(found[2])


def _digits(numeral: str) -> str:
    number = number_of(numeral)
    return numeral if number is None else str(number)
