"""The names that people type for an entity in a chat, as the keys of its lorebook entry."""

import re
from collections import Counter
from collections.abc import Sequence

from kg.formats.lore.book import can_be_name
from kg.model.bible import Entity
from kg.model.names import GIVEN_NAMES, TITLES
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType, Origin

_ARTICLE = re.compile(r"^the (?=[A-Z])", re.IGNORECASE)
_EPITHET = re.compile(r",| \(| (?:of|the) ")
_NAME_WORD = re.compile(r"[^\W\d_a-z][\w'’-]+(?<!['’]s)")


def trigger_names(entities: Sequence[Entity]) -> dict[str, list[str]]:
    """By entity id: its names and aliases, a person's given name, and a surname that nobody else has."""
    names = {entity.id: [n for n in (entity.name, *entity.aliases) if can_be_name(n)] for entity in entities}
    whole_names = {name_key(name) for own in names.values() for name in own}
    bearers = Counter(word for own in names.values() for word in {w for name in own for w in words(name)})
    for entity in entities:
        own = names[entity.id]
        if parts := _name_parts(entity):
            is_shared = any(bearers[word] > 1 for word in words(parts[-1]))
            short = parts[:1] if is_shared else [parts[0], parts[-1]]
            own += (part for part in short if name_key(part) not in whole_names)
        own += [_ARTICLE.sub("", name) for name in own]
        own += [name.replace("’", "'") for name in own]
    return {key: list(dict.fromkeys(own)) for key, own in names.items()}


def _name_parts(entity: Entity) -> list[str]:
    """ "Captain Oren Pike of Karn" gives Oren and Pike. "The White Rabbit" gives nothing."""
    before_epithet = _EPITHET.split(entity.name)[0].split()
    parts = [word for word in before_epithet if word.lower().rstrip(".") not in TITLES]
    if entity.type is not EntityType.CHARACTER or not parts or entity.name.lower().startswith("the "):
        return []
    # A manuscript's own short forms are aliases already.
    is_personal = entity.origin is Origin.AUTHOR or parts[0].lower() in GIVEN_NAMES
    is_surname_alone = len(parts) == 1 < len(before_epithet) and entity.mentions
    are_names = _NAME_WORD.fullmatch(parts[0]) and _NAME_WORD.fullmatch(parts[-1])
    return parts if is_personal and are_names and not is_surname_alone else []
