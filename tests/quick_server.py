"""Settings that make a Neo4j cheaper in a test. They change none of its results."""

from kg.runtime import java, launch

# Tests fill and empty the database all the time, and Neo4j would plan every query again at each swing.
_SETTINGS = "dbms.cypher.min_replan_interval=1d\n"


def use_quick_servers(set_attribute=setattr):
    """For every server that this process starts."""
    prepare = launch.prepare

    def prepare_for_tests(folder, ports):
        prepare(folder, ports)
        with (folder / "conf" / "neo4j.conf").open("a", encoding="utf-8") as settings:
            settings.write(f"\n{_SETTINGS}")

    set_attribute(launch, "prepare", prepare_for_tests)
    # These servers end before Java's second compiler would pay off.
    set_attribute(launch, "_JAVA_OPTIONS", (*launch._JAVA_OPTIONS, *java.QUICK_START))
