import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { renderMarkdown } from "../../src/app/dashboard/markdown.ts";

test.each([
  ["**Use** `a<b>`", "<strong>Use</strong> <code>a&lt;b&gt;</code>"],
  ["<img src=x onerror=go()>", "&lt;img src=x onerror=go()&gt;"],
  ["[a](javascript:go()) [b](jav&#97;script:go()) [c](data:text/html,x) [d](//host) [e](#/memory)", "a b c d e"],
  ["![a <b>](https://example.com/seen.png)", "a &lt;b&gt;"],
  ["[a](https://example.com/?b&c)", '<a href="https://example.com/?b&amp;c" target="_blank" rel="noreferrer">a</a>'],
])("%s", (markdown, html) => {
  expect(renderMarkdown(markdown)).toBe(`<p>${html}</p>\n`);
});

test("no text makes an element or an attribute that loads or runs anything", () => {
  const pieces = [
    ..."[]()<>\"'`|\\*# \n",
    ...["![", "](", "```", "&lt;", "&quot;", "<script>", "<!--", " onload=x ", "javascript:x", "https://example.com"],
  ];
  const allowed = /^(p|h\d|[uo]l|li|em|strong|code|pre|blockquote|hr|br|a|(code class|a (href|title|target|rel)))$/;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: "max" }), (chosen) => {
      const made: string[] = [];
      const note = ({ tagName, attributes }: HTMLRewriterTypes.Element) => {
        made.push(tagName);
        for (const [name, value] of attributes)
          made.push(name === "href" && !value.startsWith("https://") ? value : `${tagName} ${name}`);
      };
      new HTMLRewriter().on("*", { element: note }).transform(renderMarkdown(chosen.join("")));
      expect(made.filter((each) => !allowed.test(each))).toEqual([]);
    }),
    { numRuns: 3000 },
  );
});
