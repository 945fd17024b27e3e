from kg.judges.pounds import kinds_of_pounds

WEIGHED = ("Oren weighed", ".")
PAID = ("Oren paid", "for the horse.")
UNCLEAR = ("She had", ".")


def test_the_sentence_says_whether_pounds_are_money():
    assert kinds_of_pounds([WEIGHED, PAID, UNCLEAR]) == ["measure", "money", "money_or_weight"]


def test_only_unclear_pounds_take_the_meaning_that_is_usual_in_the_book():
    assert kinds_of_pounds([UNCLEAR, WEIGHED, *[PAID] * 3])[:2] == ["money", "measure"]
    assert kinds_of_pounds([UNCLEAR, PAID, *[WEIGHED] * 3])[:2] == ["measure", "money"]
    assert kinds_of_pounds([UNCLEAR, *[PAID, WEIGHED] * 3])[0] == "money_or_weight"
