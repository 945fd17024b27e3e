"""Remembered calls."""

from dataclasses import dataclass

from kg.runtime.memo import Memo, Uncompared, memoize_each, memoize_last, recall_each, reuse


@memoize_each
def letters(key, text, calls):
    calls.value.append(key)
    yield from text


@memoize_last
def boxed(value):
    return [value]


def test_a_call_runs_again_only_if_its_arguments_changed():
    memo, calls = Memo(), []
    for texts in (["ab", "c"], ["ab", "d"]):
        with memo.active():
            assert ["".join(letters(n, text, Uncompared(calls))) for n, text in enumerate(texts)] == texts
    assert calls == [0, 1, 1]
    with memo.active():
        assert boxed([1]) is boxed([1])
    assert boxed([1]) is not boxed([1])


def test_a_batch_gets_only_the_keys_that_are_new():
    memo, batches = Memo(), []

    def capitals(keys):
        batches.append(keys)
        return {key: key.upper() for key in keys}

    with memo.active():
        assert recall_each("capitals", ["a", "b"], capitals) == ["A", "B"]
        assert recall_each("capitals", ["c", "b"], capitals) == ["C", "B"]
    assert recall_each("capitals", ["a"], capitals) == ["A"]
    assert batches == [["a", "b"], ["c"], ["a"]]


def test_keys_that_are_no_longer_used_are_dropped():
    memo, calls = Memo(), []
    for key in (1, 2, 3, 3, 1):
        with memo.active():
            letters(key, "", Uncompared(calls))
    assert calls == [1, 2, 3, 1]


def test_an_object_with_equal_fields_is_reused():
    @dataclass(eq=False)
    class Scene:
        text: str

    with Memo().active():
        first = reuse("s1", Scene("a"))
        assert reuse("s1", Scene("a")) is first
        assert reuse("s1", Scene("b")).text == "b"
