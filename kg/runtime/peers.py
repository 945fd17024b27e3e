"""Tell whether the other end of a loopback connection belongs to the user who runs this process."""

import os
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

import psutil

Address = tuple[str, int]
_Endpoint = tuple[IPv4Address | IPv6Address, int]

_SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_WORD_BYTES = 4


def is_own_connection(client: Address, server: Address) -> bool:
    """False wherever the system does not say whose it is."""
    ends = _endpoint(*client), _endpoint(*server)
    if sys.platform == "linux":
        return _user_in_socket_tables(*ends) == os.geteuid()
    return _is_open_in_own_process(*ends)


def _endpoint(host: str | bytes, port: int) -> _Endpoint:
    address = ip_address(host)
    # A program may reach 127.0.0.1 through an IPv6 socket, as Java does.
    return (address.ipv4_mapped if address.version == 6 else None) or address, port


def _user_in_socket_tables(client: _Endpoint, server: _Endpoint) -> int | None:
    """Linux lists each socket's user, even for a sandboxed browser, whose files psutil cannot list."""
    port = f":{client[1]:04X} "
    for table in _SOCKET_TABLES:
        with suppress(OSError), table.open(encoding="ascii") as rows:
            for row in (row for row in rows if port in row):
                _, local, remote, _, _, _, _, user, _, inode, *_ = row.split()
                # A socket that its program has closed has no inode, and is listed as root's.
                if inode != "0" and (_listed_endpoint(local), _listed_endpoint(remote)) == (client, server):
                    return int(user)
    return None


def _listed_endpoint(text: str) -> _Endpoint:
    """The address is printed as hexadecimal words, each in the processor's byte order."""
    host, port = text.split(":")
    words = (int(host[at : at + 2 * _WORD_BYTES], 16) for at in range(0, len(host), 2 * _WORD_BYTES))
    return _endpoint(b"".join(word.to_bytes(_WORD_BYTES, sys.byteorder) for word in words), int(port, 16))


def _is_open_in_own_process(client: _Endpoint, server: _Endpoint) -> bool:
    user = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp") if process.username() == user else []
            ends = ((_endpoint(*each.laddr), _endpoint(*each.raddr)) for each in sockets if each.raddr)
            if (client, server) in ends:
                return True
    return False
