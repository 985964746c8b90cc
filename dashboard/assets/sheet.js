// The pop-up with the evidence for one tap, and the way from fault to fault.

const sheet = document.getElementById("sheet");
// What has been typed in a pop-up and not sent, by the agent and the sentence that it is about.
const drafts = new Map();

function showSheet(colour, title, body, symbol = `#i-${colour}`) {
  const icon = document.querySelector(".brand .icon").cloneNode(true);
  icon.firstElementChild.setAttribute("href", symbol);
  sheet.className = colour;
  document.getElementById("sheet-title").replaceChildren(icon, title);
  document.getElementById("sheet-body").replaceChildren(body);
  document.getElementById("sheet-next").hidden = !faults().some((fault) => fault !== lastFault);
  if (!sheet.open) sheet.showModal();
  document.getElementById("sheet-close").focus({ preventScroll: true });
  sheet.scrollTop = 0;
}

function piecesOf(key) {
  return [...document.querySelectorAll(`[data-proof="${key}"]`)];
}

function showCard(card) {
  const proof = card.querySelector(".proof").cloneNode(true);
  proof.append(...linksIn(piecesOf(card.id)));
  if (card.dataset.span) proof.append(missedForm(card.closest("article"), card.dataset.span, proof));
  const symbol = card.querySelector("use").getAttribute("href");
  showSheet(card.classList[1], card.querySelector("summary b").textContent, proof, symbol);
}

function showClaim(mark) {
  const section = mark.closest("article");
  const { claims, advice } = JSON.parse(section.querySelector("script").textContent);
  const [span, outcome, openWords, numbers] = claims[mark.dataset.proof];
  const pieces = piecesOf(mark.dataset.proof);
  const isConfirmed = mark.classList.contains("m-confirmed");
  const proof = element("div", "proof");
  const add = (title, content) => proof.append(element("h3", "", title), content);
  add("The agent said", element("p", "said", ...withOpenWords(wordsOf(pieces), openWords)));
  proof.append(...linksIn(pieces));
  if (!isConfirmed) {
    add("Still open", element("p", "", openWords.map((word) => `“${word}”`).join(", ") || "The claim as a whole"));
    add("Why", element("p", "", outcome));
  }
  const proofs = section.querySelector("template").content.children;
  const evidence = element("div", "proofs", ...numbers.map((number) => proofs[number].cloneNode(true)));
  if (numbers.length) add(isConfirmed ? "Evidence" : "What the sources have", evidence);
  if (isConfirmed) proof.append(element("p", "small quiet", outcome));
  else add("What you can do", element("p", "", advice));
  proof.append(missedForm(section, span.join(" "), proof));
  showSheet(isConfirmed ? "green" : "off", isConfirmed ? "Confirmed" : "Unconfirmed", proof);
}

// With whatever lies between the pieces: a line's end, or a word under another mark.
function wordsOf(pieces) {
  const range = new Range();
  range.setStartBefore(pieces[0]);
  range.setEndAfter(pieces.at(-1));
  const copy = range.cloneContents();
  for (const lineEnd of copy.querySelectorAll("br")) lineEnd.replaceWith(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

function withOpenWords(sentence, openWords) {
  const escaped = openWords.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!escaped.length) return [sentence];
  const choices = escaped.sort((one, other) => other.length - one.length).join("|");
  const parts = sentence.split(new RegExp(`(?<![\\p{L}\\p{N}])(${choices})(?![\\p{L}\\p{N}])`, "iu"));
  return parts.map((part, number) => (number % 2 ? element("b", "open-word m-unconfirmed", part) : part));
}

function linksIn(pieces) {
  const links = new Set(pieces.map((piece) => piece.closest("a[href]")).filter(Boolean));
  return [...links].map((link) => {
    const copy = link.cloneNode();
    copy.textContent = `Open ${link.href}`;
    return element("p", "small", copy);
  });
}

function missedForm(section, span, proof) {
  const tool = section.querySelector("[data-missed]").cloneNode(true);
  const folded = element("details", "", element("summary", "", "You missed this: it is wrong"), tool);
  const form = tool.querySelector("form");
  if (!form) return folded;
  form.querySelector("[data-quote]").replaceWith(Object.assign(element("input"), { type: "hidden", name: "span", value: span }));
  form.querySelector("output").replaceChildren();
  form.elements.run.value = section.dataset.run;
  const about = `${section.dataset.agent} ${proof.querySelector(".said")?.textContent}`;
  form.elements.note.value = drafts.get(about) ?? "";
  form.oninput = () => drafts.set(about, form.elements.note.value);
  form.onreset = () => drafts.delete(about);
  folded.open = Boolean(form.elements.note.value);
  return folded;
}

// The file holds no earlier run, so it tells what it knows of the day and how to get the rest.
function showDay(bar) {
  const command = bar.closest(".history").dataset.command.replace("--run RUN", `--run ${bar.dataset.day}`);
  const how = element("p", "command", element("span", "", "For that run’s report and evidence:"), element("code", "", command));
  showSheet(bar.className, bar.title, element("div", "proof", element("p", "", `${bar.dataset.found}.`), how));
}

function showProof(event) {
  const mark = event.target.closest("[data-proof]");
  if (!mark) return;
  const card = document.getElementById(mark.dataset.proof);
  const pieces = piecesOf(mark.dataset.proof);
  if (event.type === "click") {
    if (!getSelection().isCollapsed) return;
    // A link stays a link where its claim has other words to tap. Otherwise the pop-up offers it.
    const hasOtherWords = pieces.some((piece) => !piece.closest("a[href]") && /\p{L}/u.test(piece.textContent));
    if (mark.closest("a[href]") && ((!card && hasOtherWords) || event.ctrlKey || event.metaKey)) return;
  }
  event.preventDefault();
  lastFault = pieces[0];
  if (card) showCard(card);
  else showClaim(mark);
}

// From fault to fault

let lastFault = null;

// In the page's order: each at its mark in the report, or at its card where it has no mark.
function faults() {
  const stops = document.querySelectorAll(".report mark[tabindex], main .finding:not(.off) > summary");
  const marked = new Set([...stops].map((stop) => stop.dataset.proof));
  return [...stops].filter((stop) => stop.dataset.proof || !marked.has(stop.parentElement.id));
}

function isInView(node) {
  const box = node.getBoundingClientRect();
  return node.isConnected && box.bottom > 0 && box.top < innerHeight;
}

let isTravelling = false; // A smooth scroll has yet to bring the last fault into view.
addEventListener("scrollend", () => (isTravelling = false));

function goToFault(step) {
  const all = faults();
  if (!all.length) return;
  const isCurrent = all.includes(lastFault) && (sheet.open || isTravelling || isInView(lastFault));
  const ahead = Math.max(all.findIndex((fault) => fault.getBoundingClientRect().bottom > 0), 0);
  lastFault = all.at((isCurrent ? all.indexOf(lastFault) + step : ahead + Math.min(step, 0)) % all.length);
  const card = lastFault.closest(".finding") ?? document.getElementById(lastFault.dataset.proof);
  const fold = lastFault.closest(".more, details.reading");
  if (fold) fold.open = true;
  const wasOpen = sheet.open;
  sheet.close();
  lastFault.focus({ preventScroll: true });
  isTravelling = !isInView(lastFault);
  lastFault.scrollIntoView({ block: "center", inline: "center" });
  if (wasOpen) showCard(card);
}

// A drag that starts or ends on the backdrop also makes a click there, and must not close the pop-up.
let isOnBackdrop = false;
document.addEventListener("pointerdown", (event) => (isOnBackdrop = event.target === sheet));
document.addEventListener("pointerup", (event) => (isOnBackdrop &&= event.target === sheet));

document.addEventListener("click", (event) => {
  if (event.target.id === "sheet-close" || (event.target === sheet && isOnBackdrop)) sheet.close();
  else if (event.target.id === "sheet-next") goToFault(1);
  else if (event.target.matches("[data-day]")) showDay(event.target);
  else showProof(event);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { n: 1, p: -1 }[event.key.toLowerCase()];
  if (step) goToFault(step);
  else if (event.key === "Enter" || event.key === " ") showProof(event);
});
