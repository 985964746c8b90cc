// What every page needs. Text from reports and sources reaches the page through textContent only.
"use strict";

const root = document.body.dataset.root; // Absent in the file, which has no server.
const banner = document.getElementById("out-of-date");
const MINUTE = 60_000;
let whyCutOff = "";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Tables

const COLUMNS_OF_A_WIDE_TABLE = 5;
// By its length in characters, a cell stays on one line or wraps at a width that suits it.
const PROSE = 70;
const CELL_SIZES = [[PROSE, "prose"], [26, "phrase"], [12, "name"]];

// A cell of prose takes the room of two more columns.
function isWide({ cells }) {
  const hasProse = [...cells].some((cell) => cell.textContent.length > PROSE);
  return cells.length + (hasProse ? 2 : 0) >= COLUMNS_OF_A_WIDE_TABLE;
}

function sizeTables(page) {
  for (const table of page.querySelectorAll(".report table")) {
    const rows = [...table.rows];
    if (!rows.some(isWide)) continue;
    table.classList.add("wide");
    for (const cell of rows.flatMap((row) => [...row.cells])) {
      const size = CELL_SIZES.find(([length]) => cell.textContent.length > length);
      if (size) cell.classList.add(size[1]);
    }
  }
}

// Once for each fault, after which the table is the reader's to scroll.
const faultsBroughtIn = new WeakSet();

function bringFaultsIntoView() {
  for (const table of document.querySelectorAll(".report :is(table, pre)")) {
    const fault = table.querySelector(".m-red") ?? table.querySelector("mark");
    if (!fault?.offsetParent || faultsBroughtIn.has(fault)) continue;
    faultsBroughtIn.add(fault);
    const hidden = (fault.closest("td, th") ?? fault).getBoundingClientRect().right - table.getBoundingClientRect().right;
    if (hidden > 0 && !table.scrollLeft) table.scrollLeft = hidden;
  }
}

sizeTables(document);
bringFaultsIntoView();

// Going out of date

function age(since) {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(since)) / MINUTE));
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} days`;
}

function showAge() {
  const { made, expires } = document.querySelector("main").dataset;
  if (!made) return;
  for (const time of document.querySelectorAll("time[data-age]")) time.textContent = age(time.dateTime);
  const isExpired = Date.now() > Date.parse(expires);
  const cause = whyCutOff || (root ? "Reload it." : "Newer results are due; reload it or run the agents.");
  const words = `Out of date: this page was made ${age(made)} ago. ${cause}`;
  if (banner.textContent !== words) banner.textContent = words;
  banner.hidden = !(isExpired || whyCutOff);
  document.body.classList.toggle("is-out-of-date", !banner.hidden);
}

showAge();
setInterval(showAge, MINUTE / 2);
document.addEventListener("visibilitychange", showAge);
