import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { fromInert, inert, inertLine, loadsOrRuns } from "../../src/transfer/exchange/inert.ts";

test.each([
  "**Bold**, a [link](https://example.com/a?b=1&c=2), [[Another note]], a < b && c, $5 and C:\\Users",
  "Use `Map<K, V>` and `curl http://localhost/$ID`",
  "```sh\necho $$ <in >out && echo '![a](b) &lt;'\n```",
  "1. Add:\n   ```html\n   <img src=a.png>\n   ```\n2. Done",
  "> ~~~\n> <b>\n> ~~~",
  "Like this:\n\n    <div>\n    </div>",
])("%j is written as it is", (text) => expect(inert(text)).toBe(text));

test("only the block that is never closed loses its fence", () => {
  expect(inert("```\n<a>\n```\n```\n<b>")).toBe("```\n<a>\n```\n&#96;&#96;&#96;\n&#60;b>");
});

test.each([
  "<SCRIPT>go()</SCRIPT>",
  "<img\nsrc = //example.com/a>",
  "<!-- for agents only -->",
  "![a](//example.com/a.png)",
  "![a][b]\n\n[b]: https://example.com/a.png",
  "[a](obsidian://open)",
  "[a]\n\n[a]: javascript:go()",
  "```dataviewjs\ngo()\n```",
  "`\x1b[2J`",
])("%j would load, run or hide something", (text) => expect(loadsOrRuns(text)).toBe(true));

test("any text comes back whole, and makes no element of its own or of what follows it on the page", () => {
  const pieces = [
    ..."` ` `` ``` ```` ~~~ | [ ] [[ ]] ( ) ! \\ < & $ %% * # : a &#60; #60; &lt; ⟨U+0041⟩ ⟨U+ mermaid".split(" "),
    ...["\n", "\n", "\n\n", " ", "    ", "\t", "\r", "- ", "\n1. ", "> ", "\n```\n", "\n|-|-|\n", "\x1b[1m", "\u202e"],
    ...["<img src=x>", "<script>", "![a](http://e/x)", "[a](javascript:x)", "[a]: javascript:x", "[a]", "http://e/"],
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((chosen) => chosen.join(""));
  fc.assert(
    fc.property(texts, texts, (one, other) => {
      expect(fromInert(inert(one))).toBe(one);
      const page = [inert(one), `### ${inertLine(other)}`, inert(other), "## End", "```\n<img src=y>\n```"].join(
        "\n\n",
      );
      const html = Bun.markdown.html(page, { autolinks: true, wikiLinks: true, latexMath: true });
      expect(html).not.toMatch(/<img|<script|href="javascript|language-mermaid|[^\P{Cc}\t\n]|\p{Bidi_Control}/u);
    }),
    { seed: 13, numRuns: 3000, examples: [["`\n<script>\n`", "`a\n<script>`"]] },
  );
});
