/** Maps an address in the text to the one to use, or to undefined if there is none. */
type Relocate = (address: string) => string | undefined;

export interface Addresses {
  /** For links that do not lead to the web. By default only their text is kept. */
  link?: Relocate;
  /** By default an image becomes its description, since loading one would tell its server what was read. */
  image?: Relocate;
}

/**
 * Renders Markdown for the site and the dashboard. The text may be anybody's: HTML in it stays text, and the result
 * loads nothing, runs nothing and has no ids.
 */
export function renderMarkdown(markdown: string, { link, image }: Addresses = {}): string {
  return new HTMLRewriter()
    .on("a", {
      element(anchor) {
        const given = anchor.getAttribute("href") ?? "";
        const address = isWebAddress(given) ? given : link?.(given);
        if (address === undefined) anchor.removeAndKeepContent();
        else anchor.setAttribute("href", address);
        if (address && isWebAddress(address)) anchor.setAttribute("target", "_blank").setAttribute("rel", "noreferrer");
      },
    })
    .on("img", {
      element(picture) {
        const address = image?.(picture.getAttribute("src") ?? "");
        if (address !== undefined) picture.setAttribute("src", address);
        // An attribute is read as it was written, so this one is escaped already.
        else picture.replace(picture.getAttribute("alt") ?? "", { html: true });
      },
    })
    .transform(Bun.markdown.html(markdown, { noHtmlBlocks: true, noHtmlSpans: true }));
}

function isWebAddress(address: string): boolean {
  return /^https?:\/\//i.test(address);
}
