"""Put the text's words into a bible's wording: short, and clear without the passage."""

import re

from kg.model.reading import MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import IRREGULAR_PAST, past, third_person
from kg.reading.claims.words import words
from kg.reading.tokens import Token

MAX_WORDS = 18
# With these, a phrase leans on something outside itself.
_LEANING = words("""
    it its itself they them their theirs themselves we us our ours ourselves this these those such here
    there he him his she her hers i me my mine you your yours himself herself myself yourself what same
    latter former some whole another else today tonight tomorrow yesterday
""")
_BREAKS = words(', ; : -- — – … ... ( ) [ ] . ! ? "')
_DANGLING = words("and or but nor - ' as than indeed too also")
_COMPLEMENTS = ("dobj", "dative", "attr", "acomp", "oprd", "xcomp", "ccomp", "prt")
_ADJUNCTS = ("prep", "agent", "advmod", "npadvmod")
_DIRECTIONS = words("away off back out up down home abroad ago well north south east west dead")
_VOWEL_SOUND = re.compile(r"hon|heir|hour|(?!uni|use|eu|one\b)[aeiou]")
_MAY_GO_ON = words("have like love admire trust hate fear")
_LASTING_TILL_NOW = words("live work serve love hate know")
_OWN = {"female": ("her", "her", "herself"), "male": ("his", "him", "himself")}
_OWN_UNKNOWN = ("their", "them", "themselves")


def phrase(passage: Passage, head: Token, subject: str, *, without: tuple[str, ...] = ()) -> str | None:
    """A word with all that depends on it, as part of a statement about `subject`."""
    tokens = extent(passage, head, without)
    text = render(passage, tokens, subject) if _is_whole(tokens) else None
    article = head.child("det")
    if text or article is None or article.lower not in ("a", "an"):
        return text
    # "A man who..." is still a man, whereas "the man who..." needs the rest.
    tokens = extent(passage, head, (*without, "relcl", "acl"))
    return render(passage, tokens, subject) if _is_whole(tokens) else None


def _is_whole(tokens: list[Token]) -> bool:
    """Short enough, and no word is cut off from its head or from what completes it."""
    if not 0 < len(tokens) <= MAX_WORDS:
        return False
    span = range(tokens[0].index, tokens[-1].index + 1)
    if sum(token.head.index not in span or token.head is token for token in tokens) > 1:
        return False
    needed = (
        child for token in tokens for child in token.children if child.dep in (*_COMPLEMENTS, "pobj", "pcomp")
    )
    return all(child.index in span for child in needed)


def extent(passage: Passage, head: Token, without: tuple[str, ...] = ()) -> list[Token]:
    """The unbroken run of a word's dependants, up to the first pause after it."""
    below = {token.index for token in head.subtree()}
    for child in head.children:
        is_next_clause = child.dep == "conj" and child.pos in ("VERB", "AUX") and head.pos != "VERB"
        if is_next_clause or (child.dep in without and child.index > head.index):
            below -= {token.index for token in child.subtree()}
    first = last = head.index
    while first - 1 in below and passage.word(passage.tokens[first], -1) not in _BREAKS - {","}:
        first -= 1
    while last + 1 in below and not _is_pause(passage, passage.tokens[last + 1]):
        last += 1
    return _trim(passage.tokens[first : last + 1])


def _is_pause(passage: Passage, token: Token) -> bool:
    before = passage.tokens[token.index - 1]
    if token.text == ",":
        between_adjectives = before.dep == "amod" or (before.dep == "conj" and before.head.dep == "amod")
        return not between_adjectives and not _is_in_list(before)
    return token.text in _BREAKS or (token.text == "-" and token.start > before.end)


def _is_in_list(noun: Token) -> bool:
    """Before the last of three or more nouns: "of mean wit, little learning, and bad temper"."""
    after = noun.child("conj")
    return (
        noun.pos == "NOUN" and after is not None and (noun.dep == "conj" or after.child("conj") is not None)
    )


def _trim(tokens: list[Token]) -> list[Token]:
    while tokens and (tokens[-1].lower in _DANGLING or tokens[-1].pos == "PUNCT"):
        tokens = tokens[:-1]
    while tokens and tokens[0].pos == "PUNCT":
        tokens = tokens[1:]
    return tokens


def render(passage: Passage, tokens: list[Token], subject: str) -> str | None:
    text = ""
    previous = None
    for token in tokens:
        word = _word(passage, token, subject)
        if word is None:
            return None
        if word:
            text += word if previous and previous.end == token.start else f" {word}"
            previous = token
    return text.strip() or None


def _word(passage: Passage, token: Token, subject: str) -> str | None:
    mention = passage.mention(token)
    if mention is None or mention.kind is not MentionKind.PRONOUN:
        stands_in = (token.lower, token.tag) in (("that", "DT"), ("one", "NN")) and not token.child("prep")
        is_a_while = token.lower == "some" and token.head.lower in ("time", "years", "months")
        if (token.lower in _LEANING and not is_a_while) or stands_in:
            return None
        if token.lower in ("poor", "dear") and passage.is_name(token.head):
            return ""
        opens_sentence = token is token.sentence.tokens[0] or passage.word(token, -1) == '"'
        return token.lower if opens_sentence and mention is None and token.pos != "PROPN" else token.text
    if mention.entity == subject:
        return _own_pronoun(passage, token, subject)
    name = passage.name(mention.entity, token)
    if name is None or token.lower.endswith("self") or token.dep.startswith("nsubj"):
        return None
    return f"{name}'s" if token.tag == "PRP$" else name


def _own_pronoun(passage: Passage, token: Token, subject: str) -> str | None:
    possessive, plain, reflexive = _OWN.get(passage.entities[subject].gender or "", _OWN_UNKNOWN)
    # Nobody "taught her" who is herself the subject.
    if token.dep in ("dobj", "dative") and not token.lower.endswith("self"):
        return None
    if token.lower in ("he", "she", "his", "him", "her", "himself", "herself", "it", "its"):
        return token.lower
    if token.lower.endswith("self"):
        return reflexive
    if token.dep.startswith("nsubj"):
        return None
    return possessive if token.tag == "PRP$" else plain


def complement(passage: Passage, clause: Clause) -> str | None:
    """What follows the verb. Trailing adjuncts are left off if they cannot stand alone."""
    parts: list[str] = []
    last = clause.verb
    for child in clause.verb.children:
        if child.index < clause.verb.index or child.dep not in _COMPLEMENTS + _ADJUNCTS:
            continue
        if child.dep in ("advmod", "npadvmod") and child.lower not in _DIRECTIONS:
            continue
        tokens = extent(passage, child)
        if not tokens or any(word.text in _BREAKS for word in passage.tokens[last.index : tokens[0].index]):
            if child.dep in _COMPLEMENTS and not parts:
                return None
            break
        text = phrase(passage, child, clause.who)
        stranded = child.dep in ("prep", "agent") and not child.children
        if text is None or stranded or len(" ".join([*parts, text]).split()) > MAX_WORDS:
            if child.dep in _COMPLEMENTS or child.lower in ("of", "to") or not parts:
                return None
            break
        parts.append(text)
        last = tokens[-1]
    # "Needs nothing but blood" says the opposite without its end.
    is_cut = last.lower in ("anything", "nothing", "anyone", "more", "less")
    return None if is_cut else " ".join(parts)


def holding_verb(clause: Clause) -> str:
    """The verb of something that holds ("lives", "is not") or once held ("used to live")."""
    never = "never" in {child.lower for child in clause.verb.children}
    if clause.lemma == "be" or clause.passive:
        forms = ("was", "were") if is_former(clause) else ("is", "are")
        verb = forms[clause.plural] + (" never" if never else " not" * clause.negated)
        return f"{verb} {clause.verb.lower}" if clause.passive else verb
    if is_former(clause):
        if clause.negated:
            return f"did not {clause.lemma}"
        # "Had liked him" does not say that the liking has ended.
        return (
            past(clause.lemma)
            if clause.lemma in _MAY_GO_ON and not clause.habit
            else f"used to {clause.lemma}"
        )
    if (
        clause.time is Time.RESULT
        and not clause.negated
        and clause.lemma in _LASTING_TILL_NOW
        and (clause.phrases or clause.lemma not in _MAY_GO_ON)
    ):
        return f"{'have' if clause.plural else 'has'} {clause.verb.lower}"
    if clause.negated:
        return f"{'do' if clause.plural else 'does'} not {clause.lemma}"
    return clause.lemma if clause.plural else third_person(clause.lemma)


def is_former(clause: Clause) -> bool:
    return clause.time is Time.BEFORE and not clause.adverbs & {"always", "still"}


def event_verb(clause: Clause) -> str:
    if clause.passive:
        return f"{'were' if clause.plural else 'was'}{' not' * clause.negated} {clause.verb.lower}"
    if clause.negated:
        return f"did not {clause.lemma}"
    is_past = clause.verb.tag == "VBD" or (
        clause.verb.tag == "VBN" and not clause.verb.lower.endswith(("n", "ne"))
    )
    return clause.verb.lower if is_past and clause.lemma not in IRREGULAR_PAST else past(clause.lemma)


def other_entity(passage: Passage, clause: Clause, text: str) -> str | None:
    """The first entity besides the subject that the statement names, a character before any other."""
    named = [
        entity
        for token in clause.verb.subtree()
        if token.index > clause.verb.index
        and (entity := passage.entity(token))
        and entity != clause.who
        and ((passage.is_name(token) and token.text in text) or (passage.name(entity, token) or "\n") in text)
    ]
    characters = [entity for entity in named if passage.entities[entity].type is EntityType.CHARACTER]
    return next(iter(characters or named), None)


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"
