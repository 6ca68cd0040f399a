// What a claim about lines records.

import type { Mention } from "../anchor-context.ts";
import type { BaseClaim } from "../claim.ts";
import type { AssertedTerm, Assertion } from "./assertions.ts";
import type { WeightedTerm } from "./passage.ts";

export interface TiedTerm extends WeightedTerm {
  /** For a literal, prints of the tokens on its line, and of those on the lines that it is nested in. */
  print?: string;
  under?: string;
  /** For a number, how the line writes it with its factors and its unit. */
  quantity?: string;
}

export interface Evidence {
  /** Where the passage was. It is found again by its content. */
  line: number;
  terms: TiedTerm[];
  /** How closely the terms stood together. */
  score: number;
  /** Prints of the lines that had the terms, and of the block around them. */
  core: string;
  block: string;
  /** Much of the sentence was not found there, so a change is only doubt unless a literal is gone altogether. */
  isLoose?: boolean;
  /** The sentence names the symbol or file that the lines are in, so their like elsewhere does not stand in for them. */
  isPlaced?: boolean;
  /** The sentence says that something, or anything else, is not so. A new line could make that false. */
  denies?: "something" | "others";
  /** For a sentence with "only", a print of the tokens on its line. */
  listing?: string;
}

/** The lines of any text file that bear out a sentence. It holds while its literals stand beside their subject. */
export interface LinesClaim extends BaseClaim, Evidence {
  kind: "lines";
}

export interface LinesMention extends Mention {
  assertion: Assertion;
  pivot?: AssertedTerm;
}

export function isLines(claim: BaseClaim): claim is LinesClaim {
  return claim.kind === "lines";
}

/** A claim for a value that the note asserts and that no lines have. */
export function untied(cited: string): LinesClaim {
  return { kind: "lines", cited, targets: [], line: 0, terms: [], score: 0, core: "", block: "" };
}

/** Whether any literal was tied down other than the name of the symbol. */
export function hasValueBeside(terms: TiedTerm[], { cited }: BaseClaim): boolean {
  return terms.some(({ text, print }) => print !== undefined && !cited.includes(text.replaceAll("::", ".")));
}
