"""Read a file's bytes, up to the size limit."""

from pathlib import Path

from kg.model.errors import BadInputError

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024


def read_file(path: Path) -> bytes:
    """The bytes of a file of at most `MAX_BYTES`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadInputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise BadInputError(f"{path}: cannot be read ({reason}). Name a file that you can open.") from None
    check_size(str(path), data)
    return data


def check_size(name: str, data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadInputError(f"{name}: the file is over the limit of {MAX_MEGABYTES} MB. Split it into books.")


def is_blank(data: bytes) -> bool:
    """Whether it is only white space and byte order marks, in UTF-8 or UTF-16."""
    return not data.strip(b" \t\r\n\x00\xef\xbb\xbf\xfe\xff")
