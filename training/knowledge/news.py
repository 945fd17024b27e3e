"""Fit how much a segment matters as news: the labelled ones against all the others of their stories."""

from pathlib import Path

from kg.model.reading import SceneInput
from kg.reading.claims.context import SceneContext
from kg.reading.claims.newsworthiness import news_features
from kg.reading.claims.segments import cut_segments
from kg.reading.pipeline import resolved_book
from kg.reading.told_names import ToldNames
from training.knowledge.labels import plain, read_news
from training.knowledge.regression import fit_weights

_STRENGTH = 0.4


def fit_news(cache_folder: Path) -> dict[str, float]:
    features, labels = [], []
    for file, news in read_news().items():
        chapters = [text.partition("\n")[2] for text in file.read_text(encoding="utf-8").split("\n## ")[1:]]
        book = resolved_book(
            [SceneInput(text, n) for n, text in enumerate(chapters)], cache_folder=cache_folder
        )
        names, quotes = ToldNames(book), [quote for one in news for quote in one.quotes]
        for scene in book.scenes:
            context = SceneContext(scene, book.entities, names)
            for tokens, marks in cut_segments(context):
                text = plain(scene.parsed.text[tokens[0].start : tokens[-1].end])
                features.append(news_features(context, tokens, marks))
                labels.append(any(quote in text for quote in quotes))
    return fit_weights(features, labels, _STRENGTH)
