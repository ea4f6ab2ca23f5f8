// Finds what the grader will not be able to read. Every word, sign and rule comes from its own tables
// (answers/page_check.py). This computes no value and knows no key. Where it cannot be sure, it says nothing.
const reading = (() => {
  const revive = (json) => JSON.parse(json, (_, value) => (value?.pattern ? new RegExp(value.pattern, value.flags) : value));
  let tables;

  class Fault {
    constructor(cause, details = {}) {
      this.message = say(cause, details);
    }
  }
  class Unsure {}

  const say = (cause, details = {}) => tables.messages[cause].replace(/\{(\w+)\}/g, (_, name) => details[name]);
  const flagged = (regex, flag) => new RegExp(regex.source, regex.flags + flag);
  const whole = (regex, text) => new RegExp(`^(?:${regex.source})$`, regex.flags).exec(text);
  const without = (regex, text) => text.replace(flagged(regex, "g"), "");
  const squeezed = (text) => text.replace(/\s+/g, " ").trim();
  const depthOf = (text) => text.replace(/[^([{]/g, "").length - text.replace(/[^)\]}]/g, "").length;

  function matchAt(regex, text, place) {
    const sticky = flagged(regex, "y");
    sticky.lastIndex = place;
    return sticky.exec(text);
  }

  function splitOutsideBrackets(text, separator) {
    const pieces = [];
    let start = 0;
    for (const found of text.matchAll(flagged(separator, "g"))) {
      if (depthOf(text.slice(0, found.index)) !== 0) continue;
      pieces.push(text.slice(start, found.index).trim());
      start = found.index + found[0].length;
    }
    return [...pieces, text.slice(start).trim()];
  }

  // Spelling

  function plain(typed) {
    let text = typed.replace(flagged(tables.pastedExponent, "g"), "$1-").replaceAll("…", "...");
    text = text.replace(/[¼-¾⅐-⅞]/g, (fraction) => `\\frac{${fraction.normalize("NFKC").replace("⁄", "}{")}}`);
    if (/[⁻⁺]\s|[⁰¹²³⁴-⁹][⁄/]/.test(text)) throw new Unsure();
    text = text.replace(/\^?([⁰¹²³⁴-⁹⁺⁻]+)/g, (_, raised) => `^{${raised.normalize("NFKC")}}`);
    if (text !== text.normalize("NFKC") || /ˆ/.test(text)) throw new Unsure();
    text = squeezed([...text].map((character) => tables.respelt[character] ?? character).join(""));
    text = text.replace(flagged(tables.mathMode, "g"), (_, one, two, three) => one ?? two ?? three);
    text = text.replaceAll("{,}", ",").replaceAll("{.}", ".").replace(flagged(tables.text, "g"), "$1");
    text = text.replace(flagged(tables.command, "g"), (all, name) => (Object.hasOwn(tables.commands, name) ? tables.commands[name] : all));
    const lacksBraces = /\\over|\\frac ?(\{[^{}]*\} ?)?[\p{L}\d_]|_ ?[{(]/u;
    if (lacksBraces.test(text)) throw new Unsure();
    return squeezed(text).replaceAll("&=", "=");
  }

  // Numbers and formulas

  class Lexer {
    constructor(text, check, notes) {
      Object.assign(this, { text, check, notes, place: 0, tokens: [] });
    }

    get last() {
      return this.tokens.at(-1);
    }

    take(regex) {
      const found = matchAt(regex, this.text, this.place);
      this.place += found?.[0].length ?? 0;
      return found;
    }

    all() {
      while (this.take(/ */) && this.place < this.text.length) {
        const token = this.next();
        const isCall = token === "FUNCTION" && matchAt(/ *[([{]/, this.text, this.place);
        this.tokens.push(isCall ? "CALL" : token);
        if (depthOf(this.text.slice(0, this.place)) > tables.mostNesting) throw new Fault("too_deep", { limit: tables.mostNesting });
      }
      return this.tokens;
    }

    next() {
      const character = this.text[this.place];
      if (this.take(/\*\*/)) return tables.signs["^"];
      if (tables.signs[character] || (character === "." && this.dotIsTimes())) {
        this.place += 1;
        return tables.signs[character] ?? tables.signs["*"];
      }
      if (matchAt(tables.figures, this.text, this.place)) return this.number();
      const word = matchAt(tables.word, this.text, this.place);
      if (word) return this.name(word[0]);
      throw new Fault("unknown_sign", { sign: String.fromCodePoint(this.text.codePointAt(this.place)) });
    }

    dotIsTimes() {
      const around = this.text.slice(Math.max(this.place - 1, 0), this.place + 4);
      if (this.last === "NUMBER") return /^(.\.\p{L}| \. |.\.10\^)/u.test(around);
      return tables.operandEnds.includes(this.last) && !/^ \.\d/.test(around);
    }

    number() {
      const { text, check, place: start } = this;
      const [figures] = matchAt(tables.figures, text, start);
      const stuckToAName = this.last === "NAME" && text[start - 1] !== " ";
      if (stuckToAName || ["NUMBER", "_PERCENT"].includes(this.last)) throw new Fault("no_operator", { number: figures });
      if (matchAt(tables.dotForTimes, text, start) || matchAt(tables.spacedPoint, text, start)?.[0].includes(" ")) throw new Unsure();
      if (this.mixedNumber()) return "NUMBER";
      this.place += figures.length;
      if (!tables.numerals.some((form) => whole(form, figures))) throw new Fault("bad_number", { number: figures });
      const exponent = this.exponent();
      if (exponent) return "NUMBER";
      if (whole(tables.ambiguous, figures) && !matchAt(tables.mantissaOrPercentage, text, this.place)) this.settle(figures);
      const isZeroDivisor = this.last === "_OVER" && !/[1-9]/.test(figures) && !matchAt(/ ?(\^|\*\*)/, text, this.place);
      if (isZeroDivisor) throw new Fault("undefined");
      return "NUMBER";
    }

    mixedNumber() {
      const found = matchAt(tables.mixed, this.text, this.place);
      if (!found || ["_POWER", "_OVER", "FUNCTION"].includes(this.last)) return false;
      const [units, top, bottom] = found.slice(1).filter(Boolean);
      if (top.startsWith("0") || Number(top) >= Number(bottom)) return false;
      if (top.length === 3) throw new Unsure();
      this.place += found[0].length;
      this.notes.push(say("read_as", { typed: found[0], value: `${units} + ${top}/${bottom}` }));
      return true;
    }

    exponent() {
      const eIsASymbol = "e" in this.check.symbols || "E" in this.check.symbols;
      if (!eIsASymbol && this.take(tables.exponent)) return true;
      const lost = this.check.marks !== "THOUSANDS" && this.last !== "_POWER" && this.take(tables.lostSuperscript);
      if (lost) this.notes.push(say("read_as", { typed: lost[0].trim(), value: `× 10^${lost[1]}` }));
      else if (matchAt(tables.spacedExponent, this.text, this.place)) throw new Unsure();
      return Boolean(lost);
    }

    // 1.234 is a decimal, a whole number or either, as the grader takes it for this part.
    settle(typed) {
      const [units, mark, places] = [typed.slice(0, -4), typed.at(-4), typed.slice(-3)];
      const isNegative = this.last === "_MINUS" && !tables.operandEnds.includes(this.tokens.at(-2));
      const taken = isNegative && this.check.marks !== "THOUSANDS" ? "decimal" : tables.marks[this.check.marks][`1${mark}${places === "000" ? places : "234"}`];
      if (taken === "ambiguous") throw new Fault("ambiguous", { typed, one: `${units}${tables.decimalMark}${places}0`, other: units + places });
      this.notes.push(say(taken === "decimal" ? "as_decimal" : "read_as", { typed, whole: units + places, value: units + places }));
    }

    name(word) {
      const { text, place, check } = this;
      if (this.take(tables.withBase)) return "FUNCTION";
      const symbol = Math.max(0, ...Object.values(check.symbols).map((form) => matchAt(form, text, place)?.[0].length ?? 0));
      const xBetweenNumbers = this.last === "NUMBER" && symbol < 2 && matchAt(tables.xBeforeANumber, text, place);
      const known = Object.keys(tables.words).find((each) => text.slice(place, place + each.length).toLowerCase() === each);
      if (symbol && symbol >= (known?.length ?? 0) && !xBetweenNumbers) {
        this.place += symbol;
        return "NAME";
      }
      if (known && (known !== "x" || tables.operandEnds.includes(this.last))) {
        this.place += known.length;
        return tables.words[known];
      }
      const name = /\p{L}*$/u.exec(text.slice(0, place))[0] + word;
      const symbols = Object.keys(check.symbols).join(", ");
      if (symbols) throw new Fault("unknown_symbol", { name, symbols });
      throw new Fault(/\d/.test(text) ? "unknown_name" : "no_answer", { name });
    }
  }

  // Earley's recogniser. An item is a rule, how much of it has been seen, and where it began.
  function isInGrammar(tokens) {
    const chart = [...tokens, "end"].map(() => new Map());
    const add = (place, item) => {
      const id = `${item.name} ${item.rule} ${item.seen} ${item.start}`;
      if (!chart[place].has(id)) chart[place].set(id, item);
    };
    const advanced = (item) => ({ ...item, seen: item.seen + 1 });
    add(0, { name: "answer", rule: [Object.keys(tables.grammar)[0]], seen: 0, start: 0 });
    chart.forEach((items, place) => {
      for (const item of items.values()) {
        const wanted = item.rule[item.seen];
        if (wanted === undefined) {
          for (const waiting of chart[item.start].values()) if (waiting.rule[waiting.seen] === item.name) add(place, advanced(waiting));
        } else if (wanted in tables.grammar) {
          for (const rule of tables.grammar[wanted]) add(place, { name: wanted, rule, seen: 0, start: place });
        } else if (wanted === tokens[place]) {
          add(place + 1, advanced(item));
        }
      }
    });
    return [...chart.at(-1).values()].some((item) => item.name === "answer" && item.seen);
  }

  function examineExpression(member, check, notes) {
    const unit = check.money ? tables.anyCurrency : check.unit;
    const text = unit ? member.replace(unit, "").trim() : member;
    if (!isInGrammar(new Lexer(text, check, notes).all())) throw new Fault("syntax");
    const tower = /^(\d+)\^(\d+)(?:\^(\d+))?$/.exec(text);
    const digits = tower ? Math.log10(tower[1]) * tower[2] ** (tower[3] ?? 1) : 0;
    if (digits > tables.mostDigits + 1) throw new Fault("too_large", { limit: tables.mostDigits });
  }

  function mayBeAName(member) {
    let outline = member;
    while (tables.bracketed.test(outline)) outline = outline.replace(tables.bracketed, "§");
    const offersAValue = tables.numberBesideWord.test(outline.replaceAll("\\frac", ""));
    return /[\p{L}_]/u.test(member) && whole(tables.nameCharacters, outline) && !tables.denial.test(outline) && !offersAValue;
  }

  function membersOf(chain) {
    const heading = matchAt(tables.heading, chain, 0);
    let text = heading && mayBeAName(heading[0].replace(/[: ]+$/, "")) ? chain.slice(heading[0].length) : chain;
    text = whole(tables.restatement, text)?.slice(1).join("=") ?? text;
    const members = splitOutsideBrackets(text.replace(tables.closingRoughly, ""), tables.relation);
    if (members.length > 1 && !members[0]) members.shift();
    if (members.length > 1 && whole(tables.closingEvent, members.at(-1))) members.pop();
    return members.filter((member, place) => place === members.length - 1 || !mayBeAName(member));
  }

  function examineArithmetic(typed, check) {
    const quotes = new RegExp(`^[${tables.quotes}]+|[${tables.quotes}]+$`, "g");
    let text = without(tables.ellipsis, plain(typed.replace(quotes, "")));
    text = text.replace(/\.\.\.$/, "").replace(/[,; ]+$/, "").replace(/\.$/, "").trim();
    if (/^\{.*\}$/.test(text) && /[=≈→,;:.%\p{L}]/u.test(text)) throw new Unsure();
    text = text.replace(flagged(tables.thatIs, "g"), " = ");
    const spaced = !text.includes("(") && tables.spaceAfterMark.exec(text);
    if (spaced) throw new Fault("bad_number", { number: spaced[0] });
    const notes = [];
    const chains = splitOutsideBrackets(text, tables.alternative).map(membersOf);
    for (const member of chains.flat()) examineExpression(member, check, notes);
    if (chains.length > 1) return { warning: say("hedge") };
    return (chains[0].length === 1 && adviceOn(chains[0][0], check)) || { note: notes.join(" ") };
  }

  function adviceOn(member, check) {
    const lone = /^-?(\d*)(?:[.,](\d+))? ?(%?)$/.exec(member);
    if (!lone) return null;
    const [, units, places = "", percent] = lone;
    if (check.atMost && !percent && Number(`${units}.${places}`) > check.atMost) return { warning: say("not_a_probability") };
    const digits = (units + places).replace(/^0+/, "").length;
    return check.rounds && (places || percent) && digits && digits < tables.askedDigits ? { note: say("few_digits") } : null;
  }

  // Options

  const tidy = (text) => plain(without(new RegExp(`[${tables.quotes}]`), text)).replace(/[. ]+$/, "");

  function requireOptions(text, check) {
    const letters = text.toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");
    const hasStraySign = [...text.replace(/[-=]>/g, "")].some((sign) => /[!%*+/:=?@^|±×]/.test(sign) && !check.signs.includes(sign));
    const isUnbalanced = depthOf(text) !== 0 && !/[()[\]{}]/.test(check.signs) && !/[{}]/.test(text);
    const pieces = [...check.pieces, ...tables.and.filter((word) => new RegExp(`${word} [^,;→>]`, "i").test(text))];
    const reached = new Set([0]);
    for (const place of reached) {
      for (const piece of pieces) if (letters.startsWith(piece, place)) reached.add(place + piece.length);
    }
    if (hasStraySign || isUnbalanced || !reached.has(letters.length)) throw new Fault("unknown_label", { name: text, options: check.options });
  }

  function examineOptions(typed, check) {
    const text = tidy(typed);
    const alternatives = tables.or.test(check.options) ? [text] : text.split(tables.or);
    for (const each of alternatives) {
      const named = whole(tables.named, each.replaceAll("=>", ">"));
      if (named && /[=:]/.test(check.signs)) throw new Unsure();
      requireOptions(named?.[2] ?? each, check);
    }
    return alternatives.length > 1 ? { warning: say("hedge") } : {};
  }

  function examineFactors(typed, check) {
    const products = splitOutsideBrackets(tidy(typed), tables.or);
    for (const product of products) {
      let place = matchAt(check.joint, product, 0)?.[0].length ?? 0;
      do {
        const factor = matchAt(check.factor, product, place);
        if (!factor) throw Object.assign(new Fault("syntax"), { message: check.message });
        for (const names of factor.slice(1)) requireOptions(names ?? "", check);
        place += factor[0].length;
      } while (place < product.length);
    }
    return products.length > 1 ? { warning: say("hedge") } : {};
  }

  // Sentences

  function mayOnlyName(subject) {
    const [opening, ...event] = without(tables.probabilityOf, subject).split(tables.chanceOf);
    return !without(tables.subjectWord, opening) && !tables.change.test(event[0] ?? "");
  }

  // The text, and all that the grader might cut it down to.
  function claimsIn(typed, check) {
    let text = typed.replaceAll("’", "'").replace(/\.$/, "");
    const found = tables.reason.exec(text);
    if (found) {
      const reason = found.groups.bracketed ?? found.groups.reason;
      const hasSecondThoughts = tables.doubt.test(without(tables.probabilityOf, reason)) || tables.so.test(reason);
      if (!hasSecondThoughts) text = text.slice(0, found.index);
    }
    text = text.replace(tables.remark, "");
    const leadIn = tables.leadIn.exec(text);
    const claims = [text, text.replace(tables.methodFirst, "")];
    if (leadIn && mayOnlyName(leadIn.groups.subject)) claims.push(text.slice(leadIn[0].length));
    const bare = (claim) => {
      if (check.reads === "options") return without(tables.sorts, claim) || claim;
      return check.unit ? claim : tables.nouns.reduce((rest, noun) => rest.replace(noun, ""), claim);
    };
    return new Set([typed, ...claims, ...claims.map(bare)]);
  }

  // Working, as in "p = 0.1, so q = 0.3". Whether its last step follows is more than the page can tell.
  function examineWorking(steps, check) {
    const last = steps.at(-1);
    const hasDoubt = (step) => tables.doubt.test(without(tables.probabilityOf, step));
    const isOnlyARemark = !/[\d=≈]/.test(last) && !tables.change.test(last) && !hasDoubt(last);
    if (isOnlyARemark) return {};
    if (steps.some(hasDoubt) || !/[\p{L}=≈≅:]/u.test(steps[0])) return { fault: say("no_result") };
    const { fault } = examineText(last.replace(new RegExp(`^${tables.so.source}[ ,:]+`, "i"), ""), check);
    return fault ? { fault } : {};
  }

  function examineText(typed, check) {
    const text = squeezed(typed);
    if ([...text].length > check.mostCharacters) return { fault: say("too_long", { limit: check.mostCharacters }) };
    const examine = { arithmetic: examineArithmetic, options: examineOptions, factors: examineFactors }[check.reads];
    const hasOddLetters = /[\p{M}\x00-\x1f\x85]|(?![\0-\u1fff])\p{L}|(?![0-9¹²³⁰-⁹¼-¾⅐-⅞])\p{N}/u.test(text);
    if (!text || !examine || hasOddLetters) return {};
    const findings = [...claimsIn(text, check)].map((claim) => {
      try {
        return examine(claim, check);
      } catch (thrown) {
        if (thrown instanceof Fault) return { fault: thrown.message };
        if (thrown instanceof Unsure) return {};
        throw thrown;
      }
    });
    const steps = text.split(tables.beforeConclusion);
    if (steps.length > 1) findings.push(examineWorking(steps, check));
    const isFine = (finding) => !finding.fault && !finding.warning;
    return findings.find(isFine) ?? findings.find((finding) => finding.warning) ?? findings.at(-1);
  }

  // What the answer file's reader takes off a line before the part's kind sees it.
  function asInTheFile(typed) {
    const line = without(new RegExp(`[${tables.invisible}]`), typed).replace(tables.labelMarks, "");
    const text = line.split(tables.comment)[0].trim().replace(/^\d+[a-z][:)]\s*/i, "");
    return text.slice(matchAt(tables.answerFirst, text, 0)?.[0].length ?? 0).replace(/^\*\*(.*)\*\*$|^\*{2,3}$/, "$1");
  }

  return {
    // Gives a `fault` for text that cannot be read, a `warning` for text that is never right, or else perhaps a `note`.
    examine(typed, checkJson, { entry = false } = {}) {
      try {
        tables ??= revive(document.getElementById("reading").textContent);
        const check = { symbols: {}, mostCharacters: tables.mostCharacters, ...revive(checkJson) };
        if (entry && /[;；]/.test(typed.replaceAll("\\;", ""))) return { fault: say("one_entry") };
        if (entry === "inner" && tables.comment.test(typed)) return { fault: say("unknown_sign", { sign: "#" }) };
        const finding = examineText(check.reads ? asInTheFile(typed) : typed, check);
        return entry && finding.warning === say("hedge") ? { warning: say("one_entry") } : finding;
      } catch (error) {
        console.warn(error); // a browser too old for these patterns must still keep and save the answers
        return {};
      }
    },
  };
})();
