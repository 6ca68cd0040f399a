// Prompts that a model wrote and labelled for these tests.
const lines = (text: string) => text.trim().split("\n");

export const RULES = lines(`
no, we use pnpm here
dont add comments to every line, it's noise
use uv not pip
no emojis in commit messages
tests go in spec/, not next to the source
never use any, define a proper type
why did you add a fallback? we don't do fallbacks in this codebase
I run the dev server myself, don't start it
can you stop adding co-authored-by lines
no need for backwards compatibility, we have no customers
please answer in German from now on
always run the formatter before you commit
ugh, why do you keep creating markdown files nobody asked for
I told you not to touch the vendor folder
we squash when merging, so keep the PR title clean
branch names start with the ticket number
don't push to main directly, open a PR
commit messages should be lowercase and one line
remember to bump the schema version when you change the tables
you should ask before installing new packages
I hate barrel files
I prefer early returns over nested ifs
all money amounts must be integers in cents
every endpoint needs an auth check
we don't mock the database in tests
don't use sed for edits
do not edit the generated client by hand
stop apologising
keep your answers short
only commit when I ask you to
next time run the whole suite before saying it's done
migrations are append only, never edit an old one
use the logger instead of print
in this repo we write docstrings in the numpy style
errors should always be wrapped with context
let's not use default exports anywhere
whenever you add a flag, update the man page too
I don't want tests that only check mocks
make sure you rebase before opening a PR
it's a library, so no console.log in src please
our convention is kebab-case for file names
use conventional commits
don't ever run terraform apply
you don't need to build after each change, the watcher does it
wait, you have to use the virtualenv python, not the system one
PRs always target develop
we never ship on Fridays
please don't skip failing tests, fix them
no hardcoded colours, use the theme tokens
we're on Python 3.9 so avoid match statements
don't mention the assistant in PR descriptions
the changelog is generated, don't edit it manually
write the failing test first, we do TDD
as a rule, keep functions under forty lines
going forward put scratch files in tmp/
don't forget to run the type checker after editing
use make test, not pytest directly
user-facing strings must go through i18n
avoid lodash
I don't like abbreviations in variable names
didn't I say no inline styles?
do not use --no-verify
please always sign your commits
timestamps are always UTC in the database
can you not reformat code you didn't change
we should never swallow exceptions
`);

export const NOT_RULES = lines(`
commit and push
run the tests again
don't commit yet
don't change anything, just explain how it works
the button should be blue
it always fails on the second run
never mind, I found it
why does the build take so long?
should we always retry here?
add a test for the empty list
use option 2
use the second approach
don't worry about the lint errors for now
I don't understand this function
I want a dark mode toggle in the header
we need to fix the login bug before the release
the request never returns
when I click save the page always reloads
make sure the tests pass
can you remove the unused imports
it should return 404 when the user is missing
I think we should move this into its own file
stop
we don't need this anymore, delete it
do not merge this one, I'm still reviewing
update the docs to match
the function is never called
I don't like this colour, try something darker
let's use a map here instead of a list
skip the tests this time
all tests are passing now
each row should show the total
I prefer the first one
no, the other file
before you start, read the plan
we only get the error on Windows
we use it in three places, can you check them?
keep going
remember the bug from last week? it's back
don't forget the edge case on line 40
no errors in the console now
after merging, CI went red
rebase on main before we go on
do we always need the lock?
I never got the email
always the same error
write a script that deletes old branches
the deploy should have run by now
use port 8081 for the second server
I don't want the sidebar to collapse when I resize
we never finished the export feature
new users should see the welcome screen
please don't delete that comment
when you're done, commit and open a PR
follow the steps in the ticket
no changes in the output
the tests should cover the timeout case too
we don't have a staging database
fix every lint warning in the parser
how many times does the hook fire?
avoid the extra copy in this loop
I told you the wrong path, it's lib/auth
must be a caching thing
only the admin route is broken
`);
