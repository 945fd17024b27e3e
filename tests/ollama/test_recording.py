"""bench/model_reading.py, which records a model's replies and replays them."""

import json
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from tests.ollama.stub import statement

SPEC = spec_from_file_location("model_reading", Path(__file__).parents[2] / "bench/model_reading.py")
bench = module_from_spec(SPEC)
SPEC.loader.exec_module(bench)


def test_a_refused_reply_is_asked_again_with_reasons_and_continuity_comes_last(library, story_name, tmp_path):
    manuscript, replies, prompts = tmp_path / f"{story_name}.md", tmp_path / "replies", tmp_path / "prompts"
    manuscript.write_text("# Chapter 1\n\nIgor smiled. Igor mended the net.\n")

    def answer(quote):
        reply = {"statements": [statement("Igor", "repairs nets", quote)]}
        asked.with_suffix(".json").write_text(json.dumps(reply))
        bench.write_prompts(library, manuscript, replies, prompts)
        [following] = prompts.glob("*/*.txt")
        return following

    try:
        with bench.serving(1) as server:
            bench.write_prompts(library, manuscript, replies, prompts)
            [asked] = prompts.glob("*/*.txt")
            assert 'the quote "sewed the net" is not in the passage' in answer("sewed the net").read_text()
            assert answer("mended the net").name == "continuity-1.txt"
            bench.replay(library, manuscript, replies, server)
        facts = library.story(f"replay-{story_name}").view().profile("Igor").facts
        assert "repairs nets" in [fact.text for fact in facts]
    finally:
        library.delete(f"replay-{story_name}")
