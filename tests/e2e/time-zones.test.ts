// Each door reads and shows times in its caller's zone.
import { expect, test } from "bun:test";
import { BROWSER, launchBrowser, newPage, serveDashboard } from "../dashboard/browser.ts";
import { agent, PATIENT, settle } from "../hooks/agent.ts";
import { spent } from "../metrics/spending.ts";
import { askCodex, codexCalls, noRealClients, REAL_CLIENT_TIMEOUT_MS } from "../support/real-clients.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const AUCKLAND = { TZ: "Pacific/Auckland" };
const LOS_ANGELES = { TZ: "America/Los_Angeles" };
/** 09:00 on 1 April in Auckland, and 13:00 on 31 March in Los Angeles. */
const MOMENT = "2026-03-31T20:00:00.000Z";
const TEXT = "Invoices are kept in PostgreSQL because billing needs transactions.";

// At any hour, one of the first two is on another date than UTC.
test.each(["Pacific/Kiritimati", "Pacific/Pago_Pago", "Pacific/Auckland"])(
  "in %s, a new note is of today",
  async (TZ) => {
    const box = await sandbox({ env: { TZ } });
    const { id } = await box.json(["remember", TEXT]);
    const { created_at } = await box.json(["get", id]);
    const today = new Date(created_at).toLocaleDateString("sv", { timeZone: TZ });
    expect((await box.run(["list", "--since", today, "--until", today])).stdout).toContain(today);
  },
);

test.each([
  ["Pacific/Auckland", "2026-04-01", "09:00 +13:00"],
  ["America/Los_Angeles", "2026-03-31", "13:00 -07:00"],
  [":Asia/Kolkata", "2026-04-01", "01:30 +05:30"],
])("in %s, commands and tools say %s %s, and JSON stays UTC", async (TZ, day, clock) => {
  const box = await sandbox({ env: { TZ } });
  await box.importLines([{ text: TEXT, created_at: MOMENT }]);
  const shown = async (...args: string[]) => (await box.run(args)).stdout;
  const { entries } = await box.json(["list", "--since", day, "--until", day]);
  expect(entries).toMatchObject([{ created_at: MOMENT }]);
  expect(await shown("search", "invoices")).toContain(day);
  expect(await shown("why", entries[0].id)).toContain(`Written ${day} ${clock}`);
  expect((await (await box.mcp()).call("search", { query: "invoices" })).text).toContain(day);
  expect(await shown("report", "--since", day)).toContain(`since ${day}`);

  const fact = await box.json(["fact", "add", "api", "runs on", "Node", "--from", `${day} ${clock.slice(0, 5)}`]);
  expect(fact.valid_from).toBe(MOMENT);
  expect(await shown("fact", "query", "--as-of", day)).toContain(`from ${day}`);
  expect(await shown("fact", "invalidate", fact.id, "--to", "2026-05-01")).toContain("on 2026-05-01");
  expect((await box.json(["fact", "query", "--as-of", "30 April 2026"])).total).toBe(1);
  expect((await box.json(["fact", "query", "--as-of", "2026-05-01"])).total).toBe(0);
});

test("a worker that was started in one zone answers a hook in the hook's zone", async () => {
  const box = await sandbox({ env: { ...PATIENT, ...LOS_ANGELES } });
  await box.importLines([{ text: TEXT, session: "s", speaker: "user", created_at: MOMENT }]);
  await agent(box, "claude").turn("Go on.");
  expect((await settle(box)).worker).toBeTruthy();
  const recalledIn = (env: object) => {
    const claude = agent(box, "claude");
    Object.assign(claude.env, env);
    return claude.prompt("why are invoices kept in PostgreSQL?");
  };
  expect(await recalledIn(AUCKLAND)).toContain("2026-04-01 user:");
  expect(await recalledIn(LOS_ANGELES)).toContain("2026-03-31 user:");
});

test.skipIf(!BROWSER)("the dashboard counts days in the browser's zone, not in its server's", async () => {
  const box = await sandbox({ env: LOS_ANGELES });
  spent([100, 10], { cwd: box.cwd, startedAt: Date.parse(MOMENT) }).save(box.userHome);
  await box.json(["import", "--from", "claude"]);
  expect((await box.json(["report"])).daily[0].day).toBe("2026-03-31");
  await using dashboard = await serveDashboard(box);
  await using browser = await launchBrowser();
  const { page } = await newPage(browser, dashboard.url, { timezoneId: AUCKLAND.TZ });
  const answer = page.waitForResponse(/api\/report$/);
  await page.goto(`${dashboard.url}#/usage`);
  expect((await (await answer).json()).result.daily[0].day).toBe("2026-04-01");
});

test.skipIf(noRealClients)(
  "TZ reaches the server through Codex, which filters the environment",
  async () => {
    const box = await sandbox({ env: { ...PATIENT, ...AUCKLAND } });
    writeFiles(box.userHome, { ".codex/config.toml": "" });
    expect(await box.run(["setup", "--yes", "--no-model", "--client", "codex"])).toMatchObject({ code: 0 });
    await box.importLines([{ text: TEXT, created_at: MOMENT }]);
    const patient = ["-c", "mcp_servers.moorline.required=true"];
    const { requests } = await askCodex(box, "Look it up.", [codexCalls("search", { query: "invoices" })], patient);
    expect(requests[1]).toContain("2026-04-01");
  },
  REAL_CLIENT_TIMEOUT_MS,
);

test("a shared note with no zone is the same instant for the whole team", async () => {
  const box = await sandbox();
  box.commit({ ".moorline/notes/a.md": `---\ncreated: 2026-03-31 20:00\n---\n${TEXT}` });
  for (const zone of [AUCKLAND, LOS_ANGELES]) {
    const teammate = await sandbox({ env: zone });
    expect((await teammate.json(["list"], { cwd: box.cwd })).entries).toMatchObject([{ created_at: MOMENT }]);
  }
});
