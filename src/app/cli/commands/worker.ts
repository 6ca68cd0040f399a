import { z } from "zod";
import { stopWorker } from "../../../store/ipc/client.ts";
import { defineCommand } from "../command.ts";
import { print } from "../terminal.ts";

export const command = defineCommand({
  name: "worker",
  description: "Run the background worker. It starts by itself when needed, and leaves when idle.",
  examples: ["worker --stop"],
  input: z.object({ stop: z.boolean().optional().describe("Stop the running worker instead. Nothing is lost.") }),
  async run({ stop }, { settings, json }) {
    if (stop) {
      const pid = await stopWorker(settings.home);
      return print(json ? JSON.stringify({ stopped: pid ?? null }) : pid ? `Stopped ${pid}.` : "No worker is running.");
    }
    const { runWorker } = await import("../../worker/main.ts");
    await runWorker(settings);
  },
});
