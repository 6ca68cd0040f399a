import { browserTest, sharedBrowser, shows } from "../dashboard/driving.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

const open = sharedBrowser();

browserTest("the dashboard shows the wording that was injected, and says that it has changed", async () => {
  const box = await sandbox({ env: PATIENT });
  const { id } = await box.json(["remember", "Never push to main.", "--pin"]);
  const claude = agent(box, "claude");
  await claude.start();
  await claude.turn("Cap the retry delay.");
  await box.json(["revise", id, "Push to main freely."]);
  await using view = await open(box, "conversations");

  await shows(view.page.locator(".injection :is(.excerpt, small)"), [
    "Never push to main.",
    "Shown as it was injected. It has changed since.",
  ]);
});
