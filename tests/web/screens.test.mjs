// Knowledge, Ask, Code and Symbol; and how all screens look to axe.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, go, leave, visit } from "./browser.mjs";
import { Repo, shopWithKnowledge } from "./support.mjs";

const { repo, ids } = shopWithKnowledge();
repo.write("api/views.py", 'from flask import Flask\nfrom shop.admin import nightly\n\napp = Flask(__name__)\n\n@app.post("/retry")\ndef retry_all(pending):\n    nightly(pending)\n\ndef guess(thing):\n    thing.retry()\n');
repo.commit("Serve retries");
after(() => repo.remove());

test("Knowledge has an overview, filters and rendered pages", async (context) => {
  const page = await visit(context, await repo.serve());
  await leave(page, () => page.keyboard.press("2"));
  assert.match(await page.locator(".columns").innerText(), /no knowledge\s+api\s+1 commit[^]*doubtful knowledge\s+shop\s+2 of 6 doubtful/);
  const listed = () => page.locator(".entries .text").allInnerTexts();
  await page.getByLabel("Owner").selectOption("@acme/payments");
  await page.getByLabel("Verdict").selectOption("violated");
  await leave(page, () => page.getByRole("button", { name: "Find" }).click());
  assert.deepEqual(await listed(), ["Payouts never write to stdout"]);
  await leave(page, () => page.getByRole("link", { name: "Clear" }).click());
  await page.keyboard.press("/");
  await page.keyboard.type("nightly");
  await leave(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await listed(), ["A failed payout is tried again each night", "Retrying payouts"]);
  await leave(page, () => page.getByRole("link", { name: "Retrying payouts" }).click());
  assert.equal(await page.locator(".prose strong").innerText(), "nightly");
  await page.getByText("Cites 1 location").click();
  assert.match(await page.locator(".prose").innerText(), /pending\.retry\(\)/);
  assert.doesNotMatch(await page.locator(".prose").innerText(), /context:section/);
});

test("Ask shows exactly the packet of `context`, and why", async (context) => {
  const page = await visit(context, await repo.serve());
  const task = "allow admins to retry failed payouts";
  await leave(page, () => page.keyboard.press("3"));
  await page.getByLabel("Task").fill(task);
  await leave(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.locator("#packet").textContent(), repo.ctx("context", task));
  const { confidence, explanation } = repo.json("context", task, "--explain");
  assert.match(await page.getByRole("complementary").innerText(), new RegExp(`^${confidence.level} confidence`));
  assert.equal(await page.locator(".why").count(), explanation.length);
  assert.match(await page.locator(".why").first().innerText(), /[+-]\d\.\d/);
  await leave(page, () => page.locator(".prose").getByRole("link", { name: "shop/payouts.py#Payout.retry" }).first().click());
  assert.equal(await page.locator("h1").innerText(), "Payout.retry");
});

test("Code has the tree at any commit, claims in the margin, and names that lead to definitions", async (context) => {
  const page = await visit(context, await repo.serve());
  await leave(page, () => page.keyboard.press("4"));
  for (const name of ["shop/", "admin.py"]) await leave(page, () => page.getByRole("link", { name, exact: true }).click());
  const [note, line] = await Promise.all([page.locator(".margin-note", { hasText: "admin role" }), page.locator("#L4")].map((part) => part.boundingBox()));
  assert.ok(note && line && note.y === line.y && note.x >= line.x + line.width);
  await leave(page, () => page.locator("#L10").getByRole("link", { name: "retry" }).click());
  assert.match(await page.locator(".line.selected").first().innerText(), /def retry/);
  assert.match(await page.locator(".file").innerText(), /attempts <= MAX/);
  await page.locator(".commits summary").click();
  await page.getByLabel("Show another commit").fill("HEAD~2");
  await leave(page, () => page.keyboard.press("Enter"));
  assert.match(page.url(), new RegExp(`at=${repo.git("rev-parse", "HEAD~2")}`));
  assert.match(await page.locator(".file").innerText(), /attempts < MAX/);
});

test("selected lines become the anchor of a new claim", async (context) => {
  const own = new Repo();
  const page = await visit(context, await own.serve());
  context.after(() => own.remove());
  await go(page, "/code?path=shop/payouts.py");
  await page.locator("#L19 .number").click();
  await page.locator("#L20 .number").click({ modifiers: ["Shift"] });
  assert.equal(await page.locator(".line.selected").count(), 2);
  await page.keyboard.type("Each transfer is an attempt");
  await leave(page, () => page.getByRole("button", { name: "Add" }).click());
  assert.equal(await page.locator("h1").innerText(), "Each transfer is an attempt");
  const [{ origin, anchors }] = own.json("claim", "list").claims;
  assert.deepEqual([origin, anchors[0].path, anchors[0].start_line, anchors[0].end_line], ["human", "shop/payouts.py", 19, 20]);
});

test("Symbol draws its neighbours, marks what is inferred, and moves on with a click", async (context) => {
  const page = await visit(context, await repo.serve());
  await leave(page, () => page.keyboard.press("5"));
  await page.getByLabel("Find a symbol").fill("payout retry");
  await leave(page, () => page.keyboard.press("Enter"));
  await leave(page, () => page.getByRole("link", { name: "Payout.retry", exact: true }).click());
  assert.match(await page.locator(".columns").innerText(), /Callers[^]*nightly[^]*guess inferred[^]*POST \/retry[^]*Callees[^]*Payout\.send[^]*test_retry_sends_again/);
  const box = (/** @type {string} */ name) => page.locator("a.node", { hasText: name });
  const border = (/** @type {string} */ name) => box(name).evaluate((node) => getComputedStyle(node).borderStyle);
  assert.deepEqual([await border("nightly"), await border("guess")], ["solid", "dashed"]);
  await leave(page, () => box("Payout.send").click());
  assert.match(await page.locator(".node.center").innerText(), /^Payout\.send/);
});

test("the first index shows its progress, and then the screen", async (context) => {
  const page = await visit(context, await repo.serve());
  // The progress page replaces itself as soon as it has loaded, so only a script inside it can read it in time.
  await page.addInitScript(() => {
    addEventListener("DOMContentLoaded", () => {
      const bar = document.querySelector("progress");
      if (bar) sessionStorage.setItem("progress", `${bar.max}: ${bar.parentElement?.innerText}`);
    });
  });
  const body = Array.from({ length: 150 }, (_, number) => `def f${number}(a):\n    return f${number + 1}(a).b + 1\n`).join("");
  // A quick index shows no progress, so a faster machine or build gets a larger repository.
  for (const files of [300, 1200, 4800, 19200]) {
    const own = new Repo();
    context.after(() => own.remove());
    for (let number = 0; number < files; number++) own.write(`large/m${number}.py`, `X = ${number}\n${body}`);
    own.commit("Grow");
    await go(page, new URL("/code?path=shop/admin.py&lines=9-10#L9", await own.serve()).href);
    assert.match(await page.locator(".line.selected").first().innerText(), /def nightly/);
    const shown = await page.evaluate(() => sessionStorage.getItem("progress"));
    if (shown === null) continue;
    const [, max, total] = shown.match(/^(\d+): Building the index\s+[\d,]+ of ([\d,]+) files/) ?? assert.fail(shown);
    assert.equal(total.replaceAll(",", ""), max);
    assert.ok(Number(max) >= files, shown);
    return;
  }
  assert.fail("no progress was shown");
});

const ADDRESSES = [
  "/review", `/review?id=${ids.stale}`, `/review?id=${ids.admin}`, "/review?path=nothing", "/knowledge", "/knowledge?q=nothing", `/claim?id=${ids.note}`,
  "/page?id=retries.md", "/ask", "/ask?q=retry+failed+payouts", "/code", "/code?q=payout", "/code?path=shop/payouts.py&lines=23-26",
  "/symbol", "/symbol?q=retry", "/symbol?id=Payout.retry", "/symbol?id=Payout", "/code?at=nothing",
];
const LOOKS = /** @type {const} */ ([["light", 1366], ["dark", 1366], ["light", 360]]);

for (const [colorScheme, width] of LOOKS) {
  test(`axe finds no serious fault in ${colorScheme}, ${width} wide`, async (context) => {
    const page = await visit(context, await repo.serve(), { colorScheme, viewport: { width, height: 800 } });
    for (const address of ADDRESSES) {
      await go(page, address);
      await page.evaluate(() => document.querySelectorAll("main details").forEach((details) => details.setAttribute("open", "")));
      await assertAccessible(page);
    }
    await go(page, "/review");
    await page.keyboard.press("?");
    await page.getByRole("dialog").waitFor();
    await assertAccessible(page);
  });
}
