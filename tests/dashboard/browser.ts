import { type Browser, chromium, type Page } from "playwright-core";
import type { Sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

export const BROWSER = process.env.MOORLINE_TEST_BROWSER || Bun.which("chromium");

/** No name resolves, so the browser can reach nothing but the dashboard. */
const OFFLINE = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

export function launchBrowser() {
  if (!BROWSER) throw new Error("Install chromium, or name a Chrome in MOORLINE_TEST_BROWSER.");
  const env = { HOME: tempFolder("browser"), PATH: "/usr/bin:/bin" };
  return chromium.launch({ executablePath: BROWSER, args: [...OFFLINE, "--disable-gpu"], env });
}

/** Runs `moorline view` until it goes out of scope. */
export async function serveDashboard(box: Sandbox, env: Record<string, string> = {}, flags = ["--no-open"]) {
  const child = box.spawn(["view", "--json", ...flags], { env });
  const { value } = await child.stdout.getReader().read();
  if (!value) throw new Error(await child.stderr.text());
  const url: string = JSON.parse(Buffer.from(value).toString()).url;
  const stop = () => {
    child.kill("SIGINT");
    return child.exited;
  };
  return { url, stop, [Symbol.asyncDispose]: async () => void (await stop()) };
}

/** A page of its own, which notes every script error, breach of the content policy and request to elsewhere. */
export async function newPage(browser: Browser, url: string, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // The browser logs each refusal, which is the server's ordinary way to say no.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`Asked for ${request.url()}`));
  return { page, faults };
}

/** Returns once something is drawn on the canvas that the selector names. */
export function drawn(page: Page, selector = "canvas") {
  return page.waitForFunction((selector) => {
    const canvas = document.querySelector(selector);
    return (
      canvas?.width > 0 && canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
    );
  }, selector);
}
