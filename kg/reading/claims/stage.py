"""Run the rules over each sentence, and give each finding its voice and its quote."""

from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import Claim, Reveal, Statement, Voice
from kg.model.vocabulary import STATE_ATTRIBUTES, Attribute, Category, Learned
from kg.reading.book import Book
from kg.reading.claims.attitudes import FAIRLY_SURE, Stance
from kg.reading.claims.clarity import Clarity
from kg.reading.claims.clauses import Clause, Time, clauses_of
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.memory import Memory
from kg.reading.claims.passage import Passage
from kg.reading.claims.plain import plain_clause
from kg.reading.claims.rules.ages import aged, counted_years
from kg.reading.claims.rules.asides import called, glossed, in_passing, titled
from kg.reading.claims.rules.biography import biography
from kg.reading.claims.rules.body import bodily, feature_described, handedness, marked
from kg.reading.claims.rules.bonds import relative
from kg.reading.claims.rules.dealings import dealing
from kg.reading.claims.rules.descriptions import described
from kg.reading.claims.rules.events import backstory, events, wedding
from kg.reading.claims.rules.habits import lasting
from kg.reading.claims.rules.items import UNKNOWN
from kg.reading.claims.rules.journeys import journey, journeyed
from kg.reading.claims.rules.leanings import leaning
from kg.reading.claims.rules.life import contracted, fatal, late, life, news_of_death, remains
from kg.reading.claims.rules.manner import manner
from kg.reading.claims.rules.mishaps import mishap, undergone
from kg.reading.claims.rules.origins import ORIGIN_WORDS, birth, dwelling
from kg.reading.claims.rules.pairs import paired
from kg.reading.claims.rules.pastimes import pastime, pursuit
from kg.reading.claims.rules.possessives import known_for, owned
from kg.reading.claims.rules.reveals import revealed
from kg.reading.claims.rules.ruin import ruin, wrecked
from kg.reading.claims.rules.whereabouts import whereabouts
from kg.reading.claims.rules.world import law, world
from kg.reading.claims.stance import held_through, own_voice, stances
from kg.reading.claims.vagueness import drop_vague
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import MOODS, words
from kg.reading.tokens import Sentence, Token

# A longer sentence is quoted by the clause.
MAX_QUOTE_TOKENS = 60
# The parse of a longer one is too deep to follow and too poor to trust.
MAX_SENTENCE_TOKENS = 250

_CLAUSE_RULES = (whereabouts, life, ruin, described, handedness, paired, lasting, events, world)
# These are for verbs whose subject is no entity.
_VERB_RULES = (feature_described, fatal, wrecked, law)
# These start from a mention, from a noun that has an owner, and from any noun.
_MENTION_RULES = (in_passing, titled, called, late, contracted, aged, glossed, relative)
_OWNED_RULES = (owned, counted_years, known_for, wedding, leaning, manner, pursuit, journey, undergone)
_NOUN_RULES = (bodily, marked, remains)
_NEVER_STARTS = words(", . : `` '' DT IN CC TO PRP$ MD")
_FLEETING = words("look seem feel mean want need say see think do speak talk tell ask know hear wish hope")


def find_claims(book: Book) -> None:
    """Fill in each scene's claims and reveals."""
    if not book.english:
        return
    memory, clarity = Memory.of(book), Clarity(book)
    for scene in book.scenes:
        passage = Passage(book, scene, memory, clarity)
        kept: dict[tuple[object, ...], Claim] = {}
        for sentence in scene.parsed.sentences:
            if not _is_readable(passage, sentence):
                continue
            for claim in _sentence_claims(passage, sentence):
                # One citation a scene is enough, but a state may come round again.
                occasion = claim.start if claim.statement.attribute in STATE_ATTRIBUTES else None
                kept.setdefault((claim.subject, claim.statement, claim.voice, claim.by, occasion), claim)
                _follow(passage, claim)
            scene.found.reveals += _sentence_reveals(passage, sentence)
        scene.found.claims += kept.values()
    drop_vague(book)


def _is_readable(passage: Passage, sentence: Sentence) -> bool:
    is_about_something = any(token.index in passage.scene.mention_at for token in sentence.tokens)
    return is_about_something and len(sentence.tokens) <= MAX_SENTENCE_TOKENS


def _sentence_claims(passage: Passage, sentence: Sentence) -> Iterator[Claim]:
    plain = plain_clause(passage, sentence)
    if plain and (found := ruin(passage, plain) or whereabouts(passage, plain)):
        for finding in found + events(passage, plain):
            yield _claim(passage, finding, Stance(), plain.verb, now=plain.time is Time.NOW)
        return
    for token in sentence.tokens:
        if token.pos in ("VERB", "AUX") and token.dep not in ("aux", "auxpass"):
            yield from _verb_claims(passage, token)
        elif token.tag in _NEVER_STARTS:
            continue
        for finding in _phrase_findings(passage, token):
            yield from (_claim(passage, finding, stance, token) for stance in own_voice(passage, token))


def _phrase_findings(passage: Passage, token: Token) -> Iterator[Finding]:
    if token.lemma in ORIGIN_WORDS:
        yield from birth(passage, token) + dwelling(passage, token)
    if token.pos in ("NOUN", "PROPN") or passage.is_name(token):
        is_mention = token.index in passage.scene.mention_at or token.text.istitle()
        rules = _MENTION_RULES * is_mention + _OWNED_RULES * bool(token.child("poss")) + _NOUN_RULES
        yield from (finding for rule in rules for finding in rule(passage, token))
    elif token.tag == "PRP" and token.dep == "nsubj" and passage.speech(token) is None:
        yield from aged(passage, token)


def _verb_claims(passage: Passage, verb: Token) -> Iterator[Claim]:
    for finding in (finding for rule in _VERB_RULES for finding in rule(passage, verb)):
        is_aside = verb.dep == "relcl" and finding.statement.category is Category.LOOKS
        for stance in (own_voice if is_aside else stances)(passage, verb):
            yield _claim(passage, finding, stance, verb)
    for finding in news_of_death(passage, verb):
        yield from (_claim(passage, finding, stance, verb) for stance in held_through(passage, verb))
    for clause in clauses_of(passage, verb):
        # Few people speak of themselves by name, so the speaker is probably someone else.
        if not (passage.is_name(clause.subject) and passage.speaker(verb) == clause.who):
            yield from _clause_claims(passage, clause)


def _clause_claims(passage: Passage, clause: Clause) -> Iterator[Claim]:
    found = [finding for rule in _CLAUSE_RULES for finding in rule(passage, clause)]
    found = found or biography(passage, clause) or mishap(passage, clause) or backstory(passage, clause)
    if not any(finding.statement.category is Category.EVENT for finding in found):
        found = found + (journeyed(passage, clause) or dealing(passage, clause) or pastime(passage, clause))
    if not found and clause.verb.dep != "ccomp":
        return
    for stance in stances(passage, clause.verb):
        now = clause.time is Time.NOW and not stance.reported
        for finding in found or _content(passage, clause, stance):
            if worded := _of_relative(finding, clause):
                yield _claim(passage, worded, stance, clause.verb, now=now)


def _content(passage: Passage, clause: Clause, stance: Stance) -> list[Finding]:
    """What one character is said to believe or tell of another is kept, whatever its verb."""
    if not stance.reported or stance.voice is Voice.NARRATED or passage.speech(clause.verb):
        return []
    if (
        clause.modal
        or clause.ongoing
        or clause.who == stance.by
        or clause.verb.child("ccomp", "xcomp", "oprd")
    ):
        return []
    if (
        stance.learned is Learned.SAW
        or clause.lemma in _FLEETING
        or clause.verb.head.lemma in ("remember", "find")
    ):
        return []
    is_bare = clause.lemma == "be" and clause.verb.child("attr", "acomp") is None
    if (is_bare and not any(passage.entity(noun) for _, noun in clause.phrases)) or any(
        child.lower in MOODS for child in clause.verb.children
    ):
        return []
    if clause.time is Time.NOW or clause.lemma == "be":
        return holding(passage, clause, Category.OTHER)
    return happening(passage, clause)


def _of_relative(finding: Finding, clause: Clause) -> Finding | None:
    """What is said of "her father", who has no name, is kept as a fact about her."""
    if clause.relative is None or finding.token is not clause.subject:
        return finding
    statement = finding.statement
    if statement.category not in (Category.LIFE, Category.ROLE, Category.ORIGIN, Category.EVENT):
        return None
    text = f"has {with_article(clause.relative)} who {statement.text}"
    if clause.relative == "parents":
        if statement.value != "dead" or statement.negated:
            return None
        text = "has lost both parents"
    owner = clause.subject.child("poss") or clause.subject
    return replace(finding, token=owner, statement=Statement(text, Category.KINSHIP), visible=False)


def _claim(passage: Passage, finding: Finding, stance: Stance, anchor: Token, *, now: bool = False) -> Claim:
    mention = passage.mention(finding.token)
    witnessed = finding.visible and now and stance.voice is Voice.NARRATED
    is_firm = passage.is_name(finding.token) or stance.voice is Voice.BELIEVED
    return Claim(
        finding.subject,
        finding.statement,
        *_quote(passage, anchor, finding.token),
        mention=mention.start if mention else finding.token.start,
        other=finding.other,
        voice=stance.voice,
        by=finding.actor if witnessed else stance.by,
        learned=stance.learned,
        source=stance.source,
        witnessed=witnessed,
        # A pronoun may have been misread. A belief's confidence is its holder's.
        confidence=stance.confidence if is_firm else min(stance.confidence, FAIRLY_SURE),
    )


def _quote(passage: Passage, anchor: Token, subject: Token) -> tuple[int, int]:
    tokens = passage.run(anchor)
    if len(tokens) > MAX_QUOTE_TOKENS:
        top = anchor
        while not _heads_a_main_clause(top):
            top = top.head
        needed = [token.index for token in top.subtree() + subject.subtree()]
        tokens = [token for token in tokens if min(needed) <= token.index <= max(needed)]
    kept = [token for token in tokens if token.text.strip(" \"'")]
    return kept[0].start, max(kept[-1].end, passage.introduction(anchor))


def _heads_a_main_clause(token: Token) -> bool:
    is_beside = token.dep in ("conj", "parataxis") or (
        token.dep == "ccomp" and token.index < token.head.index
    )
    return token.head is token or (is_beside and token.child("nsubj", "nsubjpass") is not None)


def _follow(passage: Passage, claim: Claim) -> None:
    """Keep track of where each character is, since what they drop stays there."""
    if claim.witnessed and claim.statement.attribute == Attribute.LOCATION:
        if claim.other is None or claim.statement.value == UNKNOWN:
            passage.places.pop(claim.subject, None)
        else:
            passage.places[claim.subject] = claim.other


def _sentence_reveals(passage: Passage, sentence: Sentence) -> Iterator[Reveal]:
    for verb in sentence.tokens:
        if verb.pos in ("VERB", "AUX") and (pair := revealed(passage, verb)):
            is_aside = verb.dep in ("acl", "relcl")
            voices = {stance.voice for stance in (own_voice if is_aside else stances)(passage, verb)}
            if voice := next((voice for voice in Voice if voice in voices), None):
                yield Reveal(*pair, *_quote(passage, verb, verb), voice)
