"""Which way each feature is known to point. With so few slips to learn from, a fit would get many wrong."""


def _names(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",")]


_FOR = _names(
    """a fact, a skill, act by name, alike, alive, both hurt, both mark, both of origin, both say so,
    cannot, contradiction, death by name, death is sure, denial is short, denies it, dies, does it, ended,
    few statements, hair or eyes, has only one, implied, in the name's clause, is an object, is news,
    is unknown, lasting, least weight, limit is stated, manners differ, modifiers agree, most weight, near,
    never, rare name, rare pronouns, rare verb, reader sees an ending, same doer, same object, same opening,
    same other time, same owner, same part, same thing, same verb, says the news, secret, share of words,
    shared words, solid, some owner, some sign of an end, someone uses it, speaks, sure contradiction,
    verb ends, younger than before, younger than the years allow"""
)
_AGAINST = _names(
    """another between, another has it, as a corpse, backstory, both pick one out, changed,
    changes by itself, clothing, death is spoken, denial is subordinate, doubtful in a long book,
    ending is of any, excerpt, far apart in size, from afar, gained over years, guessed, guesses,
    in a scene of the death, later is indefinite, later scenes, learned before, learns between, length,
    many acts, may have been gained,
    may be some only, modifiers differ, named between, negated, not until then, noun uses,
    older in a long book, one is of another time, one is plural, only one is a birth, other doer,
    other noun, other object, other owner, other verb, others of its kind, plural, regained, remembered,
    said to live, several values, small numbers, someone else is near, spoken, subordinate, supposed,
    teller had it from them, unreal, years pass"""
)
# 1 for a feature that makes a slip likelier, and -1 for one that makes it less likely.
DIRECTIONS = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
# Novels have too few planted slips to show how much their length counts against a pair. It is at least this.
LEAST_WEIGHTS = {"length": 1.0, "doubtful in a long book": 1.5, "may be some only": 1.0}
