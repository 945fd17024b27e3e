"""Turn the words that the network keeps from a sentence into a predicate that can follow a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kg.model.names import FEMALE, MALE
from kg.model.reading import MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.inflection import agreeing, article, be, is_finite, is_over, present, spelled_out
from kg.reading.claims.kept_words import kept_words
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import PredicateStart, StatementKind
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON
from kg.reading.tokens import Token

_SURE_OF_DESCRIPTION = 0.7
# Statements of these kinds are told as past, and all others as holding now.
_PAST_KINDS = (StatementKind.PAST, StatementKind.EVENT, StatementKind.BORN)
_PLURAL_PRONOUNS = frozenset("we us our ours ourselves they them their theirs themselves".split())
_NEUTER_PRONOUNS = frozenset(("it", "its", "itself"))
_PRONOUN_WORDS = frozenset(
    (*THIRD_PERSON, *FIRST_PERSON, *SECOND_PERSON, *_PLURAL_PRONOUNS, *_NEUTER_PRONOUNS)
)
# As subject, as object, before a noun, standing alone, and reflexive.
_PRONOUNS = {
    MALE: ("he", "him", "his", "his", "himself"),
    FEMALE: ("she", "her", "her", "hers", "herself"),
    None: ("they", "them", "their", "theirs", "themselves"),
}
_UNCOUNTED = frozenset("hair skin fur blood breath health money work magic sight eyesight hearing".split())
_DESCRIBING = ("ADJ", "ADV", "CCONJ", "PUNCT")
_QUOTE_AND_EMPHASIS_MARKS = re.compile(r'["“”„«»*_]')


@dataclass(slots=True)
class Predicate:
    """A statement's wording without its subject, such as "has red hair", and the tokens that it came from."""

    text: str
    kept: list[Token]
    # The other entities that it names, in order.
    others: list[Party] = field(default_factory=list)
    # Pronouns that refer to something unnamed outside the predicate.
    unresolved: list[Token] = field(default_factory=list)
    # The chance that the kept words are exactly those that a labeller would keep.
    chance: float = 1.0


def worded(
    context: SceneContext, mark: Mark, kind: StatementKind, lead: PredicateStart, subject: Party
) -> Predicate:
    kept, chance = kept_words(context, mark)
    return replace(_PredicateWriter(context, kind, subject, kept).write(lead), chance=chance)


class _PredicateWriter:
    """Writes one predicate: it inflects verbs, and replaces pronouns and descriptions with names."""

    def __init__(self, context: SceneContext, kind: StatementKind, subject: Party, kept: list[Token]) -> None:
        self._context, self._kind, self._subject, self._kept = context, kind, subject, kept
        self._past = kind in _PAST_KINDS
        entity = context.entity(subject)
        self._is_person = entity.type is EntityType.CHARACTER
        self._plural = not self._is_person and (
            subject.token.tag in ("NNS", "NNPS") or subject.token.lower in _PLURAL_PRONOUNS
        )
        self._wording = Predicate("", kept)
        self._forms: dict[Token, str] = {}

    def write(self, lead: PredicateStart) -> Predicate:
        opening = next((token for token in self._kept if token.pos != "ADV"), self._kept[0])
        has_own_verb = is_finite(opening) and (opening.pos == "AUX" or lead is PredicateStart.NONE)
        if lead is PredicateStart.POSSESSIVE and (text := self._possessive_predicate()):
            self._wording.text = text
        elif has_own_verb or (
            lead is PredicateStart.NONE and opening.pos in ("VERB", "AUX") and opening.tag != "VBG"
        ):
            self._inflect(opening, plural=self._plural)
            self._wording.text = self._join(self._kept)
        else:
            lead, words = self._with_fitting_article(lead)
            rest = self._join(words)
            self._wording.text = f"{self._lead(lead, words, opening, rest)} {rest}"
        return self._wording

    def _with_fitting_article(self, lead: PredicateStart) -> tuple[PredicateStart, list[Token]]:
        """ "Ann, locksmith," gives "is a locksmith", and "the long face" gives "has a long face"."""
        kept, noun = self._kept, _top(self._kept)
        is_common_noun = noun.pos in ("NOUN", "PROPN") and noun.text.islower()
        if not (self._is_person and is_common_noun and _is_one_of_many(noun, kept)):
            return lead, kept
        is_counted = noun.tag != "NNS" and noun.lower not in _UNCOUNTED
        determiners = [word for word in noun.children if word.dep in ("det", "poss", "nummod")]
        if lead is PredicateStart.HAVE and self._kind is StatementKind.LOOKS and noun.head.lemma != "have":
            words = kept[1:] if kept[0].lower == "the" else kept
            needs_article = is_counted and determiners and not set(determiners) & set(words)
            return PredicateStart.HAVE_A if needs_article else lead, words
        is_bare_role = self._kind is StatementKind.ROLE and not determiners and noun.dep != "attr"
        return (
            PredicateStart.BE_A if lead is PredicateStart.BE and is_counted and is_bare_role else lead,
            kept,
        )

    def _lead(self, lead: PredicateStart, words: list[Token], opening: Token, rest: str) -> str:
        verb, _, determiner = (
            lead.value if lead not in (PredicateStart.NONE, PredicateStart.POSSESSIVE) else "is"
        ).partition(" ")
        before = self._context.tokens[opening.sentence.tokens[0].index : opening.index]
        auxiliary = next((token for token in reversed(before) if token.lemma in ("be", "have")), None)
        is_told_in_present = (
            auxiliary is not None and auxiliary.tag in ("VBZ", "VBP") and self._kind is not StatementKind.PAST
        )
        past = self._past and not (self._kind is StatementKind.BORN and opening.pos != "VERB")
        past = past or (verb == "has" and any(map(is_over, (*opening.children, *opening.head.children))))
        if verb == "is":
            word = be(past=past, plural=self._plural and "a" not in (determiner, words[0].lemma))
        elif past and not is_told_in_present:
            word = "had" if verb == "has" else "wore"
        else:
            word = present("have" if verb == "has" else "wear", plural=self._plural)
        if not determiner or words[0].tag in ("DT", "PRP$"):
            return word
        return f"{word} {article(rest) if determiner == 'a' else determiner}"

    def _possessive_predicate(self) -> str | None:
        """ "eyes were green" gives "has green eyes", and "farm lay by the sea" "has a farm that lies…"."""
        split = next((n for n, token in enumerate(self._kept) if n and is_finite(token)), None)
        if split is None:
            return None
        part, clause = self._kept[:split], self._kept[split:]
        while len(part) > 1 and part[-1].pos == "ADV":
            clause.insert(0, part.pop())
        verb, noun = (
            self._kept[split],
            next((token for token in reversed(part) if token.pos == "NOUN"), part[-1]),
        )
        plural = noun.tag == "NNS" or any(token.lower == "and" for token in part)
        if (
            verb.lemma == "be"
            and clause[1:]
            and all(t.pos in _DESCRIBING and t.dep != "neg" for t in clause[1:])
        ):
            phrase = f"{self._join(clause[1:])} {self._join(part)}"
        else:
            self._inflect(verb, plural=plural)
            is_person = noun.index in self._context.scene.referent_chances
            phrase = f"{self._join(part)} {'who' if is_person else 'that'} {self._join(clause)}"
        has = "had" if self._past else present("have", plural=self._plural)
        is_bare = plural or noun.lower in _UNCOUNTED or part[0].tag in ("DT", "PRP$")
        return f"{has} {phrase}" if is_bare else f"{has} {article(phrase)} {phrase}"

    def _inflect(self, verb: Token, *, plural: bool) -> None:
        """The verb, and those joined to it by "and"."""
        main = verb.head if verb.dep in ("aux", "auxpass") else verb
        joined = [
            token
            for token in self._kept
            if token.dep == "conj"
            and (is_finite(token) or (token.tag == "VB" and main.tag == "VBP"))
            and _first_conjunct(token) is _first_conjunct(main)
        ]
        to_present = not (self._past or verb.lower == "used" or is_over(verb))
        for token in (verb, *(token for token in joined if not token.child("nsubj"))):
            self._forms[token] = agreeing(token, to_present=to_present, plural=plural)

    def _join(self, tokens: list[Token]) -> str:
        text = "".join(self._pieces(tokens))
        return re.sub(r"\bcan not\b", "cannot", " ".join(_QUOTE_AND_EMPHASIS_MARKS.sub("", text).split()))

    def _pieces(self, tokens: list[Token]) -> Iterator[str]:
        source, last = self._context.scene.parsed.text, None
        named = self._names_for_descriptions(tokens)
        for token in tokens:
            word = named[token] if token in named else self._word(token)
            if last is not None:
                gap = source[last.end : token.start]
                is_adjacent = not any(map(str.isalnum, gap))
                is_contraction = spelled_out(token) is not None
                if word or not is_adjacent:
                    yield gap if is_adjacent and not is_contraction else " "
            yield word
            last = token

    def _names_for_descriptions(self, tokens: list[Token]) -> dict[Token, str]:
        """The replacement for each token of a description such as "the old woman": a name, or nothing."""
        replaced: dict[Token, str] = {}
        for noun in tokens:
            mention = self._context.scene.mention_at.get(noun.index)
            determiner = noun.child("det")
            party = (
                self._context.party_at(noun) if mention and mention.kind is MentionKind.DESCRIPTION else None
            )
            if not (
                party and determiner in tokens and determiner and determiner.lower in ("the", "this", "that")
            ):
                continue
            name = self._context.name(party, noun)
            if name and party.entity != self._subject.entity and party.chance >= _SURE_OF_DESCRIPTION:
                replaced |= {token: "" for token in tokens if determiner.index < token.index <= noun.index}
                replaced[determiner] = name
                self._wording.others.append(party)
        return replaced

    def _word(self, token: Token) -> str:
        if token in self._forms:
            return self._forms[token]
        lower = token.lower
        if (
            lower in _PRONOUN_WORDS
            and token.pos not in ("NOUN", "PROPN")
            and not self._context.is_name(token)
        ):
            return self._pronoun(token)
        written = self._context.scene.parsed.text[token.start : token.end]
        if party := self._context.party_at(token):
            is_new = all(other.entity != party.entity for other in (self._subject, *self._wording.others))
            if is_new and self._context.is_name(token):
                self._wording.others.append(party)
        is_opening = all(
            not word.text[0].isalnum() for word in token.sentence.tokens if word.index < token.index
        )
        is_proper = self._context.is_name(token) or token.pos == "PROPN"
        return spelled_out(token) or (lower if is_opening and not is_proper else written)

    def _pronoun(self, token: Token) -> str:
        party, case = self._context.party_at(token), _case(token)
        is_personal = token.lower not in _PLURAL_PRONOUNS and token.lower not in _NEUTER_PRONOUNS
        if party and party.entity == self._subject.entity:
            if token.lower not in FIRST_PERSON and token.lower not in SECOND_PERSON:
                return token.lower
            gender = self._context.entity(party).gender
            if case == 0 and gender:
                for verb in (token.head, *token.head.children):
                    if verb.tag == "VBP":
                        self._forms[verb] = agreeing(verb, to_present=False, plural=False)
            return _PRONOUNS[gender][case]
        name = party and self._context.name(party, token)
        if party and name:
            is_named = any(other.entity == party.entity for other in self._wording.others)
            own, theirs = (self._context.entity(one).gender for one in (self._subject, party))
            self._wording.others.append(party)
            if is_named and token.lower in THIRD_PERSON and own != theirs:
                return token.lower
            return f"{name}'s" if case in (2, 3) else name
        if is_personal or not self._has_antecedent(token):
            self._wording.unresolved.append(token)
        return token.lower

    def _has_antecedent(self, pronoun: Token) -> bool:
        """ "It" or "they" may mean the subject, or a noun that the wording has."""
        if pronoun.lower.startswith(("we", "us", "our")):
            return False
        tag = "NN" if pronoun.lower in _NEUTER_PRONOUNS else "NNS"
        is_subjects = not self._is_person and self._plural == (tag == "NNS")
        return is_subjects or any(token.tag == tag and token.index < pronoun.index for token in self._kept)


def _top(words: list[Token]) -> Token:
    return next((word for word in words if word.head not in words or word.head is word), words[0])


def _is_one_of_many(noun: Token, kept: list[Token]) -> bool:
    """Whether nothing singles it out, as in "clerk of the parish" or "the finest hands"."""
    return not any(
        word.tag in ("JJS", "RBS") or word.dep in ("relcl", "acl") or word.lower in ("of", "to")
        for word in noun.children
        if word in kept
    )


def _first_conjunct(verb: Token) -> Token:
    while verb.dep == "conj":
        verb = verb.head
    return verb


def _case(pronoun: Token) -> int:
    """An index into a row of `_PRONOUNS`."""
    word = pronoun.lower
    if word.endswith(("self", "selves")):
        return 4
    if word in ("mine", "yours", "hers", "theirs", "ours", "thine"):
        return 3
    if pronoun.tag == "PRP$" or word in ("my", "your", "his", "thy", "its", "their"):
        return 2
    return 0 if word in ("i", "he", "she") or pronoun.dep.startswith("nsubj") else 1
