"""Keep the story from any model on another computer, unless the settings allow it."""

import ipaddress
import os
import re
import socket

import httpx
import psutil

from kg.judges.ollama.profile import ModelProfile

_CLOUD_TAG = re.compile(r":(?:.*-)?cloud$", re.I)


async def missing_consent(profile: ModelProfile, chat: httpx.Request, http: httpx.AsyncClient) -> str | None:
    """Why this request may not be sent, as a clause. None if it may."""
    if profile.may_be_remote:
        return None
    # A host in the settings is the author's own choice. OLLAMA_HOST may have been set for another program.
    if profile.host is None and not is_this_computer(chat.url.host):
        cause = "OLLAMA_HOST names another computer"
    elif _CLOUD_TAG.search(profile.model) or await _is_forwarded(profile.model, chat, http):
        cause = "it runs in the cloud"
    else:
        return None
    return (
        f"{cause}, so nothing was sent (to send your text there, put "
        f'allow_remote = ["{profile.model}"] under [ollama] in {profile.settings_file})'
    )


def is_this_computer(host: str) -> bool:
    """Decided without a DNS lookup."""
    names = {"localhost", socket.gethostname().lower(), *os.environ.get("KG_LOCAL_HOSTS", "").lower().split()}
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() in names
    own = {each.address for interface in psutil.net_if_addrs().values() for each in interface}
    return address.is_loopback or address.is_unspecified or str(address) in own | names


async def _is_forwarded(model: str, chat: httpx.Request, http: httpx.AsyncClient) -> bool:
    """A copy of a cloud model can have any name. Ollama's client drops the field that shows it."""
    login = {name: value for name, value in chat.headers.items() if name == "authorization"}
    response = await http.post(chat.url.join("show"), json={"model": model}, headers=login)
    if response.status_code == httpx.codes.NOT_FOUND:
        return False
    return bool(response.raise_for_status().json().get("remote_host"))
