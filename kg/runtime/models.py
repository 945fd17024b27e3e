"""The pretrained models, fetched on first use."""

from pathlib import Path

from kg.model.progress import SILENT, Progress
from kg.runtime import folders


def spacy_model(progress: Progress = SILENT) -> Path:
    """The folder of spaCy's small English model."""
    return next((folders.cache() / "en_core_web_sm-3.8.0").rglob("config.cfg")).parent
