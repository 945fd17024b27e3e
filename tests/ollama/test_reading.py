"""A model's whole reading of a story, from its prompts to the answers that use it."""

import pytest

from kg.judges.llm.brief import KnownName, SceneBrief
from kg.judges.llm.continuity import ContinuityBatch, ContinuityPart, Slip
from kg.judges.llm.name_words import NameWords
from kg.judges.llm.scene_checks import PassageCheck
from kg.judges.llm.scene_prompt import SceneReply
from kg.model.reading import ReadSpeech
from kg.model.retcon import Retcon, RetconKind
from kg.model.vocabulary import EntityType
from tests.ollama.stub import passage_of, statement
from tests.stories import markdown

RAIN = " ".join(["The rain fell on the grey water all day long."] * 60)
SCENES = [
    f"Igor smiled at Wenna. That night Igor put the ledger under the third stair.\n\n{RAIN}",
    f"Wenna met the pedlar. He whispered in her ear, and she went white.\n\n{RAIN}",
    f"Wenna knelt by the fourth stair and drew it out. Then Zorvan came in.\n\n{RAIN}",
]
CAST = [{"name": name, "type": "character"} for name in ("Wenna", "Igor")]
HID = {"entity": "Igor", "text": "hid the ledger under a stair"}
REPLIES = {
    "Igor smiled": {
        "summary": "Igor conceals a ledger.",
        "cast": [*CAST, {"name": "ledger", "type": "item"}],
        "statements": [statement(**HID, quote="put the ledger under the third stair", other="ledger")],
    },
    "Wenna met": {
        "summary": "Wenna hears bad news of zorvan.",
        "cast": [*CAST, {"name": "the pedlar", "type": "character", "present": True}],
        "statements": [],
        "news": [
            HID | {"who": ["Wenna"], "how": "told", "source": "pedlar", "quote": "He whispered in her ear"}
        ],
    },
    "Wenna knelt": {
        "cast": CAST,
        "statements": [statement("Igor", "kept it under the fourth stair", "knelt by the fourth stair")],
        "relies_on": [HID | {"quote": "drew it out"}],
    },
}
SLIP = {
    "earlier_quote": "under the third stair",
    "later_quote": "the fourth stair",
    "summary": "The stair differs.",
    "entity": "ledger",
    "topic": "hiding place",
    "certainty": "high",
}
LATER = NameWords.of(["Captain Zorvan", "Mill"], ["Captain Zorvan of the Mill had a mill, the only mill."])


def checked(reply, text="Igor had nineteen hens.", **brief):
    names = [KnownName(EntityType.CHARACTER, ("Igor",))]
    check = PassageCheck(SceneBrief(text, names, **brief), text)
    parsed = SceneReply.model_validate({"statements": []} | reply)
    return check.finding(parsed, "m", "p", saw_draft=True), check.refusals


def test_a_reading_reaches_the_outline_knowledge_retcons_and_the_check(load, stub, settings):
    settings("[ollama.continuity.options]\nnum_ctx = 4096")
    story = load(markdown(*SCENES))
    stub.scenes = lambda prompt: next(
        one for key, one in REPLIES.items() if passage_of(prompt).startswith(key)
    )
    stub.continuity = {"slips": [SLIP, SLIP | {"later_quote": "the fifth stair"}]}
    job = story.jobs.start("stub", stages=["scenes", "continuity"])
    assert (job.status, job.refused) == ("done", 2)

    first, second, third = stub.prompts("scenes")
    assert "zorvan" not in third
    assert ("Igor conceals a ledger." in second, "- ledger (item" in second) == (True, True)
    assert "Zorvan" not in first + second
    [statements] = stub.prompts("continuity")
    assert statements.index("hid the ledger under a stair |") < statements.index("kept it under the fourth")
    assert "The rain fell on the grey water all day long. The rain" not in statements

    assert [scene.summary for scene in story.view(1).outline()] == ["Igor conceals a ledger."]
    learned = story.view().knows("Wenna", "that Igor concealed the ledger")
    assert (learned.since.chapter, learned.source.name) == (2, "pedlar")
    assert not story.view(1, spoiler_safe=False).knows("Wenna", "that Igor concealed the ledger").knows
    news = story.view().ask("What does Wenna know in chapter 2?").lines[2]
    assert news.text == "Igor hid the ledger under a stair (told by pedlar)"
    cut = story.preview_retcon(Retcon(RetconKind.CUT_SCENE, "1"))
    assumed = [one.dependency.assumption for scene in cut.scenes for one in scene.breaks]
    assert "Igor hid the ledger under a stair" in assumed

    [slip] = story.check().slips
    assert slip.summary == "The stair differs (found by stub)"
    assert slip.place.quote == "Wenna knelt by the fourth stair and drew it out."
    assert story.jobs.start("stub", stages=["scenes", "continuity"]).calls == 0
    story.mark_intentional(slip.id)
    assert story.check().slips == ()


def test_undoing_a_models_findings_brings_back_those_that_they_replaced(load, stub):
    story = load(markdown("Igor smiled. Igor mended the net."))
    for model in ("first", "second"):
        stub.scenes = {"summary": f"The {model}.", "statements": []}
        story.jobs.start(model, stages=["scenes"])
    story.undo_findings("second")
    assert story.view().outline()[0].summary == "The first."


def test_a_malformed_item_costs_only_itself():
    good = statement("Igor", "has 19 hens", "had nineteen hens", category="poultry", minor=None, value=19)
    finding, refusals = checked({"statements": [good, "hens", {"entity": "Igor", "text": "is tall"}]})
    assert [one.text for one in finding.statements] == ["has 19 hens"]
    assert [refusal.partition(":")[0] for refusal in refusals] == ["statements, item 2", "statements, item 3"]


def test_a_reading_may_leave_out_its_statements_or_garble_a_list():
    reply = SceneReply.model_validate(
        {"summary": "Igor\x1b[2J waits.", "news": "none", "viewpoint": ["Igor"]}
    )
    assert reply == SceneReply(summary="Igor [2J waits.", statements=[])


def test_a_slip_with_no_words_in_its_summary_is_refused():
    batch = ContinuityBatch([ContinuityPart("all", "")], SCENES)
    slips = [Slip(**SLIP | {"summary": "\x1c"}), Slip(**SLIP, earlier_says=".\u00a0.")]
    [finding], refusals = batch.findings(slips, "m", "p")
    assert [one.accounts[0].text for one in finding.contradictions] == ["under the third stair"]
    assert len(refusals) == 1


def test_only_names_that_the_text_has_are_kept():
    cast = [{"name": "Igor Gorodetsky", "type": "character", "aliases": ["Igor", "he", "Iggy"]}]
    said = statement("Igor Gorodetsky", "keeps hens", "had nineteen hens")
    finding, refusals = checked(
        {"cast": [*cast, {"name": "Zorvan", "type": "character"}], "statements": [said]}
    )
    assert [(one.name, one.aliases) for one in finding.entities] == [("Igor", ())]
    assert (finding.statements[0].entity, len(refusals)) == ("Igor", 1)


@pytest.mark.parametrize(
    ("summary", "is_kept"),
    [
        ("Counting hens, Igor frets.", True),
        ("Zorvan counts hens.", False),
        ("Igor fears Baba Yaga.", False),
        ("Igor fears zorvan.", False),
    ],
)
def test_a_summary_gives_no_name_that_the_story_has_not_told(summary, is_kept):
    finding, _ = checked({"summary": summary}, untold=LATER)
    assert (finding.summary == summary) is is_kept


@pytest.mark.parametrize(
    ("text", "untold"),
    [
        ("sells hens to zorvan", '"zorvan"'),
        ("sold 40 hens to ZORVAN's Mill", '"ZORVAN", "Mill" and "40"'),
        ("sells hens to a captain at a mill", None),
        ("bought 12 hens on Monday", None),
        ("bought hens on 17 July, and an egg on the 12th", None),
        ("sells hens to Hope", '"Hope"'),
    ],
)
def test_a_refusal_names_each_word_that_the_story_has_not_told_in_any_case(text, untold):
    said = statement("Igor", text, "had nineteen hens", value="zorvan")
    earlier = ["On Monday the 17th of July twelve hens came, and with them hope."]
    finding, refusals = checked({"statements": [said]}, untold=LATER, earlier_texts=earlier)
    refusal = f'statements, item 1: "{text}" has {untold}, which the story has not told so far'
    assert refusals == ([refusal] if untold else [])
    assert [one.value for one in finding.statements] == ([] if untold else [None])


def test_the_story_so_far_marks_what_characters_only_said():
    text = 'Igor had hens. "Igor is rich." Igor wrote that he was old.'
    said = [
        statement("Igor", "has hens", "Igor had hens"),
        statement("Igor", "is rich", "Igor is rich"),
        statement("Igor", "is old", "he was old", speaker="Igor"),
    ]
    finding, _ = checked({"statements": said}, text)
    brief = SceneBrief(text, [], speech=[ReadSpeech(text.index('"'), text.rindex('"'))]).after(finding)
    assert brief.fields(text, 1000)["so_far"].splitlines() == [
        "- Igor has hens",
        "- Igor is old (only said, by Igor)",
        "- Igor is rich (only said, by a character)",
    ]


def test_a_later_name_is_refused_though_its_words_have_been_told():
    text = "Igor had nineteen hens, and Mara envied Voss."
    names = NameWords.of(["Mara Voss"], [text, "She was Mara Voss now."])
    said = statement("Igor", "is envied by Mara Voss", "had nineteen hens")
    _, [refusal] = checked({"statements": [said]}, text, untold=names.without(names.told_by(text)))
    assert refusal.endswith('has "Mara Voss", which the story has not told so far')


@pytest.mark.parametrize(("igor", "wenna"), [(True, False), (None, None)])
def test_one_who_is_not_marked_present_is_absent_if_another_is_marked(igor, wenna):
    finding, _ = checked({"cast": [CAST[1] | {"present": igor}, CAST[0]]}, "Igor thought of Wenna.")
    assert [one.present for one in finding.entities] == [igor, wenna]


@pytest.mark.parametrize(
    ("name", "described_as", "is_kept"),
    [
        ("Igor's mother", "his mother", True),
        ("Igor's mother", "", False),
        ("Igor's mother", "the widow", False),
        ("Wenna's mother", "his mother", False),
    ],
)
def test_one_who_has_no_name_may_be_called_after_a_told_one(name, described_as, is_kept):
    cast = [{"name": name, "type": "character", "described_as": described_as}]
    finding = checked({"cast": cast}, "Igor buried his mother.")[0]
    assert [one.name for one in finding.entities] == [name] * is_kept
