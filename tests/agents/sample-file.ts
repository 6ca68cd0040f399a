import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What the samples' transcripts have in common. By default one is a file of JSON Lines. */
export abstract class SampleFile {
  readonly id: string = crypto.randomUUID();
  readonly cwd: string;
  readonly rows: object[] = [];
  protected clock: number;

  constructor({ cwd, startedAt = Date.now() - 3_600_000 }: { cwd: string; startedAt?: number }) {
    this.cwd = cwd;
    this.clock = startedAt;
  }

  /** The text of each file, by its path from the user's home. The transcript is the first. */
  protected abstract files(lines: string): Record<string, string>;

  add(...rows: object[]) {
    this.rows.push(...rows);
    return this;
  }

  save(home: string) {
    const files = Object.entries(this.files(this.rows.map((row) => `${JSON.stringify(row)}\n`).join("")));
    for (const [path, text] of files) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    }
    return join(home, files[0][0]);
  }

  protected tick() {
    this.clock += 250;
    return new Date(this.clock).toISOString();
  }
}

/** As Gemini CLI and Qwen Code pass on a hook's context. */
export const escaped = (text: string) => text.replaceAll("<", "&lt;").replaceAll(">", "&gt;");
