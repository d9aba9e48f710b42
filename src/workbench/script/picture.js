// A figure's description, as anura gives it: between places in the picture and the data that were drawn there.

/**
 * @typedef {{title: string, from: number, to: number, log: boolean, shown: {unit: string, factor: number, offset: number}}} Axis
 * @typedef {{x: (number | null)[], y: (number | null)[], line: (number | null)[] | null, style: string, column: string}} Trace
 * @typedef {{left: number, right: number, top: number, bottom: number, x: Axis, y: Axis, traces: Trace[]}} Frame
 * @typedef {{width: number, height: number, frames: Frame[]}} Picture
 * @typedef {{frame: Frame, x: number, y: number, line: number | null, across: number, down: number}} Point
 * @typedef {{zero: number, factor: number}} Typing
 */

/** @type {(axis: Axis) => (value: number) => number} */
const scaled = (axis) => (axis.log ? Math.log10 : Number);

/** @type {(frame: Frame, along: "x" | "y") => number[]} */
const edges = (frame, along) => (along === "x" ? [frame.left, frame.right] : [frame.bottom, frame.top]);

/**
 * Where in the picture a value in SI lies.
 * @param {Frame} frame
 * @param {"x" | "y"} along
 * @param {number} value
 */
export function placeOf(frame, along, value) {
  const [[start, end], [from, to, own]] = [
    edges(frame, along),
    [frame[along].from, frame[along].to, value].map(scaled(frame[along])),
  ];
  return start + ((own - from) / (to - from)) * (end - start);
}

/**
 * @param {Frame} frame
 * @param {"x" | "y"} along
 * @param {number} place
 */
export function valueAt(frame, along, place) {
  const [[start, end], [from, to]] = [
    edges(frame, along),
    [frame[along].from, frame[along].to].map(scaled(frame[along])),
  ];
  const own = from + ((place - start) / (end - start)) * (to - from);
  return frame[along].log ? 10 ** own : own;
}

/**
 * The number to type for a place, with as many digits as the eye can set.
 * @param {Frame} frame
 * @param {"x" | "y"} along
 * @param {number} place
 * @param {Typing} typing
 */
export function typedAt(frame, along, place, { zero, factor }) {
  /** About a pixel on the screen. */
  const STEP = 8;
  const [own, next] = [place, place + STEP].map((at) => (valueAt(frame, along, at) - zero) / factor);
  const digits = Math.ceil(Math.log10(Math.abs(own / (next - own))) + 0.5);
  return String(Number(own.toPrecision(Math.min(15, Math.max(2, digits || 2)))));
}

/**
 * The points within the frames, from left to right. Where some come from lines of a file, only those. A line that is
 * drawn through dots is a fit, and no reading of the file.
 * @param {Picture} picture
 */
export function pointsOf(picture) {
  /** @type {Point[]} */
  const points = [];
  for (const frame of picture.frames) {
    const hasDots = frame.traces.some(
      (trace) => trace.line && ["points", "triangles"].includes(trace.style) && trace.column,
    );
    const dotted = frame.traces.filter((trace) => !["line", "dashed"].includes(trace.style));
    const isFit = (/** @type {Trace} */ trace) =>
      hasDots && !dotted.some((own) => own.column === trace.column) && !dotted.includes(trace);
    for (const trace of frame.traces.filter((own) => !isFit(own))) {
      trace.x.forEach((x, index) => {
        const y = trace.y[index];
        if (x === null || y === null) return;
        const [across, down] = [placeOf(frame, "x", x), placeOf(frame, "y", y)];
        const isInside =
          frame.left - 1 <= across && across <= frame.right + 1 && frame.top - 1 <= down && down <= frame.bottom + 1;
        if (isInside) points.push({ frame, x, y, line: trace.line?.[index] ?? null, across, down });
      });
    }
  }
  const traced = points.filter((point) => point.line);
  return (traced.length > 0 ? traced : points).sort((a, b) => a.across - b.across);
}

/**
 * @template T
 * @param {T[]} all
 * @param {(own: T) => number} distance
 */
export function nearest(all, distance) {
  return all.reduce(
    (best, own) => (best === undefined || distance(own) < distance(best) ? own : best),
    /** @type {T | undefined} */ (undefined),
  );
}

/**
 * A point in words, with what the other frames show for its line.
 * @param {Point} point
 * @param {Point[]} all
 */
export function readOff(point, all) {
  /** @type {(axis: Axis, value: number) => string[]} */
  const said = ({ title, shown }, value) => {
    const number = Number(((value - shown.offset) / shown.factor).toPrecision(5));
    return title ? [`${title.replace(` (${shown.unit})`, "")} ${number} ${shown.unit}`.trim()] : [];
  };
  const others = all.filter((own) => point.line && own.line === point.line && own.frame !== point.frame);
  // Where a frame has two points for the line, as for G′ and G″, neither is known to go with this one.
  const sure = others.filter((own) => others.every((other) => other.frame !== own.frame || other.y === own.y));
  const frames = [point, ...new Map(sure.map((own) => [own.frame, own])).values()].sort(
    (a, b) => a.frame.top - b.frame.top,
  );
  const parts = [...said(point.frame.x, point.x), ...frames.flatMap((own) => said(own.frame.y, own.y))];
  return (point.line ? [`Line ${point.line}`, ...parts] : parts).join(" · ");
}
