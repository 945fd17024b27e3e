"""`ask` with a language model: its citations, its further searches, and what it may see."""

import pytest

from kg.judges.llm.answers import EvidenceItem, SearchResults, answer_step
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.settings import load_profiles
from tests.ollama.samples import NEAR_NAMES
from tests.ollama.stub import citing, in_turn
from tests.stories import markdown

EVIDENCE = [
    EvidenceItem("", "No sign was found of Gorodetsky.", is_heading=True),
    EvidenceItem("Chapter 4", "Igor mended the net."),
    EvidenceItem("bible", "It rained"),
]


def searching(*searches):
    return {"citations": [], "answer": "", "searches": searches}


def step_on(results):
    profile = load_profiles("stub").by_task["answers"]
    return answer_step(Consultation(), profile, "Did Anton mend it?", results, is_last=False)


@pytest.fixture(scope="module")
def story(load_shared):
    chapters = markdown(
        "Igor smiled at Wenna. Igor had green eyes. Wenna gave him a brass key, and he hid it in the stove.",
        "Wenna smiled at Igor. The miller bought the stove on market day.",
        "Igor smiled. Igor had red hair. The key was found by Tamsin in the end.",
    )
    return load_shared(chapters)


@pytest.mark.parametrize(
    ("answer", "cited", "kept"),
    [
        ("Yes. Igor's net is mended in Chapter 4.", {1: "“mended  the net.”"}, True),
        ('Igor "mended the net."', {1: "Igor mended", 2: "It rained"}, True),
        ('Igor "patched the net."', {1: "Igor mended"}, False),
        ("Igor mended it.", {1: "Igor mended", 3: "Igor mended"}, False),
        ("Igor mended it.", {0: "It rained"}, False),
        ("Igor mended it.", {2: "Igor mended"}, False),
        ("Igor mended it.", {1: "Igor repaired the net"}, False),
        ("Igor mended it.", {1: "the"}, False),
        ("Igor mended it.", {}, False),
        ("Gorodetsky did.", {1: "Igor mended"}, False),
        ("Yes, Anton did.", {1: "Igor mended"}, False),
        ("Igor mended 2 nets.", {1: "Igor mended"}, False),
    ],
)
def test_an_answer_keeps_to_its_evidence(stub, answer, cited, kept):
    stub.answers = {"answer": answer, "citations": [{"item": n, "quote": q} for n, q in cited.items()]}
    step = step_on([SearchResults("Who mended it?", EVIDENCE)])
    assert (step.answer, bool(step.refusal)) == ((answer, False) if kept else (None, True))


def test_every_search_has_a_share_of_a_full_prompt(stub):
    stub.answers = searching()
    step = step_on(
        [SearchResults(key, [EvidenceItem("bible", f"{key}{n} 語" * 9) for n in range(999)]) for key in "abc"]
    )
    assert step
    assert all(f"{key}20 " in stub.prompts()[0] for key in "abc")


def test_the_model_may_search_again_and_the_books_own_words_are_cited(story, stub):
    stub.answers = in_turn(
        citing("in the stove", "", searches=["Who bought the stove?"]),
        citing("bought the stove", "The miller has it, in the stove."),
    )
    answer = story.view(2).ask("Who ends up with the thing from Wenna?", llm="stub")
    assert "Found for: Who bought the stove?" in stub.prompts()[1]
    assert (answer.lines[0].text, answer.worded_by) == ("Likely: The miller has it, in the stove.", "stub")
    cited = answer.lines[1].evidence
    assert "The miller bought the stove on market day." in cited.quote
    assert cited.position.chapter == 2


@pytest.mark.parametrize(("at", "question"), [(1, "Who is Igor?"), (None, "Who is Igor in chapter 1?")])
def test_no_search_reaches_past_the_position(story, stub, at, question):
    stub.answers = in_turn(
        searching("What colour is Igor's hair?", "Who found the key in chapter 3?", "Who is Tamsin?"),
        searching("What if I cut chapter 1?", "What is Igor like at the end of the story?"),
        citing("green eyes", "He is a friend of Tamsin."),
    )
    view = story.view(at, spoiler_safe=True)
    answer = view.ask(question, llm="stub")
    assert len(stub.prompts()) == 3
    assert not any(later in stub.prompts()[-1] for later in ("red hair", "was found by", "miller"))
    assert (answer.text, answer.worded_by) == (view.ask(question).text, None)
    assert "a capitalised word or a figure that is not in the evidence" in answer.warning


def test_the_steps_are_limited_and_the_answer_without_the_model_stands(story, stub):
    stub.answers = lambda prompt: searching(f"Who is number {len(stub.requests)}?")
    plain, answer = (story.view().ask("Who is Igor?", llm=llm) for llm in (None, "stub"))
    assert ["No more searches" in prompt for prompt in stub.prompts()] == [False, False, True]
    assert answer.text.endswith(plain.text)


def test_a_refused_answer_may_be_corrected_and_stands_above_the_one_without_a_model(load, stub):
    view = load(entities=[{"name": "Igor"}], facts=[{"entity": "Igor", "text": "has green eyes"}]).view()
    stub.answers = in_turn({"answer": "Green.", "citations": []}, citing("has green eyes", "They are green."))
    lines = view.ask("What colour are Igor's eyes?", llm="stub").lines
    assert "Your last answer was refused: it cited no evidence." in stub.prompts()[1]
    assert lines[0].text == "Likely: They are green."
    assert lines[2].text == "Without the model: Igor has green eyes."


def test_no_model_is_asked_without_evidence(load, stub):
    assert load(NEAR_NAMES).view().ask("What about zeppelins?", llm="stub").worded_by is None
    assert stub.requests == []
