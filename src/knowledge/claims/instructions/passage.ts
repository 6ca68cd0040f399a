/** A piece of a document that can be true or false by itself. */
export interface Passage {
  form: "prose" | "command" | "tree";
  /** Counted from 1. */
  line: number;
  lastLine: number;
  /** As a note would say it: without markup, and with a command or a tree's path in backticks. */
  text: string;
  /** The list items and headings that it stands under, nearest first. */
  context: string[];
  /** Where an earlier `cd` of its block has led. */
  directory?: string;
}
