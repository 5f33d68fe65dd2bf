// Drives review pages in headless Chromium, with `tumble` on the PATH: node page.test.js CHROMIUM

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const DESK = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
const SIDEWAYS = { ...PHONE, viewport: { width: 780, height: 340 } };
const TRICK = "</script><img src=x>";

const folder = mkdtempSync(join(tmpdir(), "tumble-page-"));
const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const tetris = (words, input) =>
  execFileSync("tumble", ["tetris", ...words], { input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });

/** A game's page, with the same review as data. */
function reviewed(name, record) {
  const file = join(folder, `${name}.html`);
  const { games, summary } = JSON.parse(tetris(["explain", "--json", "--html", file], record));
  return { record, review: games[0], summary, url: pathToFileURL(file).href };
}

const moves = tetris(["play", "--player", "dellacherie", "--record", "-"]).replace(/^#.*\n/gm, "");
const opening = (rounds) => `${moves.split("\n", 2 * rounds).join("\n")}\n`;
const whole = reviewed("whole", `# bot: ${TRICK} ${"and a very long command ".repeat(9)}\n${moves}`);
const toppedOut = reviewed("topped-out", "1 0 0\n7 0 4\n" + "1 1 0\n".repeat(5));
const complaint = 'in round 31, piece 2 got the reply "7 0": R is 7, but must be from 0 to 3';
const illegal = reviewed("illegal", `# tumble-game 1\n# verdict: WA, ${complaint}\n${opening(30)}2\n7 0\n`);
const crashed = reviewed("crashed", "# tumble-game 1\n# verdict: RTE, it ended with signal: 11\n1\n0 0\n2\n");
const empty = reviewed("empty", "# tumble-game 1\n");

/** Runs `check` on a page that must raise no error and ask the network for nothing. */
function visit(name, url, device, check) {
  test(name, async () => {
    const page = await browser.newPage({ ...device, offline: true });
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
    await page.goto(url);
    await check(page);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

const shown = async (page) => Number(await page.inputValue("#round"));

async function goTo(page, round) {
  await page.fill("#round", String(round));
  await page.press("#round", "Enter");
}

/** The board as `explain` draws it, with every piece as `#`. */
const picture = (page, marked) =>
  page.$$eval(
    "#board > div",
    (cells, marked) =>
      cells.map(({ classList: has }) => {
        if (has.contains(marked)) return "@";
        return has.contains("filled") && !has.contains("played") ? "#" : ".";
      }),
    marked,
  );

visit("a round shows the boards, score and height of explain --round", whole.url, DESK, async (page) => {
  assert.equal(await page.textContent("#score"), whole.review.score.toLocaleString("en"));
  const clearing = whole.review.mistakes.find(({ kind, round }) => kind === "needless_burn" && round < 300).round;
  const text = tetris(["explain", "--round", String(clearing)], opening(clearing));
  await goTo(page, clearing);
  const [, score, height] = text.match(/Score ([\d,]+) .*height (\d+)/);
  assert.deepEqual([await page.textContent("#score"), await page.textContent("#height")], [score, height]);
  const rows = [...text.matchAll(/^([.@1-7]{12}) +([.@1-7]{12})$/gm)];
  for (const [index, marked] of ["played", "preferred"].entries()) {
    const expected = rows.map((row) => row[index + 1].replace(/\d/g, "#")).join("");
    assert.equal((await picture(page, marked)).join(""), expected);
  }
});

visit("a round has a box that a click selects, and a link to copy", whole.url, DESK, async (page) => {
  await goTo(page, 4000);
  await page.waitForURL(/#round=4000$/);
  await page.click("#round");
  await page.keyboard.type("12");
  assert.equal(await shown(page), 12);
  await goTo(page, 4000);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#link");
  await page.getByText("Copied", { exact: true }).waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  assert.equal(await shown(page), 4000);
  await page.goto(`${whole.url}#round=99999`);
  await page.waitForFunction(() => document.getElementById("round").value === "10000");
  await goTo(page, -5);
  assert.equal(await shown(page), 1);
});

visit("keys step and play, and a focused button keeps its Space", `${whole.url}#round=9`, DESK, async (page) => {
  for (const key of ["Home", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  assert.equal(await shown(page), 102);
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("slider").valueAsNumber > 102);
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Play");

  const paused = await shown(page);
  await page.focus("#play");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.deepEqual([await shown(page), await page.textContent("#play")], [paused + 1, "Play"]);
  assert.match(await page.getByRole("status").textContent(), new RegExp(`^Round ${paused + 1}\\. Piece .* Score \\d+`));
});

visit("the findings lead to their rounds", whole.url, DESK, async (page) => {
  const { mistakes, lost } = whole.review;
  await page.click("#mistakes button");
  const { round, preferred } = mistakes[0];
  assert.equal(await shown(page), round);
  assert.ok((await page.textContent("#move")).includes(`rotation ${preferred.rotation}, column ${preferred.column}.`));
  await page.locator("#habits button").nth(1).click();
  const { kind, examples } = whole.summary.habits[1];
  assert.equal(await shown(page), examples[0].round);
  await page.click("#later");
  const next = await shown(page);
  assert.ok(next !== examples[0].round && mistakes.find((mistake) => mistake.round === next).kind === kind);
  const luck = await page.textContent("#ledger li:has-text('luck') b");
  assert.ok(Math.abs(Number(luck) - lost.bad_luck) < 0.51);
  assert.deepEqual(await page.locator("#score-scale span").allTextContents(), ["4,000", "2,000", "0"]);
  assert.equal(await page.locator("#round-scale span").last().textContent(), "10,000");
  assert.equal((await page.locator("#columns span").allTextContents()).join(" "), "0 1 2 3 4 5 6 7 8 9 10 11");
});

visit("the file's text stays text", whole.url, DESK, async (page) => {
  assert.ok((await page.textContent("#notes")).includes(TRICK));
  assert.equal(await page.locator("img").count(), 0);
});

visit("a top-out leads to the round where the trouble began", toppedOut.url, PHONE, async (page) => {
  await page.getByRole("button", { name: "The trouble began" }).tap();
  assert.equal(await shown(page), toppedOut.review.top_out.trouble_began);
  assert.ok((await page.locator("#board").boundingBox()).y >= -1);
});

visit("an illegal move has a round, where it is explained once", `${illegal.url}#round=30`, DESK, async (page) => {
  const complaints = async () => (await page.innerText("#viewer #move")).split("must be from 0 to 3").length - 1;
  assert.equal(await complaints(), 0);
  await page.click("#forward");
  assert.deepEqual([await shown(page), await complaints()], [31, 1]);
});

visit("a crash gives its reason", `${crashed.url}#round=2`, DESK, async (page) => {
  assert.match(await page.textContent("#move"), /signal: 11/);
});

visit("an empty game has no rows of zeros", empty.url, DESK, async (page) => {
  assert.deepEqual(await page.locator("#tables b").allTextContents(), [""]);
});

for (const [name, device] of Object.entries({ DESK, PHONE, SIDEWAYS })) {
  visit(`${name}: the board and the controls are in view, and stay put`, whole.url, device, async (page) => {
    const parts = ["#board", "#round", "#back", "#play", "#forward", "#slider", "#later"];
    const boxes = () => Promise.all(parts.map((part) => page.locator(part).boundingBox()));
    const { width, height } = device.viewport;
    const first = await boxes();
    for (const box of [...first, await page.locator("#move").boundingBox()]) {
      assert.ok(box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width, JSON.stringify(box));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    for (const round of [1, whole.review.mistakes[0].round, 10000]) {
      await goTo(page, round);
      assert.deepEqual(await boxes(), first);
    }
    await page.click("#play");
    assert.deepEqual(await boxes(), first);
  });
}

visit("a finger on the chart scrolls the page, and a tap picks a round", `${whole.url}#round=7`, PHONE, async (page) => {
  await page.locator("#plot").scrollIntoViewIfNeeded();
  const [{ x, y, width, height }, before] = [await page.locator("#plot").boundingBox(), await page.evaluate("scrollY")];
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const finger = (risen) => ({ x: x + width / 2, y: y + height / 2 - risen });
  await touch("touchStart", finger(0));
  for (let risen = 10; risen <= 100; risen += 10) await touch("touchMove", finger(risen));
  await touch("touchEnd");
  await page.waitForFunction((before) => scrollY > before + 30, before);
  assert.equal(await shown(page), 7);
  await page.locator("#plot").click();
  assert.ok(Math.abs((await shown(page)) - 5000) < 100);
});
