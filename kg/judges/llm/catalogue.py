"""The models that the servers in the settings offer."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from kg.judges.llm.consent import is_remote, is_unapproved_host, missing_consent
from kg.judges.llm.errors import CallError
from kg.judges.llm.server import ModelServer
from kg.judges.llm.session import open_session
from kg.judges.llm.settings import load_servers
from kg.model.jobs import ServerModels

_WAIT_SECONDS = 5


def list_models() -> list[ServerModels]:
    servers = load_servers()
    with ThreadPoolExecutor(len(servers)) as threads:
        return list(threads.map(_models_of, servers))


def _models_of(server: ModelServer) -> ServerModels:
    name = server.name or "ollama"
    try:
        # A host on another computer is contacted only for the models that are allowed there.
        models = server.allow_remote if is_unapproved_host(server) else asyncio.run(_listed(server))
        usable = sorted(one for one in models if not missing_consent(server, one))
    except CallError as error:
        cause = str(error)
    except TimeoutError:
        cause = f"no list of models came from {server.address} within {_WAIT_SECONDS} s"
    else:
        if usable:
            remote = tuple(server.full_name(one) for one in usable if is_remote(server, one))
            return ServerModels(name, tuple(map(server.full_name, usable)), remote, None)
        cause = missing_consent(server, "MODEL") or "it has no model that may be used"
    return ServerModels(name, (), (), f"{cause[0].upper()}{cause[1:]}.")


async def _listed(server: ModelServer) -> tuple[str, ...]:
    async with asyncio.timeout(_WAIT_SECONDS), open_session(server) as session:
        if (models := await session.models()) is None:
            raise session.wrong_address()
        return tuple(models)
