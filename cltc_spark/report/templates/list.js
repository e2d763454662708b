// Draws the list. Crawled text only ever goes into `textContent`, where it cannot become markup.

const PAGE = 25;
const list = document.getElementById("list");
const more = document.getElementById("more");
let matching = [];

function entry(doc) {
  const item = document.getElementById("entry").content.firstElementChild.cloneNode(true);
  const group = data.groups[doc.group];
  const fill = (selector, text, lang) => {
    const element = item.querySelector(selector);
    element.textContent = text || "";
    element.hidden = !text;
    if (lang) element.lang = lang;
    return element;
  };
  fill(".score", `${percent(doc)}%`);
  fill(".name", group.name);
  fill(".runner-up", "runnerUp" in doc && `· runner-up: ${data.groups[doc.runnerUp].name}`);
  fill(".outlier", doc.outlier && "outlier");
  fill(".mistake", doc.mistake && `mistake: the gold label is ${data.gold[doc.gold]}`);
  fill(".checked", doc.reviewed ? "· reviewed" : "gold" in doc && !doc.mistake && "· matches its gold label");
  const title = fill(".title a", doc.title ?? doc.link, doc.lang);
  if (doc.link) title.href = doc.link;
  fill(".excerpt", doc.excerpt, doc.lang);
  fill(".gloss", doc.gloss && `≈ ${doc.gloss}`);
  fill(".source", [doc.id, doc.lang, doc.date?.replace("T00:00", "").replace("T", " ")].filter(Boolean).join(" · "));
  item.querySelector("rect").setAttribute("fill", group.colour);
  item.querySelector(".words").append(...(doc.words ?? []).map((word) => chip(word, doc.lang)));
  if (saving) addCorrecting(item, doc, group.label);
  return item;
}

function chip([word, translation], lang) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("b"), { textContent: word, lang }));
  if (translation) item.append(` ${translation}`);
  return item;
}

const labelOption = (label) => new Option(label.slice(0, 60), label);

function addCorrecting(item, doc, given) {
  const [button, choice] = item.querySelector(".correct").children;
  choice.append(new Option("Correct to…", ""), ...[...labels].sort(collator.compare).map(labelOption));
  const show = () => {
    choice.value = doc.correction ?? "";
    button.setAttribute("aria-pressed", doc.correction === given);
    item.classList.toggle("corrected", Boolean(doc.correction));
  };
  const set = (label) => {
    correct(doc, label);
    show();
  };
  button.addEventListener("click", () => set(doc.correction === given ? "" : given));
  choice.addEventListener("change", () => set(choice.value));
  show();
}

function addLabel() {
  const input = document.getElementById("new-label");
  const label = input.value.trim();
  if (label && !labels.has(label)) {
    labels.add(label);
    for (const choice of list.querySelectorAll("select")) choice.append(labelOption(label));
  }
  document.getElementById("added").textContent = label && `“${label}” is now a choice.`;
  input.value = "";
}

// Returns the first new entry.
function showMore() {
  const entries = matching.slice(list.children.length, list.children.length + PAGE).map(entry);
  list.append(...entries);
  more.hidden = list.children.length === matching.length;
  return entries[0];
}

function draw() {
  matching = matchingDocuments();
  list.replaceChildren();
  showMore();
  const [found, all] = [matching.length, data.documents.length].map((count) => count.toLocaleString("en"));
  document.getElementById("matches").textContent = `${found} of the ${all} listed documents`;
  document.getElementById("clear").hidden = activeFilters().length === 0;
}

function showList(query) {
  setFilters(query);
  draw();
  location.hash = "documents"; // so that Back returns to the chart
  const section = document.getElementById("documents");
  section.focus({ preventScroll: true });
  document.getElementById("matches").scrollIntoView({ block: "center" });
}

document.getElementById("filters").addEventListener("input", () => {
  controls.find(({ name }) => name === "document").value = "";
  draw();
});
document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-filter]");
  if (source) {
    event.preventDefault();
    showList(source.dataset.filter);
  }
});
document.getElementById("clear").addEventListener("click", () => showList(""));
more.addEventListener("click", () => showMore().focus());
document.getElementById("add-label")?.addEventListener("click", addLabel);
document.getElementById("new-label")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) addLabel();
});
addEventListener("pageshow", draw); // by then, a browser has put back what the controls held before a reload
document.getElementById("no-script").hidden = true;
document.getElementById("explorer").hidden = false;
