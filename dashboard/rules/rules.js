// Text from rules and sources reaches the page as text nodes only.
"use strict";

const known = JSON.parse(document.getElementById("known").textContent);
const subjects = new Map(known.subjects);
const editor = document.getElementById("editor");
const inputs = editor.elements;
const readBack = editor.querySelector("output");
const CHOICES = ["subject", "field", "comparison", "value", "then", "named_by", "newest_by"];
let edited = "";

// The form

function offerOptions(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options.map(([value, words]) => new Option(words, value)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

function show(input, isShown) {
  input.disabled = !isShown;
  input.closest("label, fieldset").hidden = !isShown;
}

// Each choice decides what the next one offers.
function arrange() {
  for (const group of editor.querySelectorAll("fieldset")) show(group, group.dataset.ways.includes(inputs.way.value));
  const subject = subjects.get(inputs.subject.value);
  if (!subject) return;
  offerOptions(inputs.field, subject.fields);
  const kind = subject.fields.find(([name]) => name === inputs.field.value)?.[2];
  const comparisons = known.comparisons.filter((comparison) => comparison[2] === kind);
  offerOptions(inputs.comparison, comparisons);
  show(inputs.value, Boolean(comparisons.find(([name]) => name === inputs.comparison.value)?.[3]));
  offerOptions(inputs.named_by, subject.named_by.map((name) => subject.fields.find(([field]) => field === name)));
  show(inputs.named_by, subject.named_by.length > 1);
  const days = subject.fields.filter((field) => field[2] === "date");
  offerOptions(inputs.newest_by, [["", "all"], ...days.map(([name, words]) => [name, `only those of the newest day, by ${words}`])]);
  show(inputs.newest_by, days.length > 0);
}

function request() {
  const way = inputs.way.value;
  const asked = { way, replaces: edited };
  if (way === "words") return { ...asked, say: inputs.say.value };
  if (way === "form") return { ...asked, choice: Object.fromEntries(CHOICES.map((name) => [name, inputs[name].value])) };
  const each = inputs.each.value;
  const test = each ? { each, when: inputs.code.value } : { query: inputs.code.value };
  return { ...asked, rule: { say: inputs.say.value, ...test, then: inputs.duty.value } };
}

function edit(id) {
  edited = id;
  editor.reset();
  withdraw(readBack);
  document.getElementById("editor-title").textContent = id ? "Edit the rule" : "Add a rule";
  document.getElementById("cancel").hidden = !id;
  if (id) {
    const { rule, choice } = known.rules[id];
    const code = rule.when ?? rule.query ?? "";
    inputs.way.value = editor.dataset.drafts || !code ? "words" : choice ? "form" : "test";
    for (const [name, value] of Object.entries({ say: rule.say, each: rule.each ?? "", code, duty: rule.then ?? "alert" })) {
      inputs[name].value = value;
    }
    for (const name of choice ? CHOICES : []) {
      arrange();
      inputs[name].value = choice[name];
    }
  }
  arrange();
  editor.querySelector("[name=way]:checked").focus();
}

// Trying and saving

async function post(action, values) {
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
    const response = await fetch(action, options);
    const answer = await response.json();
    return response.ok ? answer : { problem: answer.message ?? "The server refused that." };
  } catch {
    return { problem: "The server did not answer." };
  }
}

// A read-back, shown or still on its way, is about what was typed then. It must not outlive a change.
const questions = new WeakMap();
function withdraw(output) {
  questions.delete(output);
  output.replaceChildren();
}

async function tryOut(values, output) {
  questions.set(output, values);
  output.replaceChildren("Trying it…");
  const answer = await post("try", values);
  if (questions.get(output) !== values) return;
  output.replaceChildren(answer.problem ?? answer.lines.join("\n"));
  if (!answer.offer) return;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: answer.offer.words });
  const problem = document.createElement("b");
  button.onclick = async () => {
    button.disabled = true;
    const saved = await post("save", answer.offer.request);
    button.disabled = false;
    problem.textContent = saved.problem ?? "";
    if (!saved.problem) await showSaved(saved.lines, output === readBack || values.replaces === edited);
  };
  output.append(button, problem);
}

// Only the list is redrawn, so that removing one rule does not cost another that is half typed.
async function showSaved(lines, endsTheEdit) {
  if (endsTheEdit) edit("");
  const saved = Object.assign(document.getElementById("saved"), { textContent: lines.join("\n"), hidden: false });
  saved.scrollIntoView({ block: "center" });
  const page = new DOMParser().parseFromString(await (await fetch(".")).text(), "text/html");
  known.rules = JSON.parse(page.getElementById("known").textContent).rules;
  document.getElementById("rule-list").replaceWith(page.getElementById("rule-list"));
}

editor.addEventListener("input", () => {
  withdraw(readBack);
  arrange();
});
editor.addEventListener("submit", (event) => {
  event.preventDefault();
  tryOut(request(), readBack);
});
document.addEventListener("click", ({ target }) => {
  const row = target.closest("[data-id]");
  if (target.id === "cancel") edit("");
  else if (target.matches("[data-edit]")) edit(row.dataset.id);
  else if (target.matches("[data-remove]")) tryOut({ way: "remove", replaces: row.dataset.id }, row.querySelector("output"));
});

offerOptions(inputs.subject, known.subjects.map(([key, subject]) => [key, subject.words]));
arrange();
