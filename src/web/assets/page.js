// Keyboard shortcuts, and the selection of claims and of lines. Every screen works without this.

const TEXT_FIELDS = "input:not([type=checkbox]), textarea, select";
const SELECTION = "git-ctx selection";
/** Of an address, after encoding. The server takes a little more. */
const MAX_TASK_BYTES = 60000;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/** A write answers at the address of its form, and a notice is no part of a bookmark. */
function showOwnAddress() {
  const address = all("main", HTMLElement)[0]?.dataset.address;
  if (address) history.replaceState(null, "", address.includes("#") ? address : address + location.hash);
}

function bindKeys() {
  const [help] = all("#keys", HTMLDialogElement);
  for (const button of all("#show-keys", HTMLElement)) {
    button.hidden = false;
    button.addEventListener("click", () => help.showModal());
  }
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLElement && event.target.matches(TEXT_FIELDS);
    if (typing && event.key === "Escape") event.target.blur();
    if (typing || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
    const bound = (/** @type {string} */ key) => all("[data-key]", HTMLElement).find((own) => own.dataset.key === key && !own.hidden);
    // To approve a stale claim is to reconfirm it, as in the terminal.
    const element = bound(event.key) ?? (event.key === "a" ? bound("c") : undefined);
    if (!element) return;
    event.preventDefault();
    if (element.closest(".decision")) element.dispatchEvent(new Event("arm"));
    else if (element.matches(TEXT_FIELDS)) element.focus();
    else if (element.localName === "summary") unfold(element);
    else element.click();
  });
}

/** @param {HTMLElement} summary */
function unfold(summary) {
  summary.closest("details")?.setAttribute("open", "");
  summary.closest("details")?.querySelector("textarea")?.focus();
}

/**
 * A key only chooses a decision, and Enter sends it. The reason starts as the last one for that decision.
 * @param {HTMLFormElement} form
 */
function bindDecision(form) {
  const [reason] = all(".decision [name=reason]", HTMLInputElement);
  const buttons = all(".decision button[value]", HTMLButtonElement);
  const armed = () => buttons.find((button) => button.classList.contains("armed") && !button.hidden);
  let offered = "";
  const arm = (/** @type {HTMLButtonElement} */ chosen) => {
    buttons.forEach((button) => button.classList.toggle("armed", button === chosen));
    if (reason.value === offered) reason.value = offered = sessionStorage.getItem(`git-ctx ${chosen.value}`) ?? "";
    reason.placeholder = `Why? Enter to ${chosen.value}`;
    reason.focus();
    reason.select();
  };
  for (const button of buttons) {
    button.addEventListener("arm", () => arm(button));
    button.addEventListener("click", (event) => {
      if (reason.value.trim()) return sessionStorage.setItem(`git-ctx ${button.value}`, reason.value);
      if (armed() !== button) event.preventDefault();
      arm(button);
    });
  }
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    armed()?.click();
    all("#choose", HTMLElement)[0].textContent = armed() ? "" : "Choose a decision below.";
  });
}

/** @typedef {{id: string, text: string, isStale: boolean}} Selected */

/**
 * The box of something that was selected on another page of the queue.
 * @param {Selected} selected
 */
function boxFor({ id, text, isStale }) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", name: "ids", value: id });
  box.dataset.text = text;
  box.toggleAttribute("data-stale", isStale);
  const label = Object.assign(document.createElement("label"), { className: "check" });
  label.append(box, text);
  document.getElementById("elsewhere")?.append(label);
  return box;
}

/**
 * Each step through the queue loads a page, so what is ticked is kept for the tab, until the commits change.
 * @param {HTMLFormElement} form
 */
function bindSelection(form) {
  const commits = ["at", "knowledge"].map((name) => new URL(form.getAttribute("action") ?? "", location.href).searchParams.get(name)).join();
  /** @type {{commits?: string, selected: Selected[]}} */
  const kept = JSON.parse(sessionStorage.getItem(SELECTION) ?? "{}");
  for (const selected of kept.commits === commits ? kept.selected : []) {
    (all("[name=ids]", HTMLInputElement).find((box) => box.value === selected.id) ?? boxFor(selected)).checked = true;
  }

  const [boxes, onPage] = ["[name=ids]", ".queue [name=ids]"].map((selector) => all(selector, HTMLInputElement));
  const [everything] = all("#select-all input", HTMLInputElement);
  const [scope, approve, reconfirm] = ["#scope", "[value=approve]", "[value=reconfirm]"].map((selector) => all(`.decision ${selector}`, HTMLElement)[0]);
  const shown = { scope: scope.textContent, isStale: !reconfirm.hidden };
  const update = () => {
    const ticked = boxes.filter((box) => box.checked);
    const selected = ticked.map((box) => ({ id: box.value, text: box.dataset.text, isStale: box.hasAttribute("data-stale") }));
    sessionStorage.setItem(SELECTION, JSON.stringify({ commits, selected }));
    scope.textContent = ticked.length ? `Decide on ${ticked.length} selected` : shown.scope;
    const named = onPage.filter((box) => box.checked).map((box) => Object.assign(document.createElement("li"), { textContent: box.dataset.text }));
    document.getElementById("ticked")?.replaceChildren(...named);
    form.classList.toggle("many", ticked.length > 0);
    // An approval alone would leave a stale claim in the queue. Reconfirming approves the others too.
    approve.hidden = ticked.length ? selected.some(({ isStale }) => isStale) : shown.isStale;
    reconfirm.hidden = !approve.hidden;
    if (everything) everything.checked = onPage.every((box) => box.checked);
  };
  boxes.forEach((box) => box.addEventListener("change", update));
  everything?.parentElement?.removeAttribute("hidden");
  everything?.addEventListener("change", () => {
    onPage.forEach((box) => (box.checked = everything.checked));
    update();
  });
  update();
  const [list] = all(".queue ul", HTMLElement);
  const [current] = all(".queue .current", HTMLElement);
  if (current) list.scrollTop = current.offsetTop - list.offsetTop - list.clientHeight / 3;
}

/** @param {HTMLElement} file */
function bindLines(file) {
  const [first, last] = all("#add [type=number]", HTMLInputElement);
  const mark = (/** @type {string} */ name, /** @type {number} */ from, /** @type {number} */ to) => {
    for (const line of all(".file .line", HTMLElement)) {
      const number = Number(line.id.slice(1));
      line.classList.toggle(name, from <= number && number <= to);
    }
  };
  const update = () => {
    const [from, to] = [Number(first.value || last.value), Number(last.value || first.value)];
    mark("selected", from, to);
    const address = new URL(location.href);
    address.searchParams.set("lines", `${from}-${to}`);
    address.searchParams.delete("page");
    address.hash = `L${from}`;
    if (from === 0 || from > to) return;
    history.replaceState(null, "", address);
    first.form?.setAttribute("action", address.href);
  };
  [first, last].forEach((field) => field.addEventListener("input", update));
  let start = Number(first.value);
  file.addEventListener("click", (event) => {
    const number = event.target instanceof HTMLElement ? Number(event.target.dataset.line) : 0;
    if (!number) return;
    if (!event.shiftKey || !start) start = number;
    [first.value, last.value] = [String(Math.min(start, number)), String(Math.max(start, number))];
    update();
    all("#add", HTMLDetailsElement)[0].open = true;
    all("#add textarea", HTMLElement)[0].focus({ preventScroll: true });
  });
  for (const note of all(".margin-note[data-first]", HTMLElement)) {
    const light = () => mark("lit", Number(note.dataset.first), Number(note.dataset.last));
    ["mouseenter", "focus"].forEach((type) => note.addEventListener(type, light));
    ["mouseleave", "blur"].forEach((type) => note.addEventListener(type, () => mark("lit", 0, 0)));
  }
}

/** @param {HTMLTextAreaElement} task */
function bindTask(task) {
  task.addEventListener("input", () => {
    const isTooLong = new URLSearchParams({ q: task.value.replaceAll("\n", "\r\n") }).toString().length > MAX_TASK_BYTES;
    task.setCustomValidity(isTooLong ? "This is too long for a URL. Shorten it, or use git ctx context --task-file." : "");
  });
  task.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    task.form?.requestSubmit();
  });
}

/**
 * Sent twice, a write would be refused as stale by its own first time.
 * @param {HTMLFormElement} form
 */
function bindWrite(form) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") event.preventDefault();
    form.ariaBusy = "true";
  });
  form.addEventListener("input", () => (form.ariaBusy = "false"));
  window.addEventListener("pageshow", () => (form.ariaBusy = "false"));
  form.querySelector("textarea")?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.querySelector("button")?.click();
  });
}

showOwnAddress();
bindKeys();
all("form[method=post]", HTMLFormElement).forEach(bindWrite);
all(".decision", HTMLFormElement).forEach(bindDecision);
all(".review .decision", HTMLFormElement).forEach(bindSelection);
all(".file", HTMLElement).forEach(bindLines);
all("#task", HTMLTextAreaElement).forEach(bindTask);
all("form[role=search] select", HTMLSelectElement).forEach((select) => {
  // By keyboard, each arrow key changes the value, and Find sends it.
  select.addEventListener("pointerdown", () => select.addEventListener("change", () => select.form?.requestSubmit(), { once: true }));
});
