"""Downloading from Hugging Face. Slow to import, so imported only when a file is missing."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from kg.model.progress import Progress
from kg.runtime import files


def download(repo: str, commit: str, filename: str, folder: Path, progress: Progress) -> Path:
    """The file at that commit, or on `main` from a mirror that serves nothing else. Check its checksum."""
    title = f"{filename} of {repo}"

    class ReportingBar(tqdm):
        """Draws nothing, and passes the count on."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float = 1) -> None:
            self.n += n
            files.report_download(progress, title, int(self.n), self.total)

    def fetch(revision: str) -> Path:
        # The models are public, and an expired token would only get the request refused.
        file = hf_hub_download(
            repo, filename, revision=revision, local_dir=folder, token=False, tqdm_class=ReportingBar
        )
        return Path(file)

    constants.HF_HUB_DISABLE_TELEMETRY = True
    # It raises its own errors and those of whichever HTTP client it uses.
    with suppress(Exception):
        return fetch(commit)
    try:
        return fetch("main")
    except Exception as error:
        raise files.download_failed(title, str(error.__cause__ or error)) from error
