import pytest

from kg.judges.llm.scene_prompt import SceneReply


def test_a_manuscript_is_imported_exported_and_deleted(api, story_name):
    text = "# Chapter 1\n\nThe rain fell.\n\n# Chapter 2\n\nThe rain stopped.\n"
    imports = (
        "mutation($s: String!, $t: String!) { importManuscript(story: $s, text: $t) { chapters changed } }"
    )
    assert api.data(imports, s=story_name, t=text)["importManuscript"] == {"chapters": 2, "changed": True}
    assert api.data(imports, s=story_name, t=text)["importManuscript"] == {"chapters": 2, "changed": False}

    exports = "query($s: String) { story(name: $s, at: 1) { export } }"
    file = api.data(exports, s=story_name)["story"]["export"]
    copies = "mutation($s: String!, $f: JSON!) { importStoryFile(story: $s, file: $f) { chapters scenes } }"
    assert api.data(copies, s=f"{story_name}-copy", f=file)["importStoryFile"] == {"chapters": 1, "scenes": 1}

    assert api.data("mutation($s: String!) { deleteStory(story: $s) }", s=story_name) == {"deleteStory": True}
    assert api.error(exports, s=story_name)[0] == "NOT_FOUND"


def test_a_file_name_opens_no_file(api, story_name, tmp_path):
    secret = tmp_path / "secret.md"
    secret.write_text("The hidden draft.")
    query = """mutation($s: String!, $n: String!) {
        importManuscript(story: $s, text: "Sent.", fileName: $n) { scenes }
    }"""
    api.data(query, s=story_name, n=str(secret))
    found = api.data("query($s: String) { story(name: $s) { scenes { nodes { text } } } }", s=story_name)
    assert found["story"]["scenes"]["nodes"] == [{"text": "Sent."}]


def test_an_entity_is_added_edited_and_removed(own):
    entity = '{name: "Odo", aliases: ["Oddy"], synopsis: "A spy.", properties: [{name: "age", value: "40"}]}'
    added = own.change("addEntity", f"entity: {entity}")
    assert added["summary"] == "Added the character Odo"
    changes = """{addAliases: ["Moth"], removeAliases: ["Oddy"], synopsis: null,
        properties: [{name: "age", value: null}, {name: "rank", value: "none"}]}"""
    own.change("editEntity", f'name: "Odo", changes: {changes}')
    assert own.view('entity(name: "Moth") { name aliases synopsis properties { name value } }')["entity"] == {
        "name": "Odo",
        "aliases": ["Moth"],
        "synopsis": "",
        "properties": [{"name": "rank", "value": "none"}],
    }
    assert own.change("remove", f'id: "{added["items"][0]}"')["summary"] == "Removed Odo"


def test_an_edit_keeps_what_is_left_out_and_clears_what_is_null(own):
    fact = (
        '{entity: "Ilsa", text: "is the sister of Bram", evidence: [{scene: 1, quote: "waited"}], until: 3}'
    )
    [key] = own.change("addFact", f"fact: {fact}")["items"]
    fields = f'fact(id: "{key}") {{ other {{ name }} until {{ chapter }} evidence {{ quote }} }}'
    expected = {"other": {"name": "Bram"}, "until": {"chapter": 3}, "evidence": [{"quote": "waited"}]}
    assert own.view(fields)["fact"] == expected
    own.change("editFact", f'id: "{key}", changes: {{until: null}}')
    assert own.view(fields)["fact"] == expected | {"until": None}


def test_a_models_findings_are_undone_together(library, own):
    reading = library.story(own.story).reading
    for _ in range(2):
        reading.submit_scene(reading.next().id, SceneReply(summary="It rains.", statements=[]), by="reader")
    assert own.change("undoFindings", 'by: "reader"')["summary"] == "Undid 2 changes by reader"
    assert reading.next().left == 3
    assert own.error('mutation { undoFindings(story: $story, by: "reader") { revision } }')[0] == "NOT_FOUND"


def test_a_belief_is_added_and_edited(own):
    [key] = own.change("addBelief", 'belief: {holder: "Corvin", text: "Nobody saw him", since: 3}')["items"]
    own.change("editBelief", f'id: "{key}", changes: {{true: false, learned: INFERRED}}')
    found = own.view('entity(name: "Corvin") { beliefs { false { nodes { id: storedId text learned } } } }')
    assert {"id": key, "text": "Nobody saw him", "learned": "INFERRED"} in found["entity"]["beliefs"][
        "false"
    ]["nodes"]


def test_a_retcon_is_previewed_applied_and_undone(own):
    [key] = own.change("addDependency", 'dependency: {scene: 2, assumption: "x", fact: "green"}')["items"]
    own.change("editDependency", f'id: "{key}", changes: {{assumption: "He recalls her eyes"}}')
    retcon = 'retcon: {kind: REMOVE_FACT, target: "green"}'
    to_do = "{ toDo(story: $story) { nodes { assumption brokenBy } } }"

    report = own.data(
        f"{{ previewRetcon(story: $story, {retcon}) "
        "{ scenes { nodes { breaks { dependency { id: storedId } } } } } }"
    )
    assert {"breaks": [{"dependency": {"id": key}}]} in report["previewRetcon"]["scenes"]["nodes"]
    assert own.data(to_do)["toDo"]["nodes"] == []

    own.change("applyRetcon", retcon)
    broken = {"assumption": "He recalls her eyes", "brokenBy": 'Remove "Ilsa has green eyes"'}
    assert broken in own.data(to_do)["toDo"]["nodes"]

    own.change("undo")
    assert own.data(to_do)["toDo"]["nodes"] == []
    assert own.data("{ history(story: $story, first: 2) { nodes { revision kind undoneBy } } }")["history"][
        "nodes"
    ] == [
        {"revision": 5, "kind": "undo", "undoneBy": None},
        {"revision": 4, "kind": "retcon", "undoneBy": 5},
    ]


def test_a_claim_is_promoted(own):
    [claim] = own.view('entity(name: "Bram") { claims { nodes { id } } }')["entity"]["claims"]["nodes"]
    [key] = own.change("promote", f'claim: "{claim["id"]}"')["items"]
    assert own.view(f'fact(id: "{key}") {{ text origin }}')["fact"] == {
        "text": "is a miller",
        "origin": "AUTHOR",
    }


def test_what_was_read_is_corrected(own):
    own.change("setViewpoint", 'scene: 1, character: "Bram"')
    own.change("setSpeaker", 'quote: "Bram is a miller", character: "Bram"')
    own.change("setPresence", 'scene: 1, character: "Ilsa", present: false')
    fields = "viewpoint { name } present { name } speech { nodes { speaker { name } } }"
    [scene] = own.view(f"scenes(position: 1) {{ nodes {{ {fields} }} }}")["scenes"]["nodes"]
    assert scene["viewpoint"] == scene["speech"]["nodes"][0]["speaker"] == {"name": "Bram"}
    assert {"name": "Ilsa"} not in scene["present"]


def test_world_time_reorders_a_view(own):
    own.change("setWorldTime", "scene: 2, before: 1")
    found = own.view("scenes { nodes { storedId } }", "at: 2, worldTime: true")
    assert found["scenes"]["nodes"] == [{"storedId": "s2"}]


@pytest.mark.parametrize(
    ("mutation", "code", "message"),
    [
        (
            'addFact(story: $story, fact: {entity: "Ilsa", text: " "})',
            "BAD_INPUT",
            "text: it is empty. Fill it in.",
        ),
        ("undo(story: $story, revision: 9)", "NOT_FOUND", "There is no change 9. `kg history` lists them."),
        (
            'importStoryFile(story: $story, file: "{}")',
            "BAD_INPUT",
            "`file` should be the story file's JSON object, not a string or a list.",
        ),
    ],
)
def test_a_mistake_changes_nothing(api, mutation, code, message):
    assert api.error(f"mutation {{ {mutation} {{ revision }} }}") == (code, message)
    assert api.view("revision") == {"revision": 1}


def test_a_summary_is_rewritten_for_the_author_alone(own):
    own.change("setSummary", 'scene: 1, text: "Bram is found out."')
    scenes = "(first: 1) { nodes { summary byAuthor present { name } events { evidence { quote } } } }"
    fields = f"outline{scenes} storyTimeline{scenes} recap {{ text }}"
    story = own.view(fields)
    assert story["outline"]["nodes"][0]["summary"] == "Bram is found out."
    assert story["storyTimeline"] == story["outline"]
    assert story["recap"][0] == {"text": "Bram is found out."}
    assert "found out" not in str(own.view(fields, "at: 2"))


def test_a_person_is_confirmed_and_an_unknown_thread_refused(own):
    key = own.view("firstLook { key }")["firstLook"][0]["key"]
    own.change("answerFirstLook", f'key: "{key}", right: true')
    assert own.view("firstLook { confirmed }")["firstLook"][0] == {"confirmed": True}
    refused = own.error('mutation { dismissThread(key: "t", story: $story) { revision } }')
    assert "No loose thread has the id" in str(refused)
