"""Fit the cue, news and telling models to cues.txt and news.txt, and write their weights."""

from pathlib import Path

import kg
from kg.canon.knowledge import judging, shortlist
from kg.reading.encoder import shipped
from kg.reading.encoder.linear import LinearModel
from training.knowledge.cues import fit_cues
from training.knowledge.news import fit_news
from training.knowledge.regression import write_weights
from training.knowledge.telling import fit_judging, fit_shortlist, labelled_questions

_CACHE = Path("build/training/knowledge")


def main() -> None:
    for model, weights in (*fit_cues(_CACHE), (LinearModel.NEWS, fit_news(_CACHE))):
        write_weights(model.file(shipped.FOLDER), weights)
    # The stories are now read with those weights.
    with kg.Library() as library, labelled_questions(library) as questions:
        write_weights(shortlist.WEIGHTS, fit_shortlist(questions))
        shortlist.read_weights.cache_clear()
        write_weights(judging.WEIGHTS, fit_judging(questions))


if __name__ == "__main__":
    main()
