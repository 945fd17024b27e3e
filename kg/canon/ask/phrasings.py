"""The phrasings that `ask` understands. The first that fits, and whose names are in the story, answers.

A phrasing is a regular expression for the whole question, in any case. A word in capitals is one of
`WORDS`, and <x> is a slot: <x> and <y> take a name, <xy> two names in a row, and any other takes free
text. § is a position. A phrasing without § is tried once the question's position has been taken out.
"""

from kg.canon.ask import minds, people, places, story
from kg.canon.ask.asked import Answerer
from kg.model.answers import QuestionKind as Kind

WORDS = {
    "IS": "is|was|are|were",
    "DOES": "does|did|do|has|had|will|would",
    "HAS": "has|had|have",
    "KNOW": "knows?|knew|known",
    "LEARN": "(first )?(learn(s|ed|t)?|f(i|ou)nds? out|discover(s|ed)?|hear[sd]?|reali[sz]e[sd]?"
    "|get to know)",
    "THINK": "thinks?|thought|believes?|believed|expects?|suppose",
    "OF": "about|of|that",
    "WHO": "who( else| all)?|which (characters?|people)",
    "READER": "(the )?(readers?|audience)|we",
    "HOLD": "hold(s|ing)?|held|carr(y|ies|ied|ying)|own(s|ed)?|possess(es)?|keep(s|ing)?",
    "SINCE": "(in|at|from|by|during|as of|starting (in|at|from))( the (start|beginning) of)?"
    " §( on(wards?)?)?",
    "WHICH": "(in )?(what|which) chapter",
    "CLASHES": "clashes|conflicts|contradictions|inconsistencies|continuity (errors|problems|slips)",
    "IF": "(what|which scenes?|how much)( (would|will|else))?"
    "( (breaks?|happens?|changes?|(is|are|be) affected|goes wrong))? if( (I|we|you))?( were to)?"
    "|what is the (impact|effect|cost) of|(can|could) I( safely)?|is it safe to|suppose( I)?",
    "CUT": "delet(e|ed|ing)|remov(e|ed|ing)|cut(ting)?( out)?|drop(ped|ping)?|g[eo]t(ting)? rid of"
    "|t(ake|ook) out|wr[io]te out|eras(e|ed)",
    "KILL": "(kill(ed|ing)?|destroy(ed|ing)?)( off)?",
    "CHANGE": "chang(e|ed|ing)|alter(ed|ing)?|retcon(ned)?|rewr[io]te",
    "CHANGED": "what( (has|had|have))? (changed?s?|happen(s|ed)|is (new|different))"
    "|(what are )?(the )?changes|(what is )?(the )?differences?",
}

# fmt: off
TABLE: list[tuple[Kind, Answerer, str]] = [
    (Kind.RETCON, lambda _: (), """
        IF .+
        what (depends|relies|rests) on .+
    """),
    (Kind.CHANGES, story.changes, """
        CHANGED( (for|to|with) <x>)? (between|from) § (and|to) §
        compare § (and|with|to) §
        how DOES <x> changed? (between|from) § (and|to) §
        CHANGED( (for|to|with) <x>)? (since|after) §
    """),
    (Kind.CHANGES, story.changes_within, """
        CHANGED( (for|to|with) <x>)? (in|during) §
    """),
    (Kind.CONFLICTS, story.conflicts, """
        (what( facts)?|which facts|DOES anything) (clash|conflict|contradict)(e?s)?( (about|with) <x>)?
        ((what|IS there)( are)? )?(the |any |all )?CLASHES( are there)?( (about|for|with) <x>)?
    """),
    (Kind.WORLD, story.world, """
        (what IS )?(the )?(state of the )?(world|story)( state| like)?
        what IS true
        what DOES the world look like
        (how|where) DOES things stand
        what HAS happened
    """),
    (Kind.CAST, story.living, """
        WHO IS (?P<life>alive|living|dead)
        WHO( HAS)? (?P<life>died|dies|survives|survived)
    """),
    (Kind.CAST, story.present, """
        WHO (IS( (present|there|here|on stage))?|appears?|appeared)
        (the )?cast
    """),
    (Kind.CAST, places.occupants, """
        (WHO|what) IS( present)? (in|at|inside) <x>
    """),
    (Kind.UNKNOWN_TO, minds.unknown_to, """
        what DOES READER KNOW (that|which|and|but) <x> (DOES not|not)( KNOW)?
        what DOES <x> not KNOW( that READER (KNOW|DOES))?
        what DOES not <x> KNOW( that READER (KNOW|DOES))?
        what IS <x> (unaware|ignorant) of
        what IS (hidden|kept|(kept )?secret) from <x>
    """),
    (Kind.WHERE_BELIEVED, minds.where_believed, """
        where DOES <x> THINK( that)? <y> (IS|to be)
        where DOES <x> (look|search|expect to find)( for)? <y>
        DOES <x> KNOW where <y> IS
        DOES <x> KNOW who HAS <y>
        who DOES <x> THINK (HAS|IS holding) <y>
    """),
    (Kind.FALSE_BELIEFS, minds.false_beliefs, """
        what DOES <x> (g[eo]t|have) wrong( about <y>)?
        what IS <x> (wrong|mistaken) about
        (what|which) (false beliefs|misconceptions|lies) DOES <x> (have|hold|believe)
        what DOES <x> ((wrongly|falsely|mistakenly) THINK|THINK that IS (false|wrong|not true))( about <y>)?
        (what IS )?<x>'s (false beliefs|mistakes|misconceptions)
    """),
    (Kind.BELIEFS, minds.beliefs, """
        what (DOES )?<x> (KNOW|THINK|LEARN)( (about|of) <y>)?
        what IS <x> aware of
        (what IS )?<x>'s (beliefs|knowledge)
    """),
    (Kind.WHO_KNOWS, minds.who_knows, """
        WHO( HAS)? (KNOW|LEARN|IS aware|(IS|been) told)( OF)? <about>
        DOES any(one|body)( else)? KNOW( OF)? <about>
    """),
    (Kind.KNOWS, minds.knows, """
        (((since )?when|how( long)?|where|from whom|WHICH|what) )?DOES <x> (KNOW|LEARN)( OF)? <about>
        (when )?(IS|HAS) <x>( been)? (aware|told|informed)( OF)? <about>
        who (told|tells) <x> OF <about>
        DOES <x> THINK( that)? <about>
    """),
    (Kind.WHERE_BEFORE, places.where_before, """
        where IS <x> before( (s?he|it|they) [a-z]+( (in|at|to))?)? <y>
    """),
    (Kind.WHERE_BEFORE, places.where_first, """
        where IS <x> (at (first|the (beginning|start))|originally|to begin with)
    """),
    (Kind.WHERE, places.where, """
        where IS <x>( (located|hidden|kept|last seen))?
        where DOES <x> (go|gone|end up)
        (what IS )?<x>'s (location|whereabouts)
        IS <x> (in|at) <y>
    """),
    (Kind.HOLDING, places.holding, """
        what( items| things)? (IS|DOES) <x> (HOLD|have|got)( (on|with) (him|her|them))?
        (what IS )?<x>'s (inventory|possessions|belongings)
    """),
    (Kind.HOLDER, places.holder, """
        who (HAS( got)?|(IS )?HOLD|took) <x>
        whose IS <x>
        DOES <y> (have|HOLD) <x>
    """),
    (Kind.LIFE, people.life, """
        IS <x> (alive|dead|living|a ghost|alive or dead|dead or alive)
        DOES <x> (die|died|survive)
    """),
    (Kind.LIFE, people.death, """
        (when|how|where|why|when and how|how and when|WHICH) DOES <x> die
        (when|how|where|why|when and how|how and when|WHICH) IS <x> (killed|murdered|destroyed)
    """),
    (Kind.LIFE, people.killer, """
        (who|what) (kill(s|ed)|murder(s|ed)|slew) <x>
    """),
    (Kind.TIMELINE, story.timeline, """
        (what IS )?<x>'s (timeline|history|story|arc)
        (what IS )?(the |a )?(timeline|history) (of|for) <x>
        what( HAS)? (happens|happened|becomes|became) (to|of) <x>
        where HAS <x> been
    """),
    (Kind.TIMELINE, story.first_appearance, """
        (when|where|WHICH) (DOES|IS) <x>( first)? (appear|mentioned|introduced)
    """),
    (Kind.RELATIONSHIP, people.relationship, """
        (how )?IS <x> (related|connected) to <y>
        (how )?IS <x> and <y> (related|connected|married|friends|enemies)
        what IS the (relation(ship)?|connection) between <x> and <y>
        (who|what) IS <x> to <y>
        what IS <x>'s relation(ship)? (to|with) <y>
        how DOES <x> KNOW <y>
        IS <xy>'s [a-z]+
        IS <x> married to <y>
    """),
    (Kind.IDENTITY, people.identity, """
        IS <x> (the same( person| character| one)? as|also) <y>
        IS <x> and <y> (the same|one)( person| character)?
        IS <xy>
    """),
    (Kind.STATE, story.state, """
        what IS (the )?(state|status) of <x>
        (what IS )?<x>'s (state|status)
        how IS <x>( doing)?
    """),
    (Kind.ATTRIBUTE, people.attribute, """
        what DOES <x> (?P<what>look) like
        how DOES <x> (?P<what>look)
        how (?P<what>old|tall) IS <x>
        what colou?r IS <x>'s (?P<what>eyes|hair)
        what( colou?r)? (?P<what>eyes?|hair)( colou?r)? DOES <x> have
        DOES <x> have [a-z ]+ (?P<what>eyes|hair)
        IS <x> (?P<what>tall|old)
        where (IS|DOES) <x>( come)? (?P<what>born|from|live)
        what DOES <x> do for a (?P<what>living)
        (what IS )?<x>'s <what>
        what IS the <what> of <x>
    """),
    (Kind.RELATIVE, people.relatives, """
        (who IS )?<x>'s <role>
        who IS (the )?<role> of <x>
        DOES <x> have (an? |any )?<role>
        (who(m)? )?IS <x> (?P<role>married|related)( to)?
        whom? DOES <x> (?P<role>marry)
        who (IS )?(?P<role>married|related)( to)? <x>
    """),
    (Kind.PROFILE, people.profile, """
        (who|what) IS <x>( like)?
        (describe|about|what do (we|I) know about) <x>
        <x>
    """),
]
# fmt: on
