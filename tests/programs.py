"""Programs that tests need, installed once from conda-forge."""

import asyncio
import os

from rattler import Channel, Client, Config, Gateway, VirtualPackage, install, solve

from kg.model.progress import SILENT
from kg.runtime import files, folders

_TIMEOUT_SECONDS = 1200


def conda_path(folder, spec):
    """The folders, joined as in PATH, that hold the programs of a package such as "nodejs 22.*"."""

    def build(scratch):
        asyncio.run(_install(spec, scratch / "prefix"))
        return scratch / "prefix"

    prefix = files.build_once(folders.cache() / folder, build, SILENT)
    return os.pathsep.join(str(prefix / to) for to in ("bin", "Library/bin", ""))


async def _install(spec, prefix):
    config = Config.load_from_default_locations("loregraph")
    client = Client.from_config(config, timeout=_TIMEOUT_SECONDS)
    packages = await solve(
        [Channel("conda-forge", config.channel_config)],
        [spec],
        gateway=Gateway(client=client),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(packages, prefix, client=client, show_progress=False)
