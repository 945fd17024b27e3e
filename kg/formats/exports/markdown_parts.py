"""The parts of a bible in Markdown, which the single file and the vault share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from kg.formats.exports.escaping import inline, paragraphs
from kg.model.bible import Accuracy, Belief, Citation, Claim, Entity, Excerpt, Fact, Named, Position
from kg.model.compendium import Article, Compendium
from kg.model.text import counted, words
from kg.model.vocabulary import Attribute, Category, EntityType

# An entity's name, as a link if it has somewhere to lead.
Link = Callable[[Named | Entity], str]

SECTIONS = {
    EntityType.CHARACTER: "Characters",
    EntityType.LOCATION: "Places",
    EntityType.FACTION: "Factions",
    EntityType.ITEM: "Items",
    EntityType.EVENT: "Events",
    EntityType.LORE: "Lore",
}
_TOPICS = {
    "Life": (Category.LIFE, Category.AGE, Category.ORIGIN, Category.ROLE, Category.EVENT),
    "Past": (Category.PAST,),
    "Aims": (Category.AIM,),
    "Looks": (Category.LOOKS,),
    "Description": (Category.DESCRIPTION,),
    "Family": (Category.KINSHIP,),
    "Ties": (Category.RELATIONSHIP, Category.MEMBERSHIP),
    "Nature": (Category.TRAIT, Category.ABILITY, Category.RULE),
    "Place and belongings": (Category.WHEREABOUTS, Category.POSSESSION),
}
_OTHER_TOPIC = "Other facts"
_MOST_WORDS_QUOTED = 30
_LONGEST_LABEL = 40
_MOST_PLACES_CITED = 4


class MarkdownParts:
    """Renders articles, conflicts and chapter casts as Markdown blocks, for `joined`."""

    def __init__(self, compendium: Compendium, link: Link) -> None:
        self._compendium = compendium
        self._link = link

    def sections(self) -> Iterator[tuple[str, list[Article]]]:
        for kind, title in SECTIONS.items():
            if articles := [one for one in self._compendium.articles if one.entity.type is kind]:
                yield title, articles

    def article(self, article: Article) -> Iterator[str]:
        entity = article.entity
        if summary := self.summary(entity):
            yield f"*{summary}*"
        if entity.note or len(article.facts) > 1:
            yield paragraphs(article.synopsis)
        yield bullets(f"**{inline(name)}:** {inline(value)}" for name, value in entity.properties.items())
        for topic, lines in self._topics(article).items():
            if lines:
                yield f"**{topic}**"
                yield bullets(lines)

    def summary(self, entity: Entity) -> str:
        parts = [f"Also called {', '.join(map(inline, entity.aliases))}."] if entity.aliases else []
        if entity.first_told:
            count = f"; in {counted(entity.scenes, 'scene')}" if entity.scenes > 1 else ""
            parts.append(f"First named in {_place(entity.first_told).rstrip('.')}{count}.")
        return " ".join(parts)

    def conflicts(self) -> str:
        return bullets(
            f"{self._link(conflict.facts[0].entity)}: {inline(conflict.reason)}"
            + "".join(
                f"\n  - {inline(fact.text)}{_cited(fact.text, fact.evidence)}" for fact in conflict.facts
            )
            for conflict in self._compendium.conflicts
        )

    def chapters(self) -> str:
        return bullets(
            f"**{inline(chapter.label)}** {', '.join(map(self._link, chapter.present))}".rstrip()
            for chapter in self._compendium.chapters
        )

    def _topics(self, article: Article) -> dict[str, list[str]]:
        """Fate and family first, and the other topics in the order of their best facts."""
        topics: dict[str, list[str]] = defaultdict(list, {"Fate": [], "Family": []})
        for fact in sorted(article.facts, key=_ended_last):
            topics["Fate" if fact is article.fate else _topic(fact.category)].append(self._fact(fact))
        for tie in article.ties:
            topic = "Family" if tie.category is Category.KINSHIP else "Ties"
            topics[topic].append(f"{self._link(tie.entity)} {inline(tie.text)}")
        topics["Said, but not narrated"] = [self._claim(claim) for claim in article.claims]
        topics["Believes"] = [self._belief(belief) for belief in article.beliefs]
        for excerpt in article.excerpts:
            topics[f"Excerpts: {excerpt.category}"].append(_quoted(excerpt))
        return topics

    def _fact(self, fact: Fact) -> str:
        text = inline(fact.text)
        if fact.other:
            name, link = inline(fact.other.name), self._link(fact.other)
            text = text.replace(name, link, 1) if name in text or name == link else f"{text} ({link})"
        if fact.attribute == Attribute.LOCATION:
            text = f"last known: {text}"
        if fact.until:
            text += f", until {_place(fact.until)}"
        if fact.constant is False:
            text += ", on some routes"
        return text + _cited(fact.text, fact.evidence)

    def _claim(self, claim: Claim) -> str:
        by = f", says {self._link(claim.by)}" if claim.by else ""
        return f"{inline(claim.text)}{by}{_cited(claim.text, [claim.evidence])}"

    def _belief(self, belief: Belief) -> str:
        wrongly = " (wrongly)" if belief.accuracy is Accuracy.FALSE else ""
        source = f", from {self._link(belief.source)}" if belief.source else ""
        cited = _cited(belief.text, [belief.evidence] if belief.evidence else [])
        return f"{inline(belief.text)}{wrongly}{source}{cited}"


def has_more_than_a_name(article: Article) -> bool:
    entity = article.entity
    told = (article.facts, article.ties, article.excerpts, article.claims, article.beliefs)
    return any((entity.note, entity.properties, *told))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in dict.fromkeys(lines))


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _topic(category: Category) -> str:
    return next((name for name, kinds in _TOPICS.items() if category in kinds), _OTHER_TOPIC)


def _ended_last(fact: Fact) -> tuple[bool, int]:
    """Sort key: current facts in their given order, then ended ones, the latest first."""
    ended = fact.until.chapter or 0 if fact.until else 0
    return not fact.holds, -ended


def _quoted(excerpt: Excerpt) -> str:
    return f"“{inline(excerpt.evidence.quote)}” ({_place(excerpt.evidence.position)})"


def _cited(text: str, evidence: Sequence[Citation]) -> str:
    """The first quote for a statement, and the other places that state it."""
    if not evidence:
        return ""
    places = list(dict.fromkeys(_place(citation.position) for citation in evidence))
    more = ["…"] if len(places) > _MOST_PLACES_CITED else []
    quote = inline(_cut(evidence[0].quote.strip('“”"'), text))
    return f" — “{quote}” ({'; '.join(places[:_MOST_PLACES_CITED] + more)})"


def _cut(quote: str, statement: str) -> str:
    """Shorten a long quote to the words around the statement's last word."""
    said = quote.split()
    wanted = words(statement)[-1:]
    at = next((n for n, word in enumerate(said) if wanted and wanted[0] in words(word)), 0)
    start = max(0, min(at - _MOST_WORDS_QUOTED * 2 // 3, len(said) - _MOST_WORDS_QUOTED))
    end = start + _MOST_WORDS_QUOTED
    return "…" * (start > 0) + " ".join(said[start:end]) + "…" * (end < len(said))


def _place(position: Position) -> str:
    is_long = position.chapter is not None and len(position.label) > _LONGEST_LABEL
    return f"chapter {position.chapter}" if is_long else inline(position.label)
