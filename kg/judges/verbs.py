"""The forms of English verbs, for text that has not been parsed."""

# The base form, the past tense, and the past participle where that differs.
_IRREGULAR = """become became; begin began begun; bend bent; bite bit bitten; blow blew blown;
    bear bore borne; break broke broken; bring brought; build built; burn burnt; buy bought; catch caught;
    choose chose chosen; cling clung; come came; creep crept; dig dug; do did done; draw drew drawn;
    drink drank drunk; drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt;
    fight fought; find found; flee fled; fling flung; fly flew flown; forget forgot forgotten; get got;
    give gave given; go went gone; grow grew grown; hang hung; have had; hear heard; hide hid hidden;
    hold held; keep kept; kneel knelt; know knew known; lay laid; lead led; lean leant; leap leapt;
    leave left; light lit; lose lost; make made; meet met; pay paid; ride rode ridden; ring rang rung;
    rise rose risen; run ran; say said; see saw seen; sell sold; send sent; shake shook shaken; shoot shot;
    sing sang sung; sink sank sunk; sit sat; slay slew slain; sleep slept; slide slid; speak spoke spoken;
    spend spent; spin spun; spit spat; spring sprang sprung; stand stood; steal stole stolen; stick stuck;
    stride strode; strike struck; swear swore sworn; sweep swept; swim swam swum; swing swung;
    take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown;
    wake woke woken; wear wore worn; weep wept; win won; write wrote written"""

IRREGULAR_FORMS = {forms[0]: tuple(forms) for forms in map(str.split, _IRREGULAR.split(";"))}
PAST_PARTICIPLES = frozenset(forms[-1] for forms in IRREGULAR_FORMS.values()) | {"been"}
_PAST_TENSES = frozenset(forms[1] for forms in IRREGULAR_FORMS.values()) | {"was", "were", "could"}
_NOT_PAST = frozenset("red bed indeed hundred sacred naked wicked beloved need seed shed sled".split())


def is_past(word: str) -> bool:
    return word in _PAST_TENSES or (word.endswith("ed") and word.islower() and word not in _NOT_PAST)


def third_person(base: str) -> str:
    """The present tense after "she", of any verb but "be"."""
    if base == "have":
        return "has"
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return f"{base[:-1]}ies"
    return f"{base}es" if base.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{base}s"
