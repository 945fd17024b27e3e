"""The English pronouns for one person."""

from kg.model.names import FEMALE, MALE

FIRST_PERSON = frozenset("i me my mine myself".split())
SECOND_PERSON = frozenset("you your yours yourself thou thee thy thine thyself".split())
# Each with its gender.
THIRD_PERSON = {
    **dict.fromkeys("she her hers herself".split(), FEMALE),
    **dict.fromkeys("he him his himself".split(), MALE),
}
