"""The kg command."""

import atexit
import gc
import io
import os
import sys

from kg.model.errors import LoregraphError

_FAILED = 1
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000


def main() -> None:
    # A command's objects mostly live until it ends. Scanning them for garbage took a fifth of a re-import.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Output is UTF-8 whatever the locale, so that a redirected export can be imported again.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    from kg.cli.app import app

    try:
        app(prog_name="kg")
    except LoregraphError as error:
        print(f"kg: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(_FAILED)
    except BrokenPipeError:
        # As after `kg export | head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"kg: {error.filename or 'A file'} cannot be used: {error.strerror or error}.", file=sys.stderr)
        sys.exit(_FAILED)
    except BufferError as error:
        # The database driver raises this when Ctrl-C catches it in the middle of a message.
        if not isinstance(error.__context__, KeyboardInterrupt):
            raise
        sys.exit(_INTERRUPTED)
