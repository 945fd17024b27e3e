"""Single packages from conda-forge, fetched through the user's mirrors and proxies."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kg.model.progress import Progress
from kg.runtime import files

_CHANNEL = "conda-forge"
_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class CondaPackage:
    """One exact file of the channel. Naming it spares a download of the channel's index."""

    title: str
    path: str
    size: int
    sha256: str


def unpack(package: CondaPackage, scratch: Path, progress: Progress) -> Path:
    """Download a package into `scratch`, check it, and return the folder of its contents."""
    from rattler import package_streaming

    archive = scratch / Path(package.path).name
    with archive.open("wb") as stream:
        _run_to_end(_download(package, _ReportingWriter(stream, package, progress)))
    files.verify(archive, package.sha256)
    contents = scratch / "contents"
    package_streaming.extract(archive, contents)
    return contents


def _run_to_end(work: Coroutine[None, None, None]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(work)
    else:  # A notebook has a loop running, and a thread can have only one.
        with ThreadPoolExecutor(max_workers=1) as thread:
            thread.submit(asyncio.run, work).result()


@dataclass
class _ReportingWriter:
    stream: BinaryIO
    package: CondaPackage
    progress: Progress

    def write(self, chunk: bytes) -> None:
        self.stream.write(chunk)
        files.report_download(self.progress, self.package.title, self.stream.tell(), self.package.size)


async def _download(package: CondaPackage, writer: _ReportingWriter) -> None:
    from rattler import Channel, Client, Config, package_streaming

    try:
        config = Config.load_from_default_locations("loregraph")
        client = Client.from_config(config, timeout=_TIMEOUT_SECONDS)
        url = Channel(_CHANNEL, config.channel_config).base_url + package.path
        await package_streaming.download_to_writer(client, url, writer)
    except Exception as error:  # rattler's errors share no narrower base.
        raise files.download_failed(package.title, str(error)) from error
