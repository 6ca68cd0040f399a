import { messageOf, UserError } from "../../../base/errors.ts";
import type { App } from "../app.ts";
import type { Step } from "../contract.ts";
import { withTimeout } from "./launch.ts";
import type { PageMonitor } from "./page-monitor.ts";
import { ADDRESS, APPEARANCE, FORM_REFUSAL, obstacle, prepareField, shows } from "./page-scripts.ts";

const POLL_MS = 40;
/** A development server may compile a page on its first visit. */
const LEAST_VISIT_MS = 30_000;
/** A page has settled once it has asked for nothing for this long. One that never stops is given `most`. */
const SETTLE_MS = { quiet: 200, most: 3000 };

/** What is typed may be a password, so it is left out. */
export function describeStep(step: Step): string {
  return "fill" in step ? `fill ${step.fill}` : (Object.entries(step)[0] ?? []).join(" ");
}

/** Takes steps on one page. A step that fails throws. */
export class Driver {
  readonly #waitMs: number;

  constructor(
    private readonly view: Bun.WebView,
    private readonly monitor: PageMonitor,
    private readonly app: App,
  ) {
    this.#waitMs = app.contract.wait_seconds * 1000;
  }

  async take(step: Step): Promise<void> {
    // A step waits at most three times: for its element, for the click and for the effect.
    const limitMs = 3 * this.#waitMs + SETTLE_MS.most;
    if ("visit" in step)
      await withTimeout(Math.max(limitMs, LEAST_VISIT_MS), "it did not finish loading", this.#visit(step.visit));
    else await withTimeout(limitMs, "the page stopped answering", this.#act(step));
    await this.#settle();
  }

  async #act(step: Exclude<Step, { visit: string }>): Promise<void> {
    const { view, app } = this;
    if ("click" in step) return this.#click(step.click);
    if ("fill" in step) return this.#fill(step.fill, step.with);
    if ("press" in step) return view.press(step.press);
    if ("see" in step) return this.#until(async () => !(await view.evaluate(shows(step.see))) && "the page lacks it");
    if ("absent" in step)
      return this.#until(async () => (await view.evaluate(shows(step.absent))) && "the page shows it");
    const wanted = new URL(step.at, app.origin);
    return this.#until(async () => {
      const url = new URL(await view.evaluate<string>(ADDRESS));
      const isThere = (["origin", "pathname", "search", "hash"] as const).every(
        (part) => !wanted[part] || wanted[part] === url[part],
      );
      return !isThere && `the page is at ${app.nameOf(url)}${url.hash}`;
    });
  }

  async #visit(path: string): Promise<void> {
    // The visit starts from a blank page, since moving to another fragment of the current page would load nothing.
    if (path.includes("#")) await this.view.navigate("about:blank");
    await this.view.navigate(new URL(path, this.app.origin).href);
  }

  async #click(selector: string): Promise<void> {
    const { view, monitor } = this;
    await this.#until(() => view.evaluate(obstacle(selector)));
    const before = await view.evaluate(APPEARANCE);
    const activity = monitor.activity;
    await view.click(selector, { timeout: this.#waitMs }).catch((cause: unknown) => {
      throw new UserError("something covers it, or it keeps moving", { cause });
    });
    await this.#until(async () => {
      if (monitor.activity !== activity || (await view.evaluate(APPEARANCE)) !== before) return false;
      const refusal = await view.evaluate<string>(FORM_REFUSAL);
      return refusal ? `the form was not sent (${refusal})` : "the click changed nothing";
    });
  }

  async #fill(selector: string, value: string): Promise<void> {
    await this.#until(() => this.view.evaluate(obstacle(selector)));
    const next = await this.view.evaluate<string>(prepareField(selector, value));
    if (next === "type") await (value ? this.view.type(value) : this.view.press("Backspace"));
    else if (next !== "set") throw new UserError(next);
  }

  /** Polls `problem` until it reports none, and throws the last one if time runs out. */
  async #until(problem: () => Promise<unknown>): Promise<void> {
    for (const end = performance.now() + this.#waitMs; ; await Bun.sleep(POLL_MS)) {
      // Evaluation fails while the page is navigating away, so an error is retried like any other problem.
      const last = await problem().catch(messageOf);
      if (!last) return;
      if (performance.now() > end) throw new UserError(String(last));
    }
  }

  async #settle(): Promise<void> {
    const end = performance.now() + SETTLE_MS.most;
    for (let seen = -1; (seen !== this.monitor.activity || this.monitor.isLoading) && performance.now() < end; ) {
      seen = this.monitor.isLoading ? -1 : this.monitor.activity;
      await Bun.sleep(seen < 0 ? POLL_MS : SETTLE_MS.quiet);
    }
  }
}
