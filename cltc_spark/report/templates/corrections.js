// The reader's labels, each kept as `correction` on its document, and the file for --reviewed.

const run = document.getElementById("documents").dataset.run;
const saving = document.getElementById("saving"); // null if the model takes no corrections
const labels = new Set(data.groups.map((group) => group.label));
const correctedDocuments = () => data.documents.filter((doc) => doc.correction);
const STORED = `cltc ${run} `; // and then a document's place in the list, or "unsaved"
let isUnsaved = false;

// A phone reloads pages at will, so corrections are kept in the browser too. Each has its own key, so that two tabs
// do not overwrite each other's.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // The browser forbids it. The corrections are still in the page, which asks before it closes.
  }
}

function restore() {
  withStorage((storage) => {
    isUnsaved = storage.getItem(`${STORED}unsaved`) === "true";
    for (const doc of data.documents) {
      doc.correction = storage.getItem(STORED + doc.place) ?? doc.correction;
      if (doc.correction) labels.add(doc.correction);
    }
  });
  showCount();
}

function setUnsaved(value) {
  isUnsaved = value;
  withStorage((storage) => storage.setItem(`${STORED}unsaved`, value));
}

function correct(doc, label) {
  doc.correction = label;
  withStorage((storage) => storage.setItem(STORED + doc.place, label));
  setUnsaved(true);
  showCount();
}

function showCount(file) {
  const count = correctedDocuments().length;
  const what = `${count} ${count === 1 ? "label" : "labels"}`;
  saving.hidden = count === 0;
  document.getElementById("corrected").textContent = file ? `${what} in ${file}` : `${what} ${isUnsaved ? "to save" : "saved"}`;
}

function csvCell(text) {
  const guarded = new RegExp(`^${data.formula}`).test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

function save() {
  restore();
  const rows = correctedDocuments().map((doc) => [doc.cell ?? doc.id, doc.correction.trim()].map(csvCell).join(","));
  const text = ["\ufeffid,correct_label", ...rows, ""].join("\r\n"); // without the byte order mark, Excel garbles Chinese
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `reviewed-${run}.csv`;
  link.click();
  setUnsaved(false);
  showCount(link.download);
}

if (saving) {
  restore();
  addEventListener("storage", restore);
  document.getElementById("save").addEventListener("click", save);
  addEventListener("beforeunload", (event) => {
    if (isUnsaved && !saving.hidden) event.preventDefault();
  });
}
