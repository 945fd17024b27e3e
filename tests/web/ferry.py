"""The story that the tests of the pages read."""

HOSTILE = "<script>document.title = 'run'</script>"
SCENES = [
    (
        "The Ferry",
        "s1",
        'Ilsa waited at the _old_ ferry 🌊 with Bram. Her eyes were green.\n\n"The toll is due," said Bram.',
    ),
    ("The Mill", "s2", "Bram carried the Tollkey into Redmill. Ilsa followed Bram."),
    ("The Unmasking", "s3", "Corvin burned the granary. Ilsa hid her brown eyes. Bram fell in the smoke."),
]
# Words that only the last chapter, or the author's notes, have.
SPOILERS = ("Unmasking", "Corvin", "granary", "brown", "is dead", "Nightjar", "changeling", "brother")


def cited(scene, quote):
    return {"evidence": [{"scene": scene, "quote": quote}]}


STORY = {
    "chapters": [
        {"number": number, "title": title, "scenes": [{"id": key, "text": text}]}
        for number, (title, key, text) in enumerate(SCENES, 1)
    ],
    "entities": [
        {"id": "ilsa", "name": "Ilsa", "aliases": ["Wren"], "since": 1},
        {"id": "bram", "name": "Bram", "since": 1},
        {"id": "../odd id", "name": HOSTILE, "synopsis": HOSTILE, "since": 1},
        {"id": "key", "name": "Tollkey", "type": "item", "since": 2},
        {"id": "mill", "name": "Redmill", "type": "location", "since": 2},
        {"id": "late", "name": "Corvin", "since": 3},
        {"id": "noted", "name": "Nightjar"},
    ],
    "facts": [
        {"id": "green", "entity": "ilsa", "text": "has green eyes", **cited("s1", "Her eyes were green")},
        {"id": "held", "entity": "key", "text": "is held by Bram", **cited("s2", "carried the Tollkey")},
        {"id": "eyes", "entity": "ilsa", "text": "has brown eyes", **cited("s3", "her brown eyes")},
        {"id": "fell", "entity": "bram", "text": "is dead", **cited("s3", "Bram fell")},
        {"id": "kin", "entity": "bram", "text": "is Ilsa's brother", "since": 1, "told": 3},
        {"id": "note", "entity": "ilsa", "text": "is a changeling"},
        {"id": "foe", "entity": "../odd id", "text": "is Bram's enemy", "since": 1},
    ],
    "beliefs": [{"holder": "ilsa", "text": "The ferry is sound", "since": 1, "true": False, "revealed": 3}],
    "dependencies": [{"scene": "s3", "assumption": "The key opens the granary", "fact": "held"}],
}
