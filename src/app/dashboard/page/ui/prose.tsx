import type { VNode } from "preact";

/** Renders stored text as plain text, except that `a span in backticks` is shown as code. */
export function Prose({ text }: { text: string }): VNode {
  const pieces = text.split(/(?<!`)`([^`\n]{1,200})`(?!`)/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>;
}
