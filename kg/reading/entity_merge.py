"""Make one entity of two, after their mentions, speech and presence have been resolved."""

from dataclasses import replace

from kg.reading.book import Book, BookScene


def merge_entities(book: Book, absorbed: str, survivor: str) -> None:
    """The survivor keeps its main name. No claim may have been read yet."""
    book.entities[survivor].names += book.entities.pop(absorbed).names
    book.likenesses = [one for one in book.likenesses if absorbed not in (one.a, one.b)]
    for scene in book.scenes:
        _rename(scene, absorbed, survivor)
    book.cache.note_scenes_changed(book.scenes)


def _rename(scene: BookScene, absorbed: str, survivor: str) -> None:
    """It replaces each line and each set of chances, since cached results share them."""

    def new(key: str) -> str:
        return survivor if key == absorbed else key

    found = scene.found
    moved = {one: replace(one, entity=new(one.entity)) for one in found.mentions if one.entity == absorbed}
    if moved:
        found.mentions = [moved.get(one, one) for one in found.mentions]
        scene.mention_at = {index: moved.get(one, one) for index, one in scene.mention_at.items()}
    for index, chances in scene.referent_chances.items():
        if absorbed in chances:
            merged = scene.referent_chances[index] = dict(chances)
            merged[survivor] = merged.get(survivor, 0.0) + merged.pop(absorbed)
    for index, line in enumerate(found.speech):
        if absorbed in (line.speaker, line.addressee, *line.hearers):
            speaker, addressee = line.speaker and new(line.speaker), line.addressee and new(line.addressee)
            hearers = tuple(dict.fromkeys(new(key) for key in line.hearers if new(key) != speaker))
            found.speech[index] = replace(line, speaker=speaker, addressee=addressee, hearers=hearers)
    found.presence = [replace(stay, entity=new(stay.entity)) for stay in found.presence]
    found.credited = {name: new(key) for name, key in found.credited.items()}
    found.viewpoint = found.viewpoint and new(found.viewpoint)
    scene.narrator = scene.narrator and new(scene.narrator)
