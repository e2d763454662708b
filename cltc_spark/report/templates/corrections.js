// The reader's labels, each kept as `correction` on its document, and the file for --reviewed.

const run = document.getElementById("documents").dataset.run;
const saving = document.getElementById("saving"); // null if the model takes no corrections
const labels = new Set(data.groups.map((group) => group.label));
const correctedDocuments = () => data.documents.filter((doc) => doc.correction);
let isSaved = true;

// A phone reloads pages at will, so corrections are kept in the browser too, where it allows that.
function withStorage(use) {
  try {
    use(localStorage, `cltc ${run}`);
  } catch {
    // They are still in the page, which asks before it closes.
  }
}

function correct(doc, label) {
  doc.correction = label;
  isSaved = false;
  const kept = correctedDocuments().map((one) => [one.place, one.correction]);
  withStorage((storage, key) => storage.setItem(key, JSON.stringify(kept)));
  showCount();
}

function showCount(file) {
  const count = correctedDocuments().length;
  const what = `${count} ${count === 1 ? "label" : "labels"}`;
  saving.hidden = count === 0;
  document.getElementById("corrected").textContent = file ? `${what} in ${file}` : `${what} to save`;
}

function csvCell(text) {
  const guarded = new RegExp(`^${data.formula}`).test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

function save() {
  const rows = correctedDocuments().map((doc) => [doc.cell ?? doc.id, doc.correction.trim()].map(csvCell).join(","));
  const text = ["\ufeffid,correct_label", ...rows, ""].join("\r\n"); // without the byte order mark, Excel garbles Chinese
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `reviewed-${run}.csv`;
  link.click();
  isSaved = true;
  showCount(link.download);
}

if (saving) {
  withStorage((storage, key) => {
    for (const [place, label] of JSON.parse(storage.getItem(key)) ?? []) {
      data.documents[place].correction = label;
      labels.add(label);
    }
  });
  showCount();
  document.getElementById("save").addEventListener("click", save);
  addEventListener("beforeunload", (event) => isSaved || saving.hidden || event.preventDefault());
}
