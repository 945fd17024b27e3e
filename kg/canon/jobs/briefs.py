"""Gather from the bible what a model is told along with each scene."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.bible import Bible
from kg.canon.derive.cast import CastMember
from kg.canon.derive.timeline import TimedSpan
from kg.judges.llm.brief import EarlierScene, EarlierStatement, KnownName, SceneBrief, with_names_of
from kg.judges.llm.name_words import NameWords
from kg.model.findings import SceneFinding, scene_digest
from kg.model.moments import end_of
from kg.model.reading import SpeechKind, Voice
from kg.model.text import words
from kg.model.vocabulary import Attribute

# A fact that weighs less is a small detail.
_LEAST_WEIGHT = 0.3
_OPENING_WORDS = 7


class Briefs:
    """A brief has only what the reader has been told by the scene's end, and none of the author's notes."""

    def __init__(self, bible: Bible) -> None:
        self._uncorrected = bible.uncorrected
        self._scenes, self._cast = bible.checked.scenes, bible.checked.cast
        self._identities = bible.checked.identities
        self._texts = [one.scene.text for one in self._scenes]
        self._digests = list(map(scene_digest, self._texts))
        names = (name for one in self._cast.members.values() for name in one.names)
        self._name_words = NameWords.of(names, self._texts)
        self._name_words_in = list(map(self._name_words.told_by, self._texts))
        self._stated: dict[int, list[EarlierStatement]] = defaultdict(list)
        for fact in bible.checked.facts:
            first, attribute = fact.first, fact.first.statement.attribute
            if (
                first.claim
                and first.span
                and first.claim.weight >= _LEAST_WEIGHT
                and attribute != Attribute.LOCATION
            ):
                index = first.span.scene.index
                subject = self._name(fact.subject, index)
                self._stated[index].append(EarlierStatement(subject, first.statement.text, bool(attribute)))

    def unread(self, findings: Iterable[SceneFinding]) -> list[int]:
        """The indexes of the scenes that none of these is of. Of scenes with the same text, the first."""
        read = {finding.digest for finding in findings}
        first = {digest: index for index, digest in reversed(list(enumerate(self._digests)))}
        unread = (index for digest, index in first.items() if digest not in read)
        return sorted(index for index in unread if words(self._texts[index]))

    def of(self, index: int, fresh: Sequence[SceneFinding] = ()) -> SceneBrief:
        """`fresh` are findings that the bible does not have yet."""
        scene, leads = self._scenes[index].scene, self._cast.routes.leads
        before = [
            n for n in range(index) if leads(TimedSpan(self._scenes[n].scene).told, TimedSpan(scene).told)
        ]
        by_digest = {finding.digest: finding for finding in fresh}
        found = {n: finding for n in before if (finding := by_digest.get(self._digests[n]))}
        names = with_names_of(list(self._names([*before, index])), found.values())
        return SceneBrief(
            scene.text,
            names,
            [
                EarlierScene.of(found[n], self._texts[n], self._uncorrected[n].speech)
                if n in found
                else EarlierScene(self._scenes[n].summary, self._stated[n])
                for n in before
            ],
            list(self._draft(index)),
            [self._texts[n] for n in before],
            self._name_words.without(key for n in (*before, index) for key in self._name_words_in[n]),
            self._uncorrected[index].speech,
        )

    def _names(self, indexes: Sequence[int]) -> Iterator[KnownName]:
        end, routes = end_of(self._scenes[indexes[-1]].scene.order), self._cast.routes
        uses = Counter(who for index in indexes for _, _, who in self._scenes[index].mentions)
        alike: dict[str, list[CastMember]] = defaultdict(list)
        for key, _ in uses.most_common():
            survivor = self._identities.survivor(key)
            is_revealed = self._identities.revealed(key, survivor) <= end
            alike[survivor if is_revealed else key].append(self._cast.members[key])
        for members in alike.values():
            names = [
                name
                for one in members
                for name, use in one.names.items()
                if name in one.read_names and use.is_told_by(end, routes)
            ]
            if names:
                yield KnownName(members[0].type, tuple(dict.fromkeys(names)))

    def _draft(self, index: int) -> Iterator[tuple[int, str]]:
        own, text = self._uncorrected[index], self._texts[index]
        for claim in own.claims:
            if claim.voice is not Voice.BELIEVED and (subject := self._cast.id_of(claim.subject)):
                note = " (in dialogue)" if claim.voice is Voice.SAID else ""
                yield claim.start, f"{self._name(subject, index)}: {claim.statement.text}{note}"
        for line in own.speech:
            if line.kind is SpeechKind.SPOKEN and (line.guessed or not line.speaker):
                speaker = self._cast.id_of(line.speaker)
                opening = " ".join(text[line.start : line.end].split()[:_OPENING_WORDS])
                yield (
                    line.start,
                    f"Said by {self._name(speaker, index) if speaker else 'nobody known'}: {opening}",
                )

    def _name(self, entity: str, index: int) -> str:
        return self._cast.members[entity].name_at(end_of(self._scenes[index].scene.order), self._cast.routes)
