// Keeps a draft and writes answers.txt. It judges nothing, and the page holds no key.
const sheet = JSON.parse(document.getElementById("sheet").textContent);
const boxes = [...document.querySelectorAll("input[name], textarea[name]")];
const report = document.getElementById("status");
const isEmpty = (box) => !box.value.trim();

// One entry per box, so that a second tab cannot wipe out what was typed in this one.
function withDraft(use) {
  try {
    use(localStorage);
    return true;
  } catch {
    return false;
  }
}

function showStatus(opening) {
  const links = boxes.filter(isEmpty).map((box) => {
    const link = Object.assign(document.createElement("a"), { href: `#label-${box.name}`, textContent: box.name });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      box.focus();
    });
    return link;
  });
  report.replaceChildren(opening, ...(links.length ? [` ${sheet.empty}`, ...links.flatMap((link) => [" ", link])] : []));
}

function filledIn() {
  const typed = new Map(boxes.map((box) => [box.name, box.value.trim().replace(/\r?\n/g, "\n  ")]));
  return sheet.file.replace(/^(\d+[a-z]): $/gm, (line, label) => line + (typed.get(label) ?? ""));
}

const keepsDraft = withDraft((draft) => boxes.forEach((box) => (box.value = draft.getItem(`${sheet.draft} ${box.name}`) ?? box.value)));
for (const box of boxes) {
  box.addEventListener("input", () => {
    box.classList.remove("empty");
    showStatus(withDraft((draft) => draft.setItem(`${sheet.draft} ${box.name}`, box.value)) ? "" : sheet.no_draft);
  });
}
document.getElementById("save").addEventListener("click", () => {
  const file = new Blob([filledIn()], { type: "text/plain;charset=utf-8" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "answers.txt" }).click();
  boxes.forEach((box) => box.classList.toggle("empty", isEmpty(box)));
  showStatus(sheet.saved);
});
document.querySelector(".saving").hidden = false;
showStatus(keepsDraft ? "" : sheet.no_draft);
