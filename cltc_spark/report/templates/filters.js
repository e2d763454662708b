// Which documents the list shows, and in what order. A filter is named like its control in list.html.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const controls = [...document.querySelectorAll("#filters [name]")];
const collator = new Intl.Collator("en", { numeric: true });

// The same for full-width letters, capitals and accents.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const percent = (doc) => Math.max(0, Math.floor(doc.score * 100 + 1e-6));

data.documents.forEach((doc, place) => (doc.place = place));

function searchable(doc) {
  doc.searchable ??= folded([doc.id, doc.title, doc.excerpt, doc.gloss, doc.link, doc.words].flat(2).join(" "));
  return doc.searchable;
}

// Each takes a control's value, and gives a test of a document. Dates are ISO strings, which sort as text.
const FILTERS = {
  text: (value) => {
    const words = folded(value).split(/\s+/);
    return (doc) => words.every((word) => searchable(doc).includes(word));
  },
  group: (value) => (doc) => doc.group === Number(value),
  broad: (value) => (doc) => doc.broad === Number(value),
  lang: (value) => (doc) => doc.lang === value,
  low: (value) => (doc) => percent(doc) >= Number(value),
  high: (value) => (doc) => percent(doc) <= Number(value),
  from: (value) => (doc) => doc.date?.slice(0, value.length) >= value,
  to: (value) => (doc) => doc.date?.slice(0, value.length) <= value,
  gold: (value) => (doc) => doc.gold === Number(value),
  subject: (value) => (doc) => doc.subject === Number(value),
  document: (value) => (doc) => doc.place === Number(value),
  only: (value) => (doc) =>
    ({ mistakes: doc.mistake, review: "reviewRank" in doc, corrected: doc.correction, outliers: doc.outlier })[value],
};

const undatedLast = (a, b) => !a.date - !b.date;
const ORDERS = {
  review: (a, b) => (a.reviewRank ?? Infinity) - (b.reviewRank ?? Infinity) || ORDERS.lowest(a, b),
  highest: (a, b) => b.score - a.score,
  lowest: (a, b) => a.score - b.score,
  newest: (a, b) => undatedLast(a, b) || collator.compare(b.date, a.date),
  oldest: (a, b) => undatedLast(a, b) || collator.compare(a.date, b.date),
  group: (a, b) => collator.compare(data.groups[a.group].name, data.groups[b.group].name) || ORDERS.highest(a, b),
  id: (a, b) => collator.compare(a.id, b.id),
};

const activeFilters = () => controls.filter(({ name, value }) => value !== "" && name in FILTERS);

function matchingDocuments() {
  const tests = activeFilters().map(({ name, value }) => FILTERS[name](value));
  const order = ORDERS[controls.find(({ name }) => name === "sort").value];
  return data.documents.filter((doc) => tests.every((test) => test(doc))).sort(order);
}

// `query` is such as "group=3&lang=zh". The filters that it lacks are cleared, and the order stays.
function setFilters(query) {
  const values = new URLSearchParams(query);
  for (const control of controls) {
    control.value = values.get(control.name) ?? (control.name in FILTERS ? "" : control.value);
  }
}
