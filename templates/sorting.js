// A click on a column's heading sorts its table, and a box above it keeps the rows that have its text.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

document.addEventListener("click", (event) => {
  const heading = event.target.closest("table.sortable th > button")?.parentElement;
  if (!heading) return;
  const table = heading.closest("table");
  const rising = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  const order = new Intl.Collator(document.documentElement.lang, { numeric: true });
  const compare = (...rows) => {
    const [one, other] = rows.map((row) => row.cells[heading.cellIndex]);
    return "value" in one.dataset ? one.dataset.value - other.dataset.value : order.compare(one.textContent, other.textContent);
  };
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((one, other) => (rising ? compare(one, other) : compare(other, one))));
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filters) return;
  for (const row of document.getElementById(target.dataset.filters).tBodies[0].rows) {
    row.hidden = !plain(row.textContent).includes(plain(target.value.trim()));
  }
});
