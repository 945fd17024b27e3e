"""The pretrained models, fetched on first use."""

from pathlib import Path

from kg.model.progress import SILENT, Progress
from kg.runtime import conda, files, folders

_SPACY_MODEL = "en_core_web_sm-3.8.0"
_SPACY_PACKAGE = conda.CondaPackage(
    title="spaCy's English model",
    path=f"noarch/spacy-model-{_SPACY_MODEL}-pyhd8ed1ab_0.conda",
    size=12_733_133,
    sha256="27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)
_CHECKSUM_DIGITS_IN_PATH = 16


def spacy_model(progress: Progress = SILENT) -> Path:
    """The folder of spaCy's small English model."""

    def download(scratch: Path) -> Path:
        contents = conda.unpack(_SPACY_PACKAGE, scratch, progress)
        return contents / "site-packages" / "en_core_web_sm" / _SPACY_MODEL

    return files.build_once(folders.cache() / "models" / _SPACY_MODEL, download, progress)


def hub_file(repo: str, filename: str, sha256: str, progress: Progress = SILENT, *, commit: str) -> Path:
    """One file of a Hugging Face model as it was at `commit`, which must have the given checksum."""

    def download(scratch: Path) -> Path:
        from kg.runtime import hub

        file = hub.download(repo, commit, filename, scratch, progress)
        files.verify(file, sha256)
        return file

    folder = folders.cache() / "models" / sha256[:_CHECKSUM_DIGITS_IN_PATH]
    return files.build_once(folder / Path(filename).name, download, progress)


def damaged_downloads() -> list[Path]:
    """The folders of Hugging Face files that no longer have the checksum that they are filed under."""
    kept = (folders.cache() / "models").glob("[0-9a-f]" * _CHECKSUM_DIGITS_IN_PATH + "/*")
    whole = (file for file in kept if file.is_file() and file.suffix != ".lock")
    return [file.parent for file in whole if not files.sha256(file).startswith(file.parent.name)]
