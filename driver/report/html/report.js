// Filters the findings, which are all in the page already: it reads well without this script.
// The filters are kept in the address, so that a view can be shared as a link.
"use strict";
const form = document.getElementById("filters");
const findings = [...document.querySelectorAll(".finding")];
const facets = ["level", "check", "file"];
const fields = [...facets, "text"];

function addOptions(facet) {
  const counts = new Map();
  for (const { dataset } of findings) counts.set(dataset[facet], (counts.get(dataset[facet]) ?? 0) + 1);
  const values = facet === "level" ? [...counts.keys()] : [...counts.keys()].sort();
  for (const value of values) form.elements[facet].add(new Option(`${value} (${counts.get(value)})`, value));
}

function filter() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const finding of findings) {
    const matches =
      facets.every((facet) => ["", finding.dataset[facet]].includes(form.elements[facet].value)) &&
      words.every((word) => finding.textContent.toLowerCase().includes(word));
    finding.hidden = !matches;
    shown += matches;
  }
  form.elements.shown.value = `${shown} of ${findings.length} shown`;
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) form.elements[field].value = state.get(field) ?? "";
  filter();
}

form.addEventListener("input", () => {
  filter();
  const state = fields.map((field) => [field, form.elements[field].value]).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
});
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.toggle.addEventListener("click", ({ target }) => {
  const expand = target.textContent === "expand all";
  for (const finding of findings) finding.open = expand;
  target.textContent = expand ? "collapse all" : "expand all";
});
addEventListener("hashchange", readAddress);

facets.forEach(addOptions);
readAddress();
form.hidden = findings.length === 0;
