// How often a question in other words finds its note among a dozen, alone and beside a crowd of messages.
// Usage: bun scripts/bench/paraphrases.ts [EXECUTABLE]
import { projects, unrelated } from "../../tests/fixtures/paraphrases.json";
import { corpus } from "./corpus.ts";
import { benchHome, fill } from "./stores.ts";

const CROWD = 3000;

interface Hit {
  text: string;
  kind: string;
  weak?: true;
}

const share = (lists: Hit[][], holds: (hits: Hit[], index: number) => boolean): string =>
  `${lists.filter(holds).length} of ${lists.length}`;

const rows: object[] = [];
for (const crowd of [0, CROWD]) {
  await using box = await benchHome({}, undefined, Bun.argv[2]);
  const messages = corpus(CROWD)
    .slice(0, crowd)
    .map((block, index) => ({ ...block, session: `conversation-${Math.floor(index / 100)}` }));
  const notes: string[] = [];
  const answers: Hit[][] = [];
  const strays: Hit[][] = [];
  for (const [project, questions] of Object.entries(projects)) {
    const lines = [...Object.keys(questions).map((text) => ({ text })), ...messages];
    await fill(
      box,
      lines.map((line) => ({ ...line, project })),
    );
    const ask = async (query: string): Promise<Hit[]> => (await box.json(["search", query, "--project", project])).hits;
    for (const [note, question] of Object.entries(questions)) {
      notes.push(note);
      answers.push(await ask(question));
    }
    for (const question of unrelated) strays.push((await ask(question)).filter(({ kind }) => kind === "note"));
  }
  rows.push({
    messages: crowd,
    found: share(answers, (hits, index) => hits.some(({ text }) => text === notes[index])),
    "not as weak": share(answers, (hits, index) => hits.some(({ text, weak }) => text === notes[index] && !weak)),
    first: share(answers, ([hit], index) => hit?.text === notes[index]),
    "unrelated: a note": share(strays, (hits) => hits.length > 0),
    "unrelated: not as weak": share(strays, (hits) => hits.some(({ weak }) => !weak)),
  });
}
console.table(rows);
