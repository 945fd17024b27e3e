"""Tokens, their offsets and the cache of parses."""

import json
import subprocess
import sys

import pytest

from kg.reading.parse import parse_scenes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("She was\n_very_  *cross*.", ["She", "was", "very", "cross", "."]),
        ('He said--"No."', ["He", "said", "--", '"', "No", ".", '"']),
        ("Late—again…and wet", ["Late", "—", "again", "…", "and", "wet"]),
        ("* * *\n\n \n\nRain", ["Rain"]),
        ("", []),
    ],
)
def test_tokens_are_the_words_of_the_text(text, words):
    [scene] = parse_scenes([text])
    assert [text[token.start : token.end] for token in scene.tokens] == words


def test_a_long_paragraph_is_cut_between_sentences():
    [scene] = parse_scenes(["The ferry crossed the river. " * 400])
    assert [len(sentence.tokens) for sentence in scene.sentences] == [6] * 400
    assert len(scene.paragraphs) == 1


def test_a_line_beyond_the_parsers_limit_is_read():
    [scene] = parse_scenes(["x" * 1_100_000])
    assert sum(len(token.text) for token in scene.tokens) == 1_100_000


@pytest.mark.parametrize("damage", [None, b"", b'[[0,[[0,3,"the"'])
def test_the_cache_gives_the_same_parse_even_when_damaged(tmp_path, damage):
    [fresh] = parse_scenes(["The ferry sank."], cache_folder=tmp_path)
    [saved] = tmp_path.iterdir()
    if damage is not None:
        saved.write_bytes(damage)
    [again] = parse_scenes(["The ferry sank."], cache_folder=tmp_path)
    assert repr(again.tokens) == repr(fresh.tokens)


def test_a_second_parser_fills_the_cache_until_it_reaches_a_cached_scene(tmp_path):
    parse_scenes(["It rained."], cache_folder=tmp_path)
    work = json.dumps([(text, str(tmp_path)) for text in ("The café sank.", "It rained.", "Dawn came.")])
    subprocess.run([sys.executable, "-m", "kg.reading.parse"], input=work.encode(), check=True)
    saved = set(tmp_path.iterdir())
    [cached] = parse_scenes(["The café sank."], cache_folder=tmp_path)
    assert len(saved) == 2
    assert set(tmp_path.iterdir()) == saved
    assert repr(cached.tokens) == repr(parse_scenes(["The café sank."])[0].tokens)


def test_parsing_goes_on_when_the_second_parser_cannot_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    [scene] = parse_scenes(["x" * 300_000], cache_folder=tmp_path)
    assert sum(len(token.text) for token in scene.tokens) == 300_000
