"""The word lists that the rules use."""

from collections.abc import Iterable


def either(words: Iterable[str]) -> str:
    """A pattern for any one of the words."""
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(text: str) -> dict[str, frozenset[str]]:
    """From "a b: x y; c: z", where a and b each stand for x and y."""
    rows = (row.split(":") for row in text.split(";"))
    return {word: _words(meanings) for heads, meanings in rows for word in heads.split()}


# Each colour word, with the plain colours that a writer might also call it. Two clash if they share none.
SHADES = _table(
    """red ginger crimson scarlet copper: red; auburn russet chestnut: red brown; brown chocolate: brown;
    black raven jet ebony: black; blond flaxen yellow: yellow; gold golden: yellow gold;
    sandy tawny honey: yellow brown red; amber: gold brown; hazel: brown green gold;
    green emerald jade: green; blue sapphire azure: blue; turquoise teal: blue green; violet: purple blue;
    purple lilac: purple; grey slate: grey; silver white: grey white; platinum: white yellow; pink: pink;
    orange: red gold; navy indigo: blue; maroon burgundy: red purple brown; mauve: purple pink;
    cream beige: white yellow brown; khaki: brown green yellow"""
)
# These say only how light a thing is, and give way to a colour beside them: "dark blue".
TONES = {
    "hair": _table("dark: black brown red; fair pale light: yellow white grey red brown"),
    "eyes": _table("dark: black brown grey blue green purple; pale light: blue grey green gold white brown"),
}
SIDES = _words("left right north south east west northern southern eastern western upper lower")

# Each word for a relative, with the exact ties that it may mean.
TIES = _table(
    """father: father; mother: mother; parent: father mother; son: son; daughter: daughter;
    child: son daughter; brother: brother; sister: sister; sibling twin: brother sister; husband: husband;
    wife: wife; spouse: husband wife; widow: wife; widower: husband; uncle: uncle; aunt: aunt;
    nephew: nephew; niece: niece; grandfather: grandfather; grandmother: grandmother; grandson: grandson;
    granddaughter: granddaughter; grandparent: grandfather grandmother; grandchild: grandson granddaughter;
    cousin: cousin husband wife"""
)
KIN = rf"(?:step-?|half-|great-|foster-|god)?(?:{either(TIES)})(?:-in-law)?"
EITHER_SEX = {
    word: neutral
    for neutral in ("parent", "child", "sibling", "spouse", "grandparent", "grandchild")
    for word in TIES[neutral]
}
SENIORITY = "elder|older|younger|eldest|oldest|youngest|little|big|twin|only"

BODY = _words(
    """eye ear cheek brow eyebrow temple hand arm wrist shoulder finger thumb leg knee ankle foot toe hip
    thigh forearm palm jaw head horn wing tail hair skin face nose beard voice neck chin lip back"""
)
LASTING_MARK = r"scar|birthmark|tattoo|mole|brand|missing|lost|blind|deaf|lame|limp|patch|wooden|glass|hook"
# What there is a fixed number of, unlike coins or horses.
FIXED_IN_NUMBER = BODY | _words("feet moon sun tower gate storey floor spire mast blade cousin uncle aunt")
PEOPLES = _table(
    """human: human; elf elven elvish: elf; dwarf dwarven dwarvish: dwarf; orc: orc; goblin: goblin;
    troll: troll; gnome: gnome; halfling: halfling; dragon: dragon; fairy faerie: fairy; centaur: centaur;
    mermaid merman: merfolk; robot android: machine; cat: cat; dog: dog; horse: horse"""
)
MATERIALS = _table(
    """iron steel: iron; gold: gold; silver: silver; bronze brass copper: copper; glass crystal: glass;
    tin pewter aluminium aluminum: tin; wood oak ash yew pine timber walnut mahogany teak cedar: wood;
    stone granite marble: stone; obsidian: glass stone; brick clay china porcelain: clay; concrete: concrete;
    bone ivory horn: bone; leather: leather; plastic: plastic; wool: wool; silk: silk;
    cotton linen canvas: cotton"""
)
HAIR_TEXTURES = _table("straight: straight; curly frizzy: curly; wavy: straight curly")
SKILL_LEVELS = _table(
    "poor bad terrible hopeless dreadful: poor; good strong excellent expert skilled fine: good"
)
MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
WEEKDAYS = _words("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
SEASONS = _table("spring: spring; summer midsummer: summer; autumn fall: autumn; winter midwinter: winter")
TITLES = _words("mr mrs miss ms dr sir lord lady king queen prince princess captain saint st the of")

# Words that keep a statement from being plainly so.
HEDGES = _words(
    """want wants wanted wish wishes hope hopes dreams plans intends tries tried trying claims claimed
    pretends pretended pretending poses posing disguised seems seemed appears rumoured rumored reputed said
    supposed supposedly alleged allegedly accused suspected believes thinks almost nearly may might would
    will should must perhaps possibly probably if unless false fake future aspiring honorary learning
    training"""
)
# Words that tie a statement to some occasions.
OCCASIONS = _words(
    """when whenever while until till now today tonight sometimes occasionally temporarily briefly currently
    still yet anymore dyed dyes disguise wig turn turns turned become becomes became during except
    without"""
)
PASSING_STATES = _words(
    """angry happy sad glad pleased tired weary hungry thirsty sleepy asleep awake drunk sober ill sick well
    hurt wounded cold warm wet ready busy alone sure certain surprised worried nervous anxious calm upset
    bored excited satisfied comfortable present home here there armed safe free sorry aware money time
    idea"""
)
# Adjectives that describe a thing and leave it what it is, unlike those of "high priest" or "broken sword".
DESCRIBING = (
    frozenset(SHADES)
    | frozenset(MATERIALS)
    | _words(
        """very quite rather extremely really long short small large big little tiny huge tall thin thick deep
    heavy narrow wide broad round sharp curly straight wavy bright dark pale faint jagged crooked young new
    ancient fine plain simple beautiful handsome pretty ugly elegant wooden rich wealthy famous renowned
    skilled skilful talented gifted experienced expert excellent good strong powerful loyal faithful trusted
    close dear devout keen local village royal slight pet left right"""
    )
)
