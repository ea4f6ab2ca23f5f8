// The controls of controls.html.j2. Each part's answer is one text, the very line of answers.txt.
const PAUSE_IN_TYPING = 800;
const OPEN = "?";
const NO_HELP_WITH_WORDS = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ticked = (inputs) => inputs.filter((input) => input.checked).map((input) => input.value);
const alike = (one, other) => one.trim().localeCompare(other.trim(), "en", { sensitivity: "base" }) === 0;

function tick(inputs, texts) {
  const exact = (text) => inputs.find((input) => input.value === text.trim());
  const chosen = texts.map((text) => exact(text) ?? inputs.find((input) => alike(input.value, text)));
  for (const input of inputs) input.checked = chosen.includes(input);
}

// For each type of input: its text, and how to show a text in it.
const box = {
  get: (inputs) => inputs[0].value.replace(/[\v\f\x85\u2028\u2029]/g, inputs[0].matches("textarea") ? "\n" : " "),
  set: (inputs, text) => (inputs[0].value = text),
};
const CONTROLS = {
  text: box,
  textarea: box,
  radio: {
    get: (inputs) => ticked(inputs)[0] ?? "",
    set: (inputs, text) => tick(inputs, [text]),
  },
  checkbox: {
    get(inputs, check) {
      const [none, members] = [inputs.at(-1), ticked(inputs.slice(0, -1))];
      return members.length ? `{${members.join(JSON.parse(check).joiner)}}` : ticked([none]).join("");
    },
    set(inputs, text, check) {
      const joined = (members) => JSON.parse(check).joiner + members + JSON.parse(check).joiner;
      const listed = joined(text.replace(/^\{(.*)\}$/, "$1"));
      for (const input of inputs) input.checked = text === input.value || listed.includes(joined(input.value));
    },
  },
};

// A message that appears under a pressed finger or mouse would move the button away from it.
let pressing = Promise.resolve();
document.addEventListener("pointerdown", () => {
  pressing = new Promise((released) => {
    for (const end of ["pointerup", "pointercancel"]) document.addEventListener(end, () => setTimeout(released, 50), { once: true });
  });
});

// Each message once, with its sort. In a list it opens with the numbers of the boxes that it is about.
function linesOn(findings) {
  const about = new Map();
  findings.forEach((finding, place) => {
    const [sort, message] = Object.entries(finding)[0] ?? [];
    if (message) about.set(message, { sort, places: [...(about.get(message)?.places ?? []), place + 1] });
  });
  return [...about].map(([message, { sort, places }]) => [sort, findings.length > 1 ? `(${places.join(", ")}) ${message}` : message]);
}

// Whether edges such as "A→B" form a cycle: taking away those that leave a root does not use them up.
function hasCycle(edges) {
  const rest = edges.filter((edge) => edges.some((other) => other.split("→")[1] === edge.split("→")[0]));
  return rest.length > 0 && (rest.length === edges.length || hasCycle(rest));
}

// The lettered steps of a derivation: a button for each, and those that are chosen, written out in their order.
class Steps {
  constructor(element, input) {
    this.input = input;
    this.buttons = all(".letters button", element);
    this.list = element.querySelector(".chosen");
    this.sentences = all("li", document.getElementById(`ask-${element.dataset.name}`)).slice(-this.buttons.length);
    for (const button of this.buttons) button.addEventListener("click", () => this.#toggle(button.value));
  }

  // Only a plain list of letters is shown. What else the grader can read is left as it is.
  get chosen() {
    const letters = [...this.input.value.replace(/ (?:and|e) (?=[A-Z])|[\s,;>→-]/g, "").toUpperCase()];
    return letters.every((letter) => this.buttons.some((button) => button.value === letter)) ? letters : [];
  }

  get repeated() {
    return this.chosen.find((letter, place, chosen) => chosen.indexOf(letter) < place);
  }

  show() {
    const { chosen } = this;
    const sentence = (letter) => this.sentences[this.buttons.findIndex((button) => button.value === letter)].cloneNode(true);
    for (const button of this.buttons) button.setAttribute("aria-pressed", chosen.includes(button.value));
    this.list.replaceChildren(...chosen.map(sentence));
  }

  #toggle(letter) {
    const { chosen } = this;
    this.input.value = (chosen.includes(letter) ? chosen.filter((other) => other !== letter) : [...chosen, letter]).join(", ");
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

class Answer {
  #text = "";
  #pause;

  constructor(element) {
    this.element = element;
    this.name = element.dataset.name;
    this.isItems = element.dataset.control === "items";
    this.fields = all("form", element).map((form) => ({ control: CONTROLS[form.elements[0].type], inputs: [...form.elements] }));
    this.steps = element.querySelector(".letters") && new Steps(element, this.fields[0].inputs[0]);
    this.#text = this.#written; // what was typed while the page was loading
    for (const input of all("[type=text]", element)) {
      for (const [help, off] of Object.entries(NO_HELP_WITH_WORDS)) input.setAttribute(help, off);
    }
    this.onChange = () => {};
    element.addEventListener("input", (event) => this.#changed(event.target));
    element.addEventListener("focusout", () => this.examine());
  }

  get text() {
    return this.#text;
  }

  // A text that the controls cannot show is kept all the same, and shown under them.
  set text(text) {
    this.#text = text;
    const entries = this.#entriesOf(text);
    this.fields.forEach(({ control, inputs }, place) => control.set(inputs, entries[place] ?? "", this.element.dataset.check));
    this.steps?.show();
    this.examine();
  }

  get isIncomplete() {
    return this.#isShown ? this.#entries.some((entry) => !entry.trim() || (this.isItems && entry === OPEN)) : false;
  }

  focus() {
    const inputs = this.fields.flatMap((field) => field.inputs);
    const wanted = [(input) => input.hasAttribute("aria-invalid"), (input) => !input.value, (input) => input.checked, () => true];
    wanted.map((test) => inputs.find(test)).find(Boolean).focus();
  }

  // Marks what cannot be read. Returns whether anything must be mended.
  examine() {
    clearTimeout(this.#pause);
    const findings = this.fields.map((field, place) => this.#examineField(field, place));
    const lines = linesOn(findings);
    if (!this.#isShown) lines.push(["warning", `${document.getElementById("kept").content.textContent} ${this.#text}`]);
    pressing.then(() => this.#say(lines));
    return lines.some(([sort]) => sort !== "note");
  }

  #examineField({ control, inputs }, place) {
    const { cycle, repeated } = JSON.parse(this.element.dataset.check);
    if (cycle) return hasCycle(ticked(inputs.slice(0, -1))) ? { warning: cycle } : {};
    if (control !== box) return {};
    const entry = this.fields.length > 1 && (place < this.fields.length - 1 ? "inner" : "last");
    const finding = reading.examine(inputs[0].value, this.element.dataset.check, { entry });
    if (finding.fault) inputs[0].setAttribute("aria-invalid", "true");
    else inputs[0].removeAttribute("aria-invalid");
    const step = !finding.fault && this.steps?.repeated;
    return step ? { warning: repeated.replace("{step}", step) } : finding;
  }

  #say(lines) {
    const said = this.element.querySelector(".said");
    if (said.textContent === lines.map(([, message]) => message).join("")) return; // or a screen reader repeats it
    const paragraph = ([sort, message]) => Object.assign(document.createElement("p"), { className: `is-${sort}`, textContent: message });
    said.replaceChildren(...lines.map(paragraph));
  }

  get #entries() {
    return this.fields.map(({ control, inputs }) => control.get(inputs, this.element.dataset.check));
  }

  get #written() {
    const entries = this.#entries;
    if (entries.length === 1) return entries[0];
    if (!entries.some((entry) => entry.trim())) return "";
    return this.isItems ? entries.map((entry) => entry || OPEN).join("") : entries.map((entry) => entry.trim()).join("; ");
  }

  get #isShown() {
    const bare = (text) => text.replace(/[\s;]/g, "");
    return alike(bare(this.#written), bare(this.#text));
  }

  #entriesOf(text) {
    if (this.isItems) return [...text];
    const entries = text.split(";").map((entry) => entry.trim());
    const last = this.fields.length - 1;
    return last ? [...entries.slice(0, last), entries.slice(last).join("; ")] : [text];
  }

  #changed(input) {
    if (input.type === "checkbox") this.#keepNoneApart(input);
    if (input.type === "text" && this.fields.length > 1) this.#spread(input);
    this.#text = this.#written;
    this.steps?.show();
    this.onChange();
    clearTimeout(this.#pause);
    const isToldOff = input.hasAttribute("aria-invalid") || !input.matches("[type=text], textarea");
    this.#pause = setTimeout(() => this.examine(), isToldOff ? 0 : PAUSE_IN_TYPING);
  }

  #keepNoneApart(input) {
    const { inputs } = this.fields[0];
    for (const other of input === inputs.at(-1) ? inputs.slice(0, -1) : inputs.slice(-1)) other.checked = false;
  }

  // A semicolon leads on to the next box, so a whole list may be typed or pasted into the first.
  #spread(input) {
    const entries = input.value.split(";").map((entry) => entry.trim());
    const boxes = this.fields.map((field) => field.inputs[0]);
    const reached = boxes.slice(boxes.indexOf(input)).slice(0, entries.length);
    const isWholeList = entries.length === boxes.length && entries.every(Boolean);
    const wouldOverwrite = !isWholeList && reached.slice(1).some((each) => each.value);
    if (entries.length < 2 || reached.length < entries.length || wouldOverwrite) return;
    reached.forEach((each, place) => (each.value = entries[place]));
    reached.at(-1).focus();
  }
}

const answers = all(".answer").map((element) => new Answer(element));

// Fills the notice that has this id with a link to each of these parts, or hides it.
function listParts(id, parts) {
  const notice = document.getElementById(id);
  const links = parts.map((answer) => {
    const link = Object.assign(document.createElement("a"), { href: `#label-${answer.name}`, textContent: answer.name });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      answer.focus();
    });
    return link;
  });
  notice.hidden = !parts.length;
  notice.querySelector("span").replaceChildren(...links.flatMap((link) => [" ", link]));
}

// One entry for each part, so that a second tab cannot wipe out what was typed in this one.
class Drafts {
  #unkept = new Set(); // the parts whose latest text could not be stored

  constructor(storageName, prefix) {
    this.storageName = storageName;
    this.prefix = prefix;
  }

  get works() {
    const probe = (storage) => {
      storage.setItem(this.prefix, "");
      storage.removeItem(this.prefix);
    };
    return !this.#unkept.size && this.#withStorage(probe);
  }

  keep(answer) {
    if (this.#withStorage((storage) => storage.setItem(`${this.prefix} ${answer.name}`, answer.text))) this.#unkept.delete(answer);
    else this.#unkept.add(answer);
  }

  // Returns whether any answer changed.
  restore() {
    let changed = false;
    this.#withStorage((storage) => {
      for (const answer of answers) {
        const text = storage.getItem(`${this.prefix} ${answer.name}`) ?? answer.text;
        if (text === answer.text || this.#unkept.has(answer)) continue;
        answer.text = text;
        changed = true;
      }
    });
    return changed;
  }

  #withStorage(use) {
    try {
      use(window[this.storageName]);
      return true;
    } catch {
      return false;
    }
  }
}

// A phone's pad of digits has no signs, so they stand under the box that is being typed in.
function offerSigns(keys) {
  let box;
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches("[inputmode]")) return;
    box = target;
    pressing.then(() => box.closest(".fields").after(keys));
    keys.hidden = false;
  });
  keys.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the keyboard
  keys.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    if (target.value) {
      box.setRangeText(target.value, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      box.inputMode = box.inputMode === "text" ? "decimal" : "text";
      box.blur();
    }
    box.focus();
  });
}

if (matchMedia("(any-pointer: coarse)").matches) offerSigns(document.getElementById("signs"));
document.addEventListener("submit", (event) => event.target.closest(".answer") && event.preventDefault());
