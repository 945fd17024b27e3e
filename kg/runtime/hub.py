"""Downloading from Hugging Face. Slow to import, so imported only when a file is missing."""

from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from kg.model.progress import Progress
from kg.runtime import files


def download(repo: str, filename: str, folder: Path, progress: Progress) -> Path:
    title = f"{filename} of {repo}"

    class ReportingBar(tqdm):
        """Draws nothing, and passes the count on."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float = 1) -> None:
            self.n += n
            files.report_download(progress, title, int(self.n), self.total)

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        # The models are public, and an expired token would only get the request refused.
        return Path(hf_hub_download(repo, filename, local_dir=folder, token=False, tqdm_class=ReportingBar))
    except Exception as error:  # It raises its own errors and those of whichever HTTP client it uses.
        raise files.download_failed(title, str(error.__cause__ or error)) from error
