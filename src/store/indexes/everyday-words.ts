// Words that are common in prompts whatever the project. They say what to do, but not what the work is about.
import { termsOf } from "./terms.ts";

/** Greetings, thanks and what is said in return. */
const COURTESY = `
  ok okay k kk fine good great nice cool perfect awesome excellent thanks thank thx ty cheers welcome glad happy
  hi hello hey bye goodbye tomorrow morning evening night today lgtm hmm wow well alright let know need help anything else
  ок хорошо ладно спасибо привет`;

/** Steering a conversation. */
const SMALL_TALK = `
  yes yeah yep yup y no nope nah n sure right correct wrong sorry oops
  continue proceed resume go ahead carry keep going next stop wait hold pause cancel never mind nevermind actually
  done finish try retry now still same one two three first second third last option step plan way sounds looks seems
  works worked like want pls plz quick quickly bit little really maybe instead rest thing stuff something
  everything everywhere nothing another before after until up down out off back over away time
  да нет давай дальше продолжай стоп`;

/** Plain English that goes with any request. */
const MANNER = `
  think guess suppose believe understand forget forgot notice expect wish hope prefer suggest ask answer went gone
  got made said saw seen came come bring leave left stay stick avoid allow cover match follow exist belong matter touch
  pick choose focus figure double-check haven't hasn't shouldn't couldn't wouldn't weren't without within through
  above below around between under behind beside along across whether either neither though although unless since
  whatever whenever anyway already yet even ever always often sometimes soon later earlier almost enough quite
  rather pretty exactly properly carefully probably possible obvious reasonable sensible consistent necessary proper
  easy easier hard harder simpler shorter longer smaller larger bigger clearer cleaner nicer best worse worst bad big
  less least many few several couple lot bunch half every whole entire extra further final ready stuck
  part side end top bottom point idea reason cause approach example detail kind result question word sentence paragraph`;

/** The routine of changing code. */
const ROUTINE_TASKS = `
  add remove delete drop change update edit modify replace rename move copy create make write rewrite put take get give
  use set turn convert swap switch apply implement fix repair resolve handle address improve simplify refactor extract
  inline split break combine wrap clean cleanup tidy trim strip shorten increase reduce sort group order undo redo
  revert rollback restore discard skip ignore enable disable generate regenerate mark
  run rerun start restart launch execute build rebuild compile install reinstall upgrade bump check verify validate
  review look see show print list read open close save find search grep tell say explain describe summarize summary
  mean happen call called define definition usage document draft
  test unit spec suite case edge coverage assert assertion snapshot fixture mock flaky pass fail failure green broken
  error warning bug issue problem exception crash stack trace traceback debug log logging console output input verbose
  lint linter format formatter reformat style indent indentation whitespace space tab newline typo spelling
  git commit push pull fetch merge rebase squash amend stash stage branch checkout diff conflict status tag main master
  origin remote request pr repo repository gitignore changelog readme release version todo fixme
  code file folder directory src line function method class variable constant parameter argument module package import
  export dependency type hint annotation return value string number array object loop condition conditional statement
  comment docstring docs name helper util logic script command message description null empty private public optional
  new old current latest recent previous remaining missing unused duplicate long short small large simple clear better
  readable different full local dev config signature reference nest path property ci`;

/** Common development tools. A note about one may matter, but naming one does not make a prompt specific. */
const TOOLS = `
  npm npx yarn pnpm bun deno node tsc eslint prettier biome jest vitest mocha playwright cypress webpack vite
  python pip uv poetry conda venv virtualenv requirements pytest tox mypy pyright ruff flake8 pylint isort
  cargo clippy rustfmt gofmt vet gradle maven mvn junit dotnet bundler rake rspec rubocop composer phpunit cmake makefile
  docker dockerfile compose container kubectl gh github curl bash shell terminal lockfile server port localhost`;

/** Imported as a Bun macro, so the lists are stemmed at build time. Each term has a space on both sides. */
export function everydayTerms(): Record<"courtesy" | "talk" | "routineTasks" | "tools", string> {
  const spaced = (words: string): string => ` ${[...new Set(termsOf(words))].join(" ")} `;
  return {
    courtesy: spaced(COURTESY),
    talk: spaced(COURTESY + SMALL_TALK + MANNER),
    routineTasks: spaced(ROUTINE_TASKS),
    tools: spaced(TOOLS),
  };
}

/** A sample of the words that any project has. Imported as a Bun macro. */
export function commonWords(): string[] {
  return [...new Set(`${MANNER} ${ROUTINE_TASKS}`.match(/[a-z]{2,}/g))];
}
