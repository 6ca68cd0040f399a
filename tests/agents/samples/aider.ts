import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chatsIn } from "../../../src/agents/aider/chats.ts";
import type { Sample } from "../sample.ts";

export class AiderChat {
  id = "";
  readonly cwd: string;
  text: string;

  constructor({ cwd }: { cwd: string }, started = "2026-03-02 10:00:00") {
    this.cwd = cwd;
    this.text = `\n# aider chat started at ${started}\n\n`;
    this.notice("Aider v0.86.1");
  }

  add(text: string) {
    this.text += text;
    return this;
  }

  notice(line: string) {
    return this.add(`> ${line}  \n`);
  }

  user(text: string) {
    return this.add(`\n${text.replace(/^.*$/gm, "#### $&  ")}\n`);
  }

  assistant(text: string) {
    return this.add(`\n${text}\n\n`).notice("Tokens: 2.3k sent, 120 received.");
  }

  command(command: string) {
    return this.user(`/run ${command}`);
  }

  edit(path: string) {
    return this.notice(`Applied edit to ${path}`);
  }

  injected() {
    return this;
  }

  save() {
    const file = join(this.cwd, ".aider.chat.history.md");
    writeFileSync(file, this.text);
    this.id = chatsIn(file)[0].id;
    return `${file}#${this.id}`;
  }
}

export const sample: Sample = { transcript: (options) => new AiderChat(options), lacks: ["tokens", "tools"] };
