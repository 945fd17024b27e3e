"""Parse scenes with spaCy, each only once."""

from __future__ import annotations

import hashlib
import json
import re
import sys
import uuid
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kg.model.progress import SILENT, Progress
from kg.reading.tokens import ParsedScene, Sentence, Token
from kg.runtime.models import spacy_model

if TYPE_CHECKING:
    from spacy.language import Language

# Raise it when a change here makes cached parses wrong.
_VERSION = 1
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
# One character for one, so that offsets hold. The model knows plain punctuation best.
_PLAIN = str.maketrans("“”‘’\n\t\u00a0", "\"\"''   ")

# (start, length, lemma, pos, tag, dep, distance to the head)
_Row = tuple[int, int, str, str, str, str, int]
# paragraphs of sentences of rows
_Parse = list[list[list[_Row]]]


def parse_scenes(
    texts: Sequence[str], *, cache_folder: Path | None = None, progress: Progress = SILENT
) -> list[ParsedScene]:
    scenes = []
    for done, text in enumerate(texts):
        progress.step("Parsing scenes", done, len(texts))
        scenes.append(_build(text, _cached_parse(text, cache_folder, progress)))
    return scenes


def _cached_parse(text: str, folder: Path | None, progress: Progress) -> _Parse:
    if folder is None:
        return _parse(text, progress)
    path = folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.{_VERSION}.json"
    try:
        parse: _Parse = json.loads(path.read_bytes())
    except (OSError, ValueError):
        parse = _parse(text, progress)
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{uuid.uuid4().hex}")
        partial.write_text(json.dumps(parse, separators=(",", ":")))
        partial.replace(path)
    return parse


@cache
def _load(model: Path) -> Language:
    import spacy

    return spacy.load(model, exclude=["ner", "senter"])


def _paragraphs(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _PARAGRAPH.finditer(text)]


def _parse(text: str, progress: Progress) -> _Parse:
    spans = _paragraphs(text)
    docs = _load(spacy_model(progress)).pipe(text[start:end].translate(_PLAIN) for start, end in spans)
    return [
        [
            [(start + t.idx, len(t), t.lemma_, t.pos_, t.tag_, t.dep_, t.head.i - t.i) for t in sentence]
            for sentence in doc.sents
        ]
        for (start, _), doc in zip(spans, docs, strict=True)
    ]


def _build(text: str, parse: _Parse) -> ParsedScene:
    scene = ParsedScene(text, [], [], _paragraphs(text))
    plain = text.translate(_PLAIN)
    for paragraph, sentences in enumerate(parse):
        for rows in sentences:
            sentence = Sentence([], paragraph)
            for start, length, *labels, _ in rows:
                word = sys.intern(plain[start : start + length])
                lemma, pos, tag, dep = map(sys.intern, labels)
                token = Token(len(scene.tokens), start, word, sys.intern(word.lower()), lemma, pos, tag, dep)
                token.sentence = sentence
                sentence.tokens.append(token)
                scene.tokens.append(token)
            for token, row in zip(sentence.tokens, rows, strict=True):
                token.head = scene.tokens[token.index + row[-1]]
                if token.head is not token:
                    token.head.children.append(token)
            scene.sentences.append(sentence)
    return scene
