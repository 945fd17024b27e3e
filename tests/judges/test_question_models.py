import math

from kg.judges.relevance import score_passages
from kg.judges.spans import find_answers

QUESTION = "Where did Mara hide the key?"
ANSWERING = "Zoë 😀 watched. Mara hid the key under the third stair, and went to bed."
UNRELATED = "It rained all week, and the barley rotted in the fields."


def test_the_passage_that_answers_scores_highest():
    unrelated, answering = score_passages(QUESTION, [UNRELATED, ANSWERING])
    assert answering > 0 > unrelated


def test_an_answer_is_located_by_character_offsets():
    (span,) = find_answers(QUESTION, [ANSWERING])
    assert ANSWERING[span.start : span.end] == "under the third stair"
    assert span.score > span.no_answer_score


def test_a_passage_with_no_answer_says_so():
    unrelated, empty = find_answers(QUESTION, [UNRELATED, ""])
    assert unrelated.score < unrelated.no_answer_score
    assert empty[:3] == (0, 0, -math.inf)


def test_an_overlong_question_leaves_room_for_the_passage():
    (span,) = find_answers("why " * 2000, ["Half a pair \ud83d and a </s> are only text."])
    assert span.start < span.end
