"""Read a manuscript from bytes, with no file on disk."""

from kg.formats.detect import parse
from kg.formats.inputs import Input
from kg.formats.manuscripts import join_prose


def read_manuscript_bytes(name, data, keep=()):
    return join_prose(name, [parse(Input(name, data))], keep)
