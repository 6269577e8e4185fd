// Builds elements. Text only ever becomes text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} color */
export function dot(color) {
  const element = make("span", { className: "dot" });
  element.style.backgroundColor = color;
  return element;
}

/**
 * Leaves equal text alone, so that it can be selected and is not read out again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Gives `parent` a child for each item. Only those whose item has changed are built again, so the others keep the
 * focus and any click in progress.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} build
 */
export function sync(parent, items, build) {
  items.forEach((item, index) => {
    const source = JSON.stringify(item);
    const old = parent.children[index];
    if (old && builtFrom.get(old) === source) return;
    const hadFocus = old === document.activeElement;
    const element = build(item);
    builtFrom.set(element, source);
    if (old) old.replaceWith(element);
    else parent.append(element);
    if (hadFocus) element.focus({ preventScroll: true });
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
}

/**
 * Sizes a canvas for the screen's density, and returns a cleared context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function sharpContext(canvas, width, height) {
  const [columns, rows] = [width, height].map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
  if (canvas.width !== columns || canvas.height !== rows)
    Object.assign(canvas, { width: columns, height: rows });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Any plain data as a line of text.
 * @param {unknown} value
 */
export function words(value) {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/**
 * Whether a key press is free to be a shortcut.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const isTyping =
    event.target instanceof Element && event.target.closest("input:not([type=range]), select, dialog");
  return !(isTyping || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
