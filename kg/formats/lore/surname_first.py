"""Names as an index lists them: "Harrow, Nessa"."""

import re

from kg.model.names import GIVEN_NAMES, PARTICLES, TITLES

_SUFFIX = re.compile(r"(?:Jr|Sr|Esq|Ph\.?D|M\.?D)\.?|[IVX]{2,4}")
_NICKNAME = re.compile(r' ?["“(][^"“”()]+["”)]')
_MOST_WORDS = 4


def given_name_first(name: str) -> str:
    """ "Aldric, Prince of Karn" and "Tom Ash, Jr." are left as they are."""
    parts = [part.strip() for part in name.split(",")]
    suffix = parts.pop() if len(parts) > 1 and _SUFFIX.fullmatch(parts[-1]) else ""
    if len(parts) != 2:
        return name
    surname, given = parts[0].split(), _NICKNAME.sub("", parts[1]).split()
    if not (_is_name(surname) and _is_name(given)) or given[0].lower() == "the":
        return name
    if given[0].lower().rstrip(".") in TITLES and any(word.islower() for word in given):
        return name
    # "Nessa Harrow, Ferrywoman" has a whole name first, and "Lloyd George, David" has not.
    is_one_surname = sum(word.lower() not in PARTICLES for word in surname) <= 1 or parts[0].isupper()
    if not is_one_surname and given[0].lower() not in GIVEN_NAMES:
        return name
    family = parts[0].title() if parts[0].isupper() and not parts[1].isupper() else parts[0]
    return " ".join(filter(None, [parts[1], family, suffix]))


def _is_name(words: list[str]) -> bool:
    capitalised = [word for word in words if not word.islower()]
    others = (word for word in words if word.islower())
    is_spelled_so = all(word[0].isalpha() for word in capitalised) and all(
        word in PARTICLES and word not in ("of", "the") for word in others
    )
    return 0 < len(capitalised) <= _MOST_WORDS and is_spelled_so
