// Two episodes of one scenario side by side, from the first call in which they differ.

function canonical(value) {
  if (Array.isArray(value)) return value.map(canonical);
  if (value === null || typeof value !== "object") return value;
  return Object.keys(value).sort().map((key) => [key, canonical(value[key])]);
}

const callKey = (call) => JSON.stringify([call.tool, canonical(call.arguments), Boolean(call.error)]);

/** Delegations are left out, so that a team can be held against a single agent. */
function appCalls(episode, writesOnly) {
  return episode.steps.filter((step) => step.type === "tool" && !episode.delegationAt.has(step.sequence) && (step.write || !writesOnly));
}

const pairRow = (episode, step, open = false) => fold(stepSummary(episode, step), () => stepDetail(episode, step), { open, classes: ".step" });

function pairHeading(episode) {
  const { row } = episode;
  return html("div.card",
    html("div.title", html("h2", html("a", { href: link("episode", episode.id) }, armName(row))), badge(row.status)),
    note(`Repeat ${row.repeat} · ${counted(row.tool_calls, "tool call")} · ${seconds(row.sim_seconds)}`, !row.scripted && ` · cost ${money(row.cost_usd)}`),
    row.message && html("p", row.message));
}

function pairView(one, other, writesOnly) {
  const sides = [one, other];
  const [left, right] = sides.map((episode) => appCalls(episode, writesOnly));
  // The same call at another time is where two episodes part, if one of them failed for its timing.
  const isMistimed = (episode, call) => episode.failure?.closest_call === call.sequence && episode.failure.misses.some((miss) => miss.kind === "timing");
  const agree = (a, b) => a && b && callKey(a) === callKey(b) && (a.time === b.time || !(isMistimed(one, a) || isMistimed(other, b)));
  let shared = 0;
  while (agree(left[shared], right[shared])) shared++;
  const differsInTime = left[shared] && right[shared] && callKey(left[shared]) === callKey(right[shared]);
  const rest = (episode, calls) => html("div",
    html("h3", armName(episode.row)),
    calls.length > shared ? html("div.steps", calls.slice(shared).map((step, position) => pairRow(episode, step, position === 0))) : html("p.empty", "No further call."));
  const tab = (label, isWrites) => html("a", { href: link("pair", one.id, other.id, ...(isWrites ? ["writes"] : [])), "aria-current": isWrites === writesOnly && "page" }, label);
  return html("div",
    html("h1", `${one.row.scenario_id}, side by side`), requests(one),
    html("div.columns", sides.map(pairHeading)),
    html("nav.tabs", { "aria-label": "Which calls to compare" }, tab("All calls to apps", false), tab("Writes only", true)),
    shared > 0 && fold(`Both begin with the same ${counted(shared, "call")}`, () => html("div.steps", left.slice(0, shared).map((step) => pairRow(one, step)))),
    shared === left.length && shared === right.length ? html("p.empty", "They never part: both made the same calls with the same arguments.")
      : section(`They part at call ${shared + 1}${differsInTime ? ", in its timing" : ""}`, html("div.columns", rest(one, left), rest(other, right))));
}
