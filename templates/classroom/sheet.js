// Keeps the draft on the server, and hands in. What the server has not taken yet is kept in the browser too.
const PAUSE_BEFORE_SAVING = 500;
const PAUSE_BEFORE_A_RETRY = 4000;
const MEGABYTE = 1 << 20;
const byId = (id) => document.getElementById(id);
const sheet = JSON.parse(byId("sheet").textContent);
const form = byId("work");
const stored = new Map(); // each part's text, as this page last knew the server to have it
const isUnsaved = (answer) => answer.text !== stored.get(answer.name);
const isSame = (typed, kept) => typed.replace(/\s+/g, " ").trim() === kept.replace(/\s+/g, " ");
let saving = Promise.resolve();
let pause;

function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // as in a frame with cookies blocked
  }
}

function keepInBrowser(answer) {
  const key = `${sheet.storage} ${answer.name}`;
  const entry = JSON.stringify({ text: answer.text, over: stored.get(answer.name) });
  inStorage((storage) => (isUnsaved(answer) ? storage.setItem(key, entry) : storage.removeItem(key)));
}

// Gives the response, or else the `trouble` in the server's own words, if it had any.
async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body, headers: { Accept: "application/json" } });
    return response.ok ? { response } : { trouble: (await response.json()).refusal };
  } catch {
    return {};
  }
}

function fieldsOf(parts) {
  return new URLSearchParams([["edition", sheet.edition], ...parts.map((answer) => [answer.name, answer.text])]);
}

function showState(text, isTrouble) {
  if (byId("state").textContent !== text) byId("state").textContent = text;
  byId("state").classList.toggle("trouble", isTrouble);
}

function showGaps() {
  listParts("incomplete", answers.filter((answer) => answer.isIncomplete));
  listParts("to-mend", answers.filter((answer) => answer.element.querySelector("[aria-invalid]")));
}

function showReading(answer, reading) {
  const hasItsOwnWarning = answer.element.querySelector("[aria-invalid]");
  const said = reading?.read_as ? `${sheet.readAs} ${reading.read_as}` : hasItsOwnWarning ? "" : reading?.message;
  pressing.then(() => (byId(`reading-${answer.name}`).textContent = said ?? ""));
}

// Sends what has changed here, and takes what has changed on another device.
async function exchange() {
  const sent = new Map(answers.filter(isUnsaved).map((answer) => [answer, answer.text]));
  const { response, trouble } = await post("draft", fieldsOf([...sent.keys()]));
  const reply = await response?.json().catch(() => null);
  if (!reply) {
    if (!sent.size && !trouble) return;
    showState(trouble ?? sheet.unsaved, true);
    return saveAfter(PAUSE_BEFORE_A_RETRY);
  }
  for (const answer of answers) {
    const kept = reply.answers[answer.name] ?? "";
    if (sent.has(answer)) {
      stored.set(answer.name, sent.get(answer));
      keepInBrowser(answer);
      showReading(answer, reply.readings[answer.name]);
    } else if (!isUnsaved(answer) && !isSame(answer.text, kept)) {
      answer.text = kept;
      stored.set(answer.name, kept);
      showReading(answer, null);
    }
  }
  if (sent.size && !answers.some(isUnsaved)) showState(sheet.saved, false);
  pressing.then(showGaps);
}

function save() {
  clearTimeout(pause);
  return (saving = saving.then(exchange)); // one at a time, so that an old text cannot overtake a new one
}

function saveAfter(milliseconds) {
  clearTimeout(pause);
  pause = setTimeout(save, milliseconds);
}

async function useATry(button) {
  const box = button.closest(".try");
  await save();
  const { response, trouble } = await post(`${button.getAttribute("formaction")}?part`, fieldsOf(answers.filter(isUnsaved)));
  if (!response) return showState(trouble ?? sheet.offline, true);
  box.innerHTML = await response.text();
  box.focus();
}

async function handIn() {
  const refuse = (why) => Object.assign(byId("refused"), { hidden: false, textContent: why });
  const sizes = [...form.elements.files.files].map((file) => file.size / MEGABYTE);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total > sheet.largestHandIn || sizes.some((size) => size > sheet.largestFile)) return refuse(sheet.tooLarge);
  byId("refused").hidden = true;
  clearTimeout(pause);

  const body = new FormData(form);
  const sent = new Map(answers.map((answer) => [answer, answer.text]));
  for (const [answer, text] of sent) body.set(answer.name, text);
  const { response, trouble } = await post("hand-in", body);
  // A network's own page, such as one to log in to, is no receipt.
  if (!response || !/\/receipt-\d+$/.test(response.url)) {
    save();
    return refuse(trouble ?? sheet.unconfirmed);
  }
  for (const [answer, text] of sent) {
    stored.set(answer.name, text);
    keepInBrowser(answer);
  }
  location.assign(response.url);
}

for (const answer of answers) {
  const kept = sheet.answers[answer.name] ?? "";
  const unsent = JSON.parse(inStorage((storage) => storage.getItem(`${sheet.storage} ${answer.name}`)));
  stored.set(answer.name, kept);
  // What was typed here without a connection gives way to what was typed elsewhere since.
  answer.text = answer.text || (unsent && isSame(unsent.over, kept) ? unsent.text : kept);
  answer.onChange = () => {
    keepInBrowser(answer);
    if (!byId("state").classList.contains("trouble")) showState("", false);
    saveAfter(PAUSE_BEFORE_SAVING);
  };
}
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter;
  button.disabled = true;
  await (button.id === "send" ? handIn() : useATry(button)).finally(() => (button.disabled = false));
});
for (const moment of ["online", "focus"]) addEventListener(moment, save);
document.addEventListener("visibilitychange", save);
addEventListener("beforeunload", (event) => answers.some(isUnsaved) && event.preventDefault());
showGaps();
if (answers.some(isUnsaved)) save();
