// Sends what is typed to the local server and shows its reply.
const GONE = 410;
const drill = JSON.parse(document.getElementById("drill").textContent);
const drafts = new Drafts("sessionStorage", drill.url);
const within = (answer, selector) => answer.element.closest(".part").querySelector(selector);
const shown = new Map(); // each part's latest reply, so that a screen reader hears only what has changed

// Gives the server's reply, or else the `trouble`.
async function post(answer, action) {
  try {
    const body = new URLSearchParams({ text: answer.text });
    const response = await fetch(`${drill.url}/${answer.name}/${action}`, { method: "POST", body });
    if (response.ok) return await response.json();
    return { trouble: response.status === GONE ? drill.expired : drill.failed };
  } catch {
    return { trouble: drill.stopped };
  }
}

async function preview(answer) {
  if (!answer.element.querySelector("[type=text]")) return;
  const typed = answer.text;
  const { read_as } = await post(answer, "read");
  if (typed !== answer.text) return; // a later keystroke has overtaken this one
  within(answer, ".preview").textContent = read_as ? `${drill.readAs} ${read_as}` : "";
}

async function act(answer, action) {
  const { replies, solved, trouble } = await post(answer, action);
  const notice = trouble && Object.assign(document.createElement("p"), { className: "notice", textContent: trouble });
  within(answer, ".trouble").replaceChildren(notice ?? "");
  if (trouble) return;
  for (const each of answers) {
    if (each === answer || shown.get(each) !== replies[each.name]) within(each, ".reply").innerHTML = replies[each.name];
    shown.set(each, replies[each.name]);
  }
  if (solved && action === "answer") (answers[answers.indexOf(answer) + 1] ?? document.getElementById("next")).focus();
}

answers.forEach((answer, place) => {
  answer.text = drill.texts[place];
  answer.onChange = () => {
    drafts.keep(answer);
    preview(answer);
  };
  answer.element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) act(answer, "answer");
  });
  within(answer, ".actions").addEventListener("click", ({ target }) => target.value && act(answer, target.value));
});
document.getElementById("translate").addEventListener("formdata", ({ formData }) => {
  for (const answer of answers) formData.set(answer.name, answer.text);
});
drafts.restore();
