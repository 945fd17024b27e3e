"""Read a small story with a known cast, and ask about it by name."""

from kg.model.reading import Hints, KnownEntity, MentionKind, SceneInput
from kg.model.vocabulary import EntityType
from kg.reading.pipeline import read

CAST = (
    *(KnownEntity(EntityType.CHARACTER, (name,)) for name in ("Clara", "Helen", "Peter", "Simon")),
    KnownEntity(EntityType.ITEM, ("lantern",)),
)
ALL_THERE = "Clara, Peter and Simon sat by the fire.\n\n"


class Story:
    """Each text is a chapter."""

    def __init__(self, *texts, titles=None, **hints):
        self.texts = texts
        scenes = [SceneInput(text, n, titles[n] if titles else "") for n, text in enumerate(texts)]
        self.reading = read(scenes, hints=Hints(CAST, **hints))
        self.scene = self.reading.scenes[-1]

    def name(self, key):
        return key and self.reading.entities[key].names[0]

    def speakers(self):
        return [self.name(speech.speaker) for speech in self.scene.speech]

    def viewpoints(self):
        return [self.name(scene.viewpoint) for scene in self.reading.scenes]

    def speech(self, words):
        return next(s for s in self.scene.speech if words in self.texts[-1][s.start : s.end])

    def hearers(self, words):
        return sorted(map(self.name, self.speech(words).hearers))

    def present(self):
        return sorted({self.name(stretch.entity) for stretch in self.scene.presence})

    def referents(self):
        return [
            f"{self.texts[-1][mention.start : mention.end]}={self.name(mention.entity)}"
            for mention in self.scene.mentions
            if mention.kind is not MentionKind.NAME
        ]
