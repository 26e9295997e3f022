// Keys, focus and a few small conveniences. The markup says what it wants through data- attributes.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const shown = (element) => element.getClientRects().length > 0;

function focusNext(elements, current, step) {
  const index = elements.indexOf(current);
  elements[index < 0 ? 0 : Math.max(0, Math.min(elements.length - 1, index + step))]?.focus();
}

// A key presses the control that names it in aria-keyshortcuts: in the focused row if it has one, else on the page.
function press(key, target) {
  const row = target.closest("[data-row]");
  const controls = all(`[aria-keyshortcuts="${CSS.escape(key)}"]`, document.querySelector("dialog[open]") ?? document);
  const usable = controls.filter((control) => shown(control) && !control.disabled);
  const inRow = (control) => control.closest("[data-row]");
  const control = usable.find((each) => row && inRow(each) === row) ?? usable.findLast((each) => !inRow(each));
  control?.focus({ preventScroll: true });
  if (control && !control.matches("input:not([type=checkbox]), select")) control.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key?.toLowerCase();
  if (!key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const search = target.closest(".search");
  const typing = target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
  if (key === "escape") {
    all(".menu[open]").forEach((menu) => (menu.open = false));
    if (search || target.matches("[aria-keyshortcuts]:is(input, select)")) document.querySelector("main").focus();
  } else if (search && (key === "arrowdown" || key === "arrowup")) {
    event.preventDefault();
    focusNext(all("input, a", search), target, key === "arrowdown" ? 1 : -1);
  } else if (!typing && (key === "j" || key === "k")) {
    const links = all("[data-row]").map((row) => row.querySelector("a, button"));
    focusNext(links, target.closest("[data-row]")?.querySelector("a, button"), key === "j" ? 1 : -1);
  } else if (!typing && !event.repeat && press(key, target)) {
    event.preventDefault();
  }
});

document.addEventListener("click", ({ target }) => {
  all(".menu[open]").forEach((menu) => (menu.open = menu.contains(target)));
  const control = target.closest("button, input");
  if (!control) return;
  const { dataset } = control;
  if ("opens" in dataset) document.getElementById(dataset.opens).showModal();
  if ("closes" in dataset) control.closest("dialog")?.close();
  if ("dismisses" in dataset) control.closest(".toast").remove();
  if ("selectsAll" in dataset) all("[name=claims]", control.form).forEach((box) => (box.checked = control.checked));
  if ("copies" in dataset) {
    const field = document.getElementById(dataset.copies);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (control.textContent = "Copied"));
  }
  if ("addsSeed" in dataset) {
    const seeds = document.getElementById("id_seeds");
    seeds.value = `${seeds.value.trim()}\n${dataset.addsSeed}`.trim();
    seeds.scrollTop = seeds.scrollHeight;
    (control.nextElementSibling ?? control.previousElementSibling ?? seeds).focus();
    control.remove();
  }
  if ("switchesTheme" in dataset) {
    const root = document.documentElement.dataset;
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
    document.cookie = `theme=${root.theme}; path=/; max-age=31536000; samesite=lax`;
  }
});

// Files can be dropped anywhere on a .drop area.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    const area = event.target.closest?.(".drop");
    if (!area) return;
    event.preventDefault();
    area.classList.toggle("over", name === "dragover");
    if (name === "drop") area.querySelector("input").files = event.dataTransfer.files;
  });
}

// htmx gives focus back to an element that keeps its id. Where that is gone, focus goes to the nearest thing that lasts.
let trail = [];
document.addEventListener("focusin", ({ target }) => {
  if (target.closest("#toast, dialog")) return;
  trail = [];
  for (let element = target.closest("[id]"); element; element = element.parentElement.closest("[id]")) trail.push(element.id);
});
document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("button, input, dialog")) trail = [];
});

function refocus() {
  if (document.activeElement !== document.body) return;
  const element = trail.map((id) => document.getElementById(id)).find((each) => each && shown(each) && !each.disabled);
  if (element?.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
}

new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.id === "dialog")) document.querySelector("#dialog dialog")?.showModal();
  refocus();
}).observe(document.body, { childList: true, subtree: true });

// Polls rest while the tab is hidden, and a list never changes under the pointer or the focus.
const polls = (element) => element.getAttribute("hx-trigger")?.startsWith("every");
document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt } = event.detail;
  if (polls(elt) && (document.hidden || elt.querySelector("[data-row]:is(:hover, :focus-within)"))) event.preventDefault();
});

for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail }) => {
    if (polls(detail.elt)) return;
    document.getElementById("toast").replaceChildren(document.getElementById("failure").content.cloneNode(true));
  });
}

// On a phone, the navigation and the graph scroll sideways, and start with what matters in the middle.
for (const element of all(".side [aria-current], .tabs [aria-current], .graph")) {
  const [inner, outer] = [element, element.parentElement].map((each) => each.getBoundingClientRect());
  element.parentElement.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}
