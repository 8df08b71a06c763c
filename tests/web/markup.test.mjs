// Text from repositories and claims stays text, on the page and in its export.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, go, leave, visit } from "./browser.mjs";
import { Repo } from "./support.mjs";

const MARKUP = `"'><img src=x onerror=alert(1) class=planted>`;
const CLAIM = `</textarea></title><script class=planted>alert(1)</script> ${MARKUP} [a](javascript:alert(1)) \u202e\u{e0041}`;
const FILE = `${MARKUP}/${MARKUP}.py`;
const PAGE = `# Title ${MARKUP}

<script class=planted>alert(1)</script>

Inline <b class=planted>bold</b>, [script](javascript:alert(1)), [spelled](JaVa&#115;cript:alert(1)), [data](data:text/html,x),
<javascript:alert(1)>, [host](//example.com/x), [root](/review), [quoted](https://example.com/"onclick="alert(1)),
![image](https://example.com/pixel.png), [sibling](other.md#far-down).

| Right |
|--:|
| cell |

\`\`\`"><img class=planted>
${MARKUP}
\`\`\`
`;

const repo = new Repo();
repo.write(FILE, `def planted():\n    """${MARKUP}"""\n`);
repo.write("CODEOWNERS", "* @<b>class=planted\n");
repo.commit(`Subject ${MARKUP}`);
const usable = repo.claim(CLAIM, "--on", FILE);
const waiting = repo.claim(`Waits: ${CLAIM}`, "--on=planted", "--kind=safety");
repo.ctx("review", "comment", waiting, "--reviewer", MARKUP, "-m", MARKUP);
repo.page("hostile.md", PAGE);
repo.page("other.md", "# Other\n\n## Far down\n");
after(() => repo.remove());

/** @param {import("playwright-core").Page} page */
async function assertOnlyText(page) {
  assert.equal(await page.locator(".planted, img, [onerror], [onclick], [style]").count(), 0, page.url());
  const text = await page.locator("main").innerText();
  assert.ok(text.includes(MARKUP) && !text.includes("\u202e"), page.url());
  const protocols = await page.locator("a").evaluateAll((links) => links.map((link) => /** @type {HTMLAnchorElement} */ (link).protocol));
  assert.deepEqual(protocols.filter((protocol) => !["http:", "https:", "file:"].includes(protocol)), []);
}

test("markup in a claim, a path, a commit message and a page is shown as text", async (context) => {
  const page = await visit(context, await repo.serve());
  assert.ok((await page.locator(".commits summary").innerText()).includes(`Subject ${MARKUP}`));
  assert.equal(await page.locator("h1").innerText(), `Waits: ${CLAIM}`.replace("\u202e\u{e0041}", "\\u{202e}\\u{e0041}"));
  const encoded = encodeURIComponent(MARKUP);
  const addresses = ["/review", "/knowledge", `/claim?id=${usable}`, "/code", `/code?path=${encodeURIComponent(FILE)}`, "/symbol?id=planted", `/ask?q=planted${encoded}`, `/code?at=${encoded}`, `/code?path=x${encoded}`, "/page?id=hostile.md"];
  for (const address of addresses) {
    await go(page, address);
    await assertOnlyText(page);
  }
  assert.deepEqual(await page.locator(".prose a").allInnerTexts(), ["quoted", "image", "sibling"]);
  await leave(page, () => page.getByRole("link", { name: "sibling" }).click());
  assert.equal(await page.locator(":target").innerText(), "Far down");
});

test("so is markup in what a stale tab is told, and in what it has typed", async (context) => {
  const page = await visit(context, await repo.serve());
  repo.rewrite("shop/cart.py", "def", "\ndef");
  repo.commit(`Later ${MARKUP}`);
  await page.getByLabel("Reason").fill(MARKUP);
  await leave(page, () => page.getByRole("button", { name: "Defer" }).click());
  assert.ok((await page.getByRole("alert").innerText()).includes(`Later ${MARKUP}`));
  assert.equal(await page.getByLabel("Reason").inputValue(), MARKUP);
  await assertOnlyText(page);
});

test("the export works from a file and from a sub-path", async (context) => {
  const site = path.join(repo.home, "site");
  repo.ctx("web", "--export", site);
  const types = new Map([[".css", "text/css"], [".js", "text/javascript"], [".svg", "image/svg+xml"], [".html", "text/html"]]);
  const server = http.createServer(({ url = "" }, response) => {
    const name = url.match(/^\/team\/docs\/([\w.-]+)$/)?.[1];
    if (!name) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types.get(path.extname(name)) }).end(fs.readFileSync(path.join(site, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  for (const address of [pathToFileURL(path.join(site, "index.html")).href, `http://127.0.0.1:${port}/team/docs/index.html`]) {
    const page = await visit(context, address);
    assert.equal(await page.locator("header.top").evaluate((top) => getComputedStyle(top).display), "flex");
    assert.doesNotMatch(await page.locator("main").innerText(), /Waits/);
    await assertAccessible(page);
    await page.getByLabel("Search").fill("textarea NOTE");
    assert.equal(await page.getByRole("status").innerText(), "1 found.");
    await assertOnlyText(page);
    await leave(page, () => page.locator("#results a").click());
    assert.match(await page.locator(".listing").innerText(), /def planted/);
    await assertOnlyText(page);
    await assertAccessible(page);
    for (const name of ["All knowledge", /^Title/]) await leave(page, () => page.getByRole("link", { name }).click());
    assert.equal(await page.locator(".prose td").innerText(), "cell");
    await assertOnlyText(page);
    await assertAccessible(page);
    await leave(page, () => page.getByRole("link", { name: "sibling" }).click());
    assert.equal(await page.locator(":target").innerText(), "Far down");
  }
});
