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


def model_facts(story):
    return sorted(fact.text for fact in story.view().facts() if fact.origin == "model")
