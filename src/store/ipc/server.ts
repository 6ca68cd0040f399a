import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { type CallsOf, STATUS_LEAVING, socketPath, VERSION_HEADER } from "./protocol.ts";

interface HandOver {
  isOutdated(): boolean;
  /** Called when a call finds the worker outdated, or comes from a newer version. */
  leave(): void;
}

/** Answers on the home's socket. Only the holder of the worker's lock may call this, since it replaces that socket. */
export function serveCalls<Calls extends CallsOf<Calls>>(
  home: string,
  calls: Calls,
  { isOutdated, leave }: HandOver,
): Bun.Server<undefined> {
  // Requests are not validated: only the same user can reach the socket, and their client's types were checked.
  const byName = new Map(Object.entries<(request: never) => Promise<object>>(calls));
  return Bun.serve({
    unix: freshSocket(home),
    async fetch(request) {
      if (Bun.semver.order(request.headers.get(VERSION_HEADER) ?? VERSION, VERSION) > 0 || isOutdated()) {
        leave();
        return new Response(null, { status: STATUS_LEAVING });
      }
      const call = byName.get(new URL(request.url).pathname.slice(1));
      if (!call) return new Response("the worker does not know this call", { status: 404 });
      return Response.json(await call((await request.json()) as never));
    },
    error: (error) => new Response(messageOf(error), { status: 500 }),
  });
}

function freshSocket(home: string): string {
  const path = socketPath(home);
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (folder !== home && lstatSync(folder).uid !== process.getuid?.()) {
    throw new UserError(`${folder} belongs to another user. Remove it, or choose a shorter MOORLINE_HOME.`);
  }
  rmSync(path, { force: true });
  return path;
}
