"""Single packages from conda-forge, fetched through the user's mirrors and proxies."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kg.model.progress import Progress
from kg.runtime import files

_CHANNEL = "conda-forge"
_TIMEOUT_SECONDS = 600
_BYTES_IN_KB = 1000


@dataclass(frozen=True)
class Package:
    """One exact file of the channel. Naming it spares a download of the channel's index."""

    title: str
    path: str
    size: int
    sha256: str


def unpack(package: Package, scratch: Path, progress: Progress) -> Path:
    """Download a package into `scratch`, check it, and return the folder of its contents."""
    from rattler import package_streaming

    archive = scratch / Path(package.path).name
    with archive.open("wb") as stream:
        asyncio.run(_download(package, _ReportingWriter(stream, package, progress)))
    files.verify(archive, package.sha256)
    contents = scratch / "contents"
    package_streaming.extract(archive, contents)
    return contents


@dataclass
class _ReportingWriter:
    stream: BinaryIO
    package: Package
    progress: Progress

    def write(self, chunk: bytes) -> None:
        self.stream.write(chunk)
        done, total = self.stream.tell() // _BYTES_IN_KB, self.package.size // _BYTES_IN_KB
        self.progress.step(f"Downloading {self.package.title} (kB)", done, total)


async def _download(package: Package, writer: _ReportingWriter) -> None:
    from rattler import Channel, Client, Config, package_streaming

    try:
        config = Config.load_from_default_locations("loregraph")
        client = Client.from_config(config, timeout=_TIMEOUT_SECONDS)
        url = Channel(_CHANNEL, config.channel_config).base_url + package.path
        await package_streaming.download_to_writer(client, url, writer)
    except Exception as error:  # rattler's errors share no narrower base.
        raise files.download_failed(package.title, str(error)) from error
