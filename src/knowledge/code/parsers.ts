import { UserError } from "../../base/errors.ts";
import { withoutRuntimeVariables } from "../../base/runtime-variables.ts";
import { selfCommand } from "../../base/self.ts";
import type { FileAnalysis, Source } from "./analyse-file.ts";

/** The command that a parser process is started with. */
export const PARSER_COMMAND = "parser";

interface Parser {
  child: Bun.Subprocess;
  /** The pending requests, oldest first. A process answers them in that order. */
  waiting: PromiseWithResolvers<FileAnalysis[]>[];
}

/**
 * A pool of processes that analyse files. They use the other cores, and their exit frees the grammars' WASM memory,
 * which never shrinks.
 */
export class Parsers {
  readonly #running: Parser[] = [];

  constructor(readonly most: number) {}

  analyse(sources: Source[]): Promise<FileAnalysis[]> {
    if (sources.length === 0) return Promise.resolve([]);
    const [idlest] = this.#running.toSorted((a, b) => a.waiting.length - b.waiting.length);
    const parser =
      idlest && (idlest.waiting.length === 0 || this.#running.length === this.most) ? idlest : this.#start();
    const answer = Promise.withResolvers<FileAnalysis[]>();
    // Avoids an unhandled rejection: the caller awaits answers in turn, and stops at the first failure.
    answer.promise.catch(() => {});
    parser.waiting.push(answer);
    parser.child.send(sources);
    return answer.promise;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { child } of this.#running) child.kill();
    await Promise.all(this.#running.map(({ child }) => child.exited));
  }

  #start(): Parser {
    const waiting: Parser["waiting"] = [];
    const child = Bun.spawn([...selfCommand(), PARSER_COMMAND], {
      cwd: "/",
      env: withoutRuntimeVariables(),
      stdio: ["ignore", "ignore", "inherit"],
      ipc: (analyses: FileAnalysis[]) => waiting.shift()?.resolve(analyses),
      onExit: (_child, status, signal) => {
        this.#running.splice(this.#running.indexOf(parser), 1);
        const cause = `A parser process stopped (${signal ?? `status ${status}`}).`;
        for (const { reject } of waiting) reject(new UserError(`${cause} Run \`moorline index\` again to go on.`));
      },
    });
    const parser = { child, waiting };
    this.#running.push(parser);
    return parser;
  }
}

/** The main loop of a parser process. It exits when its parent disconnects. */
export function serveParent(send: (analyses: FileAnalysis[]) => void): void {
  const loading = import("./analyse-file.ts");
  let turn = Promise.resolve();
  process.on("message", (sources: Source[]) => {
    turn = turn.then(async () => {
      const { analyseFile } = await loading;
      const analyses: FileAnalysis[] = [];
      for (const source of sources) analyses.push(await analyseFile(source));
      send(analyses);
    });
  });
  process.on("disconnect", () => process.exit(0));
}
