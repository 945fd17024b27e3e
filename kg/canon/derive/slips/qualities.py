"""A thing with two colours or two materials, and a mark or an injury on two sides."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import (
    Answers,
    DetailPair,
    Features,
    needed,
    pairs_by_key,
)
from kg.judges.lexicon import BODY, MATERIALS, SHADES
from kg.judges.probes import Entails, Near, Probe, Prober
from kg.model.details import Aspect, Cue
from kg.runtime.memo import Uncompared, memoize_each

_MEANINGS = {Aspect.COLOUR: SHADES, Aspect.MATERIAL: MATERIALS}
_OF_THE_BODY = BODY | {"tooth", "lash", "moustache", "whisker", "complexion", "mouth", "throat"}
# The least cosine of two nouns that may name one thing: "bike" and "bicycle".
_SAME_THING = 0.55


def clashing_qualities(story: DetailedStory) -> Iterator[DetailPair]:
    for aspect, table in _MEANINGS.items():
        alike: dict[Hashable, list[Detail]] = defaultdict(list)
        for detail in story.of(aspect):
            alike[detail.read.noun, detail.read.values].append(detail)
        for a, b in pairs_by_key(filter(_is_lasting, story.of(aspect)), _keys):
            ours, theirs = ({shade for value in one.read.values for shade in table[value]} for one in (a, b))
            if ours.isdisjoint(theirs) and not _has_aged(story, a, b) and _may_be_one_thing(story, a, b):
                # Where the text would tell of the change, if there was one.
                first = next(one for one in alike[b.read.noun, b.read.values] if one.when >= a.when)
                if not any(map(_is_change, (b, first))) and not (a.read.noun in BODY and _is_change(a)):
                    yield _Qualities(story, aspect.value, a, b, first)
    for a, b in pairs_by_key(story.of(Aspect.SIDE), lambda one: [one.owner or one.read.noun]):
        if a.read.noun == b.read.noun or not BODY.isdisjoint((a.read.noun, b.read.noun)):
            yield _Sides(story, "side", a, b)


def _is_lasting(detail: Detail) -> bool:
    """Not a wished-for colour, nor that of sore eyes."""
    is_sore = detail.read.noun == "eye" and detail.value in ("red", "pink")
    return not is_sore and not (
        detail.has(Cue.UNREAL, Cue.NEGATED) and detail.has(Cue.ASSERTED, Cue.INDEFINITE)
    )


def _keys(detail: Detail) -> Iterator[Hashable]:
    if detail.owner:
        yield detail.owner, detail.read.noun
    if detail.read.noun not in _OF_THE_BODY:
        yield detail.read.noun
        yield from (("entity", key) for key in (detail.thing, detail.owner or detail.doer) if key)


def _holder(detail: Detail) -> str | None:
    """Its owner, or who brings it into the story: "Mara drove a red car"."""
    return detail.owner or (detail.doer if detail.read.cues >= {Cue.OBJECT, Cue.INDEFINITE} else None)


def _may_be_one_thing(story: DetailedStory, a: Detail, b: Detail) -> bool:
    if a.thing and a.thing == b.thing:
        return True
    if len({_holder(a), _holder(b)} - {None}) > 1:
        return False
    nouns = a.read.noun, b.read.noun
    return nouns[0] == nouns[1] or _cosine(nouns, Uncompared(story.prober)) >= _SAME_THING


@memoize_each
def _cosine(nouns: tuple[str, str], prober: Uncompared[Prober]) -> float:
    return prober.value.cosines(nouns[0], nouns[1:])[0]


def _is_change(detail: Detail) -> bool:
    return detail.has(Cue.CHANGING) or "new" in detail.read.modifiers


def _has_aged(story: DetailedStory, a: Detail, b: Detail) -> bool:
    is_grey = b.read.noun in BODY and "grey" in SHADES.get(b.value, ())
    return is_grey and story.years_between(a.when, b.when) > 0


def _is(detail: Detail, noun: str) -> str:
    """ "eyes are green", "cup is made of tin"."""
    value = f"made of {detail.value}" if detail.read.aspect is Aspect.MATERIAL else detail.value
    return f"{noun}s are {value}" if detail.has(Cue.PLURAL) or noun == "eye" else f"{noun} is {value}"


@dataclass(eq=False)
class _Qualities(DetailPair):
    first_with_later_value: Detail

    def features(self) -> Features:
        return (
            super().features()
            | self.noun_features()
            | {
                "hair or eyes": self.earlier.read.noun in ("hair", "eye", "beard"),
                "several values": any(len(one.read.values) > 1 for one in self.both),
                "some owner": self.owner is not None,
                # "The blue jug" and "the brown jug" are told apart by their colours.
                "both pick one out": 2
                * (not self.owner and not any(one.has(Cue.ASSERTED, Cue.GUESSED) for one in self.both)),
            }
        )

    def probes(self) -> dict[str, Probe]:
        a, b, noun = self.earlier, self.later, self.later.read.noun
        return {
            "earlier says so": Entails(a.sentence_text(), f"The {_is(a, a.read.noun)}."),
            "later says so": Entails(b.sentence_text(), f"The {_is(b, noun)}."),
            "changed": Near(self.first_with_later_value.read.verb, ("paint", "dye", "replace")),
            "clothing": Near(noun, ("clothing", "dress", "gown", "shirt", "suit", "coat", "hat")),
            "changes by itself": Near(noun, ("sky", "light", "water", "face", "leaves", "flower")),
        }

    def answered(self, answers: Answers) -> Features:
        rest = {
            name: -needed(1 - value) / 2 for name, value in answers.items() if not name.endswith("says so")
        }
        return rest | {"both say so": min(answers["earlier says so"], answers["later says so"])}

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        noun, entity = self.earlier.read.noun, self.owner or self.earlier.thing or self.later.thing
        whose = f"{self.story.name(self.owner)}'s" if self.owner else "The"
        sides = (f"{whose} {_is(one, noun)}" for one in self.both)
        is_itself = entity is not None and not self.owner
        return self.differing(entity, self.check if is_itself else f"{noun} {self.check}", sides, confidence)


@dataclass(eq=False)
class _Sides(DetailPair):
    def features(self) -> Features:
        a, b = self.earlier.read, self.later.read
        return super().features() | {"other noun": a.noun != b.noun, "of the body": a.noun in BODY}

    def probes(self) -> dict[str, Probe]:
        a, b = (one.sentence_text() for one in self.both)
        marks = ("scar", "wound", "injury", "broken", "bandage", "tattoo", "missing", "lame", "ache")
        hurt = f"{SOMEONE} has an injury or a mark."
        return {
            "earlier mark": Near(a, marks),
            "later mark": Near(b, marks),
            "earlier hurt": Entails(a, hurt),
            "later hurt": Entails(b, hurt),
            "same part": Near(self.earlier.read.noun, (self.later.read.noun,)),
        }

    def answered(self, answers: Answers) -> Features:
        return {
            "both mark": needed(
                min(max(answers[f"{n} mark"], answers[f"{n} hurt"]) for n in ("earlier", "later"))
            )
            / 2,
            "both hurt": min(answers["earlier hurt"], answers["later hurt"]),
            "same part": answers["same part"],
        }

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        matter = (
            "side of the body" if self.earlier.read.noun in BODY else f"side of the {self.earlier.read.noun}"
        )
        sides = (f"The {one.value} {one.read.noun}" for one in self.both)
        return self.differing(self.owner, matter, sides, confidence)
