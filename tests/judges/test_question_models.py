import math

from kg.judges.relevance import score_passages
from kg.judges.short_answers import write_answers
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


def test_a_written_answer_points_at_its_passage():
    answering, unrelated = write_answers(QUESTION, [[UNRELATED, ANSWERING], [UNRELATED]])
    assert (answering.text, answering.is_cut_off) == ("under the third stair", False)
    assert [len(one) for one in answering.attention] == [len(UNRELATED), len(ANSWERING)]
    assert answering.attention[1].sum() > 5 * answering.attention[0].sum()
    assert answering.score > answering.refusal_score
    assert unrelated.score < unrelated.refusal_score


def test_odd_characters_keep_a_written_answers_offsets():
    passage = "Half a pair \ud83d and a </s> are only text. The key—her “best” one—is in the _stove_."
    (answer,) = write_answers("Where is the key?", [[passage]])
    assert "stove" in answer.text
    assert answer.attention[0][passage.index("is in") :].sum() > answer.attention[0][:40].sum()
