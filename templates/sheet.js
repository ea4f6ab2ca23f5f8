// Keeps a draft and writes the file to hand in. It judges nothing, and the page holds no key.
const sheet = JSON.parse(document.getElementById("sheet").textContent);
const drafts = new Drafts("localStorage", sheet.draft);
const byId = (id) => document.getElementById(id);
let savedFile = null;

function filledIn() {
  const typed = new Map(answers.map((answer) => [answer.name, answer.text.trim().replace(/\r?\n/g, "\n  ")]));
  return sheet.file.replace(/^(\d+[a-z]): $/gm, (line, name) => line + (typed.get(name) ?? ""));
}

function showChange() {
  listParts("incomplete", answers.filter((answer) => answer.isIncomplete));
  for (const answer of answers) if (!answer.isIncomplete) answer.element.classList.remove("incomplete");
  const isOutdated = savedFile !== null && savedFile !== filledIn();
  byId("saved").hidden = byId("copy").hidden = savedFile === null || isOutdated;
  byId("outdated").hidden = !isOutdated;
  if (isOutdated) listParts("to-mend", []);
  byId("no-draft").hidden = drafts.works;
}

function save() {
  drafts.restore(); // another tab may have newer answers
  savedFile = filledIn();
  const file = new Blob([savedFile], { type: "text/plain;charset=utf-8" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: sheet.name }).click();
  byId("copy").querySelector("pre").textContent = savedFile;
  for (const answer of answers) answer.element.classList.toggle("incomplete", answer.isIncomplete);
  listParts("to-mend", answers.filter((answer) => answer.examine()));
  showChange();
}

for (const answer of answers) {
  answer.onChange = () => {
    drafts.keep(answer);
    showChange();
  };
}
for (const moment of ["storage", "focus", "pageshow"]) addEventListener(moment, () => drafts.restore() && showChange());
addEventListener("beforeunload", (event) => {
  if (!drafts.works && filledIn() !== (savedFile ?? sheet.file)) event.preventDefault();
});
byId("save").addEventListener("click", save);
drafts.restore();
showChange();
byId("no-script").hidden = true;
document.querySelector(".saving").hidden = false;
