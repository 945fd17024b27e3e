"""Read a small story with a known cast, and ask what it claims."""

from kg.model.reading import Hints, KnownEntity, SceneInput, Voice
from kg.model.vocabulary import EntityType
from kg.reading.pipeline import read

CAST = {
    EntityType.CHARACTER: ["Mara", "Oren", "Tam", "Ilsa", "Greycloak"],
    EntityType.LOCATION: ["Karn", "kitchen", "cellar"],
    EntityType.ITEM: ["lantern", "chest"],
    EntityType.FACTION: ["Guild", "Wardens"],
    EntityType.LORE: ["Weaving"],
}
HINTS = Hints(tuple(KnownEntity(kind, (name,)) for kind, names in CAST.items() for name in names))


class Story:
    def __init__(self, *scenes, hints=HINTS):
        self.reading = read([SceneInput(text) for text in scenes], hints=hints)
        self.claims = [claim for scene in self.reading.scenes for claim in scene.claims]
        self.excerpts = [excerpt for scene in self.reading.scenes for excerpt in scene.excerpts]
        self.reveals = [reveal for scene in self.reading.scenes for reveal in scene.reveals]

    def name(self, key):
        return key and self.reading.entities[key].names[0]

    def sentence(self, claim):
        return f"{self.name(claim.subject)} {claim.statement.text}"

    def told(self, voice=Voice.NARRATED):
        return [self.sentence(claim) for claim in self.claims if claim.voice is voice]

    def ties(self, scene=None):
        claims = self.claims if scene is None else self.reading.scenes[scene].claims
        return {
            self.sentence(c) for c in claims if c.voice is Voice.NARRATED and c.statement.attribute == "kin"
        }

    def claim(self, sentence, voice=Voice.NARRATED):
        assert sentence in self.told(voice)
        return next(c for c in self.claims if c.voice is voice and self.sentence(c) == sentence)
