"""Parse scenes with spaCy, and cache each parse by the scene's text."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.model.progress import SILENT, Progress
from kg.reading.tokens import ParsedScene, Sentence, Token
from kg.runtime.files import keep_if_possible
from kg.runtime.memo import Uncompared, memoize_each
from kg.runtime.models import spacy_model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Raise it when a change here makes cached parses wrong.
_VERSION = 2
# The parser's memory grows with the characters in a batch, so both are bounded.
_LONGEST_PIECE = 3000
_BATCH = 64
# With fewer characters than this to parse, a second process would take longer to start than it saves.
_MIN_CHARS_FOR_SECOND_PROCESS = 200_000

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_PIECE_ENDS = (re.compile(r"(?s).*[^\W\d][a-z]{3}[.!?][\"']?\s"), re.compile(r"(?s).*\s"))
# Each character maps to one character, so offsets do not change. The model knows plain punctuation best,
# and takes marks of emphasis for words.
_PLAIN_PUNCTUATION = str.maketrans("“”„«»‘’_*\u200b\ufeff", '"""""\'\'    ')
# What spaCy's tokenizer would leave stuck to the words on either side.
_GLUED = re.compile(r"-{2,}|[—―…]|\.{3,}|(?<=\S)\"(?=\w)")

# (start, length, lemma, pos, tag, dep, distance to the head)
_Row = tuple[int, int, str, str, str, str, int]
# (paragraph, rows) for each sentence
_Parse = list[tuple[int, list[_Row]]]


def parse_scenes(
    texts: Sequence[str], *, cache_folder: Path | None = None, progress: Progress = SILENT
) -> list[ParsedScene]:
    """Parse each text. White space and emphasis marks yield no token, so a paragraph may have no sentence."""
    scenes = []
    with parsing_ahead([(text, cache_folder) for text in texts] if cache_folder else [], progress):
        for done, text in enumerate(texts):
            progress.step("Parsing scenes", done, len(texts))
            scenes.append(_parsed_scene(text, cache_folder, Uncompared(progress)))
    return scenes


@memoize_each
def _parsed_scene(text: str, folder: Path | None, progress: Uncompared[Progress]) -> ParsedScene:
    return _build(text, _cached_parse(text, folder, progress.value))


@contextmanager
def parsing_ahead(scenes: Sequence[tuple[str, Path]], progress: Progress) -> Iterator[None]:
    """Start a second process that parses the texts into their cache folders, last text first.

    If it fails, the main process parses them itself.
    """
    waiting = [scene for scene in dict.fromkeys(scenes) if not _cache_file(*scene).exists()]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores == 1 or sum(len(text) for text, _ in waiting) < _MIN_CHARS_FOR_SECOND_PROCESS:
        yield
        return
    spacy_model(progress)  # so that the two do not both download it
    process = _start_parser(waiting[::-1])
    try:
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def _start_parser(scenes: Sequence[tuple[str, Path]]) -> subprocess.Popen[bytes] | None:
    # Not multiprocessing, which would run the caller's script again. -P keeps their folder off the path.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        with tempfile.TemporaryFile() as work:
            work.write(json.dumps(scenes, default=str).encode())
            work.seek(0)
            return subprocess.Popen(command, stdin=work, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except OSError:
        return None


def _parse_until_cached(scenes: Iterable[tuple[str, Path]]) -> None:
    """Parse in order, and stop at the first text that the main process has already cached."""
    for text, folder in scenes:
        if _cache_file(text, folder).exists():
            return
        _cached_parse(text, folder, SILENT)


def _cache_file(text: str, folder: Path) -> Path:
    return folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.{_VERSION}.json"


def _cached_parse(text: str, folder: Path | None, progress: Progress) -> _Parse:
    if folder is None:
        return _parse(text, progress)
    path = _cache_file(text, folder)
    try:
        parse: _Parse = json.loads(path.read_bytes())
    except (OSError, ValueError):
        parse = _parse(text, progress)
        keep_if_possible(path, json.dumps(parse, separators=(",", ":")).encode())
    return parse


@cache
def _load(model: Path) -> Language:
    import spacy

    return spacy.load(model, exclude=["ner", "senter"])


def _paragraphs(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for gap in _PARAGRAPH_BREAK.finditer(text) for edge in gap.span()), len(text)]
    spans = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        block = text[start:end]
        if block.strip():
            spans.append((end - len(block.lstrip()), start + len(block.rstrip())))
    return spans


def _pieces(plain: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a long paragraph after a sentence, or failing that after a word."""
    while end - start > _LONGEST_PIECE:
        limit = start + _LONGEST_PIECE
        matches = (pattern.match(plain, start, limit) for pattern in _PIECE_ENDS)
        cut = next((match.end() for match in matches if match), limit)
        yield start, cut
        start = cut
    yield start, end


def _tokenize(nlp: Language, piece: str) -> Doc:
    import numpy

    doc = nlp.make_doc(" ".join(_GLUED.sub(r" \g<0> ", piece).split()))
    words = [token.text for token in doc]
    starts = [_starts_sentence(words, index) for index in range(len(words))]
    column: Any = numpy.array(starts, dtype="int64").astype("uint64")
    return doc.from_array(["SENT_START"], column)


def _starts_sentence(words: list[str], index: int) -> int:
    """1 for yes, -1 for no, and 0 to leave it to the parser, which often errs around speech."""
    if index == 0:
        return 1
    before, word = words[index - 1], words[index]
    if before[0].isalpha() and not before.endswith("."):
        return -1
    if before in ('"', ",") and word[0].islower():
        return -1
    return 0


def _parse(text: str, progress: Progress) -> _Parse:
    nlp = _load(spacy_model(progress))
    plain = text.translate(_PLAIN_PUNCTUATION)
    pieces = [
        (paragraph, start, end)
        for paragraph, span in enumerate(_paragraphs(text))
        for start, end in _pieces(plain, *span)
        if plain[start:end].strip()
    ]
    docs = nlp.pipe((_tokenize(nlp, plain[start:end]) for _, start, end in pieces), batch_size=_BATCH)
    parse: _Parse = []
    for (paragraph, offset, _), doc in zip(pieces, docs, strict=True):
        for sentence in doc.sents:
            rows = []
            for t in sentence:
                offset = plain.index(t.text, offset)
                rows.append((offset, len(t), t.lemma_, t.pos_, t.tag_, t.dep_, t.head.i - t.i))
                offset += len(t)
            parse.append((paragraph, rows))
    return parse


def _build(text: str, parse: _Parse) -> ParsedScene:
    scene = ParsedScene(text, [], [], _paragraphs(text))
    plain = text.translate(_PLAIN_PUNCTUATION)
    tokens, intern = scene.tokens, sys.intern
    for paragraph, rows in parse:
        sentence = Sentence([], paragraph)
        for start, length, lemma, pos, tag, dep, _ in rows:
            word = intern(plain[start : start + length])
            lower = intern(word.lower())
            token = Token(
                len(tokens), start, word, lower, intern(lemma), intern(pos), intern(tag), intern(dep)
            )
            token.sentence = sentence
            sentence.tokens.append(token)
            tokens.append(token)
        for token, row in zip(sentence.tokens, rows, strict=True):
            token.head = tokens[token.index + row[-1]]
            if token.head is not token:
                token.head.children.append(token)
        scene.sentences.append(sentence)
    return scene


if __name__ == "__main__":
    _parse_until_cached((text, Path(folder)) for text, folder in json.load(sys.stdin))
