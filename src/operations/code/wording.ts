import { clip, count, oneLine } from "../../base/text.ts";
import type { CodeSymbol } from "../../knowledge/code/parse/types.ts";
import type { Style } from "../operation.ts";
import { recalled } from "../view.ts";
import type { Answer, Child } from "./answers.ts";

/** The longest answer that an agent is given: about 2,000 tokens. */
const AGENT_CHARS = 8000;
const LINE_CHARS = 200;

interface AnswerText {
  heading: string;
  /** One line for each item. */
  items: string[];
}

export function renderAnswer(answer: Answer, style: Style): string {
  const { heading, items } = textOf(answer, style);
  let room = style.forAgent ? AGENT_CHARS : Number.POSITIVE_INFINITY;
  const shown = items.filter((item) => {
    room -= item.length + 1;
    return room >= 0;
  });
  const advice = style.forAgent ? "narrow the target" : "raise --limit";
  const cut = shown.length < answer.total ? `\n${answer.total - shown.length} more not shown; ${advice}.` : "";
  return shown.length > 0 ? recalled([heading, ...shown].join("\n"), style) + cut : heading;
}

function textOf(answer: Answer, { paint }: Style): AnswerText {
  const { total } = answer;
  const target = tidy(answer.target);
  const row = (place: string, detail: string): string => `${paint("id", tidy(place))} ${tidy(detail)}`.trimEnd();
  if ("definitions" in answer) {
    const nearMiss = total > 0 ? "Close to it:" : "Search for what it does instead.";
    return {
      heading: answer.exact ? `${count(total, "definition")} of ${target}:` : `Nothing defines ${target}. ${nearMiss}`,
      items: answer.definitions.map((each) =>
        row(`${each.path}:${linesOf(each)}`, `${each.kind} ${each.qualifiedName}: ${each.signature}`),
      ),
    };
  }
  if ("symbols" in answer) {
    const doubt = answer.hasErrors ? " Part of it did not parse, so some may be missing." : "";
    const depthOf = ({ startLine, endLine }: CodeSymbol, index: number): number =>
      answer.symbols.slice(0, index).filter((outer) => outer.startLine < startLine && outer.endLine >= endLine).length;
    return {
      heading: `${target} has ${count(answer.lines, "line")} and ${count(total, "definition")}.${doubt}`,
      items: answer.symbols.map(
        (each, index) => "  ".repeat(depthOf(each, index)) + row(linesOf(each), each.signature),
      ),
    };
  }
  if ("children" in answer) {
    return {
      heading: total > 0 ? `In ${target}:` : `Every file in ${target} is left out of the index.`,
      items: answer.children.map((child) => row(child.path, sizeAndNames(child))),
    };
  }
  if ("imports" in answer) {
    return {
      heading: `${target} has ${count(total, "import")}.`,
      items: answer.imports.map(({ path, line, specifier, files }) => {
        const meant = files.length > 3 ? `${files[0]} and ${files.length - 1} more` : files.join(", ");
        return row(path === answer.target ? String(line) : `${path}:${line}`, specifier + (meant && ` -> ${meant}`));
      }),
    };
  }
  if ("importers" in answer) {
    return {
      heading: `${target} is imported by ${count(total, "file")}.`,
      items: answer.importers.map(({ path, line, names }) => row(`${path}:${line}`, names.join(", "))),
    };
  }
  return {
    heading: `A change to ${target} can reach ${count(total, "file")} within ${count(answer.depth, "import")}.`,
    items: answer.dependents.map(({ path, depth, through, test }) =>
      row(path, `${test ? "(test) " : ""}${depth === 1 ? "directly" : `through ${through}`}`),
    ),
  };
}

function tidy(text: string): string {
  return clip(oneLine(text), LINE_CHARS);
}

function linesOf({ startLine, endLine }: CodeSymbol): string {
  return startLine === endLine ? String(startLine) : `${startLine}-${endLine}`;
}

function sizeAndNames({ files, lines, defines }: Child): string {
  if (files > 1) return `${count(files, "file")}, ${count(lines, "line")}`;
  return count(lines, "line") + (defines.length > 0 ? `: ${defines.join(", ")}` : "");
}
