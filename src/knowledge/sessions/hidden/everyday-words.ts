/**
 * Plain words beyond the commonest. One of them within a private sentence is not worth hiding elsewhere, though it may
 * well be a password. Words of health, money troubles, the law, belief and family life are left out on purpose.
 */
export const EVERYDAY_WORDS = `
  ability abroad absence absent absolute absorb academic accelerate accent accessible accompany accomplish according
  accumulate accurate achieve acknowledge actor adapt added adequate adjacent admire admit adult advance advantage
  adventure advertise advise afford afraid afterwards agency agenda aggregate air aircraft airline airport alarm album
  alert align alike alive allocate aloud alphabet alter altogether amaze ambiguous ambitious amend amuse analyse analyze
  anchor ancient angle angry animal animation annotate announce annoy annual anticipate anymore apartment apologize
  apology apparent appearance apple applicable appointment appreciate approximate arbitrary argue arise arm arrange
  arrow art article artist aside asleep assemble assess assist associate assumption assure asynchronous atomic attend
  attitude attract audience audio audit author auto autumn awake award awesome awful awkward axis background backlog
  backward badge bag bake ball banana band banner bare barely barrier baseline basis basket bath bathroom battery battle
  beach bean bear beat beautiful bed bedroom beef beer beforehand beginner behalf behave bell belt bench bend beneath
  bet beta bias bicycle bigger biggest bike bird birthday biscuit bite bitter blame blank blanket blend blink blog blow
  blunt blur boat boil boilerplate bold bone bookmark boost border bore borrow bother bottle bottleneck bounce boundary
  bowl boy brace bracket brain brainstorm brand brave bread breakfast breath brick bridge bright brilliant brittle broad
  broadcast browse brush bubble builder bulk bullet bunch burden burn burst bury bus butter bypass cabinet cable cafe
  cake calculate calendar calm camera camp campaign canonical canvas cap capable capacity capital captain caption car
  careful careless carpet cart cascade cast castle casual catalog catalogue category caution caveat ceiling celebrate
  cell century ceremony chair challenge champion chaos chart chase cheaper cheer cheese chef chicken chief chip
  chocolate cinema circle circuit circular circumstance cite city clarify clarity clash classic classify clause cleaner
  clearer clever climate climb clip clock closer clothes club clue clutter coach coast coat coffee coin cold collaborate
  collapse colleague college collide collision comfort comma commercial committee communicate community commute compact
  comparison compete competition complain compliance complicate comply comprehensive compress compromise concept concert concise
  conclude conclusion concrete conduct conference confident conform connection consequence conservative consist
  consolidate construct consult consume consumer contrary contrast contribute convenient conversion convince cook cool
  coordinate cope correspond corridor corrupt cosmetic cotton couldn council counter countryside courage coworker crack
  craft crazy cream creative creature credit crew criteria criticize crop crowd crucial cultural culture cup cupboard
  curious currency curtain curve customize daily damage dance danger dare dash deadline deadlock dear debate decade
  decent decimal deck decline decorate decrease dedicate deduplicate deeper defeat defend defer definite definition
  degree delegate deliberate delicious delight delimiter delta demand demonstrate dense deny depart department departure
  depth derive descend desert deserve desire desk desktop despite dessert destroy destructive detach deterministic
  diagram dialog dictionary differ dig digest digit digital dimension dinner direction director dirt dirty disagree
  disappear disappoint disaster discard disconnect discount discover discussion dish dislike dismiss dispatch distance
  distant distinguish distract distribute district disturb dive diverge diverse divide division dog dollar dot doubt
  downstairs downstream downtime dozen drag drain drama drawer dream dress drew drift drill drink driven dropdown drove
  dual duck dull dumb dummy durable duration dust duty eager ear earlier earliest earn earth ease easier easiest east
  eat eaten echo economy educate effective efficient egg elaborate electric elegant elephant elevator eleven eliminate
  elsewhere emerge emoji emphasis emphasize employ employee emulate enclose encounter encourage endless enemy energy
  enforce engineer enhance enjoy enormous enrich enterprise entertain entity enumerate envelope equipment equivalent
  erase essay essential establish estimate euro eventual everyday everywhere evidence evolve exam examine exceed
  excellent excess exchange excite exclusive excuse exercise exhaust exhibit expand expansion expense experiment expert
  explanation explode express extensive extent extraordinary extreme eye fabric facility factor factory fade fair fairly
  fake familiar famous fan fancy fantastic far farm fashion faster fastest fatal fault favor favorite favour favourite
  fear feasible fee feed feet fell fellow fence festival fewer fiction fifteen fifth fifty fight film finger fish fitness
  flaky flash flat flatten flavor flavour flaw flexible flight flip float flood floor flour flower flush fly fog fold
  folk font food fool foot football footer forbid forecast foreign forest forever forgive forgot forgotten formal former
  formula forth fortunate forty forum foundation fourth fraction fragile fragment freedom freeze frequent fridge
  friendly frighten frozen fruit frustrate fry fuel fulfil fully fun fundamental funny furniture furthermore fuzzy gain
  gallery game garage garbage garden gas gate gather gauge gear generous gentle genuine gesture giant gift girl glad
  glance glass glitch glob glove glue gold golf goodbye goods govern grab grade gradual grain grammar grand granular
  grasp grass grateful gray greedy greet grew grey grid grocery grown growth guarantee guidance guideline guitar guy gym
  habit hair hall halt hammer handful handoff handy hang harder hardly hardware harm harmless harness hat hate headline
  heap heat height helpful hence hero hesitate heuristic hierarchy higher highest highlight highway hike hill hint hobby
  hole holiday hollow homepage homework honest honor honour hop horizontal horrible horse hot hotel hotfix hover
  humor hundred hung hungry hunt hurry hybrid ice ideal idempotent identical identifier identity idiom idle illustrate
  imagine imitate immutable implicit imply impose impossible impress inactive inbox inch inclusive incoming incompatible
  incomplete inconsistent incorporate incorrect incredible increment indeed indent indirect indoor industry inefficient
  inevitable infer infinite influence inform informal ingredient inherit ink inner innovate insecure insight insist
  inspire instant instruct instrument intact intelligent intense intent intention interact intercept interfere interim
  intermediate intermittent international internet interpret interrupt interval introduction intuitive invent inventory
  inverse invert invisible invite invocation invoice iron irrelevant island isolate jacket jam jar jargon joint joke
  journal journey judge juice jump jungle junior junk justify keen kettle keyboard kick kilometre kitchen knife knock
  knowledge lab lack ladder laid lake lamp land landlord landscape lane laptop larger largest lately latter laugh
  laundry lazy leader leaf league leak lean leap lecture leftover leg legend legitimate leisure lemon lend lens lesson
  leverage licence license lid lifetime lift lightweight likewise linear linger lion liquid listener literal literature
  lively lobby locale locate logical logo lonely longer longest loose loss loud lounge lovely lower lowest luck lucky
  luggage lunch magazine magic mailbox mainly maintenance majority malformed mall man mandatory manipulate manner
  manufacture march margin mask mass massive material math matrix mature meal meaning meaningful meantime meanwhile meat
  mechanic mechanism media medium meeting melt men merchant mere mess messy met metal meter metre microphone midday
  midnight mild mile milestone milk million mimic mine minimize miracle mirror mislead mismatch missing mission mistaken
  misunderstand mixture mobile modal moderate modern modest modular monkey monthly mood moon moreover mostly motion
  motivate motor mountain mouse mouth movement movie mud multi multiply museum music mutable mutate mute mutual mystery
  nail naive narrative narrow nasty nation nature navigate nearby nearest neat necessarily neck negative neighbor
  neighborhood neighbour neighbourhood neutral nevertheless newer newest newline news newsletter newspaper nicer nightly
  noise noisy nonsense noon north nose notable notebook notify notion noun novel nowadays nowhere numeric numerous obey
  objective obscure observe obsolete obstacle obtain occasion occupy ocean odd oil older oldest omit onboard ongoing
  onion onto opaque operate opinion opportunity oppose opposite opt orange orchestrate organic organise organize orient
  orphan ought ourselves outage outcome outdated outdoor outer outgoing outline outlook outstanding oven overcome
  overflow overhead overkill overlap overlay overload overlook overnight overtime pace pack packet pad paint palette pan
  paradigm parcel pardon parenthesis parity park participant participate partition passage passenger passive pasta
  pause peace peak peek peer pen pencil pepper perceive percent percentage permit perspective pet photo photograph
  phrase physical piano picnic pie pile pillow pilot pink pitch pity pivot pixel pizza plane planet plant plastic plate
  plausible playbook player playground pleasant pleasure plenty plot plug plural pocket poem polish polite pollute pond
  poor pop popular populate popup portable portal portion portrait pose positive postpone pot potato pound pour powder
  powerful practical praise precede precise predict preference preliminary premium prerequisite presence presentation
  preset president pressure presumably pretend pride primitive principal principle printer prioritize privacy prize
  proactive probe procedure productive professional profit prominent promote prone proof propagate proportion proposal
  prose prospect prototype proud prove province provision pub pump punctuation purchase pure purple pursue puzzle
  qualify quantity quicker quirk quiz quota quote rabbit radio radius rail railway rain rang rank rapid rare ratio
  rationale readable reader realise realistic reality realize rear reasonable recall recap receipt reception recipe
  recipient recognise recognize reconcile reconnect reconsider recreate rectangle recur recycle redesign redo redundant
  refine reform refund refuse regard regardless regenerate regret reinstall relationship relative relax relay reliable
  relief reload remainder remark renew rent reopen reorder reorganize repair repetition rephrase reproduce reputation
  requirement rerun rescue resemble reserve resilient resist resize resolution resort responsible responsive restaurant
  restrict restructure retail retain retention rethink retrieve reveal reverse reviewer revise revisit reward reword
  rework rhythm rice rich rid ride ridiculous rigid ring rise river roadmap robot robust rock roll rollout roof rope
  routine rubber rubbish rude ruin rural rush sad safer safety sail sake salad salt sand sandwich sane sang sanitize
  sanity sat satisfy sauce scaffold scalable scare scatter scene scheme science scientist scissors score scrap scrape
  scratch screw scroll scrub sea seal seamless season seat secondary sector seek segment seldom selection selector self
  semantic semicolon senior sensible sequence sequential serialize settle seventh severe shade shadow shake shallow
  sharp sheet shelf shelter shift shine ship shirt shock shoe shortcut shorten shorter shot shoulder shout shower shrink
  shuffle shut shutdown shy sidebar sight silence silly silver simpler simplest simulate simultaneous sing sink sit
  sixth skeleton sketch ski sky slash sleep slept slice slide slight slip slot slower smaller smallest smart smell smile
  smoke smooth snack snake snippet snow soap soccer social society sock sofa soft soil sold sole solid somehow sometime
  somewhat song sooner sophisticated soup sour south spam span spare sparse speaker specialist specification spectrum
  speech spell spice spike spin spinner spirit spite spoil spoke spoken sponsor spoon sport spot spread spreadsheet
  spring sprint square squeeze stadium stair stakeholder stall stamp standalone standup star stare station statistic
  steady steam steel steep steer stick sticky stiff stock stone stood storm stove straightforward strange stranger stray
  streamline strength stretch stricter strike stronger struck struggle stuck student studio stupid
  subfolder subscribe subscription subsequent subset substantial substitute subtle subtract suburb sudden suffice
  sufficient sugar suit suitable suitcase sum summarise summarize summer sun sunny super superb supermarket supersede
  supper supplier suppress surplus surprise surround survey survive suspend sustain swallow swap sweep sweet swim swing
  symmetric synchronize synchronous synthetic systematic tablet tackle tactic tail tailor tale talent tall tank tap tape
  taste taught taxi tea teach teacher teammate tear tech technique technology tedious telemetry telephone television
  temperature tempt tend tennis tent tentative terminate terminology terrible terrific territory terse textbook theater
  theatre theme theory thereby thick thin thirsty thirty thorough thousand thrill throttle throughput thrown thumb
  thumbnail thus tick tidy tie tier tight tile till timeline timer timetable timezone timing tip tired toast tolerate
  tomato tone toolbar tooling tooltip torch tough tour tourist towel tower town toy tradeoff tradition trail trailer
  train transfer transient transit transition translate transmit transparent transport trap trash travel traverse tray
  trend triage triangle trick tricky trim trip triple trivial troubleshoot trousers truck truly trunk truth tube tune
  tunnel tutorial tweak twelve twenty twist ugly ultimate umbrella unaffected unavailable unaware uncertain unchanged
  unclear uncomfortable uncommitted uncommon uncover undergo underline underlying underneath underscore undertake
  unfair unfamiliar unfinished unfortunate unhandled unhappy uniform unify unintended universal universe university
  unlikely unlimited unlock unnecessary unpack unreachable unrelated unreliable unresolved unsafe unset unstable
  unstaged unsupported unsure untested untouched unusual unwanted unwrap upcoming upfront upper upset upside upstairs
  uptime upward urban urge urgent usable useless utilize vacation vacuum vague valley valuable van vanish variant
  variation variety vary vast vector vegetable vehicle velocity venue verb verdict versus vertical viable vice video
  viewer viewport village violate virtual vision visitor visual vital vocabulary voice void volunteer wake wall wallet
  wander warehouse warm wash waste water wave weak wear weather webpage weekday weekly weigh weight weird welcome weren
  west wet wheel whereas wherever whichever whilst whisper whitespace whoever wider widget width wild wildcard
  willing win wind wine wing winner winter wipe wisdom wise withdraw wizard woke woman women won wonderful wood wooden
  wool wording wore workaround workload workplace workshop worldwide worn worst worthwhile writer yard yeah yearly yell
  yellow yield young younger youth zone zoo zoom`;
