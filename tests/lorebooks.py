"""Small lorebooks, cards and exports for tests."""

import base64
import json
import struct
import zlib


def entry(title, text="", keys=(), **settings):
    return {"comment": title, "content": text, "key": list(keys), "position": 0} | settings


def world_info(*entries, **settings):
    numbered = [{"uid": uid} | one for uid, one in enumerate(entries)]
    return json.dumps({"entries": {str(one["uid"]): one for one in numbered}} | settings).encode()


def card(name="Ysolde", description="", entries=(), spec="chara_card_v2"):
    data = {"name": name, "description": description, "character_book": {"entries": list(entries)}}
    return json.dumps({"spec": spec, "data": data}).encode()


def picture(**cards):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    texts = (chunk(b"tEXt", key.encode() + b"\0" + base64.b64encode(data)) for key, data in cards.items())
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixel = chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + pixel + b"".join(texts) + chunk(b"IEND", b"")


def exported_entries(view, **options):
    return list(json.loads(view.export_as("lorebook", **options).text)["entries"].values())
