"""A story with loose threads of each kind, whose bible is entered so that it rests on no reading."""

from tests.stories import chapters

RAIN = "It rained on the orchard all that week, and the river rose by degrees. " * 4
SCENES = (
    'Tobin brought the brass telescope to Mara. Tobin polished the brass telescope. "Good night," said Tobin.'
    "\n\nMara swore to rebuild the lighthouse on the northern reef. Mara swore to repay the miller's debt."
    "\n\nOren opened the gate with the silver key. Oren is her brother. Oren waved to Mara and Hale.",
    "Hale coughed. Hale fell. Mara buried Hale.",
    f"{RAIN}Mara went to repay the miller's debt. Corvin waited.",
    f"{RAIN}Under the floor Mara found a silver key. The well was poisoned.",
    f"{RAIN}Mara slept, and Oren slept. A tall man named Corvin came.",
)


def fact(entity, text, scene, quote, **fields):
    return {"entity": entity, "text": text, "evidence": [{"scene": scene, "quote": quote}], **fields}


def aim(what):
    return fact("mara", f"swears to {what}", "s1", f"Mara swore to {what}", category="aim")


STORY = {
    "chapters": chapters(*SCENES),
    "entities": [
        *({"id": name.lower(), "name": name, "since": 1} for name in ("Mara", "Oren", "Tobin", "Hale")),
        {"id": "corvin", "name": "Corvin", "since": 3},
        {"id": "scope", "name": "brass telescope", "type": "item", "since": 1},
        {"id": "key", "name": "silver key", "type": "item", "since": 1},
    ],
    "facts": [
        aim("rebuild the lighthouse on the northern reef"),
        aim("repay the miller's debt"),
        fact("hale", "is dead", "s2", "Mara buried Hale"),
        fact("mara", "has a poisoned well", "s4", "The well was poisoned", id="well"),
    ],
    "dependencies": [{"scene": "s2", "assumption": "The well is poisoned", "fact": "well"}],
}
