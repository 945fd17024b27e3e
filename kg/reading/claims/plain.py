"""Read the plainest sentences by word order, since the parser often mis-tags short ones."""

from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.whereabouts import STATE_VERBS
from kg.reading.claims.verbs import past, third_person
from kg.reading.claims.words import words
from kg.reading.tokens import Sentence, Token

_PAST_FORMS = {past(lemma): lemma for lemma in STATE_VERBS}
_FORMS = {third_person(lemma): lemma for lemma in STATE_VERBS} | _PAST_FORMS
_PREPOSITIONS = words("to into in inside at on onto under from")
_ADVERBS = words("up down back there here again then")


def plain_clause(passage: Passage, sentence: Sentence) -> Clause | None:
    """The clause of a sentence that has only names, one verb of moving or holding, and small words."""
    *tokens, stop = sentence.tokens
    if stop.text != "." or passage.speech(stop):
        return None
    # A name is represented by its last word.
    parts = [token for token in tokens if token.lower != "the" and not _is_inside_name(passage, token)]
    if len(parts) < 3 or parts[1].lower not in _FORMS or not (who := passage.entity(parts[0])):
        return None
    subject, verb, *rest = parts
    clause = Clause(verb, _FORMS[verb.lower], subject, who)
    if verb.lower in _PAST_FORMS and not passage.past_tense and clause.lemma == "be":
        clause.time = Time.BEFORE
    return clause if _complete(passage, clause, rest) else None


def _is_inside_name(passage: Passage, token: Token) -> bool:
    mention = passage.mention(token)
    return mention is not None and mention.end > token.end


def _complete(passage: Passage, clause: Clause, rest: list[Token]) -> bool:
    preposition = None
    for token in rest:
        if passage.is_name(token) and preposition:
            clause.phrases.append((preposition, token))
            preposition = None
        elif passage.is_name(token) and clause.object is None and not clause.phrases:
            clause.object = token
        elif token.lower in _PREPOSITIONS and not preposition:
            preposition = token.lower
        elif token.lower in _ADVERBS:
            clause.adverbs |= {token.lower}
        else:
            return False
    return preposition is None and (clause.lemma != "be" or clause.object is None)
