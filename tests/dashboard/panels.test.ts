import { expect } from "bun:test";
import { join } from "node:path";
import { listedPages } from "../../src/app/dashboard/manual.ts";
import { project, RETRY } from "../claims/project.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { drawn } from "./browser.ts";
import { browserTest, button, press, region, sharedBrowser, shows } from "./driving.ts";

const open = sharedBrowser();

browserTest("Conversations has both clients on its timeline, with ledgers and what was injected", async () => {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "src/retry.ts": RETRY });
  await box.json(["remember", "Never push to main.", "--pin"]);
  const claude = agent(box, "claude");
  const codex = agent(box, "codex");
  await claude.start();
  await claude.prompt("Cap the retry delay.");
  claude.now().edit(`${box.cwd}/src/retry.ts`);
  await claude.stop("It is capped.");
  await codex.turn("Write the release notes.");
  await using view = await open(box, "conversations");
  const { page } = view;

  await shows(region(page, "By day").locator(".excerpt"), ["Write the release notes.", "Cap the retry delay."]);
  await page.locator(".lane").first().getByRole("button").click();
  await shows(region(page, "Ledger").locator("dd"), ["src/retry.ts", "It is capped."]);
  await shows(page.locator(".turns :is(.injection .excerpt, [data-speaker=user] .text)"), [
    "Never push to main.",
    "Cap the retry delay.",
  ]);
  await button(page, "Codex").click();
  await shows(page.locator(".detail h2"), ["Write the release notes."]);
});

browserTest("Query sets three rankings side by side, and Graph projects the same entries", async () => {
  const box = await sandbox({ model: true });
  const car = "The automobile will not start in winter.";
  const cake = "Bake the cake for forty minutes.";
  const others = ["Tabs are never used.", "Logs are kept a month.", "Invoices are immutable."];
  await box.importLines(
    [car, cake, ...others].map((text) => ({ text })),
    ["--wait"],
  );
  await using view = await open(box, "query");
  const { page } = view;

  await page.getByRole("searchbox").fill("car trouble when it is cold");
  await shows(region(page, "Meaning").locator(".excerpt").first(), [car]);
  await region(page, "Keyword").getByText("No entry has these words.").waitFor();
  await page.getByRole("searchbox").fill("cake");
  for (const name of ["Keyword", "Meaning", "Final"])
    await shows(region(page, name).locator(".excerpt").first(), [cake]);
  const [{ parts }] = (await box.json(["search", "cake", "--explain"])).hits;
  const stages = await page.locator(".explanation th").allTextContents();
  expect(stages.map((stage) => stage.split(" ")[0])).toEqual(Object.keys(parts));

  await view.go("graph?view=meaning");
  await page.locator("figcaption").getByText("5 entries").waitFor();
  await drawn(page);
});

browserTest("Graph draws and filters the links, traces a path and reports its health", async () => {
  const box = await project();
  const api = await box.save("API");
  const queue = await box.save("Queue");
  const disk = await box.save("Disk");
  await box.save("Loner");
  await box.json(["link", api, queue, "--type", "depends_on"]);
  await box.json(["link", queue, disk, "--type", "part_of", "--weight", "0.4"]);
  await using view = await open(box, "graph");
  const { page } = view;
  const caption = page.locator("figcaption .muted");

  await drawn(page);
  await shows(caption, ["4 notes, 2 links"]);
  await shows(region(page, "Without a link").locator(".excerpt"), ["Loner"]);
  await page.getByLabel("Least weight").fill("0.5");
  await shows(caption, ["2 notes, 1 link"]);
  await page.getByLabel("Relation").selectOption("part_of");
  await page.getByText("No link fits").waitFor();
  await view.go("graph?origin=automatic");
  await page.getByLabel("Origin").selectOption("manual");
  await shows(caption, ["3 notes, 2 links"]);

  await button(page, "Find a note").click();
  await page.getByRole("dialog").getByText("API", { exact: true }).click();
  await shows(region(page, "Neighbours").locator(".row"), ["depends onQueue"]);
  await press(page, "p", "Trace a path");
  await page.getByRole("dialog").getByText("Disk", { exact: true }).click();
  await shows(region(page, "Path").locator(".excerpt, .step"), [
    "API",
    "depends on",
    "Queue",
    "part of · 0.40",
    "Disk",
  ]);
});

browserTest("Usage charts the report, and starts indexing", async () => {
  const box = await project();
  const transcript = new ClaudeTranscript({ cwd: box.cwd, branch: "refunds" });
  transcript.user("Add refunds.").assistant("Added.", 12_300).save(box.userHome);
  await box.json(["import", "--from", "claude", "--wait"]);
  await box.json(["task", "refunds", "--outcome", "merged"]);
  await using view = await open(box, "usage");
  const { page } = view;

  await shows(page.locator(".tiles b"), ["12.3K", "unpriced", "12.3K", "0"]);
  await page.getByText("too few to go by").waitFor();
  expect(await page.locator(".left-out").textContent()).toMatch(
    /^The cost leaves out 12,300 tokens .+\n.+: 12,270 cache read tokens, 20 output tokens and 10 input tokens$/,
  );
  expect(await region(page, "Tasks").getByText("unpriced").getAttribute("title")).toContain("input tokens");
  await drawn(page);
  await region(page, "Tasks").getByRole("link", { name: "refunds" }).click();
  await region(page, "Tasks").getByText("No phase").waitFor();
  await region(page, "Jobs").getByText("Not indexed").waitFor();
  await press(page, "i", "Index the code");
  await region(page, "Jobs").getByText("1 file indexed").waitFor();
  expect(await box.found("backoff", ["--in", "code"])).not.toBeEmpty();
});

browserTest("Help has every page of the manual, whose links lead to one another", async () => {
  await using view = await open(await sandbox(), "help");
  const { page } = view;
  await shows(page.locator(".page h1"), ["Dashboard"]);
  const listed = listedPages(join(import.meta.dir, "../.."));
  await shows(
    page.locator("[aria-label=Pages] .row"),
    listed.map(({ title }) => title),
  );
  await shows(page.locator("[aria-label=Pages] h2"), [...new Set(listed.map(({ section }) => section))]);
  await page.locator(".page a[href*='page=conversations']").first().click();
  await shows(page.locator(".page h1"), ["Conversations"]);
  await page.getByRole("searchbox").fill("brew upgrade");
  await page.locator("[aria-label=Pages] .row", { hasText: "Installing ›" }).first().click();
  await shows(page.locator(".page h1"), ["Installing"]);
  await page.getByRole("searchbox").fill("xyzzy");
  await page.getByText("No page has all of those words").waitFor();
});

browserTest("with nothing stored each panel says what to do, and keys reach them all", async () => {
  await using view = await open(await sandbox(), "");
  const { page } = view;
  await page.getByText("A new conversation is told nothing yet").waitFor();
  const panels = {
    Memory: "No notes yet",
    Review: "Nothing to review",
    Conversations: "No conversations yet",
    Query: "See why a search ranks as it does",
    Graph: "No notes to draw",
    Usage: "No usage to show",
  };
  for (const [index, [name, title]] of Object.entries(panels).entries()) {
    await press(page, String(index + 1), name);
    await shows(page.locator(".empty h2"), [title]);
  }
  await press(page, "h", "Overview");
  await page.getByText("Nothing was found to be out of date").waitFor();
  await press(page, "6", "Usage");
  await button(page, "Index the code").waitFor();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, "t", "Switch theme");
  expect(await background()).not.toBe(light);
  await press(page, "?", "Keyboard shortcuts");
  await page.getByRole("dialog").getByText("Index the code").waitFor();
});

browserTest("markup stays text in every panel that shows what was stored", async () => {
  const markup = '<img src=x onerror="document.title=1"><u>x</u>';
  const box = await sandbox({ env: PATIENT });
  box.commit({ "src/retry.ts": RETRY });
  const { id } = await box.json(["remember", "First wording.", "--author", markup, "--topic", markup, "--pin"]);
  await box.json(["revise", id, `${markup} \`${markup}\` is why \`backoff\` in src/retry.ts waits.`]);
  box.commit({ "src/retry.ts": RETRY.replace("5000", `'${markup}'.length`) });
  await box.json(["task", markup]);
  const claude = agent(box, "claude");
  await claude.start();
  await claude.turn(`Explain ${markup} to me.`, markup);
  await using view = await open(box, "memory");
  const { page } = view;

  const places = {
    overview: [".brief", "[aria-label='Out of date']"],
    memory: [".row", ".lead", ".lead code", ".revisions", ".facts", ".patch"],
    review: [".row", ".card", ".patch"],
    conversations: [".row", ".detail h2", ".injection", "[data-speaker=assistant]"],
    "query?q=backoff": [".rankings"],
    usage: ["[aria-label=Tasks]", "[aria-label='Notes most used']"],
    graph: [".side"],
  };
  for (const [address, selectors] of Object.entries(places)) {
    await view.go(address);
    await page.locator("h1", { hasText: address.split("?")[0] }).waitFor();
    for (const selector of selectors) await page.locator(selector, { hasText: markup }).first().waitFor();
    expect(await page.locator("main :is(img, u)").count()).toBe(0);
  }
  // The one node is in the middle of the canvas, whose library takes a tooltip that is a string for HTML.
  await drawn(page);
  await page.locator("canvas").hover();
  await page.locator(".float-tooltip-kap", { hasText: markup }).waitFor();
  expect(await page.locator("main :is(img, u)").count()).toBe(0);
});

browserTest("a path keeps to the origin and weight filters, and fitting the graph stays on it", async () => {
  const box = await project();
  const [api, queue, disk] = [await box.save("API"), await box.save("Queue"), await box.save("Disk")];
  await box.json(["link", api, queue]);
  await box.json(["link", queue, disk]);
  await box.json(["link", api, disk, "--weight", "0.3"]);
  await using view = await open(box, `graph?from=${api}&to=${disk}`);
  const { page } = view;
  const steps = region(page, "Path").locator(".excerpt");
  await shows(steps, ["API", "Disk"]);
  await press(page, "f", "Fit to the window");
  await page.getByLabel("Least weight").fill("0.5");
  await shows(steps, ["API", "Queue", "Disk"]);
  await page.keyboard.press("Escape");
  await press(page, "0", "Proof");
  await page.getByText("No proof yet").waitFor();
  await page.goBack();
  await page.getByLabel("Origin").selectOption("automatic");
  await page.getByText("No path of up to ten links").waitFor();
});

browserTest("a refused input is explained in plain words", async () => {
  const box = await project({ ".moorline/proof.toml": "[load]\nrequests = 1000000\n" });
  await using view = await open(box, "ask");
  const { page } = view;
  await page.getByLabel("Question").fill("why ".repeat(3000));
  await page.keyboard.press("Enter");
  await shows(page.locator(".empty p"), ["question must have at most 8,000 characters."]);
  await view.go("proof");
  await page.getByLabel("The app's address").fill("1");
  await button(page, "Run").click();
  await page.getByText("In load requests: it must be at most 5000").waitFor();
  await view.go("graph?weight=heavy");
  await page.getByText("No notes to draw").waitFor();
});
