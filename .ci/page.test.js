// Tests review pages in a headless browser. `tumble` must be on the PATH.
//
//     node page.test.js chrome|firefox EXECUTABLE

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";

const DESK = { width: 1280, height: 720 };
const LAPTOP = { width: 1366, height: 625 };
const PHONE = { width: 390, height: 720, hasTouch: true, isMobile: true };
const SIDEWAYS = { ...PHONE, width: 780, height: 340 };
const SMALL = { ...PHONE, width: 375, height: 553 };
const TINY = { ...PHONE, width: 320, height: 454 };
const TINY_SIDEWAYS = { ...PHONE, width: 568, height: 320 };
const INJECTION = "</script><img src=x>";

const [browserName, executablePath] = process.argv.slice(2);
const isChrome = browserName === "chrome";
// Chromium does not start as root with its sandbox.
const args = isChrome ? ["--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] : [];
const folder = mkdtempSync(join(tmpdir(), "tumble-page-"));
const browser = await launch({ browser: browserName, executablePath, args });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const IN_FOLDER = { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 };
const tetris = (words, input) => execFileSync("tumble", ["tetris", ...words], { ...IN_FOLDER, input });

/** Writes a game and its page, and returns the page's address with the same review as data. */
function reviewed(name, record) {
  const file = join(folder, `${name}.html`);
  writeFileSync(join(folder, `${name}'s game.txt`), record);
  const { games, summary } = JSON.parse(tetris(["explain", "--json", "--html", file, `${name}'s game.txt`]));
  return { record, review: games[0], summary, url: pathToFileURL(file).href };
}

const moves = tetris(["play", "--player", "dellacherie", "--record", "-"]).replace(/^#.*\n/gm, "");
const opening = (rounds) => `${moves.split("\n", 2 * rounds).join("\n")}\n`;
const whole = reviewed("whole", `# bot: ${INJECTION} ${"and a very long command ".repeat(9)}\n${moves}`);
const raggedLayer = [0, 3, 6, 9].map((column) => `4 0 ${column}\n5 0 ${column}\n`).join("");
const toppedOut = reviewed("topped-out", raggedLayer.repeat(3) + "1 1 0\n".repeat(3));
const complaint = 'in round 31, piece 2 got the reply "7 0": R is 7, but must be from 0 to 3';
const illegal = reviewed("illegal", `# tumble-game 1\n# verdict: WA, ${complaint}\n${opening(30)}2\n7 0\n`);
const crashed = reviewed("crashed", "# tumble-game 1\n# verdict: RTE, it ended with signal: 11\n1\n0 0\n2\n");
const edited = reviewed("edited", "# tumble-game 1\n# verdict: AC\n1\n0 0\n2\n7 0\n");
const flawless = reviewed("flawless", tetris(["play", "--player", "fast", "--pieces", "-", "--record", "-"], "1\n7\n6\n"));
const empty = reviewed("empty", "# tumble-game 1\n");

/** Declares a test that runs `check` on a page. The page must raise no error, and ask the network for nothing. */
function visit(name, url, device, check) {
  test(name, { skip: device.isMobile && !isChrome && "only Chromium emulates a phone" }, async (context) => {
    const page = await browser.newPage();
    context.after(() => page.close());
    await page.setViewport(device);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    await page.goto(url);
    await check(page);
    assert.deepEqual(problems, []);
  });
}

const text = (page, selector) => page.$eval(selector, (element) => element.innerText);
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
const value = (page, selector) => page.$eval(selector, (element) => element.value);
const box = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
const shown = async (page) => Number(await value(page, "#round"));
const focused = (page) => page.evaluate(() => document.activeElement.id);

/** Waits until `condition` holds. It polls from outside the page, whose security policy forbids added scripts. */
async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 600, `never true: ${condition}`);
    await sleep(50);
  }
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function goTo(page, round) {
  await page.click("#round");
  await page.keyboard.type(`${round}\n`);
}

/** Returns the board as `explain` draws it, with `@` for the cells of the class `marked` and `#` for every piece. */
async function picture(page, marked) {
  const cells = await page.$$eval("#board > div", (all) => all.map((cell) => [...cell.classList]));
  const symbol = (classes) => {
    if (classes.includes(marked)) return "@";
    return classes.includes("filled") && !classes.includes("played") ? "#" : ".";
  };
  return cells.map(symbol).join("");
}

visit("a round shows the boards, score and height of explain --round", whole.url, DESK, async (page) => {
  assert.equal(await text(page, "#score"), whole.review.score.toLocaleString("en"));
  const { round } = whole.summary.habits.find(({ kind }) => kind === "needless_burn").examples[0];
  const explained = tetris(["explain", "--round", String(round)], opening(round));
  await goTo(page, round);
  const [, score, height] = explained.match(/Score ([\d,]+) .*height (\d+)/);
  assert.deepEqual([await text(page, "#score"), await text(page, "#height")], [score, height]);
  const rows = [...explained.matchAll(/^([.@1-7]{12}) +([.@1-7]{12})$/gm)];
  for (const [index, marked] of ["played", "preferred"].entries()) {
    assert.equal(await picture(page, marked), rows.map((row) => row[index + 1].replace(/\d/g, "#")).join(""));
  }
});

visit("a round has a box that a click selects, and a link to copy", whole.url, DESK, async (page) => {
  await goTo(page, 4000);
  await until(() => page.evaluate(() => location.hash === "#round=4000"));
  await page.click("#round");
  await page.keyboard.type("12");
  assert.equal(await shown(page), 12);
  await goTo(page, 4000);
  // Reading the clipboard needs a permission that a file cannot be given, so the write is watched instead.
  await page.evaluate(() => {
    const write = navigator.clipboard.writeText.bind(navigator.clipboard);
    navigator.clipboard.writeText = (link) => write((window.copied = link));
  });
  await page.click("#link");
  await until(async () => (await text(page, "#link")) === "Copied");
  const link = await page.evaluate(() => window.copied);
  await page.goto("about:blank");
  await page.goto(link);
  assert.equal(await shown(page), 4000);
  await page.evaluate(() => (location.hash = "#round=99999"));
  await until(async () => (await shown(page)) === 10000);
  await goTo(page, -5);
  assert.equal(await shown(page), 1);
});

visit("a round typed after another replaces it", whole.url, DESK, async (page) => {
  await page.click("#round");
  for (const round of [50, 70, 70, 8]) {
    await page.keyboard.type(`${round}\n`);
    assert.equal(await shown(page), round);
  }
  await press(page, "ArrowRight");
  await page.keyboard.type("31\n");
  assert.equal(await shown(page), 31);
});

visit("keys step and play, and a focused button keeps its Space", `${whole.url}#round=9`, DESK, async (page) => {
  await press(page, "Home", "ArrowRight", "ArrowRight");
  await page.keyboard.down("Shift");
  await press(page, "ArrowRight");
  await page.keyboard.up("Shift");
  await press(page, "ArrowLeft");
  assert.equal(await shown(page), 102);
  await press(page, " ");
  await until(async () => (await shown(page)) > 102);
  await press(page, " ");
  assert.equal(await text(page, "#play"), "Play");

  const paused = await shown(page);
  await page.focus("#play");
  await press(page, "Tab", " ");
  assert.deepEqual([await shown(page), await text(page, "#play")], [paused + 1, "Play"]);
  assert.match(await text(page, "[role=status]"), new RegExp(`^Round ${paused + 1}\\. Piece .* Score \\d+`));
});

visit("the findings lead to their rounds", whole.url, DESK, async (page) => {
  const { mistakes } = whole.review;
  await page.click("#mistakes button");
  const { round, preferred } = mistakes[0];
  assert.equal(await shown(page), round);
  assert.ok((await text(page, "#move")).includes(`prefers rotation ${preferred.rotation}, column ${preferred.column}.`));
  const { kind, examples } = whole.summary.habits[0];
  assert.equal(examples.length, 3);
  for (const [index, { round, measure }] of examples.entries()) {
    await page.click(`#habits li:first-child button:nth-child(${index + 1})`);
    assert.equal(await shown(page), round);
    const comment = await text(page, "#move");
    assert.ok(comment.includes(`${measure.name}: ${measure.played}, against ${measure.preferred}`), comment);
    assert.doesNotMatch(comment, /Without looking ahead/);
  }
  await page.click("#later");
  const next = await shown(page);
  assert.ok(next !== examples[2].round && mistakes.find((mistake) => mistake.round === next).kind === kind);
  const points = (await texts(page, "#lost b")).map((figure) => Number(figure.replace(",", "")));
  const total = points.reduce((sum, part) => sum + part);
  assert.equal(total, whole.summary.our_score - whole.review.score);
  assert.deepEqual(await texts(page, "#score-scale span"), ["4,000", "2,000", "0"]);
  assert.equal((await texts(page, "#round-scale span")).at(-1), "10,000");
  assert.equal((await texts(page, "#columns span")).join(" "), "0 1 2 3 4 5 6 7 8 9 10 11");
});

const worstRounds = whole.review.mistakes.map(({ round }) => round);

visit("one key goes to the next worst move, even after a look around", whole.url, DESK, async (page) => {
  const visited = [];
  for (const key of ["n", "n", "N", "p"]) {
    await press(page, key);
    visited.push(await shown(page));
    await press(page, "ArrowLeft");
  }
  assert.deepEqual(visited, [0, 1, 2, 1].map((rank) => worstRounds[rank]));
});

visit("one tap goes to the next worst move", whole.url, PHONE, async (page) => {
  for (const round of worstRounds.slice(0, 3)) {
    await page.tap("#later");
    assert.equal(await shown(page), round);
  }
});

visit("the worst moves go on from the one that was picked", whole.url, DESK, async (page) => {
  await page.select("#group", "burns needlessly");
  await page.click("#mistakes li:nth-child(4) button");
  await press(page, "n");
  assert.equal(await shown(page), worstRounds[4]);
});

visit("a round that was not searched says so, and gives a command that does", whole.url, DESK, async (page) => {
  await goTo(page, 5000);
  assert.match(await text(page, "#move"), /Without looking ahead/);
  const [, command] = (await text(page, "#search")).split("run: ");
  const searched = execFileSync("sh", ["-c", command], IN_FOLDER);
  assert.match(searched, /^Round 5000,[^]*^Our player /m);
  await goTo(page, worstRounds[0]);
  assert.equal(await text(page, "#search"), "");
});

visit("typing a round stops the playback, which would overwrite it", whole.url, DESK, async (page) => {
  await page.click("#round");
  await press(page, " ");
  assert.equal(await text(page, "#play"), "Pause");
  await page.keyboard.type("4321", { delay: 150 });
  assert.deepEqual([await value(page, "#round"), await text(page, "#play")], ["4321", "Play"]);
});

// The device is a phone so that the test runs only in Chromium, which alone can emulate forced colours.
visit("forced colours leave the board as it is", `${whole.url}#round=5000`, PHONE, async (page) => {
  const colours = () => page.$$eval("#board > div", (all) => all.map((cell) => getComputedStyle(cell).backgroundColor));
  const usual = await colours();
  const session = await page.createCDPSession();
  await session.send("Emulation.setEmulatedMedia", { features: [{ name: "forced-colors", value: "active" }] });
  assert.ok(await page.evaluate(() => matchMedia("(forced-colors: active)").matches));
  assert.deepEqual(await colours(), usual);
});

visit("the focus follows a jump to the board", whole.url, DESK, async (page) => {
  await page.focus("#mistakes button");
  await press(page, "Enter");
  assert.deepEqual([await shown(page), await focused(page)], [whole.review.mistakes[0].round, "board"]);
  await press(page, "Tab");
  assert.equal(await focused(page), "round");
});

visit("keys work after a click, a choice or a typed round", `${whole.url}#round=9`, DESK, async (page) => {
  for (const control of ["#forward", "#habits button", "#round"]) {
    await page.click(control);
    await press(page, " ");
    assert.equal(await text(page, "#play"), "Pause", control);
    await press(page, " ");
    assert.equal(await text(page, "#play"), "Play", control);
  }
  await goTo(page, 500);
  await press(page, "ArrowRight");
  assert.equal(await shown(page), 501);
  await page.focus("#speed");
  await press(page, "ArrowRight");
  assert.deepEqual([await shown(page), await value(page, "#speed")], [502, "10"]);
  // While a round is being typed, the arrows move the caret.
  await page.click("#round");
  await press(page, "1", "3", "ArrowLeft", "2", "Enter");
  assert.equal(await shown(page), 123);
});

visit("a remedy stands only under a round of its kind", whole.url, DESK, async (page) => {
  const remedyOf = (kind) => whole.summary.habits.find((habit) => habit.kind === kind)?.remedy ?? "";
  // This kind has the longest remedy.
  await page.select("#group", "burns needlessly");
  assert.equal(await text(page, "#remedy"), remedyOf("needless_burn"));
  assert.ok((await box(page, "#remedy")).bottom <= DESK.height);
  for (let step = 0; step < 10; step++) {
    await page.click("#forward");
    const now = await shown(page);
    assert.equal(await text(page, "#remedy"), remedyOf(whole.review.mistakes.find(({ round }) => round === now)?.kind));
  }
});

visit("the advice names its mistake, and the page explains its words", whole.url, DESK, async (page) => {
  assert.match(await text(page, "#conclusion"), /^Start with .* a move that burns needlessly. Keep a well/);
  assert.match(await text(page, "#words"), /To burn is/);
});

visit("the file's text stays text", whole.url, DESK, async (page) => {
  assert.ok((await text(page, "#notes")).includes(INJECTION));
  assert.deepEqual(await texts(page, "img"), []);
});

visit("a top-out's mistakes have examples, and are among the worst moves", toppedOut.url, DESK, async (page) => {
  assert.notDeepEqual(await texts(page, "#ending button:nth-child(3)"), []);
  await page.click("#mistakes button");
  assert.ok((await shown(page)) >= toppedOut.review.top_out.trouble_began);
  assert.ok(!(await texts(page, "#tables b")).includes("0.00"));
});

visit("a top-out leads to the round where the trouble began", toppedOut.url, PHONE, async (page) => {
  await page.tap("::-p-xpath(//li[contains(., 'The trouble began')]//button)");
  assert.equal(await shown(page), toppedOut.review.top_out.trouble_began);
  assert.ok((await box(page, "#board")).top >= -1);
});

/** Counts how often the page shows a phrase. Text that is only for a screen reader does not count. */
async function times(page, phrase) {
  const within = async (part) => (await text(page, part)).split(phrase).length - 1;
  return (await within("body")) - (await within("#announcement"));
}

visit("an illegal move is explained once, with its piece", `${illegal.url}#round=3`, DESK, async (page) => {
  await page.click("#ending button");
  assert.deepEqual([await shown(page), await times(page, "must be from 0 to 3")], [31, 1]);
  assert.match(await text(page, "#move"), /^Piece 2 \(J\)/);
  assert.match(await picture(page, "played"), /^\.+@@@\.{11}@[.#]+$/);
});

visit("a crash gives its reason once", crashed.url, DESK, async (page) => {
  assert.equal(await times(page, "signal: 11"), 1);
});

visit("an illegal move is not called accepted", edited.url, DESK, async (page) => {
  assert.deepEqual([await times(page, "must be from 0 to 3"), await times(page, "AC")], [1, 0]);
});

visit("an empty game says so once, and has nothing to press", empty.url, DESK, async (page) => {
  assert.equal(await times(page, "has no moves"), 1);
  assert.deepEqual(await texts(page, ":is(button, input, select):enabled, #tables b"), []);
});

visit("a game without mistakes says so", flawless.url, DESK, async (page) => {
  assert.equal(await times(page, "finds no mistake"), 1);
});

/** Returns the ids or texts of the elements that stick out of the screen's side. */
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
    const boxes = () => Promise.all(parts.map((part) => box(page, part)));
    const { width, height } = device;
    const first = await boxes();
    for (const each of first) {
      assert.ok(each.top >= 0 && each.bottom <= height && each.right <= width, JSON.stringify(each));
    }
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    assert.ok(width < height || first[0].height > 0.8 * height, "the board fills a wide screen's height");
    assert.deepEqual(await page.$$eval("#viewer *, #review li", overflowing), []);
    for (const list of ["#group", "#speed"]) assert.ok(await page.$eval(list, fitsItsOptions), list);
    for (const round of [1, whole.review.mistakes[0].round, 10000]) {
      await goTo(page, round);
      assert.deepEqual(await boxes(), first);
      const comment = await box(page, "#move");
      assert.ok(comment.bottom <= height, JSON.stringify(comment));
    }
    await page.click("#play");
    assert.deepEqual(await boxes(), first);
  });
}

visit("a finger on the chart can scroll the page", `${whole.url}#round=7`, PHONE, async (page) => {
  await page.$eval("#plot", (plot) => plot.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await box(page, "#plot");
  const scrolled = () => page.evaluate(() => scrollY);
  const before = await scrolled();
  const finger = await page.touchscreen.touchStart(x + width / 2, y + height / 2);
  for (let risen = 10; risen <= 100; risen += 10) await finger.move(x + width / 2, y + height / 2 - risen);
  await finger.end();
  await until(async () => (await scrolled()) > before + 30);
  assert.equal(await shown(page), 7);
});

visit("a tap on the chart, or on its scales, brings that round into view", illegal.url, PHONE, async (page) => {
  for (const [target, round] of [["#round-scale ::-p-text(20)", 20], ["#plot", 15], ["#height-scale", 31]]) {
    await page.tap(target);
    assert.equal(await shown(page), round);
    assert.ok((await box(page, "#board")).top >= -1);
  }
});
