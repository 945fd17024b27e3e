"""Manuscripts and story files in; drafts, series and bad input."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import kg
from kg.model.errors import AmbiguousError, BadInputError, NewerFormatError, NotFoundError
from tests.stories import blank_chapters, chapters, markdown, texts

EYES = "Ilka had green eyes. She crossed the yard, and Ilka shut the gate behind her."
SCAR = "Tobin came home late. Tobin had a scar on his cheek. He slept."
WALK = '"Wait for me," said Tobin.\n\n"No," said Ilka. She walked on down the long road to the ford.'


def scene_ids(story):
    return [key for chapter in story.view().chapters() for key in chapter.scene_ids]


def test_prose_gives_a_cast_with_cited_facts_and_speakers(load):
    view = load(markdown(EYES, WALK)).view()
    [fact] = [fact for fact in view.facts("Ilka") if fact.attribute == "eye colour"]
    [citation] = fact.evidence
    assert (fact.text, citation.quote, citation.line) == ("has green eyes", "Ilka had green eyes.", 3)
    assert view.scenes(1)[0].text[citation.start : citation.end] == citation.quote
    assert [(line.text.quote, line.speaker.name) for line in view.speech(2)] == [
        ("Wait for me,", "Tobin"),
        ("No,", "Ilka"),
    ]


def test_the_same_file_twice_changes_nothing(library, story_name):
    first, second = (library.import_data(markdown(EYES, WALK), story=story_name) for _ in range(2))
    assert (first.changed, second.changed, second.revision) == (True, False, 1)


def test_a_scene_keeps_its_id_when_edited_moved_or_renumbered(load):
    eyes, scar, walk = scene_ids(load(markdown(EYES, SCAR, WALK)))
    ids = scene_ids(load(markdown("A new opening, in the rain.", WALK + " It grew dark.", EYES, SCAR)))
    assert ids[1:] == [walk, eyes, scar]


def test_inserting_a_scene_leaves_the_other_scenes_claims_unwritten(load, cypher):
    story = load(markdown(EYES, SCAR))
    query = "MATCH (s:Story {name: $name}) MATCH (n:Evidence|Passage {story: s.id}) RETURN n.uid, n.digest"
    before = cypher(query, name=story.name)
    load(markdown(EYES, "It rained all day.", SCAR))
    after = cypher(query, name=story.name)
    assert before
    assert all(row in after for row in before)


def test_what_a_cut_scene_told_is_gone_everywhere(load):
    assert "scar" in load(markdown(SCAR, WALK)).view().profile("Tobin").synopsis
    view = load(markdown(WALK)).view()
    assert view.search("scar") == []
    assert "scar" not in json.dumps(view.export())


def test_an_entity_keeps_its_id_when_it_gains_a_fuller_name(load):
    before = load(markdown(EYES)).view().entity("Ilka")
    after = load(markdown(EYES, "Ilka Varro was tired. Ilka slept.")).view().entity("Ilka")
    assert (after.id, after.name) == (before.id, "Ilka Varro")


def test_a_new_draft_of_one_book_leaves_the_other_alone(load):
    load(markdown(EYES), source="one")
    second = load(markdown(SCAR), source="two").view().scenes("book 2, chapter 1")[0]
    story = load(markdown(EYES, WALK), source="one")
    [again] = story.view().scenes("book 2, chapter 1")
    assert (again.id, again.text, again.position.chapter) == (second.id, SCAR, 3)
    assert load(markdown(SCAR, WALK[:20])).view().scenes("book 2, chapter 2")[0].text == WALK[:20].strip()
    with pytest.raises(AmbiguousError, match="--source"):
        load(markdown("Nothing here is in either book."))


def test_two_books_may_use_the_same_ids(load):
    for source, name in (("one", "Ilka"), ("two", "Tobin")):
        story = load(
            source=source,
            chapters=chapters(f"mark {source}."),
            entities=[{"id": "e1", "name": name}],
            facts=[
                {
                    "id": "f1",
                    "entity": "e1",
                    "text": f"likes {source}",
                    "evidence": [{"scene": "s1", "quote": "mark"}],
                }
            ],
        )
    found = [
        (fact.entity.name, fact.text, fact.evidence[0].position.chapter) for fact in story.view().facts()
    ]
    assert found == [("Ilka", "likes one", 1), ("Tobin", "likes two", 2)]


def test_notes_join_a_manuscript_without_replacing_it(load):
    load(markdown(EYES))
    view = load(facts=[{"entity": "Ilka", "text": "is the traitor"}]).view()
    assert len(view.chapters()) == 1
    assert "is the traitor" in texts(view.facts("Ilka"))


def test_a_quote_is_stored_in_the_texts_own_words(load):
    fact = {"entity": "Ilka", "text": "is late", "evidence": [{"quote": "it's  late"}]}
    [stored] = load(chapters=chapters("mark: it’s late."), facts=[fact]).view().facts("Ilka")
    assert stored.evidence[0].quote == "it’s late"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"chapters": [}', r"line 1, column 15: not valid JSON"),
        ("[1, 2]", "not a story file"),
        ('{"facts": [{"entity": "Ilka"}]}', r"facts\[0\]\.text: it is missing"),
        ('{"entities": [{"name": "Ilka", "type": "dog"}]}', r"entities\[0\]\.type: it should be 'character'"),
        ('{"entities": [{"name": "\\ud83d"}]}', "half a character"),
        ('{"facts": [{"entity": "e9", "text": "x"}]}', r'facts\[0\]: no entity has the id "e9"'),
        ('{"entities": [{"id": "a", "name": "A"}, {"id": "a", "name": "B"}]}', 'the id "a" is used twice'),
        (
            json.dumps(
                {
                    "chapters": blank_chapters(1),
                    "facts": [{"entity": "A", "text": "x", "evidence": [{"scene": "s1", "quote": "absent"}]}],
                }
            ),
            r'facts\[0\]: the quote "absent" is not in "s1"\. Copy it',
        ),
        (
            json.dumps({"chapters": blank_chapters(1), "facts": [{"entity": "A", "text": "x", "since": 7}]}),
            r'facts\[0\]: There is no position "7"',
        ),
        ("[" * 100_000, "too deeply nested"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_story_file_is_named_and_leaves_no_story(library, story_name, content, message):
    with pytest.raises(BadInputError, match=rf"^bad\.json.*{message}"):
        library.import_data(content, story=story_name, name="bad.json")
    with pytest.raises(NotFoundError):
        library.story(story_name)


def test_a_newer_story_file_is_refused(load):
    with pytest.raises(NewerFormatError, match="format 99"):
        load(format_version=99)


def test_unknown_fields_are_reported(library, story_name):
    report = library.import_data({"entities": [{"name": "Ilka", "alias": ["Il"]}]}, story=story_name)
    assert report.notices == ("story file: left out fields that a story file does not have: entities.alias.",)


def test_each_goes_on_past_a_bad_file_and_skips_what_is_done(library, story_name, tmp_path):
    for suffix, content in (("a.md", EYES), ("b.txt", ""), ("c.md", SCAR)):
        (tmp_path / f"{story_name}{suffix}").write_text(content)

    def outcomes():
        return [
            "failed" if r.error else "imported" if r.report else "skipped"
            for r in library.import_each(tmp_path)
        ]

    assert outcomes() == ["imported", "failed", "imported"]
    (tmp_path / f"{story_name}c.md").write_text(WALK)
    assert outcomes() == ["skipped", "failed", "imported"]


def test_an_edit_made_while_an_import_is_reading_survives(library, load, story_name):
    story = load(markdown(EYES))

    class Interrupting(kg.Progress):
        done = False

        def step(self, stage, done=0, total=None):
            if stage == "Building the bible" and not self.done:
                self.done = True
                story.add(kg.FactEntry(entity="Ilka", text="keeps bees"))

    with kg.Library(progress=Interrupting()) as importer:
        assert importer.import_data(markdown(EYES, SCAR), story=story_name).revision == 3
    assert "keeps bees" in texts(story.view().facts("Ilka"))
    assert len(story.view().chapters()) == 2


def test_writers_at_once_each_get_a_whole_revision(library, story_name):
    def write(n):
        return library.import_data(
            {"entities": [{"name": f"Ilka {'ABCD'[n]}"}]}, story=story_name, source=f"notes {n}"
        )

    with ThreadPoolExecutor(4) as pool:
        assert sorted(report.revision for report in pool.map(write, range(4))) == [1, 2, 3, 4]
    assert len(library.story(story_name).view().entities()) == 4


def test_users_text_stays_text(load):
    name = "Bob'}) DETACH DELETE n // `$story` <script>"
    view = load(entities=[{"name": name}], facts=[{"entity": name, "text": 'says "a" AND b:*'}]).view()
    assert texts(view.facts(name)) == ['says "a" AND b:*']
    assert [hit.kind for hit in view.search('says" OR story:* (')] == ["fact"]


def test_a_file_from_a_later_release_does_not_stop_the_rest(library, story_name, tmp_path):
    (tmp_path / f"{story_name}-a.json").write_text('{"format_version": 99, "chapters": []}')
    (tmp_path / f"{story_name}-b\u200cc.md").write_text("Ilka had green eyes.")
    newer, other = library.import_each(tmp_path)
    assert (newer.error.code, other.report.story) == ("NEWER_FORMAT", f"{story_name}-b\u200cc")
