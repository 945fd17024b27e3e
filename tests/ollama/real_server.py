"""A real Ollama from conda-forge, on a free loopback port, with a very small model."""

import asyncio
import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import ollama
import psutil
from rattler import Channel, Client, Config, Gateway, VirtualPackage, install, solve

from kg.model.progress import SILENT
from kg.runtime import files, folders
from kg.runtime.models import hub_file
from tests.ollama.stub import PATIENCE_SECONDS, closed_port

MODEL = "smollm2-test"

_VERSION = "0.24.0"
_REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
_COMMIT = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
_FILES = {
    "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
    "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    "special_tokens_map.json": "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52",
    "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
}
_CHAT_ML = (
    "{{- range $i, $m := .Messages }}{{- $last := eq (len (slice $.Messages $i)) 1 }}"
    "<|im_start|>{{ .Role }}\n{{ .Content }}"
    '{{ if not (and $last (eq .Role "assistant")) }}<|im_end|>\n'
    "{{ if $last }}<|im_start|>assistant\n{{ end }}{{ end }}{{ end }}"
)


@contextmanager
def real_ollama(folder):
    """Yields its host. All that it writes stays in `folder`."""
    host = closed_port()
    own = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1"}
    environment = os.environ | own | {"HOME": str(folder), "USERPROFILE": str(folder)}
    command = [_program(), "serve"]
    with (
        (folder / "server.log").open("wb") as log,
        psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT) as server,
    ):
        try:
            with ollama.Client(host, trust_env=False, timeout=10 * PATIENCE_SECONDS) as client:
                _await_start(client, server, log.name)
                blobs = {
                    name: client.create_blob(hub_file(_REPOSITORY, name, sha, commit=_COMMIT))
                    for name, sha in _FILES.items()
                }
                client.create(MODEL, files=blobs, template=_CHAT_ML, parameters={"stop": ["<|im_end|>"]})
            yield host
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    process.kill()


def _program():
    def build(scratch):
        asyncio.run(_install(scratch / "prefix"))
        return scratch / "prefix"

    prefix = files.build_once(folders.cache() / f"ollama-{_VERSION}", build, SILENT)
    return shutil.which("ollama", path=os.pathsep.join(str(prefix / to) for to in ("bin", "Library/bin")))


async def _install(prefix):
    config = Config.load_from_default_locations("loregraph")
    client = Client.from_config(config, timeout=10 * PATIENCE_SECONDS)
    packages = await solve(
        [Channel("conda-forge", config.channel_config)],
        [f"ollama =={_VERSION} cpu*"],
        gateway=Gateway(client=client),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(packages, prefix, client=client, show_progress=False)


def _await_start(client, server, log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError):
            return client.list()
        time.sleep(0.2)
    raise RuntimeError(f"Ollama did not start. See {log}.")
