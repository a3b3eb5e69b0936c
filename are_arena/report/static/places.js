// Where the reader was on each page of the history, so that Back, Forward and a reload return there.

/** A browser may refuse storage to a local file. The report then works without remembering. */
function stored(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem("are-arena " + key, JSON.stringify(value));
    return JSON.parse(window[storage].getItem("are-arena " + key));
  } catch {
    return null;
  }
}

/** Name the current entry of the history. Two visits to one address have a place each. */
function historyEntry() {
  if (!history.state) history.replaceState(`${Date.now()} ${Math.random()}`, "");
  return history.state;
}

/** A view is built anew each time, so an element is known by its position among its ancestors' children. */
const pathOf = (element) => (element.parentElement ? [...pathOf(element.parentElement), [...element.parentElement.children].indexOf(element)] : []);
const elementAt = (path) => path.reduce((parent, position) => parent?.children[position], document.documentElement);

let selected = null;

function savePlace(entry) {
  const states = (selector, property) => [...document.querySelectorAll(selector)].map((each) => [pathOf(each), each[property]]);
  stored("sessionStorage", entry, {
    scroll: scrollY,
    selected: selected?.checkVisibility() ? pathOf(selected) : null,
    boxes: states("main input[type=checkbox]", "checked"),
    folds: states("main details", "open"),
  });
}

/** Returns whether the entry had been visited before. */
function restorePlace(entry) {
  const place = stored("sessionStorage", entry);
  if (!place) return false;
  for (const [path, isChecked] of place.boxes) {
    if (elementAt(path)?.checked === !isChecked) elementAt(path).click();
  }
  for (const [path, isOpen] of place.folds) {
    const details = elementAt(path);
    if (details?.open !== !isOpen) continue;
    details.open = isOpen;
    // The browser sends this later, and a fold's content is needed now: the next folds may be inside it.
    details.dispatchEvent(new Event("toggle"));
  }
  ((place.selected && elementAt(place.selected)) ?? document.querySelector("main")).focus({ preventScroll: true });
  scrollTo(0, place.scroll);
  return true;
}

history.scrollRestoration = "manual";
// Safari gives no focus to a link that is clicked.
for (const type of ["focusin", "click"]) {
  addEventListener(type, (event) => { selected = event.target.closest?.("main :is(a, summary)") ?? selected; });
}
