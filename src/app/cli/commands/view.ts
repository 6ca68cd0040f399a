import { z } from "zod";
import { defineCommand } from "../command.ts";
import { messages, print } from "../terminal.ts";

export const command = defineCommand({
  name: "view",
  description: "Open the dashboard in a browser. It is served to this machine only, until Ctrl-C.",
  examples: ["view", "view --port 4400 --no-open"],
  input: z.object({
    port: z.int().min(0).max(65535).optional().describe("Listen on this port. The default is a free one."),
    open: z.boolean().optional().describe("Open a browser, as is the default; --no-open only prints the address."),
  }),
  async run({ port = 0, open = true }, { settings, json }) {
    const { startDashboard } = await import("../../dashboard/server.ts");
    const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
    await using dashboard = startDashboard({ port, home: settings.home, cwd: process.cwd() });
    await print(json ? JSON.stringify({ url: dashboard.url }) : dashboard.url);
    messages.info("The dashboard is at that address until you press Ctrl-C.");
    if (open) openBrowser(dashboard.launchUrl);
    await stopped;
  },
});

function openBrowser(url: string): void {
  const opener = Bun.which(process.platform === "darwin" ? "open" : "xdg-open");
  const giveUp = (): void => messages.info("No browser could be started, so open the address yourself.");
  if (opener) {
    // Detached, so that Ctrl-C does not take a newly started browser with it.
    const child = Bun.spawn([opener, url], { stdio: ["ignore", "ignore", "ignore"], detached: true });
    child.unref();
    void child.exited.then((code) => code !== 0 && giveUp());
  } else giveUp();
}
