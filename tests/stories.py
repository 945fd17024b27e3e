"""Small stories for tests."""

from hypothesis import HealthCheck, Phase, settings


def chapters(*texts):
    """One chapter of one scene for each text. The scenes are s1, s2, …"""
    return [{"number": n, "scenes": [{"id": f"s{n}", "text": text}]} for n, text in enumerate(texts, 1)]


def blank_chapters(count):
    """Chapters in which the reader finds nothing."""
    return chapters(*(f"mark {n}." for n in range(1, count + 1)))


def markdown(*texts):
    return "\n\n".join(f"# Chapter {n}\n\n{text}" for n, text in enumerate(texts, 1))


def texts(items):
    return [item.text for item in items]


def on_the_database(examples):
    """Settings for a property test in which each example costs imports: repeatable, and not shrunk."""
    return settings(
        max_examples=examples,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
