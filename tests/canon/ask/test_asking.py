"""Questions in plain words, on a small story whose bible is entered by hand."""

import uuid

import pytest

import kg
from kg.canon.ask.names import subject_after
from kg.canon.ask.routes import RETCON_ROUTE, ROUTES
from kg.judges import embeddings
from kg.judges.pair_models import PairModel
from kg.judges.routing import TEXT_ROUTE, router
from kg.model.errors import BadInputError, UnavailableError
from tests.readers import Finds, use_reader
from tests.stories import markdown

TEXT = """# Chapter 1: Wet Boots

Ilse Varga sat with Corin Dray. Ilse had green eyes. "The bell is cracked," said Ilse.

Corin nodded. "I will fetch the smith," said Corin.

# Chapter 2: The Long Night

Bram Dray coughed by the stove. "Bar the door," said Bram.

"It is barred," said Ilse. The rain drummed on the slates.

# Chapter 3: Ashes

Corin dug until dawn. "It is done," said Corin. Ilse carried the Tide Key to the gate.

# Chapter 4: The Stranger Unmasked

Odo Fenn laughed. "Nobody expected me," said Odo. Ilse drew the Tide Key from her belt.
"""

ENTRIES = [
    kg.EntityEntry(name="Karn", type="location", background=True),
    kg.EntityEntry(name="Eastmere", type="location", background=True),
    kg.EntityEntry(name="Moon Blade", type="item", aliases=("Nightfang",), background=True),
    kg.EntityEntry(
        name="Hesper",
        synopsis="A bell-founder.",
        properties={"age": "61", "sigil": "a heron"},
        background=True,
    ),
    kg.FactEntry(entity="Ilse", text="is in Karn", since="1"),
    kg.FactEntry(entity="Ilse", text="is in Eastmere", since="3"),
    kg.FactEntry(entity="Moon Blade", text="is held by Corin Dray", since="1"),
    kg.FactEntry(entity="Moon Blade", text="is held by Ilse Varga", since="2"),
    kg.FactEntry(entity="Bram", text="is Corin Dray's father", since="2"),
    kg.FactEntry(entity="Hesper", text="is Bram Dray's sister", since="2"),
    kg.FactEntry(entity="Bram", text="is dead", since="3"),
    kg.FactEntry(entity="Bram", text="was killed by Odo Fenn", since="4"),
    kg.BeliefEntry(holder="Corin", text="Moon Blade is in Karn", since="2", source="Hesper"),
    kg.BeliefEntry(holder="Corin", text="Bram is dead", since="3", learned="saw"),
]


@pytest.fixture(scope="module")
def story(library):
    name = f"test-{uuid.uuid4().hex[:8]}"
    library.import_data(TEXT, story=name)
    lists = {"entity": "entities", "fact": "facts", "belief": "beliefs"}
    entries = {
        key: [entry.model_dump(mode="json", exclude_defaults=True) for entry in ENTRIES if entry.kind == kind]
        for kind, key in lists.items()
    }
    library.import_data({"format_version": 1, **entries}, story=name, name="notes.json")
    yield library.story(name)
    library.delete(name)


@pytest.mark.parametrize(
    ("question", "kind", "said"),
    [
        ("What did Corin know in chapter three?", "beliefs", "Bram is dead"),
        ("what does corin believe about the moon blade", "beliefs", "is in Karn"),
        ("What does Corin get wrong?", "false_beliefs", "Moon Blade is in Karn"),
        ("Does Corin know that Bram is dead?", "knows", "since Chapter 3"),
        ("When does Corin learn of Bram’s death?", "knows", "since Chapter 3"),
        ("Did Corin know about Bram's death in ch. 2?", "knows", "No sign"),
        ("Who knows that the bell is cracked?", "who_knows", "Corin Dray, since Chapter 1"),
        ("What does the reader know that Corin doesn’t?", "unknown_to", "killed by Odo Fenn"),
        ("Where's Ilse?", "where", "is in Eastmere"),
        ("WHERE IS VARGA?", "where", "is in Eastmere"),
        ("Where is Nightfang now?", "where", "is held by Ilse Varga; Ilse Varga is in Eastmere"),
        ("Where does Corin think the Moon Blade is?", "where_believed", "is in Karn"),
        ("Where will Corin look for Nightfang?", "where_believed", "is in Karn"),
        ("Where was Ilse before Eastmere?", "where_before", "is in Karn"),
        ("Where was the Moon Blade before Eastmere?", "where_before", "Ilse Varga is in Karn"),
        ("Who has the Moon Blade in chapter 1?", "holder", "held by Corin Dray"),
        ("What is Ilse holding?", "holding", "Moon Blade"),
        ("Is Bram still alive in chapter 2?", "life", "likely alive, and was last seen in Chapter 2"),
        ("Is Bram alive?", "life", "is dead"),
        ("When and how did Bram die?", "life", "in Chapter 3"),
        ("Who killed Bram?", "life", "Odo Fenn"),
        ("Who is Hesper?", "profile", "A bell-founder."),
        ("Tell me about Bram.", "profile", "Corin Dray's father"),
        ("What does Ilse look like?", "attribute", "green eyes"),
        ("What colour are Ilse’s eyes?", "attribute", "green eyes"),
        ("What is Ilse's eye color?", "attribute", "green eyes"),
        ("How old is Hesper?", "attribute", "61"),
        ("Who is Corin's father?", "relative", "Bram Dray is Corin Dray's father"),
        ("Who are Bram's children?", "relative", "Bram Dray is Corin Dray's father"),
        ("How are Bram and Corin related?", "relationship", "father"),
        ("Is Bram Dray Corin's father?", "relationship", "father"),
        ("How is Hesper related to Corin?", "relationship", "Bram Dray's sister"),
        ("Is Nightfang the same as the Moon Blade?", "identity", "Yes."),
        ("Is Ilse Hesper?", "identity", "No sign"),
        ("Who is dead in chapter 3?", "cast", "Bram Dray is dead"),
        ("Who is alive in chapter 2?", "cast", "Bram Dray"),
        ("Who is present in chapter 4?", "cast", "Odo Fenn"),
        ("Who is in chapter 4?", "cast", "Odo Fenn"),
        ("Who is in Karn in chapter 1?", "cast", "Ilse Varga"),
        ("Show me the world at chapter 2", "world", "The world at the end of Chapter 2"),
        ("What changed between chapters 2 and 3?", "changes", "Bram Dray is dead"),
        ("What changed between 3 and 2?", "changes", "Bram Dray is dead"),
        ("What has changed since chapter 3?", "changes", "killed by Odo Fenn"),
        ("What happens in chapter three?", "changes", "Bram Dray is dead"),
        ("Ilse's timeline", "timeline", "is in Eastmere"),
        ("When does Odo first appear?", "timeline", "Chapter 4"),
        ("What clashes?", "conflicts", "No sign"),
        ("What breaks if I delete Nightfang?", "retcon", "Delete Moon Blade"),
        ("What if I kill off Corin in chapter 2?", "retcon", "Corin Dray is dead from Chapter 2"),
        ("What would break if Ilse dies in ch. III?", "retcon", "Ilse Varga is dead from Chapter 3"),
        ("What breaks if I cut chapter 3?", "retcon", "Cut Chapter 3"),
        ("What breaks if I move chapter 4 before chapter 2?", "retcon", "to before Chapter 2"),
        (
            "What breaks if I change Ilse's eye colour to brown?",
            "retcon",
            "tells that Ilse Varga has green eyes",
        ),
        (
            "What breaks if I remove the fact that Bram is Corin's father?",
            "retcon",
            "Bram Dray is Corin Dray's father",
        ),
        ("What if I give Nightfang to Odo in chapter 4?", "retcon", "is held by Odo Fenn from Chapter 4"),
        ("What did the rain drum on?", "search", "drummed on the slates"),
        ("What is Hesper's sigil?", "attribute", "a heron"),
        ("What do we know by chapter 2?", "beliefs", "What the reader knows"),
        ("How old is Corin?", "search", "No answer was found"),
        ("Who is Corin's mother?", "search", "No answer was found"),
        ("Where is Ilsa?", "unclear", "Did you mean Ilse Varga?"),
        ("Who is Ilsa Varga?", "unclear", "Did you mean Ilse Varga?"),
        ("Does Corin know about Hespar's death?", "knows", "Did you mean Hesper?"),
        ("Where is Dray?", "unclear", "could be"),
        ("Where is Ilse in chapter 40?", "unclear", "4 numbered chapters"),
        ("Where is Ilse before chapter 1?", "unclear", "Nothing has been told before"),
    ],
)
def test_ordinary_phrasings_are_understood(story, question, kind, said):
    answer = story.view().ask(question)
    assert (answer.kind, said in answer.text) == (kind, True), answer.text


@pytest.mark.parametrize(
    "question",
    [
        "Where is Ilse in chapter two?",
        "Where is Ilse at the end of ch. II?",
        "In the second chapter, where is Ilse?",
        "Where was Ilse as of ch2?",
        "Where is Ilse at 2?",
        "Where is Ilse in chapter 2, scene 1?",
        "Where is Ilse in scene 1 of chapter 2?",
        "Where is Ilse in book 1, chapter 2?",
        "Where was Ilse before chapter 3?",
        "Where is Ilse at the start of chapter 3?",
        "Where is Ilse in The Long Night?",
        "where is ilse at the end of “the long night”",
        "Where was Ilse before Ashes?",
    ],
)
def test_a_position_in_the_question_beats_the_views(story, question):
    for view in (story.view(1, spoiler_safe=False), story.view(4)):
        answer = view.ask(question)
        assert (answer.kind, answer.position.chapter) == ("where", 2)
        assert "is in Karn" in answer.lines[0].text


@pytest.mark.parametrize(
    ("question", "answer", "quote"),
    [
        ("What did Ilse carry to the gate?", "tide key", "Ilse carried the Tide Key to the gate."),
        # Only the reader's speakers say who "I" is.
        ("Who will fetch the smith?", "corin", "I will fetch the smith"),
    ],
)
def test_the_text_gives_a_short_answer_and_its_sentence(story, question, answer, quote):
    first, source, *_ = story.view().ask(question).lines
    assert answer in first.text.lower()
    assert quote in source.evidence.quote


def test_the_text_is_searched_only_up_to_the_position_asked_for(story):
    answer = story.view().ask("What did Ilse carry to the gate by chapter 2?")
    assert answer.lines[0].text.startswith("No answer was found by the end of Chapter 2")
    assert "Tide Key" not in answer.text


def test_without_the_models_the_graph_and_word_search_answer(story, monkeypatch):
    def offline(*_):
        raise UnavailableError("It could not be downloaded.")

    monkeypatch.setattr(embeddings, "_model", offline)
    monkeypatch.setattr(PairModel, "run", offline)
    from_graph, from_text = map(story.view().ask, ["Where is Ilse?", "What did the rain drum on?"])
    assert "is in Eastmere" in from_graph.lines[0].text
    assert from_text.lines[0].text.startswith("No answer was found")
    assert "drummed on the slates" in from_text.lines[1].evidence.quote
    assert "No answer could be read from the text. It could not be downloaded." in from_text.warning
    assert "slates" in story.view().search("rain")[0].text


def test_what_later_scenes_overtake_is_last_seen_and_values_clash(load, monkeypatch):
    use_reader(
        monkeypatch,
        Finds("Ilse", "in Karn", "is in Karn", "whereabouts", "location", other="Karn"),
        Finds("Ilse", "green eyes", "has green eyes", "looks", "eye colour", "green"),
        Finds("Ilse", "brown eyes", "has brown eyes", "looks", "eye colour", "brown"),
    )
    view = load(
        markdown(
            'Ilse stood in Karn. "I like Karn," said Ilse. Ilse had green eyes.',
            '"Onward," said Ilse. Ilse had brown eyes.',
        )
    ).view()
    assert (
        view.ask("Where is Ilse in chapter 1?").lines[0].text == "At the end of Chapter 1: Ilse is in Karn."
    )
    assert (
        view.ask("Where is Ilse?")
        .lines[0]
        .text.startswith("Last seen in Chapter 1: Ilse is in Karn. That is likely")
    )
    assert view.ask("What colour are Ilse's eyes?").lines[0].text == (
        "The story's statements clash: Ilse has green eyes (Chapter 1), but Ilse has brown eyes (Chapter 2)."
    )


def test_every_route_that_the_router_knows_has_an_answerer():
    assert set(router().routes) == {*ROUTES, RETCON_ROUTE, TEXT_ROUTE}


@pytest.mark.parametrize(
    ("question", "about"),
    [
        ("When does Ann first find out that it is hers", "it is hers"),
        ("Does Ann know who has the key", "who has the key"),
        ("Does Ann know about the will, and since when", "the will"),
        ("Has Ann heard of Tam and Bo", "Tam and Bo"),
        ("Who else knows where Tam is", "where Tam is"),
    ],
)
def test_what_there_is_to_know_is_cut_from_the_question(question, about):
    assert subject_after(question, question.find("Ann") + 3 if "Ann" in question else 0) == about


def test_lines_carry_their_citations(story):
    answer = story.view().ask("What colour are Ilse's eyes?")
    [cited] = [line.evidence for line in answer.lines if line.evidence]
    assert (cited.position.chapter, cited.quote) == (1, "Ilse had green eyes.")
    assert cited.quote in answer.text


@pytest.mark.parametrize(
    "question",
    [
        "Who killed Bram in chapter 4?",
        "Is Bram alive at the end of the story?",
        "Show me the world in the last chapter",
        "Who is present in chapter 4?",
        "Who is present in chapter 99?",
        "Where is Ilse before chapter 4?",
        "Where is Ilse in Ashes?",
        "What changed between chapter 1 and chapter 4?",
        "What happens in chapter 3?",
        "Bram's timeline at chapter 4",
        "When does Corin learn that Bram died, by chapter 4?",
        "What does the reader know that Corin does not in chapter 4?",
        "Who is Od Fen?",
        "Who laughed in chapter 4?",
        "What breaks if I cut chapter 2?",
    ],
)
def test_a_spoiler_safe_ask_tells_nothing_later(story, question):
    answer = story.view(2, spoiler_safe=True).ask(question)
    assert answer.position.chapter <= 2
    for later in ("Odo", "Chapter 3", "Chapter 4", "Unmasked", "is dead", "in Eastmere", "4 numbered"):
        assert later not in answer.text


def test_a_spoiler_safe_ask_refuses_retcons(story):
    answer = story.view(spoiler_safe=True).ask("What breaks if I delete Ilse?")
    assert (answer.kind, "Ask as the author" in answer.text) == ("unclear", True)


def test_ask_at_a_position_is_spoiler_safe_unless_told_otherwise(library, story_name):
    library.import_data(TEXT, story=story_name)
    story = library.story(story_name)
    story.add(kg.FactEntry(entity="Corin", text="is a spy"))
    assert "is a spy" in story.view(1, spoiler_safe=False).ask("Who is Corin?").text
    assert "is a spy" not in story.view(1).ask("Who is Corin?").text


@pytest.mark.parametrize("question", ["", " ?! ", "where is " * 100])
def test_an_empty_or_endless_question_is_refused(story, question):
    with pytest.raises(BadInputError, match="question"):
        story.view().ask(question)


@pytest.mark.parametrize("question", ["§", "where is § (", "who is \\ [", "Ilse in chapter 0", "ß İ 雪"])
def test_odd_text_still_gets_an_answer(story, question):
    assert story.view().ask(f"{question} x").kind in ("search", "unclear")


def test_the_authors_notes_answer_where_there_is_no_manuscript(load):
    view = load(facts=[{"entity": "Oren", "text": "keeps his savings in a teapot"}]).view()
    first, source = view.ask("Where does Oren keep his savings?").lines
    assert "teapot" in first.text
    assert (source.text, bool(source.item)) == ("Oren keeps his savings in a teapot", True)


def test_someone_who_has_not_yet_appeared_shows_no_sign_of_knowing(story):
    answer = story.view(at=1).ask("Does Odo know that the bell is cracked?")
    assert (answer.kind, answer.lines[0].text) == (
        "knows",
        "No sign was found that Odo knows this: nobody of that name has appeared"
        " by the end of Chapter 1: Wet Boots.",
    )


@pytest.mark.parametrize("question", ["Where is Zebulon?", "Who is Zebulon's father?", "How old is Zebulon?"])
def test_a_question_about_a_name_that_the_story_never_uses_says_so(story, question):
    assert story.view(1).ask(question).lines[0].text == (
        'No answer was found by the end of Chapter 1: Wet Boots. The name "Zebulon" has not appeared.'
    )


@pytest.mark.parametrize("question", ["What did Zebulon carry to the gate?", "Who knows about Zebulon?"])
def test_no_answer_is_plain_if_a_name_has_not_appeared(story, question):
    answer = story.view().ask(question)
    assert answer.text.startswith(("Likely", "No answer", "No sign"))
    assert 'The name "Zebulon" has not appeared.' in answer.text


def test_a_name_from_a_later_chapter_is_absent_like_any_other(story):
    later, never = (story.view(1).ask(f"Where is {name}?").lines[0].text for name in ("Fenn", "Zebulon"))
    assert later == never.replace("Zebulon", "Fenn")
