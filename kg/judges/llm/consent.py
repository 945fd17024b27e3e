"""Keep the story from any model on another computer, unless the settings allow it."""

import re

from kg.judges.llm.server import ModelServer, same_model

_CLOUD_TAG = re.compile(r":(?:.*-)?cloud$", re.I)


def is_allowed_anywhere(server: ModelServer, model: str) -> bool:
    return any(same_model(model, allowed) for allowed in server.allow_remote)


def is_unapproved_host(server: ModelServer) -> bool:
    """Naming Ollama's host in the settings approves it. OLLAMA_HOST may have been set for another program."""
    return not server.is_local and not (server.is_ollama and server.host)


def is_remote(server: ModelServer, model: str) -> bool:
    """As far as the address and the name show."""
    return not server.is_local or bool(_CLOUD_TAG.search(model))


def missing_consent(server: ModelServer, model: str, *, is_forwarded: bool = False) -> str | None:
    """Why the story may not be sent to this model, as a clause. None if it may."""
    if is_allowed_anywhere(server, model):
        return None
    if is_unapproved_host(server):
        cause = f"{server.host_setting} names another computer"
    elif is_forwarded or _CLOUD_TAG.search(model):
        cause = "it runs in the cloud"
    else:
        return None
    return (
        f"{cause}, so nothing was sent (to send your text there, put "
        f'allow_remote = ["{model}"] under [{server.section}] in {server.settings_file})'
    )
