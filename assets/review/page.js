"use strict";

// These types mirror those in `src/explain/tetris/page.rs` and `report.rs`.

/**
 * One round. Cells are numbered along each row, from the floor up. The score and height are those after the move.
 * @typedef {{piece: number, played: number[], preferred: number[], text: string, isFinal: boolean,
 *   luck: number | null, fullRows: number, score: number, height: number}} Frame
 */
/** @typedef {{piece: number, cells: number[], text: string}} Fault */
/** @typedef {{name: string, remedy: string, rounds: number[]}} Group */
/** @typedef {{points: string, moves: string, text: string, examples: {round: number}[]}} Row */
/** @typedef {{title: string, sentences: Row[], rows: Row[]}} Section */
/** @typedef {{lost: Section, ending: Section, habits: Section, worstMoves: Section, conclusion: string | null}} Sections */
/**
 * @typedef {{title: string, notes: string[], ending: string, fault: Fault | null, columns: number, rows: number,
 *   usableRows: number, pieces: {name: string, colour: string}[], trouble: number | null, report: Sections,
 *   twoPrices: string, howToSearch: string, worstFirst: number[], groups: Group[], frames: Frame[],
 *   start: number | null}} Review
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} selector */
const part = (selector) => element(selector, HTMLElement);

/**
 * Sets an element's text. Text from the game's file enters the page only by this and `add`, so it is never markup.
 * @type {(selector: string, text: string) => void}
 */
const say = (selector, text) => {
  part(selector).textContent = text;
};

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
const add = (parent, tag, text = "") => {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
};

/** @param {number} number */
const figure = (number) => number.toLocaleString("en");
const signed = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

/** @type {Review} */
const review = JSON.parse(element("#data", HTMLScriptElement).text);
const { columns, rows, frames: rounds, report } = review;
/** The position after the last move: the round of a fault, or else the final board. */
const END = rounds.length + 1;
const lastRound = review.fault ? END : rounds.length;
const roundBox = element("#round", HTMLInputElement);
const slider = element("#slider", HTMLInputElement);
const speed = element("#speed", HTMLSelectElement);
const groupBox = element("#group", HTMLSelectElement);

/** Maps each round that is a mistake to the group of its kind. */
const groupOf = new Map(review.groups.flatMap((group) => group.rounds.map((round) => [round, group])));
/** @type {Group} */
const worstFirst = { name: "mistakes, worst first", remedy: "", rounds: review.worstFirst };
/** @type {Group} */
const inOrder = { name: "mistakes, in order", remedy: "", rounds: [...groupOf.keys()].sort((a, b) => a - b) };
const groups = [worstFirst, inOrder, ...review.groups];

/** The board before each round, and then the last one, computed once so that any jump is instant. */
const boards = [new Uint8Array(columns * rows)];
for (const round of rounds) {
  const board = boards[boards.length - 1].slice();
  for (const cell of round.played) board[cell] = round.piece;
  for (let row = rows - 1; row >= 0; row--) {
    if ((round.fullRows >> row) & 1) board.copyWithin(row * columns, (row + 1) * columns).fill(0, -columns);
  }
  boards.push(board);
}

/** The round on show, from 1 to `END`. */
let shown = END;
/**
 * The reader's place in `worstFirst`, or `null` before the first visit. It is kept apart from `shown`, so that they can
 * look at the rounds around a mistake and then go on to the next worst.
 * @type {number | null}
 */
let rank = null;
let animation = 0;
let addressTimer = 0;
/** Whether the Tab key put the focus where it is, and not a pointer. */
let hasTabbed = false;

// These parts are drawn once.

/** @returns {HTMLElement[]} the board's cells, by number */
function buildBoard() {
  const squares = Array.from({ length: columns * rows }, () => add(part("#board"), "div"));
  for (let column = 0; column < columns; column++) add(part("#columns"), "span", String(column));
  for (const { name, colour } of review.pieces) add(part("#pieces"), "li", name).style.setProperty("--colour", colour);
  // The page draws the top row first.
  const cells = [];
  while (squares.length > 0) cells.push(...squares.splice(-columns));
  return cells;
}

/** Returns the top of the score's scale: a round number whose half is whole. @param {number} score */
function roundAbove(score) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(score, 10)));
  return Math.max(1, Math.ceil(score / unit)) * unit;
}

function drawChart() {
  const MOST_BARS = 400;
  const bars = Math.min(rounds.length, MOST_BARS);
  const top = roundAbove(rounds.at(-1)?.score ?? 0);
  const paths = { highest: "M0 1", lowest: "M0 1", "score-line": "M0 1" };
  for (let bar = 0; bar < bars; bar++) {
    const span = rounds.slice(Math.floor((bar * rounds.length) / bars), Math.floor(((bar + 1) * rounds.length) / bars));
    const heights = span.map((round) => round.height / rows);
    const right = (bar + 1) / bars;
    // Where a bar holds many rounds, its faint part reaches their highest and its strong part their lowest.
    paths.highest += `V${1 - Math.max(...heights)}H${right}`;
    paths.lowest += `V${1 - Math.min(...heights)}H${right}`;
    paths["score-line"] += `L${right} ${1 - span[span.length - 1].score / top}`;
  }
  paths.highest += "V1";
  paths.lowest += "V1";
  for (const [id, path] of Object.entries(paths)) element(`#${id}`, SVGElement).setAttribute("d", path);
  for (const share of [1, 0.5, 0]) {
    add(part("#score-scale"), "span", figure(share * top));
    add(part("#height-scale"), "span", figure(share * rows));
  }
  // The axis gets two to five marks, at round numbers.
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, rounds.length / 2)));
  const gap = unit * ([1, 2].find((times) => rounds.length <= 5 * times * unit) ?? 5);
  for (let round = 0; round <= rounds.length; round += gap) {
    add(part("#round-scale"), "span", figure(round)).style.left = `${(100 * round) / rounds.length}%`;
  }
  part("#progress").hidden = rounds.length === 0;
  part("#trouble-key").hidden = review.trouble === null;
  if (review.trouble !== null) {
    const band = element("#trouble", SVGElement);
    band.setAttribute("x", String((review.trouble - 1) / rounds.length));
    band.setAttribute("width", "1");
  }
}

/**
 * Shows a round that was picked in the review, and moves the focus and the view to the board, which on a small screen
 * is far above.
 * @param {number} round
 */
function visit(round) {
  jump(round);
  part("#board").focus({ preventScroll: true });
  part("#viewer").scrollIntoView({ block: "nearest" });
}

/**
 * Adds a row, with a button for each example. A button also chooses `group` to step through, or else its round's kind.
 * @param {HTMLElement} list @param {Row} row @param {Group} [group]
 */
function addRow(list, { points, moves, text, examples }, group) {
  const entry = add(list, "li");
  add(entry, "b", points);
  add(entry, "span", moves ? `${text} \u00d7${moves}` : text);
  const buttons = add(entry, "div");
  for (const { round } of examples) {
    const button = add(buttons, "button", `round ${figure(round)}`);
    button.dataset.round = String(round);
    button.addEventListener("click", () => {
      groupBox.selectedIndex = groups.indexOf(group ?? groupOf.get(round) ?? inOrder);
      if (group === worstFirst) rank = group.rounds.indexOf(round);
      visit(round);
    });
  }
}

/** @param {string} selector @param {Section} section @param {Group} [group] */
function fillSection(selector, { title, sentences, rows }, group) {
  const box = part(selector);
  box.hidden = sentences.length + rows.length === 0;
  add(box, "h2", title);
  const list = add(box, "ul");
  for (const sentence of sentences) addRow(list, sentence, inOrder);
  for (const row of rows) addRow(list, row, group);
}

function fillReport() {
  fillSection("#lost", report.lost);
  fillSection("#ending", report.ending);
  fillSection("#habits", report.habits);
  fillSection("#mistakes", report.worstMoves, worstFirst);
  say("#prices", review.twoPrices);
  for (const line of report.conclusion?.split("\n") ?? []) add(part("#conclusion"), "p", line);
  part("#conclusion").hidden = report.conclusion === null;
}

function setUpControls() {
  say("#length", lastRound > 0 ? `(1\u2013${figure(lastRound)})` : "");
  roundBox.max = String(lastRound);
  slider.max = String(END);
  for (const { name } of groups) groupBox.add(new Option(name));
  part("#browse").hidden = groupOf.size === 0;
  for (const control of document.querySelectorAll("#viewer :is(button, input, select)")) {
    control.toggleAttribute("disabled", rounds.length === 0);
  }
}

// These parts change with the round.

const cells = buildBoard();

/** @param {Frame | undefined} round */
function drawBoard(round) {
  const dealt = round ? { piece: round.piece, cells: round.played } : review.fault;
  boards[shown - 1].forEach((resting, cell) => {
    const played = dealt?.cells.includes(cell) ?? false;
    const piece = dealt && played ? dealt.piece : resting;
    const { classList, style } = cells[cell];
    classList.toggle("filled", piece > 0);
    classList.toggle("played", played);
    classList.toggle("preferred", round?.preferred.includes(cell) ?? false);
    classList.toggle("fatal", cell >= review.usableRows * columns);
    style.setProperty("--colour", piece > 0 ? review.pieces[piece - 1].colour : "");
  });
  const tops = Array.from({ length: columns }, () => 0);
  boards[shown - 1].forEach((piece, cell) => {
    if (piece > 0) tops[cell % columns] = Math.floor(cell / columns) + 1;
  });
  part("#board").setAttribute("aria-label", `The board, with columns of heights ${tops.join(", ")}`);
}

const place = () => (shown > lastRound ? "The end" : `Round ${figure(shown)}`);
const boxText = () => (shown > lastRound ? "" : String(shown));
const address = () => (shown > lastRound ? "#end" : `#round=${shown}`);

/** @param {number} number */
function show(number) {
  shown = Math.max(1, Math.min(END, Math.floor(number)));
  /** @type {Frame | undefined} */
  const round = rounds[shown - 1];
  const after = round ?? rounds.at(-1);
  drawBoard(round);
  say("#score", figure(after?.score ?? 0));
  say("#height", figure(after?.height ?? 0));
  say("#luck", typeof round?.luck === "number" ? signed.format(round.luck) : "\u2013");
  say("#move", round?.text ?? (review.fault ? `${review.fault.text} ${review.ending}` : review.ending));
  say("#remedy", groupOf.get(shown)?.remedy ?? "");
  say("#search", round && !round.isFinal ? `${review.howToSearch} ${shown}` : "");
  roundBox.value = boxText();
  // With the text selected, the next round that is typed replaces it.
  if (document.activeElement === roundBox) roundBox.select();
  slider.valueAsNumber = shown;
  slider.setAttribute("aria-valuetext", place());
  say("#link", "Link");
  part("#cursor").style.left = `${100 * Math.min(1, shown / rounds.length)}%`;
  for (const button of document.querySelectorAll("[data-round]")) {
    button.setAttribute("aria-current", String(button.getAttribute("data-round") === String(shown)));
  }
}

/**
 * Stops at a round, and updates the screen reader and the address bar. Those are left alone during playback, since
 * they could not keep up.
 * @param {number} number
 */
function jump(number) {
  cancelAnimationFrame(animation);
  animation = 0;
  say("#play", "Play");
  show(number);
  const score = part("#score").textContent;
  const height = part("#height").textContent;
  say("#announcement", `${place()}. ${part("#move").textContent} Score ${score}, height ${height}.`);
  // Browsers limit how often the address may change, and a held key would pass that.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address()), 150);
}

function togglePlay() {
  if (animation) return jump(shown);
  let position = shown === END ? 1 : shown;
  let then = performance.now();
  const advance = () => {
    const now = performance.now();
    position += (Math.min(now - then, 200) / 1000) * Number(speed.value);
    then = now;
    if (position >= END) return jump(END);
    if (Math.floor(position) !== shown) show(position);
    animation = requestAnimationFrame(advance);
  };
  say("#play", "Pause");
  advance();
}

/** Returns the round that the address names, if it names one. */
function addressed() {
  const number = location.hash.match(/^#round=(\d+)$/)?.[1];
  if (number !== undefined) return Math.min(Number(number), lastRound);
  return location.hash === "#end" ? END : null;
}

// These functions respond to the reader.

/** Goes to the next or the previous mistake of the chosen group, and wraps around at the ends. @param {1 | -1} way */
function browse(way) {
  const group = groups[groupBox.selectedIndex];
  const stops = [...group.rounds];
  if (stops.length === 0) return;
  if (group === worstFirst) {
    rank = rank === null ? 0 : (rank + way + stops.length) % stops.length;
    return jump(stops[rank]);
  }
  if (way < 0) stops.reverse();
  jump(stops.find((round) => way * (round - shown) > 0) ?? stops[0]);
}

function chooseGroup() {
  rank = null;
  browse(1);
}

const goToTyped = () => jump(roundBox.value ? Math.min(roundBox.valueAsNumber, lastRound) : shown);

/** Returns the round at a pointer's place on the chart. @param {MouseEvent} event */
function roundUnder({ clientX }) {
  const { left, width } = part("#plot").getBoundingClientRect();
  return Math.min(Math.round(((clientX - left) / width) * rounds.length), lastRound);
}

async function copyLink() {
  jump(shown);
  const link = new URL(address(), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    say("#link", "Copied");
    say("#announcement", "The link is copied.");
  } catch {
    // A page served over plain HTTP has no clipboard.
    prompt("Copy this link:", link);
  }
}

/** Whether the focused control needs a key that would otherwise step or play. @param {KeyboardEvent} event */
function isForControl({ key, target }) {
  if (target === roundBox) return roundBox.value !== boxText();
  if (target instanceof HTMLButtonElement) return hasTabbed && key === " ";
  return hasTabbed && target instanceof HTMLSelectElement;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { key } = event;
  if (key === "Tab") hasTabbed = true;
  if (event.altKey || event.ctrlKey || event.metaKey || isForControl(event)) return;
  const step = event.shiftKey ? 100 : 1;
  /** @type {Record<string, number>} */
  const stops = { ArrowLeft: shown - step, ArrowRight: shown + step, Home: 1, End: END };
  if (key === " ") togglePlay();
  else if (key.toLowerCase() === "n") browse(1);
  else if (key.toLowerCase() === "p") browse(-1);
  else if (key in stops) jump(stops[key]);
  else return;
  event.preventDefault();
}

function listen() {
  part("#play").addEventListener("click", togglePlay);
  part("#back").addEventListener("click", () => jump(shown - 1));
  part("#forward").addEventListener("click", () => jump(shown + 1));
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  part("#earlier").addEventListener("click", () => browse(-1));
  part("#later").addEventListener("click", () => browse(1));
  groupBox.addEventListener("change", chooseGroup);
  part("#link").addEventListener("click", copyLink);
  // Playback writes each round into the box, so it stops when the reader enters the box or types there.
  for (const type of ["focus", "beforeinput"]) roundBox.addEventListener(type, () => animation && jump(shown));
  // A click on text that is already selected would end by dropping the selection.
  roundBox.addEventListener("pointerdown", () => getSelection()?.removeAllRanges());
  roundBox.addEventListener("click", () => roundBox.select());
  roundBox.addEventListener("change", goToTyped);
  // Typing the round that is already shown fires no change event, so Enter is handled too.
  roundBox.addEventListener("keydown", ({ key }) => key === "Enter" && goToTyped());
  // A click on the scales counts too, since a finger aims at their figures and overshoots the ends.
  part("#chart").addEventListener("click", (event) => visit(roundUnder(event)));
  part("#chart").addEventListener("pointermove", (event) => {
    // A finger that is starting to scroll the page leaves the round alone.
    if (event.buttons === 1 && Math.abs(event.movementX) > Math.abs(event.movementY)) jump(roundUnder(event));
  });
  addEventListener("hashchange", () => jump(addressed() ?? shown));
  addEventListener("pointerdown", () => (hasTabbed = false));
  addEventListener("keydown", press);
}

document.title = `${review.title} \u00b7 tumble`;
say("#title", review.title);
say("#notes", review.notes.join(" \u00b7 "));
setUpControls();
drawChart();
fillReport();
listen();
show(addressed() ?? review.start ?? END);
