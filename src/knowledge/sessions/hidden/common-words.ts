// Words that give nothing away, so that hiding them throughout a conversation would only damage it.
// Words of health, money troubles, the law and family life are left out on purpose.
import { stem } from "porter2";
import { STOP_WORDS } from "../../../store/indexes/stop-words.ts";
import { EVERYDAY_WORDS } from "./everyday-words.ts";

const ENGLISH = `
  able above accept access account across act action active actual add addition address adjust advice affect after
  afternoon against age ago agree ahead aim allow almost alone along already alternative although always among amount
  analysis another answer anybody anyone anything anyway anywhere apart appear apply approach appropriate approve area
  around arrive ask aspect assume attach attempt attention automatic available average avoid aware away back bad balance
  bank bar base basic become became before began begin behavior behaviour behind believe belong below benefit beside
  best better between beyond big billing bit black block blue board body book boss bottom bought bound box break brief
  bring broke broken brought budget build built business busy button buy call came cancel cannot card care carry case
  catch caught cause center central certain chain chance change chapter character charge chat cheap check child choice
  choose chose city claim class clean clear click client close collect color colour column combine come comment common
  company compare complete complex concern condition confidential confirm confuse connect consider consistent contact
  contain content context continue contract control conversation convert copy core corner correct cost count country
  couple course cover create critical cross current custom customer cut daily dark data date day deal decide decision
  deep default define delay deliver depend describe description design detail determine develop didn difference
  different difficult direct discuss display distinct document doesn done door double down draft draw drive drop due
  early easy edge effect effort eight either else email empty end enough ensure enter entire entry equal especially
  even evening event ever every everybody everyone everything exact example except exclude exist expect expensive
  experience explain explicit explore extend extension external extra face fact fail failure fall false far fast feature
  feedback feel felt few field figure fill final find fine finish first fit five fix flow focus follow force forget
  form forward found four free fresh friend front full further future gap gave general get give given goal goes going
  gone good got great green ground group grow guess guide half hand handle happen happy hard haven head hear heard heavy
  held hello help hidden hide high history hit hold home hope hour house however huge human idea identify ignore image
  immediate impact important improve include increase independent indicate individual info information initial inside
  instance instead instruction intend interest internal introduce investigate involve isn issue item itself job join
  keep kept kind knew know known label language large last late later latest launch layer lead learn least leave left
  length less let letter level life light like likely limit line link list listen little live load local location lock
  logic long look lose lost lot love low machine made mail main maintain major make manage manager manual many map mark
  market match matter maximum maybe mean meant measure meet member memory mention menu message middle mind minimal
  minimum minor minute miss mistake mix mode model modify moment money month morning move multiple myself name natural
  near necessary need neither never new next nice night nine nobody none normal note nothing notice now number obvious
  occur off offer office official often okay old one open operation option order ordinary organization original
  otherwise out outside over overall overview owner page paid pair paper paragraph parent part particular partner party
  pass past paste pattern pay payment people per perfect perform perhaps period permanent person personal phase phone
  pick picture piece place plain plan play plus point policy position possible post potential power practice prefer
  prepare present preserve press pretty prevent previous price primary print prior priority private probably problem
  proceed process produce product program progress project proper propose protect provide public purpose put quality
  quarter question quick quiet quite raise random range rate rather reach read ready real really reason receive recent
  recommend record red reduce refer reference reflect regular relate relevant rely remain remember remind remove repeat
  replace reply report represent request require research resource respect respond response rest result return review
  right risk road role room rough round row rule run ran safe said sale sample save saw say scenario schedule school
  scope screen search second section secure security see seem seen select sell send sense sensitive sent sentence
  separate series serious serve service set setting setup seven several shape share shop short shouldn show shown side
  sign significant silent similar simple simplify simply since single site situation six size skill skip slow small
  solution solve somebody someone something sometimes somewhere soon sorry sort sound source space speak special
  specific specify speed spend spent split staff stage stand standard start state statement status stay step still stop
  store story straight strategy street strict strong structure study stuff style subject submit succeed success
  successful suggest summary supply support suppose sure surface switch system table take taken talk target task team
  technical tell temporary ten term text thank themselves therefore thing think third though thought three throughout
  throw ticket time tiny title today together told tomorrow tonight took tool top topic total touch toward track trade
  treat trigger trouble true trust try tried turn twice two type typical unable under understand understood unique unit
  unknown unless unlike until update upon usage use useful user usual valid value various vendor verify version via view
  visible visit wait walk want warn wasn watch way week weekend well went whatever whenever whether white whole wide
  window wish within without wonder word work world worry worse worth wouldn wrap write written wrong wrote year yes
  yesterday yet yourself zero`;

const CALENDAR = `
  monday tuesday wednesday thursday friday saturday sunday january february march july september october november
  december`;

const COMPUTING = `
  abort abstract adapter admin administrator agent alias analytics android anthropic api app append application
  architecture archive arg argument array artifact assert asset assign assistant async attribute auth authenticate
  authorization await aws azure backend background backup base64 bash batch bearer benchmark bin binary bind blob bool
  boolean boot branch browser bucket buffer bug bump bun bundle byte cache callback capture cargo cat cert certificate
  changelog channel checkout checkpoint checksum chore chrome chunk claude cleanup cli clone cloud cluster cmd code
  codebase codex com command commit compatible compile component compose compute concurrent config configuration
  configure conflict console const constant constraint constructor container convention cookie corp coverage cpu crash
  credential cron css csv ctx curl cursor cycle daemon dashboard database dataset debug declare decode decrypt delete
  demo dependency deploy deployment deprecate destination detect dev developer development device diff dir directory
  disable disk dist dns doc docker documentation domain download driver dry dump duplicate dynamic e2e ec2 echo edit
  editor element embed emit enable encode encrypt endpoint engine enum env environment err error escape eslint etc
  evaluate exception exec execute execution exit expire export expose expression extract fallback fetch file filename
  filter fixture flag fmt folder fork format frame framework frontend func function gateway generate generic git github
  gitlab global golang google graph graphql grep guard guest handler hardcode hash header health helper hook host
  hostname html http https i18n icon implement implementation import index infra infrastructure init initialize inject
  inline input insert inspect install int int32 int64 integer integration interactive interface invalid invoke ios ipv4
  ipv6 iterate java javascript json jsonl jwt k8s kafka kernel key keyword kubectl kubernetes lambda latency layout
  legacy lib library lifecycle lint linter linux localhost log logger login logout lookup loop mac macos makefile
  manifest mariadb markdown marker master max mcp md5 merge meta metadata method metric middleware migrate migration min
  minio mock module mongo mongodb monitor monorepo mount mysql namespace native nest net network nginx nil node
  normalize notification npm null oauth oauth2 object offline offset online openai operator optimize optional oracle org
  origin output override overwrite package panel panic parallel param parameter parse parser partial passphrase passwd
  password patch path payload pending performance permission persist pin ping pipe pipeline pkg placeholder platform
  plugin pnpm pod pointer poll pool port postgres postgresql prefix preview prod production profile promise prompt prop
  property protocol provider proxy prune publish pull push python query queue rabbitmq race raw react readme rebase
  rebuild recover recursive redact redirect redis ref refactor refresh regex region register registry regression reject
  release reload remote rename render replica repo repository reset resolve restart restore resume retry reuse revert
  rewrite rollback root rotate route router ruby runner runtime rust sandbox scale scan schema screenshot script sdk
  secret seed serial server session sha sha1 sha256 shell signal signature snapshot socket software spawn spec sql
  sqlite squash src ssh ssl stable stack staging stale startup stash static stderr stdin stdout storage stream string
  strip struct stub subagent subcommand sudo suffix suite symbol sync syntax tab tag tcp temp template tenant terminal
  terraform test thread threshold timeout timestamp tls tmp todo toggle token toml trace traffic transaction transcript
  transform tree truncate tsx txt typecheck typescript typo ubuntu undefined undo unexpected uninstall unix untracked
  unused upgrade upload upstream uri url username usr utf utf8 util utility uuid validate var variable vault verbose
  vite vitest volume vpn web webhook website wire worker workflow workspace worktree wrapper www x64 x86 xml yaml yarn
  yml zip`;

/** The commonest words of a few other languages, from four letters up. */
const OTHER_LANGUAGES = `
  aber alle auch bitte dann dass diese eine einen haben habe kann mein meine nach nicht noch oder schon sein sich sind
  über wenn werden wird das der die ich und
  aussi avec cette comme dans elle être fait faire mais nous pour sont tout vous les une
  como cuando desde donde esta está este esto hacer para pero porque puede sobre tiene todo los las
  isso mais meu minha não pode quando você anche che della non perché questo sono deze heeft maar niet voor zijn
  было быть есть здесь который меня может можно надо нужно очень после потом просто сейчас также теперь только тоже
  чтобы этого этот`;

/** Returns a test for whether a word is in the list, in any inflected form. */
function knownBy(words: string): (word: string) => boolean {
  let stems: Set<string> | undefined;
  return (word) => {
    stems ??= new Set(words.trim().split(/\s+/).map(stem));
    const lower = word.toLowerCase();
    return STOP_WORDS.has(lower) || stems.has(stem(lower));
  };
}

/** Too common to be hidden, even as a password or as a whole private span. */
export const isCommonWord = knownBy(`${ENGLISH} ${CALENDAR} ${COMPUTING} ${OTHER_LANGUAGES}`);
export const isEverydayWord = knownBy(`${ENGLISH} ${CALENDAR} ${COMPUTING} ${OTHER_LANGUAGES} ${EVERYDAY_WORDS}`);
/** Calendar and computing terms, which are often capitalised without being anyone's name. */
export const isCommonTerm = knownBy(`${CALENDAR} ${COMPUTING}`);
