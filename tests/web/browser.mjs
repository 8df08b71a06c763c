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
  await page.goto(address);
  await page.locator("header.top nav").waitFor();
  return page;
}

/**
 * Goes to another address of the same server, and waits out the progress page.
 * @param {Page} page @param {string} address
 */
export async function go(page, address) {
  await page.goto(new URL(address, page.url()).href);
  await page.locator("header.top nav").waitFor();
}

/**
 * Does something that leads to another page, and waits until that has its keys.
 * @param {Page} page @param {() => Promise<unknown>} step
 */
export async function leave(page, step) {
  await Promise.all([page.waitForEvent("load"), step()]);
  await page.locator("#show-keys").waitFor();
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
