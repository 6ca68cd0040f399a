import type { z } from "zod";
import { count, listed, quoted } from "./text.ts";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

/** Words a failed check plainly. As the `error` option of a parse, it yields to a schema's own message. */
export function plainProblem(issue: z.core.$ZodRawIssue): string {
  return `it ${faultOf(issue)}`;
}

function faultOf(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_big":
      return `must ${bound(issue.origin, issue.inclusive === false ? "less than" : "at most", issue.maximum)}`;
    case "too_small":
      if (issue.input === "") return "is empty";
      return `must ${bound(issue.origin, issue.inclusive === false ? "more than" : "at least", issue.minimum)}`;
    case "invalid_format":
      return issue.format === "url" ? "must be a whole address, with http:// or https://" : "is not in the right form";
    case "unrecognized_keys":
      return `does not take ${listed(
        issue.keys.map((key) => quoted(key)),
        "or",
      )}`;
    default:
      return "is not valid";
  }
}

function bound(origin: string, comparison: string, limit: number | bigint): string {
  if (origin === "string") return `have ${comparison} ${count(Number(limit), "character")}`;
  return origin === "array" ? `have ${comparison} ${count(Number(limit), "item")}` : `be ${comparison} ${limit}`;
}
