"""Run a command, and record where it and its children send packets. For a network namespace of its own.

usage: unshare --map-root-user --net python packets.py REPORT COMMAND...
"""

import json
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

_EVERY_PROTOCOL = 0x0003
_IPV4, _IPV6 = 0x0800, 0x86DD
_SYN, _ACK = 0x02, 0x10
_SOL_PACKET, _PACKET_STATISTICS = 263, 6
_HEADERS = 128
_BUFFER = 64 * 1024 * 1024
_QUIET_SECONDS = 0.2


def destination(kind, packet):
    """("tcp" or "udp", address, port) of a datagram or the start of a connection."""
    if kind == _IPV4:
        protocol, address, rest = packet[9], socket.inet_ntoa(packet[16:20]), packet[(packet[0] & 15) * 4 :]
    elif kind == _IPV6:
        protocol, address, rest = packet[6], socket.inet_ntop(socket.AF_INET6, packet[24:40]), packet[40:]
    else:
        return None
    if protocol == socket.IPPROTO_UDP:
        return "udp", address, int.from_bytes(rest[2:4])
    if protocol == socket.IPPROTO_TCP and rest[13] & (_SYN | _ACK) == _SYN:
        return "tcp", address, int.from_bytes(rest[2:4])
    return None


def record(listener, found, finished):
    while True:
        try:
            packet, (_, kind, *_) = listener.recvfrom(_HEADERS)
            found.add(destination(kind, packet))
        except TimeoutError:
            if finished.is_set():
                return


def main(report, *command):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This is not a network namespace with only loopback.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Every address leads back here, so an attempt to reach one is a packet, and not only an error.
    for family in ("-4", "-6") if Path("/proc/net/if_inet6").exists() else ("-4",):
        subprocess.run(["ip", family, "route", "add", "local", "default", "dev", "lo"], check=True)
    found, finished = set(), threading.Event()
    with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_EVERY_PROTOCOL)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER)
        listener.settimeout(_QUIET_SECONDS)
        thread = threading.Thread(target=record, args=(listener, found, finished))
        thread.start()
        status = subprocess.run(command).returncode
        finished.set()
        thread.join()
        _, dropped = struct.unpack("II", listener.getsockopt(_SOL_PACKET, _PACKET_STATISTICS, 8))
    Path(report).write_text(json.dumps({"destinations": list(found - {None}), "dropped": dropped}))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
