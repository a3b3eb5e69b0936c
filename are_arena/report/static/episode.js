// One episode: its heading, why it ended as it did, and its panels.

const STOPS = {
  gate_failed: "A turn was rejected, so the later ones were not played.",
  duration: "The scenario's time ran out.",
  script_ended: "The script ran out of calls.",
};

/** Everything in a trace in one order. Each step gains a `type`, and `quiet` if it is only noise. */
function stepsOf(trace) {
  const typed = (records, type) => records.map((record) => ({ ...record, type }));
  const steps = [
    ...typed(trace.events, "event"), ...typed(trace.tool_calls, "tool"),
    ...typed(trace.model_calls, "model"), ...typed(trace.notifications, "notification"),
  ].sort((one, other) => one.sequence - other.sequence);
  steps.forEach((step, position) => {
    step.quiet = step.type === "event" ? step.kind === "noise" : step.kind === "app" && Boolean(steps[position - 1]?.quiet);
  });
  return steps.filter((step) => step.type !== "notification" || step.kind !== "user");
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
    delegationAt: new Map(data.trace.delegations.map((each) => [each.call, each])),
    siblings: index.episodes.filter((each) => each !== row && each.scenario_id === row.scenario_id && each.capability === row.capability),
  };
}

const elapsed = (episode, time) => seconds(time - episode.trace.start_time);
const stepLink = (episode, sequence, label) => html("a", { href: link("episode", episode.id, "timeline", sequence) }, label);

function episodeFacts({ row, trace }) {
  const about = row.tokens_estimated ? "~" : "";
  const unseen = trace.unmetered && !trace.model_calls.length;
  return facts([
    ["Capability", row.capability], ["Repeat", count(row.repeat)],
    ["Model", unseen ? "not seen" : row.model + (row.scripted ? " (scripted)" : "")],
    !unseen && ["Model calls", count(row.model_calls)], ["Tool calls", count(row.tool_calls)],
    !unseen && row.input_tokens !== null && ["Tokens in / out", `${about}${count(row.input_tokens)} / ${about}${count(row.output_tokens)}`],
    !row.scripted && ["Cost", money(row.cost_usd)], ["Simulated time", seconds(row.sim_seconds)],
    ["Noise", trace.settings.noise], trace.a2a_apps?.length && ["Apps behind agents", trace.a2a_apps.join(", ")],
  ]);
}

function requests(episode) {
  const asked = episode.steps.filter((step) => step.type === "event" && step.kind === "user" && step.arguments.content);
  return asked.length > 0 && html("blockquote", asked.map((step) => html("p", html("span.muted", `User, at ${elapsed(episode, step.time)}  `), asText(step.arguments.content))));
}

/** What is missing and what is too much, in a turn with the wrong number of writes. */
function countsList(episode) {
  const { oracle, failure } = episode;
  const item = (sign, href, tool, given) => html("li", sign, " ", html("a", { href }, toolName(tool)), " ", html("span.gist", gist(given)));
  const missing = oracle.actions.filter((action) => action.state === "missed")
    .map((action) => item(badge("missed", stateLabel(action)), link("episode", episode.id, "oracle", action.id), action.tool, expectedArguments(action)));
  const surplus = oracle.surplus.map((sequence) => episode.stepAt.get(sequence))
    .map((call) => item(badge("not_expected"), link("episode", episode.id, "timeline", call.sequence), call.tool, call.arguments));
  return [html("ul.counts", missing, surplus), fold("In the verifier's words", () => html("p", failure.message))];
}

function rejection(episode, missed) {
  const { failure, oracle } = episode;
  const turn = oracle?.actions.some((action) => action.turn > 0) && `Turn ${failure.turn + 1}: `;
  if (oracle && failure.kind === "counts") return [html("p", turn, "The number of writes or events is wrong."), countsList(episode)];
  if (!missed || !failure.misses.length) return html("p", failure.message);
  return [html("p", turn, "No call matches the expected ", toolName(missed.tool), ". The closest call falls short:"), comparisonOf(episode, missed)];
}

function cause(episode) {
  const { trace, row, failure } = episode;
  if (row.passed) return trace.rules_disagree && note("The gaia2 and strict rules disagree on this episode.");
  const missed = episode.oracle?.actions.find((action) => action.id === failure?.expected_event);
  const unmet = trace.scoring === "rubric" ? trace.review?.decisions.filter((each) => !each.passed) : null;
  const rival = episode.siblings.find((each) => each.passed && each.repeat === row.repeat) ?? episode.siblings.find((each) => each.passed);
  return html(`section.cause.${row.passed === null ? "warn" : "bad"}`,
    html("h2", row.passed === null ? "Not scored: this is not the agent's fault" : "Why it failed"),
    trace.stop_detail && html("p", trace.stop_detail),
    failure && rejection(episode, missed),
    unmet?.length > 0 && decisionTable(episode, unmet),
    !trace.stop_detail && !failure && !unmet?.length && html("p", row.message ?? ""),
    trace.blame && html("p", trace.blame.message),
    trace.traceback && fold("Traceback", () => block(trace.traceback)),
    note(STOPS[trace.stop_reason], trace.rules_disagree && " The gaia2 and strict rules disagree on this episode."),
    html("p.actions",
      Number.isInteger(failure?.closest_call) && stepLink(episode, failure.closest_call, "Go to the call"),
      missed && html("a", { href: link("episode", episode.id, "oracle", missed.id) }, "Go to the expected action"),
      rival && html("a", { href: link("pair", rival.id, episode.id) }, `Side by side with a pass by ${rival.arm}`)));
}

function episodeView(episode, panelName, item) {
  const shown = panels.filter((panel) => panel.applies(episode)).sort((one, other) => one.order - other.order);
  const current = shown.find((panel) => panel.name === panelName) ?? shown[0];
  const tab = (panel) => html("a", { href: link("episode", episode.id, panel.name), "aria-current": panel === current && "page" }, panel.title);
  return html("div",
    html("div.title", html("h1", episode.row.scenario_id), badge(episode.row.status), armName(episode.row),
      episode.trace.scoring === "rubric" && badge("scored by a rubric"), !episode.trace.deterministic && badge("real apps: not deterministic")),
    episodeFacts(episode), requests(episode), cause(episode),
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
