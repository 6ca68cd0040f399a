import { UserError } from "../../base/errors.ts";
import { withoutRuntimeVariables } from "../../base/runtime-variables.ts";
import { selfCommand } from "../../base/self.ts";
import type { Digest, Source } from "./digest.ts";

/** The command that a parser process is started with. */
export const PARSER_COMMAND = "parser";

interface Parser {
  child: Bun.Subprocess;
  /** In the order asked, which is the order answered. */
  waiting: PromiseWithResolvers<Digest[]>[];
}

/** Processes that digest files. They use the other cores, and the grammars' memory, which never shrinks, ends with them. */
export class Parsers {
  readonly #running: Parser[] = [];

  constructor(readonly most: number) {}

  digest(sources: Source[]): Promise<Digest[]> {
    if (sources.length === 0) return Promise.resolve([]);
    const [idlest] = this.#running.toSorted((a, b) => a.waiting.length - b.waiting.length);
    const parser =
      idlest && (idlest.waiting.length === 0 || this.#running.length === this.most) ? idlest : this.#start();
    const answer = Promise.withResolvers<Digest[]>();
    // The caller awaits answers in turn, and stops at the first failure.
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
      ipc: (digests: Digest[]) => waiting.shift()?.resolve(digests),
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

/** The other end. It lives until its parent lets go of it. */
export function serveParent(send: (digests: Digest[]) => void): void {
  const loading = import("./digest.ts");
  let turn = Promise.resolve();
  process.on("message", (sources: Source[]) => {
    turn = turn.then(async () => {
      const { digest } = await loading;
      const digests: Digest[] = [];
      for (const source of sources) digests.push(await digest(source));
      send(digests);
    });
  });
  process.on("disconnect", () => process.exit(0));
}
