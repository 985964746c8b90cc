// The served page: its buttons, and updates that change only what has changed.

const SERVER_GONE = "Its server has stopped, or restarted at a new address.";

function isInUse(form) {
  const fields = [...form.querySelectorAll("textarea, input:not([type=hidden])")];
  const isTyped = fields.some((field) => field.value !== field.defaultValue);
  return isTyped || Boolean(form.querySelector("button:disabled"));
}

function holdsFormInUse(node) {
  return node instanceof Element && [node, ...node.querySelectorAll("form")].some((each) => each.matches("form") && isInUse(each));
}

function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return node.id || [node.nodeName, node.classList[0], node.dataset.action, node.dataset.proof].join();
}

// Makes `node` like `fresh`, and keeps every node that it can: with them stay focus, selection and what is unfolded.
function update(node, fresh) {
  if (!(node instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.matches("template")) return node.content.replaceChildren(fresh.content);
  if (node.matches("output") || node.isEqualNode(fresh) && !node.querySelector("template")) return;
  if (node.matches("form")) {
    // A note that is being typed stays with the run that it is about. An answer goes once its question has changed.
    if (isInUse(node)) return;
    const values = (form) => [...form.querySelectorAll("[type=hidden]")].map((field) => field.value).join();
    if (values(node) !== values(fresh)) node.querySelector("output").replaceChildren();
  }
  for (const name of node.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  updateChildren(node, fresh);
}

function updateChildren(node, fresh) {
  const spare = new Map();
  for (const child of node.childNodes) spare.get(keyOf(child))?.push(child) ?? spare.set(keyOf(child), [child]);
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.shift();
    if (kept) update(kept, child);
    return kept ?? child;
  });
  for (const left of [...spare.values()].flat()) {
    if (holdsFormInUse(left)) wanted.push(left);
    else left.remove();
  }
  let next = node.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else node.insertBefore(child, next);
  }
}

// What is on the screen, the nearest to where the reader is looking first. Cards change places, and are no guide.
function landmarks() {
  const focused = (sheet.open ? lastFault : document.activeElement)?.closest("main *");
  const box = focused && isInView(focused) ? focused.getBoundingClientRect() : null;
  const eye = box ? (box.top + box.bottom) / 2 : innerHeight / 2;
  const lines = "main :is(h1, h2, h3, h4, p, li, tr, dd, summary, .plain, .findings):not(.findings *)";
  return [...document.querySelectorAll(lines)]
    .map((node) => ({ node, box: node.getBoundingClientRect() }))
    .filter(({ node, box }) => box.bottom > 0 && box.top < innerHeight && !node.closest("details:not([open]) > :not(summary)"))
    .map(({ node, box }) => ({ node, top: box.top, distance: Math.max(box.top - eye, eye - box.bottom, 0) }))
    .sort((one, other) => one.distance - other.distance || other.top - one.top);
}

// A section that changes its rank is moved, and a move alone resets scrolling and focus.
function keepingPlace(change) {
  const seen = scrollY > 0 ? landmarks() : [];
  const focused = document.activeElement;
  const scrolled = [...document.querySelectorAll("main :is(table, pre, nav, textarea, .proofs)")];
  const offsets = scrolled.map((node) => [node.scrollLeft, node.scrollTop]);
  change();
  scrolled.forEach((node, number) => node.scrollTo(...offsets[number]));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  const landmark = seen.find(({ node }) => node.isConnected);
  const shift = landmark ? landmark.node.getBoundingClientRect().top - landmark.top : 0;
  if (shift) scrollBy({ top: shift, behavior: "instant" });
}

let newestFetch = 0;
async function refresh() {
  const thisFetch = ++newestFetch;
  const text = await fetch(location.pathname).then((response) => response.text()).catch(() => "");
  if (thisFetch !== newestFetch) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.querySelector("main");
  whyCutOff = page.getElementById("problem")?.textContent ?? (fresh ? "" : SERVER_GONE);
  keepingPlace(() => {
    if (!whyCutOff) {
      sizeTables(page);
      update(document.querySelector("main"), fresh);
      document.title = page.title;
    }
    showAge();
  });
  bringFaultsIntoView();
}

let toastTimer;
function toast(words) {
  const shown = document.getElementById("toast");
  shown.textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (shown.textContent = ""), 6000);
}

async function act(name, values, button, output) {
  const form = button.closest("form");
  button.disabled = true;
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
    const answer = await (await fetch(`${root}actions/${name}`, request)).json();
    if (answer.changed) {
      if (sheet.contains(form)) sheet.close();
      form.reset();
      form.closest(".tools details")?.removeAttribute("open");
      output.replaceChildren();
      button.disabled = false;
      toast(answer.message);
      refresh();
    } else {
      output.replaceChildren(answer.message);
    }
  } catch {
    output.replaceChildren("The server did not answer.");
  }
  button.disabled = false;
}

if (root) {
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    act(form.dataset.action, Object.fromEntries(new FormData(form)), form.querySelector("button"), form.querySelector("output"));
  });
}

if (root && "morning" in document.querySelector("main").dataset) {
  const events = new EventSource(`${root}events`);
  events.onmessage = refresh;
  events.onerror = () => {
    whyCutOff = SERVER_GONE;
    keepingPlace(showAge);
  };
}
