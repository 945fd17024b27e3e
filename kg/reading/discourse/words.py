"""The English words by which people are referred to, and by which they speak."""

from kg.model import names
from kg.reading.cast import lexicon

FEMALE, MALE = names.FEMALE, names.MALE


def _gendered(female: str, male: str, either: str = "") -> dict[str, str | None]:
    groups = ((female, FEMALE), (male, MALE), (either, None))
    return {word: gender for words, gender in groups for word in words.split()}


# Nouns that say little more than "he" or "she" does.
PLAIN_NOUNS = _gendered(
    "woman girl lady lass maiden damsel ladyship",
    "man boy gentleman lad fellow chap guy youth lordship",
    "child kid person creature figure other latter former voice",
)
# Nouns that place someone by who they are to another.
RELATION_NOUNS = _gendered(
    """mother mamma mama mum mom mummy mommy ma daughter sister wife aunt auntie niece grandmother grandma
    granny granddaughter stepmother stepdaughter bride widow mistress girlfriend hostess fiancee""",
    """father papa dad daddy pa son brother husband uncle nephew grandfather grandpa grandson stepfather
    stepson master boyfriend host fiance""",
    """cousin parent friend companion neighbour neighbor lover partner colleague comrade enemy rival opponent
    guest visitor guardian employer boss pupil apprentice assistant mentor twin baby captor""",
)
_OCCUPATIONS = _gendered(
    """baroness actress barmaid heroine spinster matron dame""",
    """squire parson bishop sergeant colonel schoolmaster headmaster hero bachelor valet""",
    "",
)
PERSON_NOUNS = (
    dict.fromkeys(lexicon.PERSON_NOUNS) | _OCCUPATIONS | lexicon.NOUN_GENDERS | PLAIN_NOUNS | RELATION_NOUNS
)
# What a speaker may call their listener in place of a name.
TERMS_OF_ADDRESS = (
    RELATION_NOUNS
    | _gendered(
        "madam madame ma'am mademoiselle miss lady girl woman",
        "sir monsieur mister lord boy man lad fellow chap",
    )
    | {"child": None}
)
SAME_RELATION = {
    word: words.split()[0]
    for words in (
        "mother mamma mama mum mom mummy mommy momma ma mam mammy maman",
        "father papa dad daddy pa da pop pap poppa",
        "grandmother grandma granny gran nana grandmamma grandmama",
        "grandfather grandpa grandad granddad gramps grandpapa",
        "aunt auntie aunty",
        "sister sis",
        "wife bride",
        "husband bridegroom",
    )
    for word in words.split()
}
# Nouns whose owner is the real actor: in "Her eyes narrowed" it is she who acts.
PERSONAL_PARTS = frozenset(
    """eye face voice tone hand mouth lip brow eyebrow head smile expression gaze cheek finger
    jaw shoulder heart answer reply comment remark response retort verdict word question
    thought look manner grin""".split()
)

# The same speaker goes on.
RESUMING_VERBS = frozenset("continue add resume pursue proceed conclude finish".split())
# Someone else spoke last.
ANSWERING_VERBS = frozenset(
    "answer reply respond retort rejoin return interrupt interpose agree assent echo object protest".split()
)
# These may be a whole turn in a conversation, or only begin one.
SILENT_ANSWERS = frozenset("nod shake shrug bow listen wait".split())
THINKING_VERBS = frozenset("think wonder reflect ponder".split())
WHISPERING_VERBS = frozenset("whisper mouth".split())
SPEECH_VERBS = (
    RESUMING_VERBS
    | ANSWERING_VERBS
    | THINKING_VERBS
    | WHISPERING_VERBS
    | frozenset(
        """say ask cry exclaim shout call yell scream shriek roar bellow murmur mutter mumble speak
        tell remark observe repeat begin demand inquire enquire query question suggest explain
        declare announce insist admit confess plead beg urge warn promise offer order command
        snap growl snarl hiss bark grumble groan moan sigh gasp sob wail stammer stutter falter
        breathe drawl sneer scoff tease muse venture persist counter concede correct comment
        note state assure remind interject ejaculate sing accost address greet chant recite read
        write blurt croak grunt whimper whine implore entreat complain""".split()
    )
)


def gender_of(noun: str) -> str | None:
    if noun in PERSON_NOUNS or noun.endswith(("human", "talisman", "ottoman", "shaman")):
        return PERSON_NOUNS.get(noun)
    return (
        FEMALE if noun.endswith(("woman", FEMALE)) else MALE if noun.endswith("man") or noun == MALE else None
    )
