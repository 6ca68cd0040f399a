import { type ComponentChildren, h, type VNode } from "preact";
import { useQuery } from "../core/use-query.ts";

const KEPT = new Set(
  "p h1 h2 h3 h4 h5 h6 ul li blockquote pre code em strong del hr br table thead tbody tr th td".split(" "),
);

interface Props {
  text: string;
  /** Renders each run of plain text, to link citations for example. */
  decorate?(text: string): ComponentChildren;
}

/**
 * Shows a model's Markdown. The server's HTML is parsed in an inert document and rebuilt from a list of harmless
 * elements, so no script, image, link or attribute of the text's choosing reaches the page.
 */
export function Markdown({ text, decorate = (plain) => plain }: Props): VNode {
  const { data, error } = useQuery("markdown", { text }, { live: false });
  if (error) return <p class="text lead">{decorate(text)}</p>;

  function rebuilt(node: Node): ComponentChildren {
    if (node instanceof Text) return decorate(node.data);
    if (!(node instanceof Element)) return null;
    const children = [...node.childNodes].map(rebuilt);
    if (node instanceof HTMLOListElement) return <ol start={node.start}>{children}</ol>;
    if (node instanceof HTMLInputElement) return node.checked ? "☑ " : "☐ ";
    // A model can be talked into hiding what it read in a link, so an address is shown and cannot be clicked.
    const address = node.getAttribute("href");
    if (address && !address.endsWith(node.textContent)) return [children, ` (${address})`];
    return KEPT.has(node.localName) ? h(node.localName, null, children) : children;
  }
  return (
    <div class="markdown lead">{rebuilt(new DOMParser().parseFromString(data?.html ?? "", "text/html").body)}</div>
  );
}
