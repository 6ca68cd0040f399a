// Usage: bun scripts/dashboard-picture.ts
// Takes docs/dashboard.png. The page uses Inter and JetBrains Mono where they are installed.
import { join } from "node:path";
import { launchBrowser, newPage, serveDashboard } from "../tests/dashboard/browser.ts";
import { benchHome } from "./bench/stores.ts";
import { fillShowcase } from "./showcase.ts";

await using box = await benchHome();
await fillShowcase(box);
await using dashboard = await serveDashboard(box);
await using browser = await launchBrowser();
const { page } = await newPage(browser, dashboard.url, {
  viewport: { width: 1360, height: 900 },
  deviceScaleFactor: 1.5,
});
await page.goto(dashboard.url);
for (const selector of [".brief", "article.card", "[href*=line-]", "nav .badge", ".standing .good"])
  await page.waitForSelector(selector);
await page.screenshot({ path: join(import.meta.dir, "../docs/dashboard.png") });
