import pytest

from kg.judges.llm.settings import load_profiles
from kg.model.errors import BadInputError
from tests.ollama.samples import OPEN_FACTS, manuscript, with_facts
from tests.ollama.stub import Stub


def test_a_task_has_its_own_host_model_options_template_and_prefill(read, settings, stub, tmp_path):
    (tmp_path / "facts.txt").write_text("For $$5, judge $subject:\n$pairs")
    with Stub() as other:
        settings(f"""
            [ollama]
            options = {{ num_ctx = 4096, temperature = 0.2 }}
            [ollama.facts]
            host = "{other.host}"
            model = "judge"
            options = {{ temperature = 0.5 }}
            template = "facts.txt"
            prefill = "<think></think>"
            think = false
        """)
        read(manuscript(["net"]))
        read(with_facts(["Igor"], OPEN_FACTS[:2]))
    [request] = other.requests
    assert (request["model"], request["think"]) == ("judge", False)
    assert request["options"] == {"num_ctx": 4096, "num_predict": 2048, "seed": 0, "temperature": 0.5}
    assert request["messages"][0]["content"].startswith("For $5, judge Igor:\n1. ")
    assert request["messages"][1] == {"role": "assistant", "content": "<think></think>"}
    assert {(r["model"], r["options"]["temperature"]) for r in stub.requests} == {("stub", 0.2)}


def test_a_level_of_thinking_and_min_p_reach_ollama(read, settings, stub):
    settings('[ollama]\nthink = "low"\noptions = { min_p = 0.05 }')
    read(manuscript(["net"]))
    assert {(r["think"], r["options"]["min_p"]) for r in stub.requests} == {("low", 0.05)}


@pytest.mark.parametrize(
    ("text", "template", "named"),
    [
        ('[ollama.facts]\ntemplate = "gone.txt"', "", "ollama.facts.template: there is no UTF-8 text file"),
        ('[ollama.facts]\ntemplate = "t.txt"', "$subject", "ollama.facts.template: t.txt should have"),
        ('[ollama.facts]\ntemplate = "t.txt"', "$subject $pairs $x", "ollama.facts.template: t.txt should"),
        ('[ollama.answers]\ntemplate = "t.txt"', "$question $evidence $", "answers.template: t.txt has a $"),
        ("[ollama.scenes.options]\nnum_ctx = 2048", "", "ollama.scenes.options.num_ctx: the template and"),
        ("[ollama.options]\nnum_predict = -1", "", "ollama.options.num_predict: it should be greater"),
        ("[ollama.options]\nheat = 1", "", "ollama.options.heat: there is no such field"),
        ("[ollama.options]\nmin_p = 2", "", "ollama.options.min_p: it should be less"),
        ("[ollama]\nthink = 'hard'", "", "ollama.think: it should be 'low', 'medium'"),
        ("[ollama]\nallow_remote = true", "", "ollama.allow_remote: it should be a list"),
        ("[ollama.scene]\nprefill = ''", "", "ollama.scene: there is no such field"),
        ("[ollama]\ncall_seconds = 0", "", "ollama.call_seconds: it should be greater than 0"),
        ("[ollama.entities]\nhost = ''", "", "ollama.entities.host: this is not an address"),
        ("[ollama]\nhost = '127.0.0.1:port'", "", "ollama.host: this is not an address"),
        ("[llm]\nhost = 'localhost'", "", "llm: each server needs a name"),
        ("[llm.ollama]", "", "llm.ollama: choose a name"),
        ("[llm.studio]", "", "llm.studio.host: it is missing"),
        ("[llm.lm-studio]\nhost = 'localhost'\nparallel = 0", "", "llm.lm-studio.parallel: it should be"),
        ("[llm.studio.options]\nday = 2001-01-01", "", "llm.studio.options.day"),
        ("[olama]", "", "olama: there is no such section"),
        ("[ollama", "", "this is not TOML"),
    ],
)
def test_a_broken_setting_is_named(settings, tmp_path, text, template, named):
    (tmp_path / "t.txt").write_text(template)
    settings(text)
    with pytest.raises(BadInputError) as raised:
        load_profiles("stub")
    assert str(raised.value).startswith(str(tmp_path / "settings.toml"))
    assert named in str(raised.value)


@pytest.mark.parametrize("model", ["", "two words", "line\nbreak", "x" * 201])
def test_a_model_needs_a_name(model):
    with pytest.raises(BadInputError, match="not a model's name"):
        load_profiles(model)


def test_the_settings_are_in_the_home_folder_and_optional(monkeypatch, tmp_path):
    monkeypatch.delenv("KG_SETTINGS")
    monkeypatch.setenv("KG_HOME", str(tmp_path / "home"))
    assert load_profiles("stub").by_task["facts"].model == "stub"
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.toml").write_text('[ollama.facts]\nmodel = "judge"')
    assert load_profiles("stub").by_task["facts"].model == "judge"


def test_a_broken_template_stops_an_import_before_any_work(library, read, settings, story_name, stub):
    settings('[ollama.answers]\ntemplate = "gone.txt"')
    with pytest.raises(BadInputError, match=r"ollama\.answers\.template"):
        read(manuscript())
    assert story_name not in [story.name for story in library.stories()]
    assert stub.requests == []
