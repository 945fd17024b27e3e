"""The English words by which people are referred to, and by which they speak."""

FEMALE, MALE = "female", "male"


def _gendered(female: str, male: str, either: str = "") -> dict[str, str | None]:
    groups = ((female, FEMALE), (male, MALE), (either, None))
    return {word: gender for words, gender in groups for word in words.split()}


THIRD_PERSON = _gendered("she her hers herself", "he him his himself")
FIRST_PERSON = frozenset("i me my mine myself".split())
SECOND_PERSON = frozenset("you your yours yourself thou thee thy thine thyself".split())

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
PERSON_NOUNS = (
    PLAIN_NOUNS
    | RELATION_NOUNS
    | _gendered(
        """queen princess duchess countess baroness empress witch sorceress priestess nun maid housemaid
        housekeeper landlady governess waitress actress barmaid goddess heroine spinster matron dame""",
        """king prince duke baron earl emperor lord wizard priest monk knight squire butler footman
        landlord waiter policeman clergyman vicar parson rector curate bishop coachman workman sergeant
        colonel schoolmaster headmaster barman fisherman horseman hero bachelor valet groom""",
        """stranger newcomer speaker doctor nurse surgeon physician lawyer judge coroner detective inspector
        constable officer soldier guard captain general lieutenant commander sailor mariner pilot driver
        servant cook clerk secretary teacher professor student scholar poet artist painter writer author
        merchant trader shopkeeper innkeeper keeper farmer miller smith blacksmith baker hunter thief beggar
        prisoner witness traveller traveler rider messenger leader chief chairman president mayor minister
        manager agent spy assassin warrior mage healer elf dwarf giant goblin orc troll vampire demon angel
        ghost dragon peasant villager porter attendant patient victim murderer killer intruder orphan""",
    )
)
STAND_IN_GENDERS = PERSON_NOUNS | {FEMALE: FEMALE, MALE: MALE}
# What a speaker may call their listener in place of a name.
TERMS_OF_ADDRESS = (
    RELATION_NOUNS
    | _gendered(
        "madam madame ma'am mademoiselle miss lady girl woman", "sir monsieur mister lord boy man lad"
    )
    | {"child": None}
)
SAME_RELATION = {
    word: words.split()[0]
    for words in (
        "mother mamma mama mum mom mummy mommy ma",
        "father papa dad daddy pa",
        "grandmother grandma granny",
        "grandfather grandpa",
        "aunt auntie",
    )
    for word in words.split()
}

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
        """say ask cry exclaim shout call yell scream shriek roar bellow murmur mutter mumble speak tell
        remark observe repeat begin demand inquire enquire query question suggest explain declare announce
        insist admit confess plead beg urge warn promise offer order command snap growl snarl hiss bark
        grumble groan moan sigh gasp sob wail stammer stutter falter breathe drawl sneer scoff tease muse
        venture persist counter concede correct comment note state assure remind interject ejaculate sing
        chant recite read write blurt croak grunt whimper whine implore entreat complain""".split()
    )
)
