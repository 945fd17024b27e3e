"""A real Ollama and a real llama.cpp from conda-forge, on free loopback ports, with a very small model."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import ollama
import psutil

from kg.runtime.models import hub_file
from tests.ollama.stub import PATIENCE_SECONDS, closed_port
from tests.programs import conda_path

MODEL = "smollm2-test"

_VERSIONS = {"ollama": "0.24.0", "llama.cpp": "9222"}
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
    with (
        _running([_program("ollama", "ollama"), "serve"], own, folder, f"http://{host}/api/tags"),
        ollama.Client(host, trust_env=False, timeout=10 * PATIENCE_SECONDS) as client,
    ):
        blobs = {
            name: client.create_blob(hub_file(_REPOSITORY, name, sha, commit=_COMMIT))
            for name, sha in _FILES.items()
        }
        client.create(MODEL, files=blobs, template=_CHAT_ML, parameters={"stop": ["<|im_end|>"]})
        yield host


@contextmanager
def real_llama_cpp(folder, ollama_host, key):
    """Yields its host. It needs the model as GGUF, and takes the file that Ollama has converted."""
    with ollama.Client(ollama_host, trust_env=False) as client:
        gguf = re.search(r"(?m)^FROM (.+)", client.show(MODEL).modelfile)[1]
    host = closed_port()
    command = [_program("llama.cpp", "llama-server"), "--model", gguf, "--alias", MODEL, "--offline"]
    command += ["--host", "127.0.0.1", "--port", host.partition(":")[2], "--chat-template", "chatml"]
    command += ["--ctx-size", "4096", "--parallel", "2", "--threads", "1"]
    with _running(command, {"LLAMA_API_KEY": key}, folder, f"http://{host}/health"):
        yield host


@contextmanager
def _running(command, variables, folder, ready_url):
    environment = os.environ | variables | {"HOME": str(folder), "USERPROFILE": str(folder)}
    with (
        (folder / "server.log").open("wb") as log,
        psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT) as server,
    ):
        try:
            _await_start(ready_url, server, log.name)
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    process.kill()


def _program(package, name):
    version = _VERSIONS[package]
    return shutil.which(name, path=conda_path(f"{package}-{version}", f"{package} =={version} cpu*"))


def _await_start(ready_url, server, log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(ready_url, trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise RuntimeError(f"The server did not start. See {log}.")
