// The desk's keys. Each presses the control that has it as its data-key, so the pages also work by mouse.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const isBusy = () => document.body.ariaBusy === "true";

// The rubric's lines that were pressed on this page, as against those that an earlier mark had ticked.
let pressed = new Set();

// Shows another page without loading it anew. If it cannot be had, this one stays, with all that was typed.
async function visit(address, form) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  try {
    const reply = await fetch(address, form && { method: "POST", body: form });
    const page = parsed(await reply.text());
    if (page.querySelector("#status")) show(page, reply.url);
    else complain(page.querySelector("#stopped")?.textContent ?? `${reply.status} ${reply.statusText}`);
  } catch {
    complain(one("#status").dataset.offline);
  } finally {
    document.body.ariaBusy = "false";
  }
}

function show(page, address) {
  const [work, next] = [one("#work"), page.querySelector("#work")];
  const isTheSameWork = work?.dataset.shows && work.dataset.shows === next?.dataset.shows;
  const scrolled = isTheSameWork && { top: work.scrollTop, left: work.scrollLeft };
  if (isTheSameWork) next.replaceWith(work);
  one("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  if (address !== location.href) history.pushState(null, "", address);
  if (isTheSameWork) work.scrollTo(scrolled);
  else scrollTo(0, 0);
  begin();
}

function complain(message) {
  one(".refused")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "refused", role: "alert", textContent: message });
  one("#status").textContent = "";
  one("#status").after(note);
  note.scrollIntoView({ block: "nearest" });
}

function begin() {
  // On a form that was refused, either key that saves gives again what was ticked.
  const isSentAgain = one(".refused") && one("[name=line]:checked");
  const short = all("[name=line]").filter((box) => !box.checked || half(box.value).checked);
  pressed = new Set(isSentAgain ? short.map((box) => box.value) : []);
  addUp();
  showPreviews();
  if (one("a.card") && !one(".refused")) one(".card.current").scrollIntoView({ block: "nearest" });
}

function showPreviews() {
  for (const place of all("[data-preview]").filter((each) => !each.closest("details:not([open])"))) {
    const address = place.dataset.preview;
    delete place.dataset.preview;
    fetch(address)
      .then((reply) => reply.text())
      .then((html) => place.replaceChildren(...parsed(html).querySelectorAll(".preview > *, #stopped")))
      .catch(() => {}); // the link to it stays
  }
}

const line = (number) => one(`[name=line][value="${number}"]`);
const half = (number) => one(`[name=half][value="${number}"]`);

function addUp() {
  const total = one("#ticked");
  if (!total) return;
  let [ticked, allBut] = [0, 0];
  for (const box of all("[name=line]")) {
    const [points, isHalf] = [Number(box.dataset.points), half(box.value).checked];
    if (box.checked) ticked += isHalf ? points / 2 : points;
    if (!pressed.has(box.value)) allBut += points;
    else if (isHalf) allBut += points / 2;
  }
  const shown = (points) => Math.min(points, total.dataset.most).toLocaleString(document.documentElement.lang, { maximumFractionDigits: 2 });
  total.textContent = `(${shown(ticked)})`;
  one("#all-but").textContent = `(${shown(allBut)})`;
}

const ACTIONS = {
  allBut(button) {
    for (const box of all("[name=line]")) {
      if (!pressed.has(box.value)) half(box.value).checked = false;
      box.checked = !pressed.has(box.value) || half(box.value).checked;
    }
    button.form.elements.points.value = "";
    button.form.requestSubmit(one("[name=line]:checked") ? null : one('[name=give][value="0"]'));
  },
  comment(button) {
    const box = button.form.elements.comment;
    const lines = box.value.split("\n").filter(Boolean);
    const others = lines.filter((each) => each !== button.value);
    box.value = (others.length < lines.length ? others : [...lines, button.value]).join("\n");
  },
  zoom() {
    one("#work").classList.toggle("zoomed");
  },
  turn() {
    for (const picture of all("#work .preview img")) {
      const canvas = Object.assign(document.createElement("canvas"), { width: picture.naturalHeight, height: picture.naturalWidth });
      const pen = canvas.getContext("2d");
      pen.setTransform(0, 1, -1, 0, canvas.width, 0);
      pen.fillStyle = "white";
      pen.fillRect(0, 0, canvas.height, canvas.width);
      pen.drawImage(picture, 0, 0);
      picture.src = canvas.toDataURL("image/jpeg", 0.95);
    }
  },
};

document.addEventListener("change", ({ target }) => {
  if (target.name !== "line" && target.name !== "half") return;
  const number = target.value;
  if (target.name === "half") line(number).checked = target.checked;
  else half(number).checked = false;
  if (pressed.has(number) && line(number).checked === line(number).defaultChecked && !half(number).checked) pressed.delete(number);
  else pressed.add(number);
  addUp();
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && target.matches("textarea") && !event.shiftKey) {
      event.preventDefault();
      target.blur();
    }
    if (key === "Enter" && target.dataset.filters) one(`#${target.dataset.filters} tbody tr:not([hidden]) a`)?.click();
    return;
  }
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const digit = event.code.match(/^Digit([1-9])$/)?.[1];
  const isHalf = event.shiftKey && digit && key !== digit;
  const control = (isHalf && half(digit)) || (/^[1-9]$/.test(key) && line(key)) || all("[data-key]").find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  // A key that is held down, or pressed before the next answer shows, must mark nothing unseen.
  if (event.repeat || isBusy()) return;
  if (control.matches("textarea, input:not([type=checkbox])")) control.focus();
  else control.click();
  if (control.matches("summary")) control.parentElement.querySelector("input:not([type=hidden])")?.select();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-does]");
  if (button) {
    ACTIONS[button.dataset.does](button);
    if (event.detail) button.blur(); // or Enter would press it again
  }
  const link = event.target.closest("a[href]:not([target], [download])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    visit(link.href);
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  visit(event.target.action, new URLSearchParams(new FormData(event.target, event.submitter)));
});

document.addEventListener("toggle", showPreviews, true);
addEventListener("popstate", () => location.reload());
begin();
