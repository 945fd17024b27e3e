"""The options of the drop-down lists that several pages have."""

from collections.abc import Iterator

from kg.canon.views.view_filter import ViewFilter

# An option's value and its label.
Choice = tuple[str, str]


def position_choices(view_filter: ViewFilter) -> Iterator[Choice]:
    """Every chapter of the story, and the scenes of those that have several."""
    for chapter in view_filter.outline.chapters:
        if chapter.number is not None:
            yield str(chapter.number), chapter.label
        if len(chapter.scene_ids) > 1:
            yield from ((key, f"{chapter.label}, scene {n}") for n, key in enumerate(chapter.scene_ids, 1))
        elif chapter.number is None:
            yield chapter.scene_ids[0], chapter.label
