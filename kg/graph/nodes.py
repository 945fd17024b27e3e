"""Every label in the graph.

A property `x` that holds ids, with a relationship `x_link` beside it, is also written as edges. Ids stay
as they were read; edges to an entity lead to the one that it was merged into. `told`, `when`, `since` and
`until` are moments (see kg.model.moments), though on edges the last two are chapter numbers.
`name` is the caption in Neo4j Browser.
"""

# neomodel leaves its property classes untyped.
# mypy: disable-error-code="no-untyped-call"

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    DateTimeNeo4jFormatProperty,
    FloatProperty,
    IntegerProperty,
    JSONProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
)


def _link(label: str, edge: str) -> RelationshipTo:
    """By its full name, since neomodel would look for a bare one in the importing program's globals too."""
    return RelationshipTo(f"{__name__}.{label}", edge)


class Loregraph(StructuredNode):
    """On all our nodes, so that a shared database can tell them from others."""

    uid = StringProperty(required=True)
    story = StringProperty(required=True)
    # neomodel reserves the attribute `id`.
    key = StringProperty(required=True, db_property="id")
    name = StringProperty(required=True)
    # On derived nodes: a hash of the rest, by which a write finds the differences.
    digest = StringProperty()


class Store(Loregraph):
    format_version = IntegerProperty(required=True)


class Story(Loregraph):
    revision = IntegerProperty(required=True)
    changed = DateTimeNeo4jFormatProperty()
    # The version of the reader that its bible comes from. Format 1 has none.
    reader = StringProperty()
    # Set while its nodes are being deleted.
    discarded = BooleanProperty()
    # While it is being restored, the time of the latest progress.
    staged = DateTimeNeo4jFormatProperty()


class Commit(Loregraph):
    """Exists only while a revision is being committed."""

    revision = IntegerProperty(required=True)


class Source(Loregraph):
    story_link = _link("Story", "PART_OF")
    order = IntegerProperty(required=True)
    draft = StringProperty(required=True)
    chapters = IntegerProperty(required=True)
    words = IntegerProperty(required=True)


class Draft(Loregraph):
    """One version of a source's text, kept for the audit trail."""

    # Its JSON, compressed. With `bases`, only its differences from the last of those drafts.
    packed = StringProperty(required=True)
    bases = ArrayProperty(StringProperty())
    # How many drafts it comes after the first of its bases.
    number = IntegerProperty()


class Chapter(Loregraph):
    # A chapter that is not written yet has none.
    source = StringProperty()
    source_link = _link("Source", "PART_OF")
    title = StringProperty(required=True)
    number = IntegerProperty()
    printed_number = IntegerProperty()
    parts = ArrayProperty(StringProperty())


class Scene(Loregraph):
    chapter = StringProperty(required=True)
    chapter_link = _link("Chapter", "PART_OF")
    title = StringProperty()
    text = StringProperty(required=True)
    file = StringProperty()
    lines = ArrayProperty(IntegerProperty())
    # Where the file wraps its paragraphs, and the lines of the headings above it.
    layout = JSONProperty()
    order = IntegerProperty(required=True)
    world_order = IntegerProperty(required=True)
    viewpoint = StringProperty()
    viewpoint_link = _link("Entity", "SEEN_THROUGH")
    # Where a language model has read it. The author's summaries are decisions.
    summary = StringProperty()
    # Only in a branching story. An ending has none.
    links = ArrayProperty(StringProperty())
    links_link = _link("Scene", "LEADS_TO")
    # The start and end of each span that only some plays show, one after the other.
    optional = ArrayProperty(IntegerProperty())


class Told(Loregraph):
    """Something with a place in the story. The quote, if any, is `start` to `end` of the scene's text."""

    __abstract_node__ = True

    told = IntegerProperty(required=True)
    when = IntegerProperty(required=True)
    scene = StringProperty()
    scene_link = _link("Scene", "FOUND_IN")
    start = IntegerProperty()
    end = IntegerProperty()
    quote = StringProperty()
    # Counted from 0. The scene has the line that each starts on.
    paragraph = IntegerProperty()


class Stated(Told):
    """A statement, as an answer to a question: `slot` is the question and `topic` whom it is about."""

    __abstract_node__ = True

    subject = StringProperty()
    other = StringProperty()
    text = StringProperty(required=True)
    category = StringProperty(required=True)
    attribute = StringProperty()
    value = StringProperty()
    topic = StringProperty()
    slot = StringProperty(required=True)
    answer = StringProperty(required=True)
    negated = BooleanProperty(required=True)
    origin = StringProperty(required=True)
    confidence = FloatProperty(required=True)
    # The words of the quote that state it, and how much it matters, where the reader gave them.
    words = StringProperty()
    weight = FloatProperty()
    # The author's entry that it comes from.
    entry = StringProperty()
    # Where the subject's mention starts in the scene.
    mention = IntegerProperty()
    until = IntegerProperty()
    until_told = IntegerProperty()


class Entity(Loregraph):
    type = StringProperty(required=True)
    origin = StringProperty(required=True)
    # The whole book's names, for Browser. A view works from the Alias nodes.
    aliases = ArrayProperty(StringProperty())
    # The text's names for it, where the author chose another. Views put hers into generated wordings.
    replaced_names = ArrayProperty(StringProperty())
    synopsis = StringProperty()
    properties = JSONProperty()
    # Where the author's entry, with its synopsis and properties, is told and starts to hold.
    told = IntegerProperty()
    when = IntegerProperty()
    same_as = StringProperty()
    same_as_link = _link("Entity", "SAME_AS")
    same_as_told = IntegerProperty()
    # In a branching story, where else it is revealed.
    same_as_retold = ArrayProperty(IntegerProperty())
    # The decision that merged it, unless the text or the rules did.
    same_as_decision = StringProperty()
    # The ids of those merged into it.
    members = ArrayProperty(StringProperty())


class Character(Entity):
    pass


class Location(Entity):
    pass


class Item(Entity):
    pass


class Faction(Entity):
    pass


class Event(Entity):
    pass


class Lore(Entity):
    pass


class Alias(Loregraph):
    entity = StringProperty(required=True)
    entity_link = _link("Entity", "NAMES")
    told = IntegerProperty(required=True)
    # In a branching story, where it is first told on other branches.
    retold = ArrayProperty(IntegerProperty())
    # The lowest that a view may show is the entity's name there.
    rank = IntegerProperty(required=True)
    uses = IntegerProperty(required=True)


class Mention(Told):
    """All the mentions of one entity in one scene."""

    entity = StringProperty(required=True)
    entity_link = _link("Entity", "REFERS_TO")
    starts = ArrayProperty(IntegerProperty())
    ends = ArrayProperty(IntegerProperty())
    count = IntegerProperty(required=True)
    present = BooleanProperty(required=True)


class Passage(Told):
    """A paragraph, or part of a long one: the unit of search and of exposure."""

    terms = StringProperty(required=True)
    # A cache for search by meaning, set on first use. It is not derived, and not in backups.
    vector = ArrayProperty(FloatProperty())
    involves = ArrayProperty(StringProperty())
    speakers = ArrayProperty(StringProperty())
    # JSON: each sentence, cut where speech starts or ends, with who comes to know it and how.
    segments = StringProperty(required=True)
    kind = StringProperty(required=True)


class Speech(Told):
    kind = StringProperty(required=True)
    speaker = StringProperty()
    speaker_link = _link("Entity", "SPOKEN_BY")
    addressee = StringProperty()
    hearers = ArrayProperty(StringProperty())
    hearers_link = _link("Entity", "HEARD_BY")
    guessed = BooleanProperty()
    # The names and terms by which it addresses somebody, and whom each means: "" if unknown.
    address_starts = ArrayProperty(IntegerProperty())
    address_ends = ArrayProperty(IntegerProperty())
    addressed = ArrayProperty(StringProperty())


class Fact(Loregraph):
    """As the whole book has it. A view works from the Evidence that it may show."""

    subject = StringProperty(required=True)
    subject_link = _link("Entity", "ABOUT")
    other = StringProperty()
    other_link = _link("Entity", "INVOLVES")
    wordings = ArrayProperty(StringProperty())
    category = StringProperty(required=True)
    attribute = StringProperty()
    value = StringProperty()
    lasting = BooleanProperty(required=True)
    # In a branching story, whether every route to an ending tells it.
    constant = BooleanProperty()
    origin = StringProperty(required=True)
    # Set where a later fact of the same kind replaces it: "whereabouts" or "life".
    state = StringProperty()
    # The type of the edge that it draws from its subject: see kg.graph.ties.
    edge = StringProperty()
    told = IntegerProperty(required=True)
    since = IntegerProperty(required=True)
    until = IntegerProperty()


class Evidence(Stated):
    """One statement of a fact, in its own wording. Without a quote, it is the author's word."""

    fact = StringProperty(required=True)
    fact_link = _link("Fact", "SUPPORTS")
    terms = StringProperty(required=True)


class Claim(Stated):
    subject_link = _link("Entity", "ABOUT")
    speaker = StringProperty()
    speaker_link = _link("Entity", "CLAIMED_BY")


class Excerpt(Told):
    """A sentence that describes its subject. Its caption is the words in it that matter."""

    subject = StringProperty(required=True)
    subject_link = _link("Entity", "ABOUT")
    category = StringProperty(required=True)
    words = StringProperty(required=True)
    words_start = IntegerProperty(required=True)
    weight = FloatProperty(required=True)
    terms = StringProperty(required=True)


class Belief(Stated):
    subject_link = _link("Entity", "ABOUT")
    holder = StringProperty(required=True)
    holder_link = _link("Entity", "BELIEVED_BY")
    source = StringProperty()
    source_link = _link("Entity", "LEARNED_FROM")
    learned = StringProperty(required=True)
    sentence = StringProperty()
    # The author's word on whether it is true, and where the reader learns that.
    verdict = BooleanProperty()
    verdict_told = IntegerProperty()
    # Where the reader learns that the holder, who only said it, knew better.
    lie_told = IntegerProperty()
    # For Browser: as the author's view of the whole story has it. It is set with the edges, and not derived.
    accuracy = StringProperty()


class Dependency(Told):
    kind = StringProperty(required=True)
    origin = StringProperty(required=True)
    entity = StringProperty()
    entity_link = _link("Entity", "NEEDS")
    fact = StringProperty()
    fact_link = _link("Fact", "NEEDS")
    belief = StringProperty()
    belief_link = _link("Belief", "NEEDS")
    # Set where a single piece of evidence supports its fact by then.
    evidence = StringProperty()
    evidence_link = _link("Evidence", "RESTS_ON")
    # What the scene establishes on the strength of it: statements about `entity` in this slot, or in any.
    slot = StringProperty()
    broken_by = StringProperty()


class Conflict(Loregraph):
    """A continuity slip. Its cause is its kind, entity and topic."""

    kind = StringProperty(required=True)
    entity = StringProperty()
    entity_link = _link("Entity", "ABOUT")
    topic = StringProperty(required=True)
    attribute = StringProperty()
    confidence = FloatProperty(required=True)
    # Each side's words and quotes.
    sides = JSONProperty(required=True)
    facts = ArrayProperty(StringProperty())
    facts_link = _link("Fact", "BETWEEN")
    # The ids of facts that cannot both be true, two by two.
    pairs = ArrayProperty(StringProperty())
    # Where the reader learns that the sides are about one entity.
    told = IntegerProperty(required=True)
    status = StringProperty(required=True)
    reason = StringProperty()


class MergeCandidate(Loregraph):
    """Two entities, or two wordings of facts, that are or may be one."""

    kind = StringProperty(required=True)
    entities = ArrayProperty(StringProperty())
    entities_link = _link("Entity", "BETWEEN")
    facts = ArrayProperty(StringProperty())
    facts_link = _link("Fact", "BETWEEN")
    # The two names or wordings.
    sides = ArrayProperty(StringProperty(), required=True)
    subject = StringProperty()
    score = FloatProperty()
    signals = JSONProperty()
    certainty = StringProperty()
    # The scene in which a character says that they are one.
    reveal = StringProperty()
    status = StringProperty(required=True)
    by = StringProperty()
    at = DateTimeNeo4jFormatProperty()
    reason = StringProperty()


class Lapse(Loregraph):
    """A decision, by its id, that the current draft gives nothing to apply to."""

    why = StringProperty(required=True)


class Decision(Loregraph):
    kind = StringProperty(required=True)
    body = StringProperty(required=True)
    source = StringProperty()
    revision = IntegerProperty(required=True)
    order = IntegerProperty(required=True)
    active = BooleanProperty(required=True)


class Finding(Decision):
    """What a language model found. It is kept as a decision is, but the author's beat it."""


class Change(Loregraph):
    story_link = _link("Story", "CHANGED")
    revision = IntegerProperty(required=True)
    kind = StringProperty(required=True)
    by = StringProperty(required=True)
    at = DateTimeNeo4jFormatProperty(required=True)
    before = StringProperty(required=True)
    after = StringProperty(required=True)
    # The ids of what it made or changed, and of what it merely refers to.
    items = ArrayProperty(StringProperty())
    uses = ArrayProperty(StringProperty())
    # The entities that came out differently.
    affects = ArrayProperty(StringProperty())
    undoes = IntegerProperty()
    also_undoes = ArrayProperty(IntegerProperty())


class Job(Loregraph):
    """Long work with a language model. Its progress is no revision."""

    story_link = _link("Story", "WORKS_ON")
    model = StringProperty(required=True)
    status = StringProperty(required=True)
    stages = ArrayProperty(StringProperty(), required=True)
    stage = StringProperty(required=True)
    started = DateTimeNeo4jFormatProperty(required=True)
    # The run that last claimed it, that run's process, and its latest heartbeat.
    run = StringProperty()
    process = JSONProperty()
    beat = DateTimeNeo4jFormatProperty()
    done = IntegerProperty()
    total = IntegerProperty()
    calls = IntegerProperty()
    failures = IntegerProperty()
    refused = IntegerProperty()
    findings = IntegerProperty()
    prompt_tokens = IntegerProperty()
    reply_tokens = IntegerProperty()
    warning = StringProperty()


class Reply(Loregraph):
    """A model's reply that passed its checks. Its id is a hash of the model, the options and the prompt."""

    text = StringProperty(required=True)
