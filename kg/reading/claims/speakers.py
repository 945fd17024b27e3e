"""Which speakers are sure enough to be credited with a claim, and to be its "I"."""

from collections import Counter

from kg.model.reading import MentionKind, SpeechKind
from kg.reading.book import Scene
from kg.reading.discourse.words import FIRST_PERSON, SECOND_PERSON

# How many quoted spans on either side show who is in a conversation.
_CONVERSATION = 6
# Turn-taking slips, so it is trusted for only so many turns from a speech tag.
_TURNS_FROM_TAG = 4
_YOUS_OF_A_LETTER = 2  # in one paragraph
_INNER_MARKS = {"‘": "’", "“": "”", '"': '"', "'": "'"}


class Speakers:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._crowded = _crowded_speech(scene)
        self._retold = _retold_tokens(scene)
        # The indexes of quoted spans.
        self.tagged = _tagged_speech(scene)
        self._unsure = (self._crowded | _far_from_tags(scene, self.tagged)) - self.tagged

    def is_sure(self, token_index: int) -> bool:
        return token_index not in self._retold and self._scene.speech_at[token_index] not in self._unsure

    def doubtful_tokens(self) -> set[int]:
        """The indexes of each "I" and "you" that might be someone else."""
        scene = self._scene
        named = {
            (span, mention.entity)
            for index, span in scene.speech_at.items()
            if (mention := scene.mention_at.get(index)) and mention.kind is MentionKind.NAME
        }
        doubtful = _unmarked_letters(scene)
        for index, span in scene.speech_at.items():
            word = scene.parsed.tokens[index].lower
            is_addressed = (span, scene.found.speech[span].addressee) in named
            is_anyone = index in self._retold or (span in self._crowded and not is_addressed)
            if (word in FIRST_PERSON and not self.is_sure(index)) or (
                word in SECOND_PERSON and (is_anyone or _follows_anothers_name(scene, index))
            ):
                doubtful.add(index)
        return doubtful


def _follows_anothers_name(scene: Scene, index: int) -> bool:
    """In "Tam, you are a smith" the speaker turns to Tam, whoever the rest is said to."""
    you, name = scene.mention_at.get(index), scene.mention_at.get(index - 2)
    is_called = (
        name is not None and name.kind is MentionKind.NAME and scene.parsed.tokens[index - 1].text == ","
    )
    return bool(is_called and you and name and you.entity != name.entity)


def _tagged_speech(scene: Scene) -> set[int]:
    """The quoted spans whose speaker is a subject in the narration of the same paragraph."""
    subjects = {
        (token.sentence.paragraph, mention.entity)
        for index, mention in scene.mention_at.items()
        if index not in scene.speech_at and (token := scene.parsed.tokens[index]).head.pos == "VERB"
        # "Said the other" is itself a guess.
        if token.lower != "other"
        if token.dep == "nsubj" or token.head.index == index - 1 or token.head.lemma == "say"
    }
    return {
        span
        for index, span in scene.speech_at.items()
        if (scene.parsed.tokens[index].sentence.paragraph, scene.found.speech[span].speaker) in subjects
    }


def _crowded_speech(scene: Scene) -> set[int]:
    """The quoted spans near which more than two people talk, so that turns say little."""
    speakers = [speech.speaker for speech in scene.found.speech]
    return {
        index
        for index in range(len(speakers))
        if scene.found.speech[index].kind is SpeechKind.SPOKEN
        and len(set(speakers[max(0, index - _CONVERSATION) : index + _CONVERSATION + 1])) > 2
    }


def _far_from_tags(scene: Scene, tagged: set[int]) -> set[int]:
    """The quoted spans deep in a run of untagged turns. A script has no tags and names every speaker."""
    speech = scene.found.speech
    turns = [0]
    for index in range(1, len(speech)):
        turns.append(turns[-1] + (speech[index].speaker != speech[index - 1].speaker))
    reach = range(-_TURNS_FROM_TAG, _TURNS_FROM_TAG + 1)
    near = {turns[index] + step for index in tagged for step in reach}
    spoken = (index for index, span in enumerate(speech) if span.kind is SpeechKind.SPOKEN)
    is_guessed = bool(tagged) and scene.voices.speech is None and scene.voices.author is None
    return {index for index in spoken if is_guessed and turns[index] not in near}


def _unmarked_letters(scene: Scene) -> set[int]:
    """Narration that keeps saying "you" may be someone's letter, and its "I" may not be the narrator."""
    if scene.voices.author:
        return set()
    narration = [token for token in scene.parsed.tokens if token.index not in scene.speech_at]
    yous = Counter(token.sentence.paragraph for token in narration if token.lower in SECOND_PERSON)
    return {
        token.index
        for token in narration
        if token.lower in FIRST_PERSON and yous[token.sentence.paragraph] >= _YOUS_OF_A_LETTER
    }


def _retold_tokens(scene: Scene) -> set[int]:
    """The words that a speaker quotes from someone else, as in a tale within the tale."""
    retold = set()
    text = scene.parsed.text
    current = closing = None
    for index, span in sorted(scene.speech_at.items()):
        token = scene.parsed.tokens[index]
        if span != current:
            current, closing = span, None
        before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
        if closing is None and not before.isalnum() and after.isupper():
            closing = _INNER_MARKS.get(token.text)
        elif token.text == closing and not after.isalpha():
            closing = None
        elif closing:
            retold.add(index)
    return retold
