import { messageOf } from "../../../base/errors.ts";
import { count } from "../../../base/text.ts";
import type { App } from "../app.ts";
import type { Flow } from "../contract.ts";
import { type Check, checkFrom } from "../result.ts";
import { Browser } from "./launch.ts";
import { PageMonitor } from "./page-monitor.ts";
import { Driver, describeStep } from "./steps.ts";

/** Runs each flow in a new tab of one browser, so that a login carries over. `path` is the `proof_browser` setting. */
export async function runFlows(
  app: App,
  flows: Flow[],
  path: string,
  progress: (message: string) => void,
): Promise<Check[]> {
  const named = flows.map((flow, index) => ({ ...flow, name: flow.name ?? `Flow ${index + 1}` }));
  const checks: Check[] = [];
  progress("Starting the browser");
  using browser = new Browser(app.origin, path === "auto" ? undefined : (Bun.which(path) ?? path));
  try {
    await browser.start();
    for (const flow of named) checks.push(await runFlow(browser, app, flow, progress));
  } catch (error) {
    const details = [
      `no browser could be used (${messageOf(error)})`,
      "install Chrome or Chromium, or name one in `proof_browser`",
    ];
    for (const { name } of named.slice(checks.length))
      checks.push({ section: "browser", name, outcome: "untested", details });
  }
  return checks;
}

async function runFlow(
  browser: Browser,
  app: App,
  { name, steps, ignore }: Flow & { name: string },
  progress: (message: string) => void,
): Promise<Check> {
  let monitor: PageMonitor | undefined;
  using view = await browser.newView((type, ...args) => monitor?.logged(type, args));
  monitor = new PageMonitor(view, app);
  await monitor.begin();
  const driver = new Driver(view, monitor, app);
  const stopped: string[] = [];
  for (const [index, step] of steps.entries()) {
    progress(`${name}: step ${index + 1} of ${steps.length}`);
    await driver.take(step).catch((error: unknown) => {
      stopped.push(`step ${index + 1}, ${describeStep(step)}: ${messageOf(error)}`);
    });
    if (stopped.length > 0) break;
  }
  const faults = [...stopped, ...app.withoutIgnored([...monitor.faults], ignore)];
  return checkFrom("browser", name, faults, `${count(steps.length, "step")}, with no failed load or console error`);
}
