// A small to-do app in which faults can be planted, and the contract that its sound form meets.

export const TOKEN = "pelican/9 4711+x";

export const CONTRACT = `
headers = { X-Key = "\${PROOF_KEY}" }

[crawl]
skip = ["/logout"]

[[api]]
name = "Health"
path = "/api/health"
json = { ok = true, parts = [{ name = "db" }] }

[[api]]
name = "Login"
method = "POST"
path = "/api/login"
body = { user = "ada" }
contains = "hello ada"

[[api]]
name = "Old address"
path = "/old"
status = 302

[[browser]]
name = "Load"
steps = [{ visit = "/" }, { see = "Things to do" }]

[[browser]]
name = "Form"
steps = [
  { visit = "/new" },
  { fill = "#title", with = "Buy \\"milk\\" & tea" },
  { fill = "#when", with = "Tomorrow" },
  { click = "#save" },
  { at = "/saved" },
  { see = "Buy \\"milk\\" & tea, by tomorrow" },
]

[[browser]]
name = "Toggle"
steps = [{ visit = "/new" }, { absent = "Some advice" }, { click = "#more" }, { see = "Some advice" }]

[test]
command = "sh test.sh"

[load]
path = "/api/busy"
requests = 40
concurrency = 4
`;

type Handler = (request: Request) => Response | Promise<Response>;

/** Notes every request that reaches it, and the most that were open at once. */
export function loopbackServer(handle: Handler = () => new Response("elsewhere")) {
  const seen = { requests: [] as Request[], open: 0, mostOpen: 0 };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      seen.requests.push(new Request(request.url, { method: request.method, headers: request.headers }));
      seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
      try {
        return await handle(request);
      } finally {
        seen.open--;
      }
    },
  });
  const paths = () => seen.requests.map(({ url }) => new URL(url).pathname);
  return { origin: server.url.origin, seen, paths, [Symbol.asyncDispose]: () => server.stop(true) };
}

export const page = (body: string) =>
  new Response(`<!doctype html><meta charset="utf-8">${body}`, { headers: { "content-type": "text/html" } });

export const redirect = (location: string, status = 302, headers = {}) =>
  new Response(null, { status, headers: { location, ...headers } });

export function todoApp({ isFaulty = false } = {}) {
  const planted = (fault: string, sound = "") => (isFaulty ? fault : sound);
  const broken = (why: string) => new Response(why, { status: 500 });
  let busyCalls = 0;
  const routes: Record<string, Handler> = {
    "/": () =>
      page(`<h1>Things to do</h1><a href="/about?a=1&amp;b=2#top">About</a> <a href="new">New</a> <a href="/logout">Out</a>
        <a href="mailto:a@example.invalid">Mail</a> <img src="${planted("/lost.svg", "/logo.svg")}">
        <script>${planted('console.error("no store", 7, new Error("shut")); fetch("/api/feed")')}</script>
        <script>${planted("start()")}</script>`),
    "/about": ({ url }) => (url.endsWith("a=1&b=2") ? page(planted('<a href="/team">Team</a>')) : broken("query")),
    "/logo.svg": () =>
      new Response('<svg xmlns="http://www.w3.org/2000/svg"/>', { headers: { "content-type": "image/svg+xml" } }),
    "/old": () => (isFaulty ? new Response("") : redirect("/")),
    "/new": () =>
      page(`<form method="post" action="/save"><input id="title" name="title" value="Untitled">
        <select id="when" name="when"><option>Today<option value="tomorrow">Tomorrow</select>
        <button id="save">Save</button></form><div style="height: 2000px"></div>
        <button id="more" onclick="${planted("", "advice.hidden = false")}">More</button><p id="advice" hidden>Some advice`),
    "/save": async (request) =>
      isFaulty ? broken("no table") : redirect(`/saved?${new URLSearchParams(await request.text())}`, 303),
    "/saved": ({ url }) => page(Bun.escapeHTML([...new URL(url).searchParams.values()].join(", by "))),
    "/api/feed": () => broken("no feed"),
    "/api/health": () => Response.json({ ok: !isFaulty, parts: [{ name: "db", ms: 3 }], version: 2 }),
    "/api/login": async (request) =>
      isFaulty
        ? broken(`<script>alert(1)</script> bad key ${request.headers.get("x-key")}`)
        : redirect("/api/me", 303, { "set-cookie": `user=${(await request.json()).user}; Path=/` }),
    "/api/me": ({ headers }) => new Response(`hello ${headers.get("cookie")?.slice("user=".length)}`),
    "/api/busy": async () => {
      const isTenth = ++busyCalls % 10 === 0;
      await Bun.sleep(2);
      return new Response("", { status: isFaulty && isTenth ? 503 : 200 });
    },
  };
  return loopbackServer((request) => {
    if (request.headers.get("x-key") !== TOKEN) return new Response("", { status: 401 });
    return routes[new URL(request.url).pathname]?.(request) ?? new Response("", { status: 404 });
  });
}
