// The lanes of an episode in simulated time.

const LANE_HEIGHT = 40;
const LANE_NAME_WIDTH = 116;
const SHAPES = {
  user: ["user's message", "M-5-5h10v10h-10z"],
  world: ["event", "M0-6L6 5H-6z"],
  model: ["model request", "M-7-3h14v6h-14z"],
  read: ["other call", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"],
  write: ["write", "M0-6.5L6.5 0L0 6.5L-6.5 0z"],
  error: ["error", "M-4.5-4.5L4.5 4.5M-4.5 4.5L4.5-4.5"],
  fault: ["injected fault", "M2-7L-5 1.5h4L-2 7L5-1.5H1z"],
  notified: ["notification", "M-4-3L0 3L4-3"],
  background: ["background event", "M0-3v6"],
};

function shapeOf(step) {
  if (step.quiet) return "background";
  if (step.error) return step.injected_fault ? "fault" : "error";
  if (step.type === "event") return step.kind === "user" ? "user" : "world";
  if (step.type === "tool") return step.write ? "write" : "read";
  return step.type === "model" ? "model" : "notified";
}

const glyph = (shape) => svg(`path.glyph.is-${shape}`, { d: SHAPES[shape][1] });

/** Places times on the page in proportion, but cuts short the long waits, which would squeeze all else together. */
function timeScale({ trace, steps }, width) {
  const busy = trace.model_calls.map((call) => [call.time, Math.min(call.time + call.sim_seconds, trace.end_time)]);
  const moments = [trace.start_time, trace.end_time, ...busy.flat(), ...steps.filter((step) => !step.quiet).map((step) => step.time)];
  const times = [...new Set(moments)].sort((one, other) => one - other);
  const gaps = times.slice(1).map((to, position) => ({ from: times[position], to, length: to - times[position] }));
  for (const gap of gaps) gap.isIdle = !busy.some(([start, end]) => start <= gap.from && gap.to <= end);
  const longestWait = Math.max(2, sum(gaps.filter((gap) => !gap.isIdle).map((gap) => gap.length)) / 4);
  const drawn = (gap) => (gap.isIdle && gap.length > 3 * longestWait ? longestWait : gap.length);
  const unit = width / (sum(gaps.map(drawn)) || 1);
  let left = LANE_NAME_WIDTH;
  for (const gap of gaps) {
    Object.assign(gap, { left, width: drawn(gap) * unit, isCut: drawn(gap) < gap.length });
    left += gap.width;
  }
  const x = (time) => {
    const gap = gaps.find((each) => time <= each.to);
    return gap ? gap.left + (gap.width * (time - gap.from)) / gap.length : left;
  };
  return { x, times, cuts: gaps.filter((gap) => gap.isCut) };
}

function timeAxis(episode, { x, times, cuts }, height) {
  let previous = -Infinity;
  const ticks = times.filter((time) => x(time) - previous >= 64 && (previous = x(time)));
  return [
    cuts.map((gap) => [
      svg("rect.wait", { x: gap.left, width: gap.width, y: 0, height }),
      gap.width > 84 && svg("text.small", { x: gap.left + gap.width / 2, y: 13, "text-anchor": "middle" }, `⋯ ${seconds(gap.length)} ⋯`),
    ]),
    ticks.map((time) => [
      svg("line.grid", { x1: x(time), x2: x(time), y1: 0, y2: height + 4 }),
      svg("text.small", { x: x(time), y: height + 18, "text-anchor": "middle" }, elapsed(episode, time)),
    ]),
  ];
}

/** A panel's task is drawn as the parts of its copies. */
function drawnTasks({ delegations }) {
  const panelTasks = new Set(delegations.filter((task) => task.copy_number).map((task) => task.parent));
  return delegations.filter((task) => !panelTasks.has(task.id));
}

function delegationSpans({ trace }, x, y) {
  return drawnTasks(trace).filter((each) => each.start_time !== null).map((each) => {
    const [left, right] = [x(each.start_time), x(each.end_time ?? trace.end_time)];
    const [from, to] = [y(each.caller), y(laneName(each.node, each.copy_number))];
    return [
      svg("rect.task", { x: left, width: Math.max(right - left, 2), y: to - 13, height: 26, rx: 5 }),
      svg("line.handover", { x1: left, x2: left, y1: from, y2: to }),
      each.end_time !== null && svg("line.handover.back", { x1: right, x2: right, y1: from, y2: to }),
    ];
  });
}

function handoffLines({ trace }, x, y) {
  return (trace.handoffs ?? []).map((each) => svg("line.handover", { x1: x(each.time), x2: x(each.time), y1: y(each.caller), y2: y(each.node) }));
}

function timelineMarks(episode, item, x, y) {
  const crowd = new Map();
  const mark = (step) => {
    const [left, middle, shape] = [x(step.time), y(laneOf(step)), shapeOf(step)];
    const title = svg("title", `${elapsed(episode, step.time)}: ${[step.tool, SHAPES[shape][0], step.number].filter(Boolean).join(", ")}`);
    const target = { href: link("episode", episode.id, "timeline", step.sequence), tabindex: -1 };
    if (shape === "model") {
      const width = Math.max(x(step.time + step.sim_seconds) - left - 2, 2);
      return svg("a", target, title, svg("rect.glyph.is-model", { x: left + 1, y: middle - 4, width, height: 8, rx: 2 }));
    }
    // Steps at one moment in one lane fan out, so that each can be seen.
    const place = `${Math.round(left / 6)} ${middle}`;
    const isCall = !step.quiet && shape !== "notified";
    const before = isCall ? (crowd.get(place) ?? 0) : Number(!step.quiet);
    if (isCall) crowd.set(place, before + 1);
    const transform = `translate(${left + 11 * Math.min(Math.floor(before / 3), 3)} ${middle + [0, -12, 12][before % 3]})`;
    const isBlamed = decidingCalls(episode).includes(step.sequence);
    const ring = (isBlamed || item === String(step.sequence)) && svg(isBlamed ? "circle.ring.bad" : "circle.ring", { r: 11 });
    return svg("a", target, title, svg("g", { transform }, svg("circle.reach", { r: 7 }), ring, glyph(shape)));
  };
  const drawn = episode.steps.filter((step) => !(step.quiet && step.type === "notification"));
  const isBelow = (step) => step.type === "model" || step.quiet;
  return [...drawn.filter(isBelow), ...drawn.filter((step) => !isBelow(step))].map(mark);
}

function timeline(episode, item) {
  const { trace, steps } = episode;
  const lanes = [...new Set(["the user", "the world", trace.team?.entry ?? "main", ...steps.map(laneOf), ...[...drawnTasks(trace), ...(trace.handoffs ?? [])].map((each) => laneName(each.node, each.copy_number))])];
  const width = Math.min(Math.max(drawingWidth(), trace.model_calls.length * 16), 8000);
  const height = lanes.length * LANE_HEIGHT;
  const scale = timeScale(episode, width - LANE_NAME_WIDTH - 36);
  const y = (lane) => (lanes.indexOf(lane) + 0.5) * LANE_HEIGHT;
  const picture = svg("svg.timeline", { width, height: height + 26, role: "img", "aria-label": "The steps below, in a lane for each actor" },
    timeAxis(episode, scale, height),
    lanes.map((lane) => [
      svg("line.lane", { x1: LANE_NAME_WIDTH - 12, x2: width - 16, y1: y(lane), y2: y(lane) }),
      svg("text", { x: 0, y: y(lane) + 4 }, cut(lane, 14), svg("title", lane)),
    ]),
    delegationSpans(episode, scale.x, y),
    handoffLines(episode, scale.x, y),
    timelineMarks(episode, item, scale.x, y));
  const used = new Set(steps.map(shapeOf));
  const key = (content, label) => html("span", svg("svg.key", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }, content), label);
  return html("div.card", html("div.scrolls", picture), html("div.legend",
    Object.keys(SHAPES).filter((shape) => used.has(shape)).map((shape) => key(glyph(shape), SHAPES[shape][0])),
    trace.delegations.length > 0 && key(svg("rect.task", { x: -8, y: -6, width: 16, height: 12, rx: 3 }), "delegated task"),
    Boolean(trace.handoffs) && key(svg("line.handover", { x1: 0, x2: 0, y1: -7, y2: 7 }), "handoff"),
    decidingCalls(episode).length > 0 && key(svg("circle.ring.bad", { r: 6 }), "where it failed"),
    scale.cuts.length > 0 && key(svg("rect.wait", { x: -8, y: -7, width: 16, height: 14 }), "wait, not to scale")));
}
