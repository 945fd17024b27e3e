"""The forms of English verbs."""

import re

IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in """
    be:was bear:bore beat:beat become:became begin:began bind:bound bite:bit break:broke bring:brought
    build:built buy:bought cast:cast catch:caught choose:chose come:came creep:crept cut:cut do:did draw:drew
    drink:drank drive:drove dwell:dwelt eat:ate fall:fell feel:felt fight:fought find:found flee:fled fly:flew
    forget:forgot forgive:forgave forsake:forsook get:got give:gave go:went grow:grew have:had hear:heard
    hide:hid hit:hit hold:held hurt:hurt keep:kept know:knew lay:laid lead:led leave:left lend:lent let:let
    lie:lay light:lit lose:lost make:made meet:met overthrow:overthrew pay:paid put:put quit:quit read:read
    rebuild:rebuilt ride:rode rise:rose run:ran say:said see:saw seek:sought sell:sold send:sent set:set
    shoot:shot shut:shut sing:sang sink:sank sit:sat slay:slew sleep:slept speak:spoke spend:spent stand:stood
    steal:stole stride:strode strike:struck swear:swore swim:swam take:took teach:taught tear:tore tell:told
    think:thought throw:threw thrust:thrust understand:understood wake:woke wear:wore win:won write:wrote
    blow:blew shake:shook freeze:froze ring:rang withdraw:withdrew mistake:mistook undertake:undertook
    kidnap:kidnapped expel:expelled travel:travelled commit:committed admit:admitted
    """.split()
)
_PARTICIPLES = dict(
    pair.split(":")
    for pair in """
    bear:borne beat:beaten break:broken choose:chosen do:done draw:drawn drink:drunk drive:driven eat:eaten
    fly:flown forget:forgotten give:given hide:hidden know:known ride:ridden ring:rung see:seen sing:sung
    slay:slain speak:spoken steal:stolen take:taken throw:thrown wake:woken wear:worn write:written
    """.split()
)
_ENDS_IN_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_DOUBLES_ITS_END = re.compile(r"^[^aeiou]*[aeiou][^aeiouwxy]$")


def third_person(lemma: str) -> str:
    if lemma in ("be", "have"):
        return "is" if lemma == "be" else "has"
    if _ENDS_IN_CONSONANT_Y.search(lemma):
        return f"{lemma[:-1]}ies"
    return lemma + ("es" if lemma.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def past(lemma: str) -> str:
    if lemma in IRREGULAR_PAST:
        return IRREGULAR_PAST[lemma]
    if _ENDS_IN_CONSONANT_Y.search(lemma):
        return f"{lemma[:-1]}ied"
    if _DOUBLES_ITS_END.match(lemma):
        return f"{lemma}{lemma[-1]}ed"
    return f"{lemma.removesuffix('e')}ed"


def participle(lemma: str) -> str:
    return _PARTICIPLES.get(lemma) or past(lemma)
