"""The kg command, as a user runs it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from kg.canon.importing import watching
from kg.cli.app import app
from kg.model.errors import NotFoundError
from tests.readers import Finds, use_reader
from tests.stories import markdown

ROOT = Path(__file__).parents[2]
PROSE = markdown(
    'Zoë had green eyes. "Wait," said Zoë. Zoë picked up the sword.',
    "Tobin came in. Zoë gave the sword to Tobin.",
)


def process(*arguments, **environment):
    command = [sys.executable, "-m", "kg", *map(str, arguments)]
    return subprocess.run(
        command,
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        env=os.environ | environment,
        cwd=ROOT,
    )


@pytest.fixture
def kg(database, story_name):
    """Run a command on the test's story, in this process."""

    def kg(line, keys=None):
        result = CliRunner().invoke(
            app, [*shlex.split(line), "--story", story_name], input=keys, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    return kg


def test_the_fixed_interface(database, story_name, tmp_path, run_kg):
    book = tmp_path / "book.md"
    book.write_text(PROSE, encoding="utf-8")
    story = ("--story", story_name)
    assert process("import", book, *story).stdout.startswith(
        f"{story_name}: 2 chapters, 2 scenes, 3 entities"
    )
    exported = process(
        "export", *story, "--format", "json", "--at", 1, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0"
    )
    assert [entity["name"] for entity in json.loads(exported.stdout)["entities"]] == ["Zoë", "sword"]
    assert "Zoë gave the sword to Tobin." in run_kg("ask", *story, "Who has the sword?").stdout
    assert "Add --yes" in run_kg("delete", *story).stderr
    assert run_kg("delete", *story, "--yes").returncode == 0
    assert f'no story called "{story_name}"' in run_kg("show", *story).stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.txt", None, "there is no such file"),
        ("empty.txt", b"", "the file is empty"),
        ("binary.txt", bytes(range(256)) * 4, "binary data"),
        ("bad.json", b'{"chapters": [', "line 1, column 15: not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_no_story(library, story_name, tmp_path, run_kg, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = run_kg("import", tmp_path / name, "--story", story_name)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout, name in line, message in line) == (1, "", True, True)
    assert story_name not in [story.name for story in library.stories()]


def test_matter_that_is_set_aside_can_be_kept(kg, library, story_name, tmp_path):
    (book := tmp_path / "book.md").write_text("# Chapter 1\n\nIt rained.\n\n# Glossary\n\nRain is water.")
    assert json.loads(kg(f"import {book.as_posix()!r} --json"))["scenes"] == 1
    assert json.loads(kg(f"import {book.as_posix()!r} --keep Glossary --json"))["scenes"] == 2
    again = library.import_data(book.read_text(), name="book.md", story=story_name, keep="Glossary")
    assert again.scenes == 2


def test_the_worked_story_in_the_docs(kg):
    kg(f"import {(ROOT / 'examples' / 'the-key.json').as_posix()!r}")
    page = (ROOT / "docs" / "time.md").read_text(encoding="utf-8")
    for command, shown in re.findall(r"^\$ kg (.*)\n((?:[^$`\n].*\n)*)", page, re.MULTILINE):
        assert kg(command).startswith(shown)
    page += (ROOT / "docs" / "retcons.md").read_text(encoding="utf-8")
    for command in re.findall(r"`kg ((?:retcon|state|timeline|changes|scene|todo) [^`]*)`", page):
        assert kg(command.replace("ID", "ilka-has-key")).strip()
    assert "in Tessaly" in kg("state Ilka --at 3")
    assert "in Weirmouth" in kg("state Ilka --at 3 --world-time")


def test_editing_from_the_command_line(kg, load):
    load(PROSE)
    fact = json.loads(kg('add fact Zoe "keeps bees" --since 2 --json'))["items"][0]
    kg(f"edit {fact} 'text=keeps [bold]goats[/bold]'")
    kg("edit Tobin name=Toby --alias Tob --property rank=squire")
    kg('add belief Tob "Zoë is honest" --since 2 --false')
    assert f"keeps [bold]goats[/bold] (the author's entry, from Chapter 2)  [{fact}]" in kg("show zoe --ids")
    assert "rank: squire" in kg("show Toby")
    assert "False\n  Zoë is honest" in kg("beliefs Toby")
    kg(f"remove {fact}")
    assert "goats" not in kg("search goats")
    assert "`kg undo 7` reverses this" in kg("undo")
    assert "goats" in kg("search goats")
    assert "(undone by 7)" in kg("history Zoe")


def test_a_watch_ends_when_its_story_is_deleted(kg, library, story_name, tmp_path, monkeypatch):
    def saves(_):
        yield
        library.delete(story_name)
        yield

    monkeypatch.setattr(watching, "saves", saves)
    (book := tmp_path / "book.md").write_text("mark one.")
    with pytest.raises(NotFoundError, match="has been deleted, so the watch has ended"):
        kg(f"watch {book.as_posix()!r}")
    assert story_name not in [story.name for story in library.stories()]


def test_review_walks_through_the_candidates(kg, load):
    story = load(entities=[{"name": name} for name in ("Gandalf", "Gandolf", "Theodric", "Theodrik")])
    assert "Nothing is left" in kg("review", keys="what\nm\nr\n")
    assert sorted(found.status for found in story.candidates(None)) == ["merged", "rejected"]


def test_the_python_page_and_the_tutorial_run(library, story_name, monkeypatch, capsys):
    [code] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    monkeypatch.chdir(ROOT)
    exec(code.replace('story="salt-lantern"', f"story={story_name!r}"))
    assert "has green eyes ['She had green eyes" in capsys.readouterr().out

    # The Python page has imported the tutorial's story.
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    steps = re.findall(r"^\$ kg (.*)\n((?:[^$`\n].*\n)+)", tutorial, re.MULTILINE)
    assert steps
    for command, shown in steps:
        printed = CliRunner().invoke(app, [*shlex.split(command), "--story", story_name]).stdout
        assert re.match(".*".join(map(re.escape, shown.split("…\n"))), printed, re.DOTALL), printed


def commands(group, prefix="kg"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]
        )


def test_every_command_is_in_the_docs():
    pages = "".join(
        path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    )
    assert [command for command in commands(typer.main.get_command(app)) if command not in pages] == []


def test_every_option_in_the_docs_exists():
    pages = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    root, unknown = typer.main.get_command(app), []
    for line in re.findall(r"\bkg ([^`\n#]*)", pages):
        command = root
        for word in line.split():
            command = getattr(command, "commands", {}).get(word, command)
        known = {"--help"}.union(*([*param.opts, *param.secondary_opts] for param in command.params))
        unknown += [(line, option) for option in re.findall(r"--[a-z-]+", line) if option not in known]
    assert unknown == []


def test_help_lists_each_command_once_with_the_everyday_ones_first():
    shown = CliRunner().invoke(app, ["--help"]).stdout.partition("Every day:")[2]
    listed = re.findall(r"(?m)^  ([a-z][a-z-]+)  ", shown)
    assert listed[:2] == ["import", "ask"]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)


def test_a_writers_word_stands_for_a_type_or_category(kg, load):
    story = load(entities=[{"name": "Karn", "type": "Place"}, {"name": "Ilka", "type": "person"}])
    kg("add entity Lantern --type object")
    assert [entity.name for entity in story.view().entities("thing")] == ["Lantern"]
    assert re.findall("Karn|Ilka|Lantern", kg("show --type places")) == ["Karn"]
    refused = CliRunner().invoke(app, ["show", "--type", "planet"])
    assert '"planet" is not one of character, location' in refused.output


def test_help_loads_no_database_driver_or_model():
    heavy = {"neo4j", "spacy", "numpy", "pydantic"}
    check = f"import sys, kg.cli.app; print(list({heavy} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, cwd=ROOT).stdout
        == "[]\n"
    )


def test_reread(kg, load, monkeypatch):
    use_reader(monkeypatch)
    load(PROSE)
    assert kg("reread").endswith("Nothing changed.\n")
    use_reader(monkeypatch, Finds("Tobin", "came in", "is a visitor"))
    assert "Facts gained\n  Tobin is a visitor" in kg("reread")
    assert "Read the story again with a new reader: 1 fact gained" in kg("history")


def test_show_has_the_best_few_excerpts_and_one_step_settles_each(kg, load, monkeypatch):
    looks = [Finds("Zoë", f"wore {n} rings", category="looks", weight=n / 10) for n in range(2, 7)]
    use_reader(monkeypatch, *looks, Finds("Zoë", "drowned", "drowned", "life", "life", "dead"))
    load(markdown('"Wait," said Zoë. ' + " ".join(f"She {one.words}." for one in looks) + " She drowned."))
    shown = kg("show Zoë --ids")
    assert re.findall(r"(?m)^\w.*", shown)[1:] == ["Fate", "Looks"]
    assert re.findall(r"wore (\d) rings", shown) == ["6", "5"]
    assert "… and 3 more excerpts: --category looks" in shown
    best, second = re.findall(r"\[(ex-\w+)\]", shown)
    assert 'Promoted an excerpt to the fact "Zoë is rich"' in kg(f"promote {best} 'is rich'")
    assert 'Dismissed the excerpt "wore 5 rings"' in kg(f"dismiss {second}")
    shown = kg("show Zoë --category looks")
    assert re.findall(r"excerpt: “She wore (\d)", shown) == ["4", "3", "2"]
    assert ("  is rich\n" in shown, "Fate" in shown) == (True, False)
