import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const PACKAGES = join(import.meta.dir, "../../node_modules");
const BLOCK_CHARS = { least: 80, most: 400 };
const MAX_FILE_BYTES = 2 << 20;

export interface Block {
  text: string;
  source: string;
}

/** Distinct paragraphs of documentation, then blocks of code, from the installed packages. Always the same ones. */
export function corpus(size: number): Block[] {
  const blocks = new Map<string, Block>();
  for (const pattern of ["**/*.{md,mdx}", "**/*.{ts,mts,c,cc,h}", "**/*.{js,mjs}"]) {
    for (const source of [...new Bun.Glob(pattern).scanSync(PACKAGES)].sort()) {
      const path = join(PACKAGES, source);
      if (statSync(path).size > MAX_FILE_BYTES) continue;
      for (const text of blocksOf(readFileSync(path, "utf8"))) {
        // The model cannot tell apart texts that differ only in case or spacing.
        blocks.getOrInsert(text.toLowerCase().replace(/\s+/g, ""), { text, source });
        if (blocks.size === size) return [...blocks.values()];
      }
    }
  }
  throw new Error(`The installed packages give only ${blocks.size} blocks.`);
}

function* blocksOf(file: string): Generator<string> {
  let block = "";
  for (const line of file.split("\n").map((each) => each.trim())) {
    const isFull = block.length + line.length > BLOCK_CHARS.most;
    if (block.length >= BLOCK_CHARS.least && (isFull || !line)) {
      yield block.trim();
      block = "";
    }
    if (line && line.length <= BLOCK_CHARS.most && !line.includes("\0")) block += `${line}\n`;
  }
}

const FRAMES = [
  "how do we use # in this project?",
  "what is the right way to set # and why",
  "where does the # come from",
  "#",
];

/** Questions made of a few running words of an entry, common ones included, inside everyday phrasing. */
export function questions(blocks: Block[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const words = blocks[Math.floor((index * blocks.length) / count)]?.text.match(/\p{L}{2,}/gu) ?? ["value"];
    const start = Math.floor(words.length / 3);
    return FRAMES[index % FRAMES.length]?.replace("#", words.slice(start, start + 3 + (index % 5)).join(" ")) ?? "";
  });
}
