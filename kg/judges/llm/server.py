"""A model server as the settings describe it: its address, its key and what may be sent to it."""

import ipaddress
import os
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil

from kg.judges.llm.errors import NoModelError

_OLLAMA_PORT = 11434
_OLLAMA_KEY_VARIABLE = "OLLAMA_API_KEY"


@dataclass(frozen=True, slots=True)
class ModelServer:
    # Its name under [llm], where it speaks OpenAI's protocol. None for Ollama.
    name: str | None
    # None leaves Ollama's to OLLAMA_HOST, and then to its default.
    host: str | None
    # The environment variable that holds the key. The key itself is read only when a request is made.
    key_variable: str | None
    allow_remote: tuple[str, ...]
    settings_file: Path

    @property
    def is_ollama(self) -> bool:
        return self.name is None

    @property
    def section(self) -> str:
        """Its table in the settings."""
        return "ollama" if self.is_ollama else f"llm.{self.name}"

    @property
    def host_setting(self) -> str:
        """Where its address is set."""
        return "OLLAMA_HOST" if self.host is None else f"{self.section}.host"

    @property
    def url(self) -> httpx.URL:
        host = self.host or os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"
        url = parse_host(host, is_ollama=self.is_ollama)
        if url is None:
            raise NoModelError(f"{self.host_setting} is not an address")
        return url

    @property
    def address(self) -> str:
        """For messages, and so without a password."""
        return str(self.url.copy_with(userinfo=b"", query=None)).rstrip("/")

    @property
    def is_local(self) -> bool:
        return is_this_computer(self.url.host)

    @property
    def key_source(self) -> str | None:
        """The variable that the key is read from."""
        return self.key_variable or (_OLLAMA_KEY_VARIABLE if self.is_ollama else None)

    def key(self) -> str | None:
        key = os.environ.get(self.key_source, "").strip() if self.key_source else ""
        if self.key_variable and not key:
            raise NoModelError(f"the key is missing (set {self.key_variable} in the environment)")
        if not (key.isascii() and key.isprintable()):
            raise NoModelError(f"the key in {self.key_source} has characters that no key has")
        return key or None

    def full_name(self, model: str) -> str:
        """As `--llm` takes it."""
        return model if self.is_ollama else f"{self.name}/{model}"


def parse_host(host: str, *, is_ollama: bool) -> httpx.URL | None:
    """The URL under which the API's paths lie. None if `host` is not an address."""
    full = host if "://" in host else f"http://{'127.0.0.1' * host.startswith(':')}{host}"
    try:
        url, port = httpx.URL(full), urlsplit(full).port
    except (httpx.InvalidURL, ValueError):
        return None
    if url.scheme not in ("http", "https") or not url.host:
        return None
    if is_ollama:
        return url.copy_with(port=_OLLAMA_PORT) if port is None and full != host else url
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1")


def is_this_computer(host: str) -> bool:
    """Decided without a DNS lookup."""
    names = {"localhost", socket.gethostname().lower(), *os.environ.get("KG_LOCAL_HOSTS", "").lower().split()}
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() in names
    own = {each.address for interface in psutil.net_if_addrs().values() for each in interface}
    return address.is_loopback or address.is_unspecified or str(address) in own | names


def same_model(a: str, b: str) -> bool:
    """Whatever their case, and with or without Ollama's default tag."""
    return a.lower().removesuffix(":latest") == b.lower().removesuffix(":latest")
