// Searches an exported site. `entries.js` has put its claims and pages into `window.entries`.

/** @typedef {{file: string, text: string, kind: string, about: string, body: string}} Entry */

const MAX_RESULTS = 200;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {Entry} entry */
function row({ file, text, kind, about }) {
  const link = element("a", "text", text);
  link.setAttribute("href", file);
  return element("li", "", link, element("div", "meta", element("span", "badge plain", kind), element("code", "name", about)));
}

function bindSearch() {
  /** @type {Entry[]} */
  const entries = Reflect.get(window, "entries");
  const texts = entries.map(({ text, kind, about, body }) => [text, kind, about, body].join("\n").toLowerCase());
  const input = document.querySelector("input");
  document.getElementById("search")?.removeAttribute("hidden");
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input?.focus();
  });
  input?.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? entries.filter((_, position) => words.every((word) => texts[position].includes(word))) : [];
    const cut = found.length > MAX_RESULTS ? ` The first ${MAX_RESULTS} are shown.` : "";
    document.getElementById("count")?.replaceChildren(words.length ? `${found.length} found.${cut}` : "");
    document.getElementById("results")?.replaceChildren(...found.slice(0, MAX_RESULTS).map(row));
    document.getElementById("all")?.toggleAttribute("hidden", words.length > 0);
  });
}

bindSearch();
