// Pointing and dragging in a figure. A gesture only types into the fields that the figure names, as a user could.

import { nearest, placeOf, pointsOf, readOff, typedAt } from "./picture.js";

/**
 * @import { Frame, Picture, Point, Typing } from "./picture.js"
 * @typedef {{frame: number, axis: "x" | "y", at: number, field: string, typing: Typing | null}} Handle
 * @typedef {{lines?: string[] | null, span?: string[], typing?: Typing, pixels?: {at: number[], name: string, value: string}[][], link?: string}} Pointing
 * @typedef {{element: HTMLElement, source: string, picture: Picture, pointing: Pointing, points: Point[], cursor: number}} Plot
 * @typedef {{across: number, down: number}} Spot
 */

/** A shorter drag is a click, in pixels. */
const LEAST_DRAG = 4;
/** @type {WeakMap<Element, Plot>} */
const plots = new WeakMap();
/** @type {{plot: Plot, start: Spot, from: number[], handle: HTMLElement | null, hasMoved: boolean} | null} */
let drag = null;
/** Whether the figure that has the focus got it from the keyboard. */
let isByKeys = false;

export const isDragging = () => drag !== null;

/** @param {EventTarget | null} target */
function plotAt(target) {
  const element = target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(".plot")) : null;
  if (!element) return null;
  const source = element.dataset.picture ?? "";
  if (plots.get(element)?.source !== source) {
    const picture = JSON.parse(source);
    plots.set(element, { element, source, picture, pointing: {}, points: pointsOf(picture), cursor: -1 });
  }
  return Object.assign(/** @type {Plot} */ (plots.get(element)), {
    pointing: JSON.parse(element.dataset.pointing ?? "{}"),
  });
}

/** @type {(plot: Plot, event: PointerEvent) => Spot} */
function spotOf({ element, picture }, { clientX, clientY }) {
  const box = element.getBoundingClientRect();
  return {
    across: ((clientX - box.left) / box.width) * picture.width,
    down: ((clientY - box.top) / box.height) * picture.height,
  };
}

/**
 * Puts an element over the picture. A side of no length keeps the size that its style gives it.
 * @param {Plot} plot
 * @param {HTMLElement} element
 * @param {number[]} sides Left, top, width and height.
 */
function put({ picture }, element, [left, top, width, height]) {
  /** @type {(length: number, whole: number) => string} */
  const share = (length, whole) => `${(100 * length) / whole}%`;
  const size = { width: width ? share(width, picture.width) : "", height: height ? share(height, picture.height) : "" };
  Object.assign(element.style, { left: share(left, picture.width), top: share(top, picture.height) }, size);
}

/** @type {(plot: Plot, classes: string) => HTMLElement} */
function overlay({ element }, classes) {
  const found = /** @type {HTMLElement | null} */ (element.querySelector(`[class="${classes}"]`));
  return found ?? element.appendChild(Object.assign(document.createElement("i"), { className: classes }));
}

/** @type {(plot: Plot) => number[]} */
const column = ({ picture: { frames } }) => [frames[0].top, frames[frames.length - 1].bottom - frames[0].top];

/** @type {(frame: Frame, along: "x" | "y", place: number) => number} */
const within = (frame, along, place) =>
  along === "x"
    ? Math.min(frame.right, Math.max(frame.left, place))
    : Math.min(frame.bottom, Math.max(frame.top, place));

/** @type {(plot: Plot, element: HTMLElement, spot?: Spot) => {handle: Handle, frame: Frame, place: number}} */
function placeHandle(plot, element, spot) {
  const /** @type {Handle} */ handle = JSON.parse(element.dataset.handle ?? "");
  const [frame, [top, height]] = [plot.picture.frames[handle.frame], column(plot)];
  const own = placeOf(frame, handle.axis, handle.at);
  const place = within(frame, handle.axis, spot ? (handle.axis === "x" ? spot.across : spot.down) : own || 0);
  put(plot, element, handle.axis === "x" ? [place, top, 0, height] : [frame.left, place, frame.right - frame.left, 0]);
  element.hidden = !spot && place !== own && !element.classList.contains("range");
  return { handle, frame, place };
}

/** Puts each handle where its value is. */
export function layOut() {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".handle"))) {
    placeHandle(/** @type {Plot} */ (plotAt(element)), element);
  }
}

/** @type {(id: string, text: string | number) => HTMLInputElement} */
function type(id, text) {
  const field = /** @type {HTMLInputElement} */ (document.getElementById(id));
  field.value = String(text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return field;
}

/** @type {(plot: Plot, text: string) => void} */
function say({ element }, text) {
  /** @type {Element} */ (element.nextElementSibling).textContent = text;
}

/** @type {(plot: Plot, across: number) => number | string} */
function lineAt({ points }, across) {
  const later = points.find((point) => point.across >= across) ?? points.at(-1);
  const earlier = points.findLast((point) => point.across < across);
  if (!later?.line || !earlier?.line || later === earlier) return later?.line ?? "";
  // Between the points of a thinned curve lie rows that are not drawn.
  return Math.ceil(
    earlier.line + ((across - earlier.across) / (later.across - earlier.across)) * (later.line - earlier.line),
  );
}

/** @type {(plot: Plot, point: Point | undefined, isPicked: boolean) => void} */
function pointAt(plot, point, isPicked) {
  if (!point) return;
  put(plot, overlay(plot, isPicked ? "spot picked" : "spot"), [point.across, point.down, 0, 0]);
  say(plot, readOff(point, plot.points));
  if (!isPicked || !point.line) return;
  plot.element.querySelector(".chosen")?.remove();
  plot.pointing.lines?.forEach((id, side) => type(id, side === 0 ? Number(point.line) : ""));
}

/** @type {(plot: Plot, spot: Spot, isPicked: boolean) => void} */
function pointNear(plot, { across, down }, isPicked) {
  const { pixels, link } = plot.pointing;
  if (!pixels)
    return pointAt(
      plot,
      nearest(plot.points, (own) => Math.hypot(own.across - across, own.down - down)),
      isPicked,
    );
  const placed = plot.picture.frames.flatMap((frame, index) =>
    (pixels[index] ?? []).map(({ at, name, value }) => ({
      value,
      name,
      across: placeOf(frame, "x", at[0]),
      down: placeOf(frame, "y", at[1]),
    })),
  );
  const pixel = nearest(placed, (own) => Math.hypot(own.across - across, own.down - down));
  if (!pixel) return;
  put(plot, overlay(plot, "spot"), [pixel.across, pixel.down, 0, 0]);
  say(plot, `${pixel.name}: ${pixel.value}`);
  if (isPicked) location.hash = `${link}&record=${encodeURIComponent(pixel.name)}`;
}

/** @type {(plot: Plot, start: Spot, end: Spot) => void} */
function choose(plot, start, end) {
  const [frame, { lines, span, typing }, [top, height]] = [plot.picture.frames[0], plot.pointing, column(plot)];
  const [left, right] = [start, end].map((spot) => within(frame, "x", spot.across)).sort((a, b) => a - b);
  put(plot, overlay(plot, "chosen"), [left, top, right - left, height]);
  plot.element.querySelector(".picked")?.remove();
  const isInside = (/** @type {Point} */ point) => left <= point.across && point.across <= right;
  const inside = plot.points.filter(isInside).map((point) => Number(point.line));
  const [first, last] = [Math.min(...inside), Math.max(...inside)];
  // On a loop the lines between them would take in points that were not chosen.
  const isRun =
    first > 0 &&
    first <= last &&
    plot.points.every((own) => isInside(own) || Number(own.line) < first || Number(own.line) > last);
  lines?.forEach((id, side) => type(id, isRun ? [first, last][side] : ""));
  if (!typing) return;
  const ends = [left, right].map((place) => Number(typedAt(frame, "x", place, typing))).sort((a, b) => a - b);
  span?.forEach((id, side) => type(id, ends[side]));
}

document.addEventListener("pointerdown", (event) => {
  const plot = plotAt(event.target);
  if (!plot || event.button !== 0) return;
  const handle = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest(".handle"));
  drag = { plot, start: spotOf(plot, event), from: [event.clientX, event.clientY], handle, hasMoved: false };
  plot.element.setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", (event) => {
  const plot = drag?.plot ?? plotAt(event.target);
  if (!plot) return;
  const spot = spotOf(plot, event);
  if (drag) drag.hasMoved ||= Math.hypot(event.clientX - drag.from[0], event.clientY - drag.from[1]) >= LEAST_DRAG;
  if (!drag?.hasMoved) return pointNear(plot, spot, false);
  if (!drag.handle) return plot.pointing.pixels ? undefined : choose(plot, drag.start, spot);
  const { handle, frame, place } = placeHandle(plot, drag.handle, spot);
  say(
    plot,
    `${drag.handle.title}: ${handle.typing ? typedAt(frame, handle.axis, place, handle.typing) : `line ${lineAt(plot, place)}`}`,
  );
});

document.addEventListener("pointerup", (event) => {
  if (!drag) return;
  const { plot, handle: element, hasMoved, start } = drag;
  drag = null;
  if (!hasMoved) return pointNear(plot, start, true);
  if (!element) return;
  const { handle, frame, place } = placeHandle(plot, element, spotOf(plot, event));
  const form = /** @type {HTMLInputElement} */ (document.getElementById(handle.field)).form;
  // Its other fields may hold a span that was chosen and never used.
  form?.reset();
  type(handle.field, handle.typing ? typedAt(frame, handle.axis, place, handle.typing) : lineAt(plot, place));
  form?.requestSubmit();
});

document.addEventListener("pointercancel", () => {
  drag = null;
  layOut();
});

document.addEventListener(
  "keydown",
  (event) => {
    const plot = plotAt(event.target);
    if (!plot) return;
    const points = plot.points.filter((point) => point.frame === plot.picture.frames[0]);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // After a click the arrows still turn the page. They go through the points once the figure was reached by the keyboard.
    if (step && isByKeys) {
      plot.cursor = Math.min(points.length - 1, Math.max(0, plot.cursor + step * (event.shiftKey ? 10 : 1)));
      pointAt(plot, points[plot.cursor], false);
    } else if (event.key === "Enter") {
      pointAt(plot, points[plot.cursor], true);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      /** @type {HTMLElement | null | undefined} */ (
        plot.element.parentElement?.querySelector("[data-key=Delete]")
      )?.click();
    } else {
      return;
    }
    event.preventDefault();
  },
  true,
);

document.addEventListener("focusin", ({ target }) => {
  if (plotAt(target)) isByKeys = !drag;
});
