"use strict";

/** @typedef {{reply: string, cells: number[]}} Move */
/**
 * @typedef {{piece: number, played: Move, preferred: Move | null, regret: number,
 *   fullRows: number, score: number, height: number}} Round
 */
/**
 * @typedef {{title: string, notes: string[], ending: string, columns: number, rows: number,
 *   usableRows: number, colours: string[], losses: [string, number][], mistakes: number[],
 *   rounds: Round[], start: number | null}} Review
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/** Text from the file only ever goes in this way. @type {(id: string, text: string) => void} */
const say = (id, text) => {
  byId(id, HTMLElement).textContent = text;
};

/** @type {(number: number, decimals?: number) => string} */
const figure = (number, decimals = 0) =>
  number.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/** @type {Review} */
const review = JSON.parse(byId("data", HTMLScriptElement).text);
const { columns, rows, rounds } = review;
const slider = byId("slider", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);

/** The board before each round, and then the last one, so that any jump is instant. */
const boards = [new Uint8Array(columns * rows)];
for (const round of rounds) {
  const board = boards[boards.length - 1].slice();
  for (const cell of round.played.cells) board[cell] = round.piece;
  for (let row = rows - 1; row >= 0; row--) {
    if ((round.fullRows >> row) & 1) board.copyWithin(row * columns, (row + 1) * columns).fill(0, -columns);
  }
  boards.push(board);
}

/** The rounds before the one shown. At `rounds.length` the final board is shown. */
let shown = 0;
let animation = 0;

/** A cleared canvas at the screen's resolution. @param {string} id */
function surface(id) {
  const canvas = byId(id, HTMLCanvasElement);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

/** @param {Round | undefined} round */
function drawBoard(round) {
  const { pen, width } = surface("board");
  const size = width / columns;
  /** @type {(cell: number, inset: number) => [number, number, number, number]} */
  const box = (cell, inset) => [
    (cell % columns) * size + inset,
    (rows - 1 - Math.floor(cell / columns)) * size + inset,
    size - 2 * inset,
    size - 2 * inset,
  ];
  boards[shown].forEach((piece, cell) => {
    const empty = cell < review.usableRows * columns ? "#222839" : "#33222d";
    pen.fillStyle = piece ? review.colours[piece - 1] + (round ? "a0" : "") : empty;
    pen.fillRect(...box(cell, 1));
  });
  if (!round) return;
  pen.lineWidth = 2.5;
  pen.fillStyle = review.colours[round.piece - 1];
  pen.strokeStyle = "#fff";
  for (const cell of round.played.cells) {
    pen.fillRect(...box(cell, 1));
    pen.strokeRect(...box(cell, 2));
  }
  pen.strokeStyle = "#7dffb0";
  pen.setLineDash([5, 3]);
  for (const cell of round.preferred?.cells ?? []) pen.strokeRect(...box(cell, 3));
}

function drawChart() {
  const { pen, width, height } = surface("chart");
  const best = Math.max(1, rounds[rounds.length - 1]?.score ?? 0);
  const line = height * (1 - review.usableRows / rows);
  const score = new Path2D();
  for (let x = 0; x < width && rounds.length > 0; x++) {
    const from = Math.floor((x * rounds.length) / width);
    const span = rounds.slice(from, Math.max(from + 1, Math.floor(((x + 1) * rounds.length) / width)));
    const heights = span.map((round) => (round.height / rows) * height);
    // Where a pixel holds many rounds, the faint bar is their highest and the strong one their lowest.
    pen.fillStyle = "#66729b80";
    for (const bar of [Math.max(...heights), Math.min(...heights)]) pen.fillRect(x, height - bar, 1, bar);
    score.lineTo(x, height - 2 - (span[span.length - 1].score / best) * (height - 6));
  }
  pen.fillStyle = "#e85d5d";
  pen.fillRect(0, line, width, 1);
  pen.font = "12px system-ui, sans-serif";
  pen.fillText(`${review.usableRows} rows`, 8, line - 6);
  pen.strokeStyle = "#7fd4ff";
  pen.lineWidth = 2;
  pen.stroke(score);
}

/** @param {Round} round */
function describe({ piece, played, preferred, regret }) {
  const view = preferred ? ` Our player prefers ${preferred.reply}, by ${figure(regret, 2)} points.` : "";
  return `Piece ${piece}, played ${played.reply}.${view}`;
}

/** @param {number} index */
function show(index) {
  shown = Math.max(0, Math.min(rounds.length, Math.floor(index)));
  /** @type {Round | undefined} */
  const round = rounds[shown];
  drawBoard(round);
  say("round", round ? `${figure(shown + 1)} of ${figure(rounds.length)}` : "End");
  say("score", figure(rounds[shown - 1]?.score ?? 0));
  say("height", figure(rounds[shown - 1]?.height ?? 0));
  say("move", round ? describe(round) : review.ending);
  slider.valueAsNumber = shown;
  byId("cursor", HTMLElement).style.left = `${(100 * shown) / Math.max(1, rounds.length)}%`;
  document.querySelectorAll("#mistakes button").forEach((button, rank) => {
    button.setAttribute("aria-current", String(review.mistakes[rank] === shown + 1));
  });
}

function pause() {
  cancelAnimationFrame(animation);
  animation = 0;
  say("play", "Play");
}

/** @param {number} index */
function jump(index) {
  pause();
  show(index);
}

function togglePlay() {
  if (animation) return pause();
  let position = shown === rounds.length ? 0 : shown;
  let then = performance.now();
  const advance = () => {
    const now = performance.now();
    position += (Math.min(now - then, 200) / 1000) * Number(speed.value);
    then = now;
    show(position);
    if (shown === rounds.length) pause();
    else animation = requestAnimationFrame(advance);
  };
  say("play", "Pause");
  advance();
}

function fillLists() {
  const list = byId("mistakes", HTMLElement);
  for (const number of review.mistakes) {
    const { piece, regret } = rounds[number - 1];
    const button = list.appendChild(document.createElement("li")).appendChild(document.createElement("button"));
    button.append(`Round ${figure(number)}, piece ${piece}`);
    button.appendChild(document.createElement("b")).append(`\u2212${figure(regret, 1)}`);
    button.addEventListener("click", () => jump(number - 1));
  }
  if (review.mistakes.length === 0) list.appendChild(document.createElement("li")).append("None found.");
  for (const [cause, points] of review.losses) {
    const row = byId("losses", HTMLTableElement).insertRow();
    row.insertCell().append(figure(points, 1));
    row.insertCell().append(cause);
  }
}

function listen() {
  byId("play", HTMLElement).addEventListener("click", togglePlay);
  byId("back", HTMLElement).addEventListener("click", () => jump(shown - 1));
  byId("forward", HTMLElement).addEventListener("click", () => jump(shown + 1));
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  const plot = byId("plot", HTMLElement);
  /** @param {PointerEvent} event */
  const scrub = (event) => {
    if (event.buttons === 1) jump((event.offsetX / plot.clientWidth) * rounds.length);
  };
  plot.addEventListener("pointerdown", scrub);
  plot.addEventListener("pointermove", scrub);
  addEventListener("resize", drawChart);
  addEventListener("keydown", (event) => {
    const step = event.shiftKey ? 100 : 1;
    /** @type {Record<string, number>} */
    const targets = { ArrowLeft: shown - step, ArrowRight: shown + step, Home: 0, End: rounds.length };
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target !== speed) togglePlay();
    else if (event.key in targets) jump(targets[event.key]);
    else return;
    event.preventDefault();
  });
}

document.title = `${review.title} \u00b7 tumble`;
say("title", review.title);
say("notes", [...review.notes, review.ending].join(" \u00b7 "));
slider.max = String(rounds.length);
fillLists();
listen();
drawChart();
show(review.start === null ? rounds.length : review.start - 1);
