// What can be read in the picture, as the browser has drawn it.

/**
 * @typedef {object} Reading
 * @property {number} boxes
 * @property {number} inSight the boxes that are wholly on screen
 * @property {number[]} names the different sizes of the names on screen, in pixels
 * @property {number | null} smallest the size of the smallest text on screen
 */

/** Replaces the page's embed with a default one. @type {(text: string) => void} */
export function embed(text) {
  const element = document.createElement("heat-scope");
  element.append(Object.assign(document.createElement("script"), { type: "text/yaml", text }));
  document.body.replaceChildren(element);
}

/** Many parameters are listed in HTML. @type {(table: Element) => Reading} */
function readTable(table) {
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  const rows = [...table.querySelectorAll("tbody tr")].slice(0, 20);
  const smallest = Math.min(...rows.flatMap((row) => [...row.querySelectorAll("*")].map(size)));
  return { boxes: rows.length, inSight: rows.length, names: [...new Set(rows.map((row) => size(row.firstElementChild)))], smallest };
}

/** @type {() => Reading} */
export function read() {
  const scope = document.querySelector("heat-scope")?.shadowRoot ?? document;
  const table = scope.querySelector(".picture table");
  if (table) return readTable(table);
  const viewport = scope.querySelector(".p-viewport");
  const pane = viewport.getBoundingClientRect();
  const meets = (box) => box.width > 0 && box.right > pane.left && box.left < pane.right && box.bottom > pane.top && box.top < pane.bottom;
  const holds = (box) => box.left >= pane.left && box.right <= pane.right && box.top >= pane.top && box.bottom <= pane.bottom;
  const size = (text) => Math.floor(100 * parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a) / 100;
  const texts = [...viewport.querySelectorAll(".p-world text")].filter((text) => meets(text.getBoundingClientRect()));
  const boxes = [...viewport.querySelectorAll(".p-node:not(.p-junction)")];
  return {
    boxes: boxes.length,
    inSight: boxes.filter((box) => holds(box.getBoundingClientRect())).length,
    names: [...new Set(texts.filter((text) => text.matches(":not(.p-heading) > :is(.p-title, .p-large)")).map(size))],
    smallest: texts.length ? Math.min(...texts.map(size)) : null,
  };
}
