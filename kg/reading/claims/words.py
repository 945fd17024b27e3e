"""Word lists that several rules share."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def synonyms(text: str) -> dict[str, str]:
    """Map each word of "father/papa/dad son" to the first of its group."""
    return {word: group.split("/")[0] for group in text.split() for word in group.split("/")}


KIN = synonyms("""
    father/papa/dad/daddy/pa mother/mama/mamma/mum/mom/mummy/mommy/ma parent son daughter child brother sister
    sibling twin husband wife spouse widow widower uncle aunt/auntie/aunty nephew niece cousin
    grandfather/grandpa/grandpapa/granddad grandmother/grandma/grandmamma/granny grandson granddaughter
    grandchild stepfather stepmother stepson stepdaughter stepbrother stepsister godfather godmother godson
    goddaughter ancestor descendant fiancé/fiance fiancée/fiancee
""")
SOLE_KIN = words("father mother wife husband")
ALLIES = synonyms("""
    friend companion comrade ally partner colleague lover sweetheart girlfriend boyfriend suitor mentor tutor
    teacher governess pupil student apprentice servant maid valet butler housekeeper steward squire bodyguard
    assistant secretary employer/boss patron/patroness guardian ward heir/heiress neighbour/neighbor master
    mistress nurse adviser/advisor roommate classmate confidant/confidante protector favourite/favorite
""")
ENEMIES = synonyms("enemy/foe/nemesis/adversary rival opponent")
# Said before a name, these give its bearer's calling.
TITLES = synonyms("""
    professor/prof doctor/dr captain/capt colonel/col general major lieutenant sergeant corporal admiral
    commander inspector detective constable sheriff judge king queen prince princess emperor empress duke
    duchess count countess baron baroness bishop senator mayor chancellor headmaster headmistress
    superintendent marshal abbot abbess sultan marquis earl viscount president governor
""")
ROLES = frozenset(TITLES.values()) | words("""
    abbot accountant actor actress agent alchemist ambassador anarchist apothecary apprentice archer architect
    artist assassin attorney author baker bandit banker barber bard barrister beggar blacksmith boss butcher
    butler captive carpenter chairman champion chef chemist chief clergyman clerk coachman cook courier
    criminal curate dancer dean demon dentist diplomat director dragon driver druid dwarf earl editor elf
    engineer exile farmer fisherman footman founder gardener goblin god goddess governess governor graduate
    guard guardian half-elf head headmaster headmistress healer heir heiress herald housekeeper human hunter
    innkeeper journalist keeper knight labourer landlady landlord lawyer leader librarian lord mage magician
    magistrate maid manager manufacturer marshal master mechanic mercenary merchant messenger midwife miller
    miner minister mistress monk musician necromancer noble nobleman novelist nun nurse officer orphan outlaw
    owner painter parson peasant philosopher physician pilot pirate poet policeman politician preacher
    president priest priestess principal prisoner prophet ranger rector refugee reporter ruler sailor scholar
    schoolmaster schoolmistress scientist scout scribe seamstress secretary servant shepherd shopkeeper singer
    slave smith smuggler soldier solicitor sorcerer sorceress spy squire steward student surgeon swordsman
    tailor tanner teacher thief trader traitor troll tutor vampire veteran vicar waiter waitress warden
    warrior weaver werewolf witch wizard writer pastor pharmacist specialist coroner nymph fairy golem mermaid
    halfling orc gnome mortal murderer sociopath coward liar drunkard gambler genius invalid cripple foreigner
    housewife cashier barista bartender programmer designer photographer paramedic therapist psychiatrist
    psychologist technician accomplice archaeologist astronomer botanist historian mathematician physicist
    inventor explorer cartographer surveyor navigator mate boatswain ferryman harbourmaster shipwright mason
    cobbler potter brewer grocer draper jeweller locksmith watchmaker gamekeeper groom porter bailiff sexton
    chaplain deacon rabbi imam missionary hermit oracle seer shaman warlock paladin cleric enchantress envoy
    regent consort chieftain warlord overseer foreman sentry watchman jailer executioner hangman convict
    fugitive rebel deserter burglar pickpocket swindler forger poacher highwayman courtesan prostitute
    minstrel composer sculptor playwright publisher printer lecturer researcher superintendent commissioner
    notary magnate millionaire landowner baronet viscount marquis heretic atheist vegetarian widower giant
    bachelor spinster angel android robot cyborg
""")
PEOPLE = words("""
    man woman boy girl child lady gentleman person fellow youth lad lass creature bachelor spinster beauty
    native character protégé protégée senior junior teenager guy kid
""")

BELONGINGS = words("""
    estate shop inn farm cottage castle ship boat yacht horse pony mare dog cat wolf sword dagger knife axe
    spear scythe shield crossbow gun pistol revolver rifle wand amulet locket cane army violin piano
    diary telescope sword-stick
""")
MOODS = words("""
    happy unhappy miserable angry furious glad sorry sad changed different new lucky dead free ready right
    wrong nice dying able sure welcome mere marked happiest unhappiest luckiest saddest wretched
""")
USUALLY = words("always naturally usually habitually notoriously invariably generally")
DEGREES = words("too as so more less enough how almost half that")
ON_THE_PERSON = words("pocket hand belt sleeve boot coat cloak apron pack satchel pouch purse bag")
EYEWEAR = words("spectacles glasses eye-glasses eyeglasses monocle eyepatch goggles pince-nez")
NATURES = words("temper temperament manners disposition nature understanding intellect education")

COLOURS = synonyms("""
    grey/gray/silver/silvery/grizzled green/emerald/emeralds/jade
    blue/azure/sapphire/sapphires/cerulean/cobalt brown/chestnut/brunette/chocolate/mahogany hazel amber
    black/raven/jet/ebony red/ginger/copper/coppery/crimson/scarlet/carroty auburn white/snowy violet/purple
    pink orange blond/blonde/flaxen/fair/sandy gold/golden yellow
""")
LOOKS = words("""
    tall short small tiny petite thin slim slender lean lanky skinny gaunt wiry stout plump fat portly stocky
    burly muscular handsome beautiful pretty plain ugly lovely bald freckled bearded scarred blond blonde
    swarthy lame blind deaf mute good-looking clean-shaven broad-shouldered huge big attractive beardless
    brawny broad buxom chubby comely corpulent dumpy enormous gangly gigantic grizzled hairy homely
    hunchbacked lithe massive obese one-eyed one-armed one-legged overweight pockmarked scrawny sinewy squat
    statuesque sturdy thickset toothless voluptuous well-built willowy wizened wrinkled balding bespectacled
    bony angular diminutive tattooed
""")
TRAITS = words("""
    ambitious amiable arrogant bookish brave brilliant charming clever conceited courageous cowardly cruel
    cunning devout dishonest eccentric famous fastidious generous good-humoured good-natured greedy haughty
    honest honourable hot-tempered illiterate immortal impulsive indolent intelligent kind-hearted lazy loyal
    notorious obstinate pious poor popular powerful proud reckless reserved rich ruthless selfish sensible
    shrewd shy stubborn superstitious talented talkative timid vain wealthy well-bred wicked wise witty
    pregnant unmarried accomplished affable agreeable artful cynical dutiful enigmatic mysterious eloquent
    sickly faithful jovial frivolous gentle headstrong humble imaginative insolent manipulative methodical
    modest practical prudent sarcastic secretive sentimental silly sly sociable stupid taciturn thrifty
    unscrupulous gentlemanlike ill-tempered sweet-tempered warm-hearted strong-willed human mortal undead
    absent-minded adventurous aloof amorous argumentative astute athletic austere avaricious awkward bashful
    benevolent bigoted boastful bossy brainy brusque callous candid capable capricious careless charismatic
    charitable chivalrous clumsy cold-hearted compassionate competent conscientious conservative corrupt
    courteous crafty credulous cultured daring deceitful devious diffident diligent discreet dissolute docile
    domineering dreamy easy-going easygoing educated efficient egotistical extravagant fearless feeble fickle
    flighty foolhardy forgetful formidable frail frugal fussy genial gifted good-humored good-tempered
    bad-tempered quick-tempered short-tempered even-tempered gossipy graceful gregarious gullible hard-working
    hardworking high-spirited honorable hospitable hypocritical idealistic impetuous imprudent incompetent
    independent industrious inquisitive intellectual irascible irresponsible kindly level-headed lively
    magnanimous malicious mercenary meticulous mischievous miserly moody naive obedient observant obsequious
    old-fashioned opinionated orderly outspoken overbearing pedantic penniless perceptive pessimistic
    optimistic pompous pragmatic precocious prim profligate prosperous punctual quarrelsome quick-witted
    slow-witted rebellious reclusive reliable religious resourceful respectable reticent scholarly scrupulous
    self-centred self-centered self-important sensitive simple-minded skilful skillful smart snobbish
    soft-spoken soft-hearted tender-hearted hard-hearted spiteful spoiled spoilt stingy stoic strict
    supercilious tactful tactless treacherous trustworthy truthful tyrannical unaffected unassuming uneducated
    unprincipled unreliable unreserved unselfish unsociable untidy untrustworthy vindictive virtuous vivacious
    vulgar well-read well-educated wilful willful wily worldly gentleman-like childless homeless illegitimate
    insane short-sighted near-sighted nearsighted affectionate likeable sagacious zealous
    indefatigable implacable contentious garrulous loquacious imperious unsentimental inexperienced
""")
# Beside a trait these are traits too, though alone they tell of the moment: "kind and clever".
MANNERS = words("""
    kind quiet cheerful polite patient stern severe serious grave cold warm calm bold rude strong weak sweet
    good pleasant friendly cautious careful frank simple sincere mild meek ignorant dull quick slow active
    elegant fierce tough sharp romantic obliging civil delicate healthy hard fair dark
""")
HOMES = words("""
    house cottage farm village town city country castle tower flat apartment room street cave forest wood hut
    cabin palace mansion manor lighthouse island valley mountain neighbourhood neighborhood
""")
