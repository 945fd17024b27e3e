"""The stems by which text is searched. They are stored, so a change here needs a migration."""

from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

from kg.judges.verbs import IRREGULAR_FORMS
from kg.model.text import words

_STEMMER = SnowballStemmer("english")
_LONGEST = 60
_STOP_WORDS = frozenset(
    """a about after am an and any are as at be been being but by can could d did do does for from had has
    have he her hers him his how i if in into is it its ll m me my of on or our re s she should so t than
    that the their them then there these they this those to us ve very was we were what when where which who
    whom whose why with would you your""".split()
)
# Forms that the stemmer leaves apart, though a writer searching for one means all.
_RELATED = """die dead death dying; marry marriage wed wedding; bear born birth; steal theft; child children;
    wife wives; betray betrayal; propose proposal; grey gray; colour color"""
_VERBS = """steal give take go hide lose find tell write break burn leave run flee fall fight shoot slay
    sell buy sink speak"""
_FAMILIES = [*map(str.split, _RELATED.split(";")), *(IRREGULAR_FORMS[verb] for verb in _VERBS.split())]
_HEADS = {_STEMMER.stem_word(form): _STEMMER.stem_word(forms[0]) for forms in _FAMILIES for form in forms}


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    root = _STEMMER.stem_word(word[:_LONGEST])
    return str(_HEADS.get(root, root))


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in _STOP_WORDS]


def term_line(text: str) -> str:
    """Padded, so that Cypher finds a whole term with CONTAINS."""
    return f" {' '.join(terms(text))} "


# They give a sentence its polarity or its mood. A search would gain nothing by them.
FUNCTION_TERMS = frozenset(
    terms("not no never nor cannot don doesn didn isn wasn hasn couldn may might must shall up out off")
)
