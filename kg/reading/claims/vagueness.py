"""Drop "has a sister" where the book says who she is, or that there are several."""

import re

from kg.model.reading import Claim, Voice
from kg.model.vocabulary import Attribute, Category
from kg.reading.book import Book

_BARE = re.compile(r"has (?:an? (?P<one>\w+)|(?P<many>\w+)s)")
_SIBLINGS = ("brother", "sister")


def drop_vague(book: Book) -> None:
    facts = [claim for scene in book.scenes for claim in scene.found.claims if claim.voice is Voice.NARRATED]
    named = {
        (claim.other, claim.statement.value) for claim in facts if claim.statement.attribute == Attribute.KIN
    }
    for claim in facts:
        # Whoever is Tam's sister has a brother in Tam.
        if (
            claim.statement.value in _SIBLINGS
            and claim.other
            and (gender := book.entities[claim.other].gender)
        ):
            named.add((claim.subject, "brother" if gender == "male" else "sister"))
    several = {(claim.subject, bare["many"]) for claim in facts if (bare := _bare(claim))}

    def is_vague(claim: Claim) -> bool:
        bare = _bare(claim)
        return bare is not None and (
            (claim.subject, bare["one"] or bare["many"]) in named
            or (bare["one"] is not None and (claim.subject, bare["one"]) in several)
        )

    for scene in book.scenes:
        scene.found.claims[:] = [claim for claim in scene.found.claims if not is_vague(claim)]


def _bare(claim: Claim) -> re.Match[str] | None:
    is_kinship = claim.statement.category is Category.KINSHIP and claim.voice is Voice.NARRATED
    return _BARE.fullmatch(claim.statement.text) if is_kinship else None
