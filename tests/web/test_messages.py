import pytest

from kg.web.messages import without_command_line_advice


@pytest.mark.parametrize(
    ("cause", "advice"),
    [
        ("There is no change 9.", " `kg history` lists them."),
        ("There are no stories yet.", " Import one: kg import FILE --story NAME"),
        ('a.md: set aside as not story: "Preface".', ' To read one as story, import with --keep "TITLE".'),
        ("This would remove Mr. Orrin.", " If it is another book, name it with --source. Or add --yes."),
        ('"saga" has lost an earlier draft. Run `kg doctor`.', ""),
        ('The quote is not in the text. Check "he said --no".', ""),
        ("There is no story called --all.", ""),
    ],
)
def test_only_advice_for_the_command_line_is_left_out(cause, advice):
    assert without_command_line_advice(cause + advice) == cause
