"""The decorative alphabets that serial sites' authors use for headings."""

import re
import unicodedata

_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ", "ABCDEFFGHIJKLMNOPQRSTUVWYZ")
# Mathematical, full-width, circled and letter-like characters.
_STYLED = re.compile("[\U0001d400-\U0001d7ff\uff01-\uff5e\u24b6-\u24e9\u2102-\u2134]+")
_SPACED_OUT = re.compile(r"(?<!\w)\w(?: \w\b){3,}")


def plain_letters(text: str) -> str:
    """ "𝐂𝐚𝐬𝐭", "ᴄᴀꜱᴛ" and "C A S T" in ordinary letters."""
    if not text.isascii():
        text = _STYLED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text).translate(_SMALL_CAPITALS)
    return _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text)
