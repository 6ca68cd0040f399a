import type { VNode } from "preact";

/** Stored text, as text. The one liberty taken is that `a span in backticks` is set as code. */
export function Prose({ text }: { text: string }): VNode {
  const pieces = text.split(/(?<!`)`([^`\n]{1,200})`(?!`)/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>;
}
