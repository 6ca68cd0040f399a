import { afterAll, expect, test } from "bun:test";
import type { Browser, Locator, Page } from "playwright-core";
import { eventually, type Sandbox } from "../support/sandbox.ts";
import { BROWSER, launchBrowser, newPage, serveDashboard } from "./browser.ts";

/** This only catches a hang. */
const TIMEOUT_MS = 60_000;

export const browserTest = test.skipIf(!BROWSER);

/** Gives a function that opens a sandbox's dashboard, in a browser that the calling file's tests share. */
export function sharedBrowser() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async (box: Sandbox, address: string, env = {}, options = {}) => {
    browser ??= launchBrowser();
    const dashboard = await serveDashboard(box, env);
    const { page, faults } = await newPage(await browser, dashboard.url, options);
    page.setDefaultTimeout(TIMEOUT_MS);
    const go = (to: string) => page.goto(`${dashboard.url}#/${to}`);
    await go(address);
    async function close() {
      await page.close();
      await dashboard.stop();
      expect(faults).toEqual([]);
    }
    return { page, go, stop: dashboard.stop, [Symbol.asyncDispose]: close };
  };
}

/** Presses a shortcut once the control that it works is there, which must be the only one with that key. */
export async function press(page: Page, key: string, name: string) {
  await page.locator(`[aria-keyshortcuts="${key}"][aria-label="${name}"]:not([aria-disabled=true])`).waitFor();
  expect(await page.locator(`[aria-keyshortcuts="${key}"]`).count()).toBe(1);
  await page.keyboard.press(key);
}

/** Waits until the elements' texts are exactly these. */
export async function shows(locator: Locator, texts: string[]) {
  await eventually(async () => Bun.deepEquals(await locator.allTextContents(), texts)).catch(() => {});
  expect(await locator.allTextContents()).toEqual(texts);
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
