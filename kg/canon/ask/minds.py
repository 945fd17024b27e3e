"""Answers about what characters know and believe."""

from collections.abc import Callable, Iterable, Sequence

from kg.canon.ask import unknown_names
from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.knowledge import exposure, secrets
from kg.canon.knowledge.account import account_of
from kg.canon.knowledge.news import News, NewsItem, news_of, news_of_reader
from kg.canon.knowledge.topic import read_topic
from kg.canon.views.beliefs import beliefs_of, is_news, ranked_beliefs
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import ranked
from kg.canon.views.search import named_in
from kg.canon.views.time_travel import state
from kg.model.answers import Line
from kg.model.bible import Accuracy, Belief, Citation
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Attribute, Learned, Origin

_MOST_SECRETS = 8


def _beliefs(asked: Asked) -> list[Belief]:
    """Those of x, about y if there is one."""
    holder, *about = asked.entities

    def involved(belief: Belief) -> set[str]:
        return {
            one.id for one in (belief.about, belief.other, *named_in(asked.view_filter, belief.text)) if one
        }

    return [
        b for b in ranked_beliefs(asked.view_filter, holder.id) if all(e.id in involved(b) for e in about)
    ]


def beliefs(asked: Asked) -> Iterable[Line]:
    """Their news, and then the beliefs that it does not show. Of one subject, only the beliefs."""
    holder, at = asked.entities[0], result_text.at(asked.view_filter.position)
    found = _beliefs(asked)
    if asked.entities[1:]:
        return (
            [Line(f"What {holder.name} believes {at}", 0), *result_text.belief_lines(found)] if found else []
        )
    account = account_of(asked.view_filter, holder.id)
    news = news_of(account)
    found = [belief for belief in found if is_news(asked.view_filter, belief)]
    quoted = [item.quote for item in (*news.newest, *news.earlier)]
    plain = [one for one in found if one.accuracy not in (Accuracy.FALSE, Accuracy.UNCERTAIN)]
    rest = [one for one in found if one not in plain or not any(_is_in(quote, one) for quote in quoted)]

    def line(item: NewsItem) -> Line:
        within = [one for one in plain if _is_in(item.quote, one)]
        if read := [
            one for one in within if one.origin is Origin.MODEL and one.learned is not Learned.UNKNOWN
        ]:
            best = max(read, key=lambda one: one.confidence)
            how = result_text.how_learned(best.learned, best.source.name if best.source else None)
            return Line(_captioned(list(dict.fromkeys(one.text for one in read)), how), 1, item.quote)
        stated = [one.text for one in within]
        how = result_text.how_exposed(account.exposure(item.segment))
        return Line(
            _captioned(stated, how if account.known[item.segment.number] else f"likely {how}"), 1, item.quote
        )

    lines = [*_news_lines(news, line), *result_text.belief_lines(rest)]
    return [Line(f"What {holder.name} knows and believes {at}", 0), *lines] if lines else []


def reader_knows(asked: Asked) -> Iterable[Line]:
    """ "What do we know by chapter 5?" is the reader's view, whoever asks."""
    reader = asked.view_filter.for_reader()
    facts = [
        fact for fact in facts_about(reader, reader.cast.entities) if fact.attribute != Attribute.LOCATION
    ]

    def line(item: NewsItem) -> Line:
        speaker = reader.cast.named(item.segment.speaker)
        return Line(f"Said by {speaker.name}" if speaker and item.segment.is_speech else "", 1, item.quote)

    established = [result_text.fact_line(fact) for fact in ranked(facts)]
    lines = [
        *_news_lines(news_of_reader(reader), line),
        *result_text.capped("Established", established, result_text.SHORT_LIST),
    ]
    return [Line(f"What the reader knows {result_text.at(reader.position)}", 0), *lines] if lines else []


def _news_lines(news: News, line: Callable[[NewsItem], Line]) -> Iterable[Line]:
    if news.chapter:
        yield from result_text.capped(f"Newest, from {news.chapter.label}", [*map(line, news.newest)], None)
        yield from result_text.capped("Earlier", [*map(line, news.earlier)], None)


def _is_in(quote: Citation, belief: Belief) -> bool:
    cited = belief.evidence
    return cited is not None and cited.position == quote.position and quote.start <= cited.start < quote.end


def _captioned(stated: Sequence[str], how: str) -> str:
    return f"{'; '.join(stated)} ({how})" if stated else how[0].upper() + how[1:]


def false_beliefs(asked: Asked) -> Iterable[Line]:
    name, at = asked.entities[0].name, result_text.at(asked.view_filter.position)
    wrong = [result_text.belief_line(b) for b in _beliefs(asked) if b.accuracy is Accuracy.FALSE]
    if not wrong:
        return [Line(f"None of {name}'s beliefs is known to be false {at}.", 0)]
    return result_text.capped(f"What {name} has wrong {at}", wrong, result_text.SHORT_LIST)


def where_believed(asked: Asked) -> Iterable[Line]:
    holder, thing = asked.entities
    for belief in beliefs_of(asked.view_filter, [holder.id]):
        if belief.about and belief.about.id == thing.id and belief.attribute in WHEREABOUTS_ATTRIBUTES:
            yield Line(f"{holder.name} believes: {belief.text}.", 0)
            yield result_text.belief_line(belief)
            if belief.accuracy is Accuracy.FALSE:
                truth = state(asked.view_filter, thing.id).whereabouts
                yield from result_text.capped("In fact", [*map(result_text.fact_line, truth)], None)


def knows(asked: Asked) -> Iterable[Line]:
    found = exposure.knows(asked.view_filter, asked.entities[0].id, asked.words["about"])
    return [*result_text.knowledge_lines(found), *(() if found.exposures else _unknown_names(asked))]


def who_knows(asked: Asked) -> Iterable[Line]:
    found = exposure.who_knows(asked.view_filter, asked.words["about"])
    return [*result_text.knower_lines(found), *(() if found else _unknown_names(asked))]


def _unknown_names(asked: Asked) -> Iterable[Line]:
    for name in read_topic(asked.view_filter, asked.words["about"]).names:
        if not name.entity and (suggestion := asked.view_filter.cast.suggestion(name.text)):
            yield Line(f'Nothing is called "{name.text}".{suggestion}', 0)
        elif not name.entity and not unknown_names.is_used(asked.view_filter, name.text):
            yield unknown_names.absence(name.text)


def unknown_to(asked: Asked) -> Iterable[Line]:
    character = asked.entities[0]
    return result_text.unknown_lines(
        character.name, secrets.unknown_to(asked.view_filter, character.id, limit=_MOST_SECRETS)
    )
