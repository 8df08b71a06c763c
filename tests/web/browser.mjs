// One browser for a file of tests, and the checks that every page has to pass.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { after } from "node:test";
import { launch } from "./support.mjs";

/** @typedef {import("playwright-core").Page} Page */

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const browser = await launch();
after(() => browser.close());

/**
 * A tab of a new profile. The test fails if a script throws or opens a dialog, if the content policy has to step in, or
 * if anything is asked of another host.
 * @param {import("node:test").TestContext} test
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(test, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 800 }, ...options });
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  await context.route((url) => url.protocol !== "file:" && url.hostname !== "127.0.0.1", (route) => faults.push(route.request().url()) && route.abort());
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await go(page, address);
  return page;
}

/**
 * Goes to an address, which may be relative to the present one.
 * @param {Page} page @param {string} address
 */
export async function go(page, address) {
  await page.goto(new URL(address, page.url()).href, { waitUntil: "commit" });
  await arrive(page);
}

/**
 * Does something that leads to another page, and waits for that.
 * @param {Page} page @param {() => Promise<unknown>} step
 */
export async function leave(page, step) {
  await Promise.all([page.waitForEvent("load"), step()]);
  await arrive(page);
}

/**
 * Waits out the progress page, which has no navigation, and then waits for the screen's styles and script.
 * @param {Page} page
 */
async function arrive(page) {
  await page.locator("header.top nav").waitFor({ timeout: 120_000 });
  await page.waitForLoadState("load");
}

/**
 * Fails if axe finds a serious or critical fault, or if the page is wider than its window.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(AXE);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], page.url());
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} scrolls sideways`);
}
