"""Points in a write at which to strike. As a program, it runs `kg` and kills itself at one."""

import sys
import threading

import psutil

from kg.cli import main
from kg.graph.store import Store, Transaction

# Each is just before that query, or just after its transaction. Only at the last is the revision saved.
UNSAVED = ("write/next_revision", "write/link", "edges/clear_ties", "after write/begin_commit")
SAVED = "write/end_commit"


def strike_at_points(set_attribute, strike):
    """Have `strike` called with each point that a thread comes to."""
    run, write = Transaction.run, Store.write
    latest = threading.local()

    def watched_run(tx, query, /, **parameters):
        strike(query)
        latest.query = query
        return run(tx, query, **parameters)

    def watched_write(store, work):
        latest.query = None
        result = write(store, work)
        query, latest.query = latest.query, None
        strike(f"after {query}")
        return result

    set_attribute(Transaction, "run", watched_run)
    set_attribute(Store, "write", watched_write)


if __name__ == "__main__":
    fatal = sys.argv.pop(1)
    strike_at_points(setattr, lambda point: point == fatal and psutil.Process().kill())
    main()
