// Setting the calls of two episodes against each other, and finding the difference that decided the verdict.

const LARGEST_ALIGNMENT = 1e6;
const ENDINGS = { agent_error: "crashed", budget: "ran into a limit", failed: "did not meet the rubric" };

function canonical(value) {
  if (Array.isArray(value)) return value.map(canonical);
  if (value === null || typeof value !== "object") return value;
  return Object.keys(value).sort().map((key) => [key, canonical(value[key])]);
}

const valueKey = (value) => JSON.stringify(canonical(value ?? null));

/** The names of the arguments in which two calls differ. A call that failed lacks the defaults, which is no difference. */
function differingArguments(one, other) {
  const names = [...new Set([...Object.keys(one.arguments), ...Object.keys(other.arguments)])];
  const isKnown = (name) => [one, other].every((call) => !call.error || Object.hasOwn(call.arguments, name));
  return names.filter((name) => isKnown(name) && valueKey(one.arguments[name]) !== valueKey(other.arguments[name]));
}

/** The call that an episode made for an expected action, or else its failed try at it. */
function callFor(episode, eventId) {
  const { trace, failure, oracle, lostAt } = episode;
  const made = failure?.kind === "unmatched" && failure.expected_event === eventId ? failure.closest_call
    : oracle?.actions.find((action) => action.id === eventId)?.step ?? new Map(Object.entries(trace.verdict?.matches ?? {})).get(eventId);
  const step = episode.stepAt.get(made ?? [...lostAt.values()].find((lost) => lost.expected_event === eventId)?.call);
  return step?.type === "tool" ? step : null;
}

/** Where an episode's verdict was decided: its `own` call, the `rival` episode's for the same purpose, and why in words. */
function decidingDifference(episode, rival) {
  const { failure, trace } = episode;
  if (!failure) {
    const number = trace.scoring === "rubric" && trace.review?.decisions.find((each) => !each.passed)?.first_wrong_step;
    const own = number ? episode.stepAt.get(trace.tool_calls[number - 1]?.sequence) : null;
    return { own, reason: own ? "first went wrong here, as the rubric's judge sees it" : ENDINGS[trace.status] ?? `ended as ${words(trace.status)}` };
  }
  const eventId = failure.expected_event;
  const calls = eventId === null ? {} : { own: callFor(episode, eventId), rival: callFor(rival, eventId) };
  if (failure.kind === "unmatched" && calls.own) {
    return { ...calls, isTimed: failure.misses.some((miss) => miss.kind === "timing" || miss.kind === "order"), reason: `was rejected here: ${failure.misses.map((miss) => miss.message).join("; ")}` };
  }
  if (eventId === null) return { own: episode.stepAt.get(failure.closest_call), reason: "made a write that was not expected" };
  const action = episode.oracle?.actions.find((each) => each.id === eventId);
  if (action && action.kind !== "oracle") {
    return { own: closingOf(episode, failure.turn), rival: closingOf(rival, failure.turn), isTimed: true, reason: `ended the turn before the scenario's event ${action.tool}` };
  }
  const isSameFault = (call) => call.injected_fault && call.tool === calls.own.tool && !differingArguments(call, calls.own).length;
  if (calls.own?.injected_fault && calls.rival && !calls.rival.error && rival.trace.tool_calls.some(isSameFault)) {
    return { rival: calls.rival, reason: "lost this write to an injected fault. Both met that fault, and only the other got past it" };
  }
  if (calls.own?.error) return { ...calls, reason: calls.own.injected_fault ? "lost this write to an injected fault" : "tried this write, and it failed" };
  if (calls.rival) return { rival: calls.rival, reason: "never made this write" };
  return { reason: `ended without the expected ${action?.tool ?? "write"}` };
}

/** Pairs of calls in the order of both lists, with null where one has no counterpart. `anchor` is a pair that must stand. */
function align(lists, purposes, anchor) {
  const [left, right] = lists;
  const places = anchor.map((call, side) => lists[side].indexOf(call));
  if (places.every((place) => place >= 0)) {
    const part = (take) => align(lists.map((calls, side) => take(calls, places[side])), purposes, [null, null]);
    return [...part((calls, place) => calls.slice(0, place)), anchor, ...part((calls, place) => calls.slice(place + 1))];
  }
  const keys = new Map([...left, ...right].map((call) => [call, valueKey(call.arguments)]));
  const likeness = (one, other) => {
    if (one.tool !== other.tool || one === anchor[0] || other === anchor[1]) return -Infinity;
    const isForSameAction = purposes.has(one) && purposes.get(one) === purposes.get(other);
    return 2 + 2 * (keys.get(one) === keys.get(other)) + (Boolean(one.error) === Boolean(other.error)) + 8 * isForSameAction;
  };
  if (left.length * right.length > LARGEST_ALIGNMENT) {
    return Array.from({ length: Math.max(left.length, right.length) }, (_, place) => [left[place] ?? null, right[place] ?? null])
      .flatMap(([one, other]) => (one && other && likeness(one, other) < 0 ? [[one, null], [null, other]] : [[one, other]]));
  }
  const best = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(left[i], right[j]));
    }
  }
  const rows = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    const hasBoth = i < left.length && j < right.length;
    if (hasBoth && best[i][j] === best[i + 1][j + 1] + likeness(left[i], right[j])) rows.push([left[i++], right[j++]]);
    else if (j === right.length || (hasBoth && best[i][j] === best[i + 1][j])) rows.push([left[i++], null]);
    else rows.push([null, right[j++]]);
  }
  return rows;
}
