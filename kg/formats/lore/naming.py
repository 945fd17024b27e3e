"""The name and the aliases in an entry's title and text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.formats.lore.book import LoreEntry, can_be_name, naming_key, tidy
from kg.formats.lore.entity_types import described_type, guessed_type, is_type_word
from kg.formats.paragraphs import unescape_entities
from kg.model.names import TITLES, is_clipped, is_listed_pet_name
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType

_LONGEST_NAME = 120
_SEARCHED_CHARACTERS = 2_000

# What extensions and prompt writers keep in a lorebook: "_registry", "=== PLACES ===", "System prompt".
_HOUSEKEEPING = re.compile(
    r"_|[-=~*#─━═]{3}|\W*(?:new (?:lorebook )?entry|untitled|read ?me|ooc|jailbreak|system (?:prompt|note)|"
    r"author['’]?s note|instructions?|formatting|writing style|changelog|credits|template)\W*$",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"\W*(?P<label>[A-Za-z]+)(?:\s*[-–—:_|/\])]\s*)(?P<rest>.+)")
_QUALIFIED = re.compile(r"(?P<rest>.+?)(?: [-–—|] |: | ?[(\[])(?P<label>[^()\[\]]+)[)\]]?")
# "[Secret] Mara", "03 - Mara"
_PREFIX = re.compile(r"^(?:\W{0,4}\[[^\[\]]{1,40}\]|#?\d{1,4}(?:[.)]| [-–—]) )[ :|–—-]*(?=.*[^\W\d])")
_SUBTITLED = re.compile(r"(?P<subject>.+?)(?: [-–—|] |: ).+")
_ASPECTS = frozenset(
    """appearance looks personality backstory background history description overview secret secrets
    relationships abilities notes bio profile details summary""".split()
)
_KNOWN_AS = (
    r"(?:a\.?k\.?a\.?|alias|nicknamed|goes by|"
    r"(?:also |better |often )?(?:known(?: to [\w ]{1,25}?)? as|called))"
)
_TITLE_ALIAS = re.compile(rf",? \(?{_KNOWN_AS} | / ", re.IGNORECASE)
_NICKNAME = re.compile(r'(?<=\w) ["“](?P<nickname>[^"“”]+)["”]')
_CAPITALISED = r"[^\Wa-z\d_][\w'’-]*"
_PROPER_NAME = rf"[\"“]?(?:the )?{_CAPITALISED}(?: (?:of (?:the )?)?{_CAPITALISED}){{0,4}}[\"”]?"
_ALIAS_FIELD = re.compile(
    r"^\W*(?:alias(?:es)?|nicknames?|a\.?k\.?a\.?|also known as)\W*[:=] *(.+)", re.I | re.M
)
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|p|br)\b[^>]*>|\*\*", re.IGNORECASE)
_DECORATION = re.compile(r"^[^\w\"“'(]+|[^\w\"”').!?]+$")


@dataclass(frozen=True, slots=True)
class Naming:
    """What an entry calls its subject."""

    name: str
    aliases: tuple[str, ...]
    # A word in the title for its type, as in "Location: Karn".
    label: str = ""


def naming_of(entry: LoreEntry) -> Naming | None:
    """None for an entry that is about nothing in the story."""
    if entry.title_is_name:
        label, names = "", [_without_markup(entry.title)[:_LONGEST_NAME]]
    elif _HOUSEKEEPING.match(entry.title):
        return None
    else:
        # A title that is a whole sentence is a memo.
        title = entry.title if len(entry.title) <= _LONGEST_NAME else naming_key(entry.keys, entry.text)
        label, title = _without_label(_without_markup(title))
        title = _PREFIX.sub("", title)
        title = title if label else _without_subtitle(title, entry)
        names = _names_in_title(title, entry) if can_be_name(title) else [""]
    name = names[0].strip()
    if not _is_usable(name):
        return None
    # The other names in the summary of a scene belong to its people.
    in_text = () if entry.category == EntityType.EVENT else _aliases_in_text(name, entry.text)
    found = (*names[1:], *entry.aliases, *in_text)
    aliases = {name_key(alias): alias for alias in map(_unquoted, reversed(found)) if _is_usable(alias)}
    aliases.pop(name_key(name), None)
    return Naming(name, tuple(reversed(aliases.values())), label)


def short_forms(name: str) -> list[str]:
    """How an entry's own text may call its subject: in full, or by any one word of the name."""
    return [name, *(word for word in name.split() if word.lower().rstrip(".") not in (*TITLES, "the", "of"))]


def keys_in_name(name: str, entry: LoreEntry) -> Iterator[str]:
    """The keys that are short forms of a name: "Ana" for "Ana Reyes", but not "Reyes"."""
    named = [word for word in words(name) if word not in TITLES]
    for key in entry.keys:
        said = words(key)
        if (
            said
            and said[:1] == named[:1]
            and set(said) < set(named)
            and not key.islower()
            and _is_usable(key)
        ):
            yield key


def _without_markup(title: str) -> str:
    return tidy(unescape_entities(_TAG.sub("", title)))


def _is_usable(name: str) -> bool:
    return can_be_name(name) and len(name) <= _LONGEST_NAME


def _without_label(title: str) -> tuple[str, str]:
    for pattern in (_LABELLED, _QUALIFIED):
        if found := pattern.fullmatch(title):
            if pattern is _QUALIFIED and found["label"].lower() in _ASPECTS:
                return "", found["rest"]
            if is_type_word(found["label"]):
                return found["label"], found["rest"].replace("_", " ")
    return "", title


def _without_subtitle(title: str, entry: LoreEntry) -> str:
    """ "Nessa: First Crossing" is about Nessa, unless its text says that it is a place or a thing."""
    found = _SUBTITLED.fullmatch(title)
    if not found or guessed_type(subject := found["subject"]) is not EntityType.CHARACTER:
        return title
    is_subject = subject in entry.keys or entry.text.lstrip().startswith(subject)
    is_person = described_type(title, entry.text, entry.keys) in (None, EntityType.CHARACTER)
    return subject if is_subject and is_person else title


def _names_in_title(title: str, entry: LoreEntry) -> list[str]:
    name, *aliases = _TITLE_ALIAS.split(_DECORATION.sub("", title) if "[" not in title[1:] else title)
    if found := _NICKNAME.search(name):
        name, aliases = name.replace(found[0], ""), [found["nickname"], *aliases]
    found = _QUALIFIED.fullmatch(name)
    if found and name.endswith(")") and _is_other_name(found["label"], found["rest"], entry):
        name, aliases = found["rest"], [found["label"], *aliases]
    return [name, *aliases]


def _is_other_name(bracketed: str, name: str, entry: LoreEntry) -> bool:
    """Brackets also hold a home or a number that tells namesakes apart, so a second sign is needed."""
    short, full = name_key(bracketed), name_key(name).split()[0]
    is_key = bracketed in entry.keys and not bracketed.islower()
    is_place = re.search(rf"\b(?:in|of|from|at|to) (?:the )?{re.escape(bracketed)}\b", entry.text)
    return is_clipped(short, full) or is_listed_pet_name(short, full) or (is_key and not is_place)


def _aliases_in_text(name: str, text: str) -> Iterator[str]:
    text = text[:_SEARCHED_CHARACTERS]
    for field in _ALIAS_FIELD.findall(text):
        yield from re.split(r"[,;/]| or ", field) if name_key(field) not in ("none", "n a", "unknown") else ()
    own = "|".join(map(re.escape, short_forms(name)))
    subject = rf"(?:(?:[Tt]he )?(?:{own}),? \(?|(?:He|She|It) )?(?:is |was )?"
    said = rf"(?:^|[.!?]\s+|\n){subject}(?i:{_KNOWN_AS}) ({_PROPER_NAME}(?:,? or {_PROPER_NAME})*)"
    for listed in re.findall(said, text):
        yield from re.split(r",? or ", listed)


def _unquoted(alias: str) -> str:
    return tidy(alias).strip('"“”()[]*. ')
