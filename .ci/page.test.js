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
const LAPTOP = { viewport: { width: 1366, height: 625 } };
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
const SIDEWAYS = { ...PHONE, viewport: { width: 780, height: 340 } };
const SMALL = { ...PHONE, viewport: { width: 375, height: 553 } };
const TINY = { ...PHONE, viewport: { width: 320, height: 454 } };
const TINY_SIDEWAYS = { ...PHONE, viewport: { width: 568, height: 320 } };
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
const raggedLayer = [0, 3, 6, 9].map((column) => `4 0 ${column}\n5 0 ${column}\n`).join("");
const toppedOut = reviewed("topped-out", raggedLayer.repeat(3) + "1 1 0\n".repeat(3));
const complaint = 'in round 31, piece 2 got the reply "7 0": R is 7, but must be from 0 to 3';
const illegal = reviewed("illegal", `# tumble-game 1\n# verdict: WA, ${complaint}\n${opening(30)}2\n7 0\n`);
const crashed = reviewed("crashed", "# tumble-game 1\n# verdict: RTE, it ended with signal: 11\n1\n0 0\n2\n");
const edited = reviewed("edited", "# tumble-game 1\n# verdict: AC\n1\n0 0\n2\n7 0\n");
const flawless = reviewed("flawless", tetris(["play", "--player", "fast", "--pieces", "-", "--record", "-"], "1\n7\n6\n"));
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

visit("a round typed after another replaces it", whole.url, DESK, async (page) => {
  await page.click("#round");
  for (const round of [50, 70, 70, 8]) {
    await page.keyboard.type(`${round}\n`);
    assert.equal(await shown(page), round);
  }
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("31\n");
  assert.equal(await shown(page), 31);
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
  const { mistakes } = whole.review;
  await page.click("#mistakes button");
  const { round, preferred } = mistakes[0];
  assert.equal(await shown(page), round);
  const preference = `rotation ${preferred.rotation}, column ${preferred.column}, without looking ahead.`;
  assert.ok((await page.textContent("#move")).includes(preference));
  const { kind, examples } = whole.summary.habits[0];
  assert.equal(examples.length, 3);
  for (const [index, { round, measure }] of examples.entries()) {
    await page.locator("#habits li").first().locator("button").nth(index).click();
    assert.equal(await shown(page), round);
    assert.ok((await page.textContent("#move")).includes(`${measure.name}: ${measure.played}, against ${measure.preferred}`));
  }
  await page.click("#later");
  const next = await shown(page);
  assert.ok(next !== examples[2].round && mistakes.find((mistake) => mistake.round === next).kind === kind);
  const points = (await page.locator("#lost b").allTextContents()).map((text) => Number(text.replace(",", "")));
  const total = points.reduce((sum, part) => sum + part);
  assert.equal(total, whole.summary.our_score - whole.review.score);
  assert.deepEqual(await page.locator("#score-scale span").allTextContents(), ["4,000", "2,000", "0"]);
  assert.equal(await page.locator("#round-scale span").last().textContent(), "10,000");
  assert.equal((await page.locator("#columns span").allTextContents()).join(" "), "0 1 2 3 4 5 6 7 8 9 10 11");
});

visit("keys work after a click, a choice or a typed round", `${whole.url}#round=9`, DESK, async (page) => {
  for (const control of ["#forward", "#habits button >> nth=0", "#round"]) {
    await page.click(control);
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Pause", control);
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Play", control);
  }
  await goTo(page, 500);
  await page.keyboard.press("ArrowRight");
  assert.equal(await shown(page), 501);
  await page.focus("#speed");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await shown(page), await page.inputValue("#speed")], [502, "10"]);
  // While a round is being typed, the arrows move the caret.
  await page.click("#round");
  for (const key of ["1", "3", "ArrowLeft", "2", "Enter"]) await page.keyboard.press(key);
  assert.equal(await shown(page), 123);
});

visit("a remedy stands only under a round of its kind", whole.url, DESK, async (page) => {
  const remedyOf = (kind) => whole.summary.habits.find((habit) => habit.kind === kind)?.remedy ?? "";
  await page.selectOption("#group", "a blocked well");
  assert.equal(await page.innerText("#remedy"), remedyOf("blocked_well"));
  const { y, height } = await page.locator("#remedy").boundingBox();
  assert.ok(y + height <= DESK.viewport.height);
  for (let step = 0; step < 10; step++) {
    await page.click("#forward");
    const now = await shown(page);
    assert.equal(await page.innerText("#remedy"), remedyOf(whole.review.mistakes.find(({ round }) => round === now)?.kind));
  }

  await page.click("#mistakes button");
  assert.equal(await page.inputValue("#group"), await page.textContent("#mistakes span"));
});

visit("the advice names its mistake, and the page explains its words", whole.url, DESK, async (page) => {
  assert.match(await page.innerText("#conclusion"), /^Try first, against a needless burn: Keep a well/);
  assert.match(await page.innerText("#words"), /To burn is/);
});

visit("the file's text stays text", whole.url, DESK, async (page) => {
  assert.ok((await page.textContent("#notes")).includes(TRICK));
  assert.equal(await page.locator("img").count(), 0);
});

visit("a top-out leads to the round where the trouble began", toppedOut.url, PHONE, async (page) => {
  await page.locator("li", { hasText: "The trouble began" }).getByRole("button").tap();
  assert.equal(await shown(page), toppedOut.review.top_out.trouble_began);
  assert.ok((await page.locator("#board").boundingBox()).y >= -1);
});

/** How often the page shows a text. What only a screen reader gets does not count. */
async function times(page, text) {
  const within = async (part) => (await page.innerText(part)).split(text).length - 1;
  return (await within("body")) - (await within("#announcement"));
}

visit("the review leads to an illegal move, which is explained once", `${illegal.url}#round=3`, DESK, async (page) => {
  await page.click("#ending button");
  assert.deepEqual([await shown(page), await times(page, "must be from 0 to 3")], [31, 1]);
});

visit("a crash gives its reason once", crashed.url, DESK, async (page) => {
  assert.equal(await times(page, "signal: 11"), 1);
});

visit("an illegal move is not called accepted", edited.url, DESK, async (page) => {
  assert.deepEqual([await times(page, "must be from 0 to 3"), await times(page, "AC")], [1, 0]);
});

visit("an empty game says so once, and has nothing to press", empty.url, DESK, async (page) => {
  assert.equal(await times(page, "has no moves"), 1);
  assert.equal(await page.locator(":is(button, input, select):enabled:visible, #tables b").count(), 0);
});

visit("a game without mistakes says so", flawless.url, DESK, async (page) => {
  assert.equal(await times(page, "finds no mistake"), 1);
});

/** The ids or texts of the elements that stick out of the screen's side. */
const overflowing = (all) =>
  all.filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.id || each.textContent);

function fitsItsOptions(list) {
  const given = list.offsetWidth;
  list.style.cssText = "flex: none; width: max-content";
  const needed = list.offsetWidth;
  list.style.cssText = "";
  return needed <= given;
}

for (const [name, device] of Object.entries({ DESK, LAPTOP, PHONE, SIDEWAYS, SMALL, TINY, TINY_SIDEWAYS })) {
  visit(`${name}: the board and the controls are in view, and stay put`, whole.url, device, async (page) => {
    const parts = ["#board", "#round", "#back", "#play", "#forward", "#slider", "#later"];
    const boxes = () => Promise.all(parts.map((part) => page.locator(part).boundingBox()));
    const { width, height } = device.viewport;
    const first = await boxes();
    for (const box of first) {
      assert.ok(box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width, JSON.stringify(box));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.ok(width < height || first[0].height > 0.8 * height, "the board fills a wide screen's height");
    assert.deepEqual(await page.$$eval("#viewer *, #review li", overflowing), []);
    for (const list of ["#group", "#speed"]) assert.ok(await page.$eval(list, fitsItsOptions), list);
    for (const round of [1, whole.review.mistakes[0].round, 10000]) {
      await goTo(page, round);
      assert.deepEqual(await boxes(), first);
      const cost = await page.locator("#move").boundingBox();
      assert.ok(cost.y + cost.height <= height, JSON.stringify(cost));
    }
    await page.click("#play");
    assert.deepEqual(await boxes(), first);
  });
}

visit("a finger on the chart can scroll the page", `${whole.url}#round=7`, PHONE, async (page) => {
  await page.locator("#plot").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator("#plot").boundingBox();
  const before = await page.evaluate("scrollY");
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const finger = (risen) => ({ x: x + width / 2, y: y + height / 2 - risen });
  await touch("touchStart", finger(0));
  for (let risen = 10; risen <= 100; risen += 10) await touch("touchMove", finger(risen));
  await touch("touchEnd");
  await page.waitForFunction((before) => scrollY > before + 30, before);
  assert.equal(await shown(page), 7);
});

visit("a tap on the chart, or on its scales, brings that round into view", illegal.url, PHONE, async (page) => {
  for (const [target, round] of [["#round-scale >> text=20", 20], ["#plot", 15], ["#height-scale", 31]]) {
    await page.tap(target);
    assert.equal(await shown(page), round);
    assert.ok((await page.locator("#board").boundingBox()).y >= -1);
  }
});
