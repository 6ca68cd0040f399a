// Finds what a command says that it made: a pull request, a deployment, a job, a commit.

const MOST_IDS = 3;
const ID = new RegExp(
  [
    // An address with a number or a generated name in it.
    String.raw`(https://[\w.-]+(?:/[\w.~%-]+)*/(?:\d+|v\d[\w.-]*\w|(?=[\w-]*\d)[\w-]{12,}))(?![\w/-]|\.\w)`,
    String.raw`(https://(?=[a-z-]*\d)[\w-]{8,}(?:\.[\w-]+){2,})`,
    String.raw`(?:\b|[a-z_])(?:id|ID|Id|[dD]igest|[jJ]ob|[rR]evision)"?[:= ] ?["[]?((?=[\w:-]*\d{2}|[\w:-]*\d[a-z]+\d)\w[\w:-]{5,79})`,
    // The new tip in a push, and an id that is the whole line.
    String.raw`\b[\da-f]{7,40}\.{2,3}([\da-f]{7,40}) +\S+ +-> `,
    String.raw`^((?=.*[a-f])[\da-f-]{12,64})$`,
  ].join("|"),
  "gm",
);

/** An output with many ids is a listing, and gives none. */
export function printedIds(output: string): string[] {
  const ids = new Set(output.matchAll(ID).map((match) => match.slice(1).find(Boolean) ?? ""));
  return ids.size > MOST_IDS ? [] : [...ids];
}
