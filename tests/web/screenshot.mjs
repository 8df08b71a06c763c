// Makes the README's screenshot: the review queue of `fixtures/shop`, after an edit.

import path from "node:path";
import { ROOT, launch, shopWithKnowledge } from "./support.mjs";

const { repo } = shopWithKnowledge();
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 700 }, deviceScaleFactor: 1.5 });
  await page.goto(await repo.serve());
  await page.getByRole("link", { name: "Next in the queue" }).click();
  await page.locator("ins.line").first().waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path.join(ROOT, "docs/review.png") });
} finally {
  await browser.close();
  await repo.remove();
}
