// Drives a review page in headless Chromium: node page.test.js CHROMIUM PAGE TEXT_REVIEW

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, file, textReview] = process.argv.slice(2);
const review = readFileSync(textReview, "utf8");
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
try {
  const page = await browser.newPage({ offline: true });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  const text = (id) => page.textContent(id);

  // It opens at the end, with the terminal's score and board.
  assert.equal(await text("#score"), review.match(/Score ([\d,]+)/)[1]);
  const cells = await page.evaluate("[...boards.at(-1)].map((piece) => piece || '.').join('')");
  assert.ok(cells.match(/.{12}/g).reverse().join("\n").endsWith(review.match(/^([.1-7]{12}\n)+/)[0].trimEnd()));

  assert.ok((await text("#notes")).includes("</script><img src=x>"));
  assert.equal(await page.locator("img").count(), 0);

  for (const key of ["Home", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await text("#round"), "102 of 10,000");
  await page.fill("#slider", "4999");
  assert.equal(await text("#round"), "5,000 of 10,000");

  await page.selectOption("#speed", "600");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("slider").valueAsNumber > 5100);
  await page.click("#play");
  assert.equal(await text("#play"), "Play");

  const [, round, played, preferred] = review.match(/points lost\n +(\d+) +\d +(\d \d+) +(\d \d+)/);
  await page.click("#mistakes button");
  assert.equal(await text("#round"), `${Number(round).toLocaleString("en")} of 10,000`);
  assert.ok((await text("#move")).includes(`played ${played}. Our player prefers ${preferred},`));

  assert.deepEqual(troubles, []);
} finally {
  await browser.close();
}
