"""Quoted spans, in every style of marking them."""

import pytest

from kg.model.reading import SceneInput
from kg.reading.pipeline import read


def quoted(*texts):
    reading = read([SceneInput(text) for text in texts])
    return [
        text[speech.start : speech.end]
        for text, scene in zip(texts, reading.scenes, strict=True)
        for speech in scene.speech
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Wait," said Nessa, "for me."', ["Wait,", "for me."]),
        ("“Wait,” said Nessa. “It’s late.”", ["Wait,", "It’s late."]),
        ("”Wait,“ said Nessa. “Now.”", ["Wait,", "Now."]),
        ("'It's Corin's,' said Nessa. 'Don't.'", ["It's Corin's,", "Don't."]),
        ("‘Take the boys’ boat,’ said Nessa.", ["Take the boys’ boat,"]),
        ("'Get 'em out,' said Nessa. The girls' coats were wet.", ["Get 'em out,"]),
        ("« Attends », dit Nessa.", ["Attends"]),
        ("„Warte“, sagte Nessa.", ["Warte"]),
        ("—Wait, said Nessa. It is late.\n\n—Why?", ["Wait,", "It is late.", "Why?"]),
        ("— Wait — Nessa frowned — it is late.", ["Wait", "it is late."]),
        ('"It was dark.\n\n"Then it rained."', ["It was dark.", "Then it rained."]),
        ('"Row, row,\n\nAll night,\n\nTo Karn."', ["Row, row,", "All night,", "To Karn."]),
        ("\"He said 'never' to me.\"", ["He said 'never' to me."]),
        ("“He said “never” to me.”", ["He said “never” to me."]),
        ('"But--" Nessa stopped--"No."', ["But--", "No."]),
        ('They met at the "Red Lion" and called it "the office".', []),
        ('The plank was 6" wide.', []),
        ("It was the boys' boat, and the '90s were over.", []),
        ('"" and "..."', []),
        ("", []),
    ],
)
def test_spans(text, expected):
    assert quoted(text) == expected


def test_each_scene_may_have_its_own_marks():
    assert quoted('"Wait."\n\n"Why?"', "‘Come in,’ said Nessa.") == ["Wait.", "Why?", "Come in,"]
