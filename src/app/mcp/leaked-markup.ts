// A model that closes a parameter with the wrong tag gets the rest of its call delivered inside that parameter.
// Such markup runs to the end of the value, whereas a note that talks about markup quotes it or goes on in prose.

/** A tag, with any namespace: also Qwen's `<parameter=kind>`, DeepSeek's `<｜DSML｜invoke>` and `<|call|>`. */
const TAG =
  /<(\/?)(?:\w{1,20}:|[|｜]{1,2}DSML[|｜]{1,2})?([a-z_]{1,40})([\s=][^<>]{0,200})?>|<[|｜][\w▁]{1,40}[|｜]>/gi;
const CALL_TAGS = /^(?:invoke|function|function_calls|tool_calls?|tool_use|parameters?|arguments|arg_key|arg_value)$/;
const TOKEN = "token";
/** Models may close a text argument with one of these tags, whatever the parameter is called. */
const TEXT_TAGS = ["text", "content"];
const MOST_WORDS_IN_A_VALUE = 3;

interface Tag {
  name: string;
  closes: boolean;
  /** The parameter or the tool that its attribute names. */
  subject?: string;
  start: number;
  end: number;
}

export interface Call {
  tool: string;
  parameters: string[];
}

/** The offset at which leaked tool-call markup starts, if there is any. Code spans in `text` must be masked already. */
export function startOfLeakedMarkup(text: string, call: Call): number | undefined {
  const tags = tagsIn(text, call);
  const strays = strayClosers(tags);
  // An unmatched closing tag that directly follows a sentence's end and ends its line is a leak, whatever comes after.
  const afterSentence = strays.find(({ start, end }) => /[.!?]/.test(text.charAt(start - 1)) && text[end] === "\n");
  return afterSentence?.start ?? startOfTrailingMarkup(text, tags, strays, call);
}

function startOfTrailingMarkup(text: string, tags: Tag[], strays: Tag[], call: Call): number | undefined {
  const tail = tags.slice(startOfTail(text, tags));
  const [first] = tail;
  const last = tail.at(-1);
  if (!first || !last) return undefined;

  const lead = text.slice(0, first.start);
  const rest = text.slice(last.end);
  // Leaked markup ends the text, apart from quotes and brackets. Other words after the last tag mean that it is prose.
  if (last.closes && !/^[\s"'}\]]*$/.test(rest)) return undefined;
  const isInSentence = /(?:[^\s.!?] +|\s[(["'“‘]+)$/.test(lead.slice(-80));
  if (!last.closes && isProse(rest, isInSentence)) return undefined;

  const namesOurs = ({ name, subject = "" }: Tag): boolean =>
    name === "arg_key" || call.parameters.includes(subject) || subject.split(/__|\./).at(-1) === call.tool;
  const isStray = strays.some(({ start }) => start >= first.start);
  if (isInSentence) return isStray && tail.some(namesOurs) && (last.closes || rest.trim()) ? first.start : undefined;
  if (isStray || tail.some(({ name }) => name === TOKEN)) return first.start;
  // After a colon, balanced markup is an example.
  if (lead.trimEnd().endsWith(":")) return undefined;
  // `<project>` is also the root element of Maven's files, so that tag is no sign of a leak.
  const isArgument = ({ name }: Tag): boolean => name !== "project" && call.parameters.includes(name);
  return tail.some(namesOurs) || tail.every(isArgument) || first.name === "tool_call" ? first.start : undefined;
}

function tagsIn(text: string, { parameters }: Call): Tag[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: whole, 1: slash, 2: word, 3: attributes = "", index }) => {
    const name = word?.toLowerCase() ?? TOKEN;
    if (word && !CALL_TAGS.test(name) && !parameters.includes(name) && !TEXT_TAGS.includes(name)) return [];
    const subject = /^(?:\s+name\s*)?=\s*\\?["']?([\w.-]+)/.exec(attributes)?.[1];
    return { name, closes: slash === "/", subject, start: index, end: index + whole.length };
  });
}

/** The index at which the final run of tags starts: those with only argument values and white space between them. */
function startOfTail(text: string, tags: Tag[]): number {
  const lastBeforeProse = tags.findLastIndex((tag, index) => {
    const next = tags[index + 1];
    if (!next) return false;
    const between = text.slice(tag.end, next.start);
    return tag.closes ? between.trim() !== "" : isProse(between, !next.closes);
  });
  return lastBeforeProse + 1;
}

/** Whether what follows an opening tag continues a sentence, as opposed to being an argument's value. */
function isProse(after: string, isInSentence: boolean): boolean {
  if (/^\s*(?:$|[[{])/.test(after)) return false;
  return (
    /^(?: \S+ |[,.;:)”’]|["'](?!\w))/.test(after) ||
    (isInSentence && after.trim().split(/\s+/).length > MOST_WORDS_IN_A_VALUE)
  );
}

/** The tags that close something which the text never opened. */
function strayClosers(tags: Tag[]): Tag[] {
  const open = new Map<string, number>();
  return tags.filter(({ name, closes }) => {
    const depth = open.get(name) ?? 0;
    open.set(name, Math.max(depth + (closes ? -1 : 1), 0));
    return closes && depth === 0;
  });
}
