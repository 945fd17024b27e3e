import threading

from kg.judges.llm.client import ModelClient
from kg.judges.llm.consultation import Consultation, ModelReply
from kg.judges.llm.settings import load_profiles
from tests.stories import markdown

THINGS = ["net", "cart", "gate", "roof", "sail"]
# Pairs that the rules and the NLI model leave open.
OPEN_FACTS = ["is a skilled archer", "is good with a bow", "never tells lies", "is honest"]
NEAR_NAMES = {
    "entities": [{"name": "Tamsin", "synopsis": "A ferrier."}, {"name": "Tamsyn", "synopsis": "A weaver."}]
}


def scene(thing):
    return f"Igor smiled at Wenna. Igor mended the {thing} before dark. Wenna watched him."


def manuscript(things=THINGS):
    return markdown(*map(scene, things))


def with_facts(names, texts):
    return {
        "entities": [{"name": name} for name in names],
        "facts": [{"entity": name, "text": text} for name in names for text in texts],
    }


class AnswerReply(ModelReply):
    """Any JSON object. The stub tells tasks by this name."""


def ask_once(model, asked=None):
    """Make one call whose reply needs no checking, and return the consultation."""
    asked = asked or Consultation()
    asked.ask(
        load_profiles(model).by_task["answers"], "Igor", "Who is Igor?", AnswerReply, lambda reply: reply
    )
    return asked


def opening_of_reply(model, task, kind, **fields):
    """The start of a real server's reply to a task's real prompt, without spaces."""
    profile = load_profiles(model).by_task[task]
    client = ModelClient(profile.server, profile.model, threading.Event())
    completion = client.call(
        profile, profile.prompt(**fields), kind.model_json_schema(), profile.call_seconds
    )
    return "".join(completion.text.split())


def model_facts(story):
    return sorted(fact.text for fact in story.view().facts() if fact.origin == "model")
