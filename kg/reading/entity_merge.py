"""Make one entity of two, after their mentions, speech and presence have been resolved."""

from dataclasses import replace

from kg.reading.book import Book, BookScene


def merge_entities(book: Book, absorbed: str, survivor: str) -> None:
    """The survivor keeps its main name. No claim may have been read yet."""
    book.entities[survivor].names += book.entities.pop(absorbed).names
    book.likenesses = [one for one in book.likenesses if absorbed not in (one.a, one.b)]
    for scene in book.scenes:
        _rename(scene, {absorbed: survivor})
    book.cache.note_scenes_changed()


def _rename(scene: BookScene, new_keys: dict[str, str]) -> None:
    def new(key: str) -> str:
        return new_keys.get(key, key)

    found = scene.found
    moved = {one: replace(one, entity=new(one.entity)) for one in found.mentions if one.entity in new_keys}
    if moved:
        found.mentions = [moved.get(one, one) for one in found.mentions]
        scene.mention_at = {index: moved.get(one, one) for index, one in scene.mention_at.items()}
    for chances in scene.referent_chances.values():
        for key in new_keys.keys() & chances.keys():
            chances[new(key)] = chances.get(new(key), 0.0) + chances.pop(key)
    for line in found.speech:
        line.speaker = line.speaker and new(line.speaker)
        line.addressee = line.addressee and new(line.addressee)
        line.hearers = tuple(dict.fromkeys(new(key) for key in line.hearers if new(key) != line.speaker))
    found.presence = [replace(stay, entity=new(stay.entity)) for stay in found.presence]
    found.credited = {name: new(key) for name, key in found.credited.items()}
    found.viewpoint = found.viewpoint and new(found.viewpoint)
    scene.narrator = scene.narrator and new(scene.narrator)
