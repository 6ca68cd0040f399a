import { z } from "zod";
import { defineOperation } from "../../operations/operation.ts";
import { renderMarkdown } from "./markdown.ts";

/** Renders an answer or a page for `page/ui/markdown.tsx`, so that the browser needs no Markdown parser. */
export const markdown = defineOperation({
  name: "markdown",
  description: "Render Markdown as HTML.",
  examples: [],
  access: "read",
  input: z.object({ text: z.string() }),
  run: ({ text }) => ({ html: renderMarkdown(text) }),
  render: ({ html }) => html,
});
