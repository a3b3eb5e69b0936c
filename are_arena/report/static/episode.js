// One episode: its data, its heading and its panels.

/** Everything in a trace in one order. Each step gains a `type`, `quiet` if it is only noise, and its `copy` in a panel. A request gains its `number`. */
function stepsOf(trace) {
  const typed = (records, type) => records.map((record) => ({ ...record, type }));
  const steps = [
    ...typed(trace.events, "event"), ...typed(trace.tool_calls, "tool"),
    ...typed(trace.model_calls.map((call, position) => ({ ...call, number: position + 1 })), "model"), ...typed(trace.notifications, "notification"),
  ].sort((one, other) => one.sequence - other.sequence);
  steps.forEach((step, position) => {
    step.copy = trace.delegations[step.delegation]?.copy_number;
    step.quiet = step.type === "event" ? step.kind === "noise" : step.kind === "app" && Boolean(steps[position - 1]?.quiet);
  });
  return steps.filter((step) => step.type !== "notification" || step.kind !== "user");
}

/** The reviews that ended in a refusal, by the write that each stopped. That write is recorded after its review. */
function refusalsOf({ delegations, tool_calls: calls }) {
  return new Map(delegations.filter((task) => task.approved === false).map((review) => {
    const { tool } = calls.find((call) => call.sequence === review.call).arguments;
    return [calls.find((call) => call.sequence > review.call && call.node === review.caller && call.tool === tool && call.error)?.sequence, review];
  }));
}

async function loadEpisode(id) {
  const index = await loadIndex();
  const row = index.byId.get(id);
  if (!row) throw new Error("This report has no such episode.");
  const folder = index.folders[row.run];
  const data = await loadData(`${folder}/episodes/${id.split("-")[0]}.js`);
  if (data.problem) throw new Error(`${row.scenario_id}, ${row.arm}: ${words(row.status)}. ${row.message ?? ""} Its trace is lost: ${data.problem}`);
  const steps = stepsOf(data.trace);
  return {
    ...data, id, row, folder, steps,
    failure: data.trace.verdict?.failure ?? null,
    stepAt: new Map(steps.map((step) => [step.sequence, step])),
    expectedAt: new Map((data.oracle?.actions ?? []).map((action) => [action.step, action])),
    requestOf: new Map(data.requests),
    lostAt: new Map((data.trace.lost_calls ?? []).map((lost) => [lost.call, lost])),
    tasksAt: Map.groupBy(data.trace.delegations, (task) => task.call),
    handoffsAt: Map.groupBy(data.trace.handoffs ?? [], (handoff) => handoff.tool_call ?? handoff.call),
    refusalAt: refusalsOf(data.trace),
    remarksAt: Map.groupBy(data.request_remarks, ([sequence]) => sequence),
    siblings: index.episodes.filter((each) => each !== row && each.scenario_id === row.scenario_id && each.capability === row.capability),
  };
}

const elapsed = (episode, time) => seconds(time - episode.trace.start_time);
const stepLink = (episode, sequence, label) => html("a", { href: link("episode", episode.id, "timeline", sequence) }, label);
const taskLink = (episode, id, label = `task ${id}`) => html("a", { href: link("episode", episode.id, "team", id) }, label);
const expectationLink = (episode, action, label) => html("a", { href: link("episode", episode.id, "oracle", action.id) }, label);

/** A link to a model call, or to the one whose reply asked for a tool call. Null if the gateway saw none. */
function requestLink(episode, sequence, prefix = "") {
  const request = episode.stepAt.get(episode.requestOf.get(sequence) ?? sequence);
  if (request?.type !== "model") return null;
  return html("a.request", { href: link("episode", episode.id, "model", request.sequence) }, `${prefix}request ${request.number}`);
}

function episodeFacts({ row, trace }) {
  const about = row.tokens_estimated ? "~" : "";
  const unseen = trace.unmetered && !trace.model_calls.length;
  return facts([
    ["Capability", row.capability], ["Repeat", count(row.repeat)],
    ["Model", unseen ? "not seen" : row.model + (row.scripted ? " (scripted)" : "")],
    !unseen && ["Model calls", count(row.model_calls)], ["Tool calls", count(row.tool_calls)],
    !unseen && row.input_tokens !== null && ["Tokens in / out", `${about}${count(row.input_tokens)} / ${about}${count(row.output_tokens)}`],
    !row.scripted && ["Cost", money(row.cost_usd)], ["Simulated time", seconds(row.sim_seconds)],
    row.passed === false && Number.isFinite(trace.matched_share) && ["Writes matched", `${Math.round(100 * trace.matched_share)}%`],
    trace.settings.noise && ["Noise", `${trace.settings.noise}, ${counted(trace.tool_calls.filter((call) => call.injected_fault).length, "injected fault")}`],
    trace.a2a_apps?.length && ["Apps behind agents", trace.a2a_apps.join(", ")],
  ]);
}

/** A longer message would push the box below it out of sight. */
const LONGEST_REQUEST = 600;

function requests(episode) {
  const asked = episode.steps.filter((step) => step.type === "event" && step.kind === "user" && step.arguments.content);
  return asked.length > 0 && html("blockquote", asked.map((step) =>
    html("p", html("span.muted", `User, at ${elapsed(episode, step.time)}  `), expandable("span", asText(step.arguments.content), LONGEST_REQUEST))));
}

function episodeView(episode, panelName, item) {
  const shown = panels.filter((panel) => panel.applies(episode)).sort((one, other) => one.order - other.order);
  const current = shown.find((panel) => panel.name === panelName) ?? shown[0];
  const tab = (panel) => html("a", { href: link("episode", episode.id, panel.name), "aria-current": panel === current && "page" }, panel.title);
  return html("div",
    html("div.title", html("h1", episode.row.scenario_id), badge(episode.row.status), armName(episode.row),
      episode.trace.scoring === "rubric" && badge("scored by a rubric"), !episode.trace.deterministic && badge("real apps: not deterministic")),
    episodeFacts(episode),
    episode.remarks.length > 0 && html("ul.remarks.note", episode.remarks.map((remark) => html("li", remark))),
    requests(episode), cause(episode),
    html("nav.tabs", { "aria-label": "Parts of the episode" }, shown.map(tab)),
    html("div.panel", current.render(episode, item)));
}

/** A row of a panel that opens in place, and that the address names while it is open. */
function linkedFold(episode, panel, item, { summary, build, isTarget, classes = "" }) {
  const details = fold(summary, build, { open: isTarget, classes: ".step" + classes });
  details.toggleAttribute("data-target", isTarget);
  details.firstChild.addEventListener("click", () => setAddress(link("episode", episode.id, panel, ...(details.open ? [] : [item]))));
  return details;
}

panels.push({
  name: "others", title: "Other arms and repeats", order: 80,
  applies: (episode) => episode.siblings.length > 0,
  render: (episode) => table(["Status", "Arm", "Repeat#", "Tool calls#", "Cost#", "Sim. time#", "Compare"], episode.siblings.map((row) => [
    badge(row.status), html("a.row", { href: link("episode", row.id) }, armName(row)), count(row.repeat), count(row.tool_calls),
    costOf(row), seconds(row.sim_seconds), html("a", { href: link("pair", episode.id, row.id) }, "Side by side"),
  ])),
}, {
  name: "settings", title: "Settings", order: 90,
  applies: () => true,
  render: ({ trace }) => fields({
    seed: trace.seed, ...trace.settings, briefed: trace.briefed, stop_reason: trace.stop_reason,
    start: new Date(trace.start_time * 1000).toUTCString(), scenario_digest: trace.scenario_digest,
  }),
});
