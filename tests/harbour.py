"""A small story with voices, numbers and words that are written in two ways."""

from tests.stories import markdown

BOOK = markdown(
    "Mara Venn was nineteen years old. The grey tide-line hid the Guild’s boats, and a skerrin cried.\n\n"
    '"Come here, Mara," said Oren. "I do not like the very grey sky."\n\n'
    '"Wait there, Oren," said Mara. "I can’t run."\n\n'
    '"Then walk."',
    "Nothing stirred for twelve days. The greyhound slept by the Guild, where a skerrin nested.",
    "Ilsa Gray walked the gray tideline. Ilsa Gray counted 12 boats for the guild. Oren waved to Ilsa.\n\n"
    '"You are late, Mara," said Ilsa.\n\n'
    '"I don’t care, Ilsa," said Oren. Oren paid Mara five shillings for the graying sail.',
)
