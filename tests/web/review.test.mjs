// Deciding on claims, by mouse and by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, go, leave, visit } from "./browser.mjs";
import { shopWithKnowledge } from "./support.mjs";

/** @param {import("node:test").TestContext} context @param {import("playwright-core").BrowserContextOptions} [options] */
async function start(context, options) {
  const { repo, ids } = shopWithKnowledge();
  const page = await visit(context, await repo.serve(), options);
  context.after(() => repo.remove());
  const show = (/** @type {string} */ id) => repo.json("claim", "show", id);
  return { repo, ids, page, show };
}

test("a claim stands beside its code, its diff, its verdict, related claims and its history", async (context) => {
  const { repo, ids, page } = await start(context);
  repo.claim("A failed payout is never tried again", "--on=Payout.retry");
  await go(page, `/review?id=${ids.stale}`);
  const claim = page.getByRole("article");
  assert.match(await claim.locator("header").innerText(), /recheck\s+approved\s+invariant\s+A failed payout is tried at most/);
  assert.match(await claim.locator("del").last().innerText(), /attempts < MAX_ATTEMPTS/);
  assert.match(await claim.locator("ins").last().innerText(), /attempts <= MAX_ATTEMPTS/);
  assert.equal(await claim.locator(".keyword", { hasText: "def" }).first().isVisible(), true);
  assert.match(await claim.locator(".side").innerText(), /never tried again\s+may contradict[^]*The bank blocks[^]*History\s+Approve claim[^]*Add claim/);
});

test("an approval by mouse is what `claim show` then gives", async (context) => {
  const { ids, page, show } = await start(context);
  await leave(page, () => page.getByRole("link", { name: /Only a user with the admin role/ }).click());
  await page.getByLabel("Reason").fill("Read the check");
  await leave(page, () => page.getByRole("button", { name: "Approve", exact: true }).click());
  assert.match(await page.getByRole("status").innerText(), /Approved 1 claim: “Only a user/);
  assert.match(await page.locator("h1").innerText(), /Each transfer counts/);
  assert.doesNotMatch(page.url(), /notice|token/);
  const { claim, reviews } = show(ids.admin);
  assert.deepEqual([claim.status, claim.usable], ["approved", true]);
  assert.deepEqual([reviews[0].reviewer, reviews[0].rationale], ["Reviewer <reviewer@example.com>", "Read the check"]);
});

test("the keyboard alone empties the queue", async (context) => {
  const { repo, ids, page, show } = await start(context);
  const decide = async (/** @type {string} */ key, /** @type {string} */ reason) => {
    await page.keyboard.press(key);
    await page.keyboard.type(reason);
    await leave(page, () => page.keyboard.press("Enter"));
  };
  await decide("x", "We print now");
  await decide("c", "One more try is fine");
  await leave(page, () => page.keyboard.press("j"));
  await decide("d", "Ask the bank");
  await leave(page, () => page.keyboard.press("j"));
  await leave(page, () => page.keyboard.press("k"));
  await decide("r", "Too vague");
  // The last reason is offered again.
  await decide("r", "");
  assert.equal(await page.locator("h1").innerText(), "Nothing to review");
  assert.deepEqual([ids.violated, ids.stale, ids.admin, ids.send].map((id) => show(id).claim.status), ["retired", "superseded", "rejected", "rejected"]);
  assert.deepEqual(show(ids.send).reviews.map((/** @type {{rationale: string}} */ review) => review.rationale), ["Ask the bank", "Too vague"]);
  assert.equal(show(show(ids.stale).claim.superseded_by).claim.status, "approved");
  assert.equal(repo.json("review").total, 0);
});

test("Enter decides nothing until a decision is chosen", async (context) => {
  const { repo, page } = await start(context);
  const before = repo.git("rev-parse", "refs/ctx/knowledge");
  await page.getByLabel("Reason").fill("Still thinking");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.getByText("Choose a decision").waitFor();
  assert.equal(repo.git("rev-parse", "refs/ctx/knowledge"), before);
});

test("many are selected on the way through the queue, and approved in one commit", async (context) => {
  const { repo, ids, page, show } = await start(context);
  await go(page, `/review?id=${ids.admin}`);
  await page.keyboard.press("v");
  await leave(page, () => page.keyboard.press("j"));
  await page.keyboard.press("v");
  assert.equal(await page.locator("#scope").innerText(), "Decide on 2 selected");
  await page.keyboard.press("a");
  await page.keyboard.type("Both are right");
  await leave(page, () => page.keyboard.press("Enter"));
  assert.deepEqual([ids.admin, ids.send].map((id) => show(id).claim.status), ["approved", "approved"]);
  assert.equal(repo.json("log").entries[0].subject, "Approve 2 claims");
  assert.equal(await page.locator("#scope").innerText(), "Decide on this claim");
});

test("approving a selection with a stale claim reconfirms that", async (context) => {
  const { ids, page, show } = await start(context);
  for (const text of [/Select: A failed payout/, /Select: Only a user/]) await page.getByLabel(text).check();
  await page.keyboard.press("a");
  await page.keyboard.type("Both hold");
  await leave(page, () => page.keyboard.press("Enter"));
  assert.match(await page.getByRole("status").innerText(), /Reconfirmed and approved 2 claims\./);
  assert.deepEqual([ids.stale, ids.admin].map((id) => show(id).claim.status), ["superseded", "approved"]);
});

test("what is selected stays selected and in sight when it is not in the list", async (context) => {
  const { repo, ids, page, show } = await start(context);
  await page.getByLabel(/Select: Only a user/).check();
  await go(page, "/review?path=shop/gateway.py");
  assert.match(await page.locator(".decision").innerText(), /Decide on 1 selected\s+Only a user/);

  // It leaves the queue, and the refused form must not fall back on the claim that is shown.
  repo.ctx("review", "approve", ids.admin, "--reviewer=Other", "-m", "Fine");
  await page.getByLabel("Reason").fill("Wrong");
  const reject = () => leave(page, () => page.getByRole("button", { name: "Reject" }).click());
  await reject();
  assert.match(await page.locator(".decision").innerText(), /Decide on 1 selected\s+Only a user.*approved/);
  await reject();
  assert.deepEqual([ids.admin, ids.send].map((id) => show(id).claim.status), ["rejected", "proposed"]);
});

test("an edit makes a successor, which is shown next", async (context) => {
  const { repo, ids, page } = await start(context);
  await go(page, `/review?id=${ids.admin}`);
  await page.keyboard.press("e");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("Others get a PermissionError");
  await leave(page, () => page.keyboard.press("Control+Enter"));
  assert.equal(await page.locator("h1").innerText(), "Others get a PermissionError");
  const [edited] = repo.json("claim", "list", "--origin=human").claims;
  assert.deepEqual([edited.text, edited.kind, edited.supersedes], ["Others get a PermissionError", "safety", ids.admin]);
});

test("a stale claim is corrected and approved in two steps", async (context) => {
  const { repo, ids, page } = await start(context);
  await go(page, `/review?id=${ids.stale}`);
  await page.keyboard.press("e");
  await page.getByLabel("Text").fill("A failed payout is tried once more than `MAX_ATTEMPTS`");
  await page.getByLabel("Quote").fill("self.attempts <= MAX_ATTEMPTS");
  await leave(page, () => page.getByRole("button", { name: "Save" }).click());
  assert.equal(repo.json("review").total, 4);
  await page.keyboard.press("a");
  await page.keyboard.type("Corrected");
  await leave(page, () => page.keyboard.press("Enter"));
  assert.equal(repo.json("review").total, 3);
  assert.equal(repo.json("claim", "list", "--filter=usable", "--kind=invariant").claims[0].quote_found, true);
});

test("of two tabs, the stale one is told what changed and keeps what was typed", async (context) => {
  const { ids, page: first, show } = await start(context);
  await go(first, `/review?id=${ids.admin}`);
  const second = await first.context().newPage();
  await go(second, first.url());
  await first.getByLabel("Reason").fill("Roles are not checked for scripts");
  await leave(first, () => first.getByRole("button", { name: "Reject" }).click());

  await second.getByLabel("Reason").fill("Looks right to me");
  const approve = () => leave(second, () => second.getByRole("button", { name: "Approve", exact: true }).click());
  await approve();
  assert.match(await second.getByRole("alert").innerText(), /Nothing was written[^]*Reject claim[^]*Roles are not checked for scripts/);
  assert.match(await second.locator("h1").innerText(), /Only a user with the admin role/);
  assert.equal(await second.getByLabel("Reason").inputValue(), "Looks right to me");
  assert.equal(show(ids.admin).reviews.length, 1);
  await assertAccessible(second);

  await approve();
  assert.equal(show(ids.admin).claim.status, "approved");
});

test("it works without scripts", async (context) => {
  const { ids, page, show } = await start(context, { javaScriptEnabled: false });
  await page.getByLabel(/Select: Each transfer/).check();
  await page.getByLabel("Reason").fill("Later");
  await leave(page, () => page.getByRole("button", { name: "Defer" }).click());
  assert.match(await page.getByRole("status").innerText(), /Deferred 1 claim/);
  assert.deepEqual([ids.send, ids.violated].map((id) => show(id).claim.status), ["deferred", "proposed"]);
});
