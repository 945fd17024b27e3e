"""A reader whose statements a test dictates. Names, mentions and speech are the real reader's."""

from dataclasses import dataclass

from kg.model.ids import content_id
from kg.model.reading import ReadClaim, ReadExcerpt, Statement, Voice
from kg.model.text import paragraph_spans, sentence_spans
from kg.model.vocabulary import Category
from kg.reading import pipeline

_READ = pipeline.read


@dataclass(frozen=True)
class Finds:
    """Wherever the text has `words`: a statement, or with no `text` an excerpt. It quotes their sentence."""

    subject: str
    words: str
    text: str | None = None
    category: str = "other"
    attribute: str | None = None
    value: str | None = None
    other: str | None = None
    weight: float = 0.5
    voice: Voice = Voice.NARRATED
    by: str | None = None
    # A shorter stretch to quote.
    quote: str | None = None


def use_reader(monkeypatch, *finds):
    """Each list of finds is another version of the reader."""

    def read(scenes, **options):
        reading = _READ(scenes, **options)
        keys = {name: key for key, entity in reading.entities.items() for name in entity.names}
        for scene, found in zip(scenes, reading.scenes, strict=True):
            made = [_made(one, scene.text, keys) for one in finds if one.words in scene.text]
            found.claims = [one for one in made if isinstance(one, ReadClaim)]
            found.excerpts = [one for one in made if isinstance(one, ReadExcerpt)]
        return reading

    monkeypatch.setattr(pipeline, "read", read)
    monkeypatch.setattr(pipeline, "VERSION", content_id("test", finds))


def _made(finds, text, keys):
    start = text.index(finds.words)
    words = (start, start + len(finds.words))
    sentences = (span for paragraph in paragraph_spans(text) for span in sentence_spans(text, paragraph))
    span = next(span for span in sentences if start < span[1])
    if finds.quote:
        span = (text.index(finds.quote), text.index(finds.quote) + len(finds.quote))
    subject, category = keys[finds.subject], Category(finds.category)
    if finds.text is None:
        return ReadExcerpt(subject, category, *span, words, finds.weight)
    return ReadClaim(
        subject,
        Statement(finds.text, category, finds.attribute, finds.value),
        *span,
        mention=start,
        other=finds.other and keys[finds.other],
        voice=finds.voice,
        by=finds.by and keys[finds.by],
        weight=finds.weight,
        words=words,
    )
