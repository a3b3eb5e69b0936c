// The steps of an episode as rows that open: what happened, with which arguments, and what came of it.

const speaksToUser = (step) => step.type === "tool" && step.tool.endsWith("__send_message_to_user");

/** The copies of a panel work at the same time, so each has a lane. */
const laneName = (node, copy) => (copy ? `${node} copy ${copy}` : node);

function laneOf(step) {
  if (step.type !== "event") return laneName(step.node, step.copy);
  return step.kind === "user" ? "the user" : "the world";
}

function gist(callArguments) {
  const given = Object.entries(callArguments).filter(([, value]) => !isEmpty(value));
  return cut(given.map(([name, value]) => (given.length > 1 ? `${name}: ` : "") + oneLine(value)).join(" · "), 240);
}

function verdictBadge(episode, step) {
  if (episode.refusalAt.has(step.sequence)) return badge("missed", `refused by ${episode.refusalAt.get(step.sequence).node}`);
  if (step.error) return badge(step.injected_fault ? "injected_fault" : "error");
  if (step.type !== "tool") return null;
  const { failure, oracle, trace } = episode;
  if (failure?.closest_call === step.sequence) return badge(failure.kind === "counts" ? "not_expected" : "closest_call");
  if (oracle?.surplus.includes(step.sequence)) return badge("not_expected");
  return step.write && Object.values(trace.verdict?.matches ?? {}).includes(step.sequence) ? badge("matched") : null;
}

/** The parts of a panel's copies are reached through the panel's task. */
const tasksGivenAt = (episode, sequence) => (episode.tasksAt.get(sequence) ?? []).filter((task) => !task.copy_number);

/** What a step set going, and what was unusual about it. */
function stepLabels(episode, { sequence, quiet }) {
  return [
    quiet && "background",
    tasksGivenAt(episode, sequence).map((task) => `task ${task.id}`),
    (episode.handoffsAt.get(sequence) ?? []).map((handoff) => `hands over to ${handoff.node}`),
    (episode.remarksAt.get(sequence) ?? []).map(([, label]) => label),
  ].flat().filter(Boolean);
}

function stepSummary(episode, step) {
  const [name, rest] = step.type === "model" ? [`request ${step.number}`, modelGist(episode, step)]
    : step.type === "notification" ? ["notified", cut(step.text, 240)]
    : [toolName(step.tool), gist(step.arguments)];
  return [
    html("span.when", elapsed(episode, step.time)),
    html("span.who", svg("svg.key", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }, glyph(shapeOf(step))), laneOf(step)),
    html("span.what", html("span.name", name), " ", html("span.gist", rest)),
    [...new Set(stepLabels(episode, step))].map((label) => badge("plain", label)),
    verdictBadge(episode, step),
  ];
}

/** A tool call in one line of a list, with links to it and to its request. */
function callItem(episode, call) {
  return html("li", html("span.when", elapsed(episode, call.time)), stepLink(episode, call.sequence, toolName(call.tool)),
    html("span.gist", gist(call.arguments)), verdictBadge(episode, call), requestLink(episode, call.sequence));
}

function changeList(changes) {
  const shown = (value) => (value && typeof value === "object" && !Array.isArray(value) && Object.keys(value).length ? fields(value) : html("span.value", asText(value)));
  return changes.map(({ kind, path, before, after }) => html(`div.change.${kind}`,
    html("p", html("span.badge.plain", { added: "+ added", removed: "− removed", changed: "~ changed" }[kind]), " ", html("code", path.join(" › "))),
    kind === "changed" ? html("p", html("del", asText(before)), " → ", html("ins", asText(after))) : shown(kind === "added" ? after : before)));
}

/** The ways on from a step: to its request, its expected action and its tasks. */
function stepLinks(episode, step) {
  const meant = episode.lostAt.get(step.sequence)?.expected_event;
  const expected = episode.expectedAt.get(step.sequence) ?? episode.oracle?.actions.find((action) => action.id === meant);
  const refusal = episode.refusalAt.get(step.sequence);
  return html("p.actions",
    step.type === "tool" && (requestLink(episode, step.sequence, "Asked for by ") ?? html("span.muted", "No request that the gateway saw asked for it")),
    expected && expectationLink(episode, expected, "Go to the expected action"),
    Number.isInteger(step.delegation) && taskLink(episode, step.delegation, `Made for task ${step.delegation}`),
    refusal && taskLink(episode, refusal.id, "Go to the review"),
    tasksGivenAt(episode, step.sequence).map((task) => taskLink(episode, task.id, `Go to task ${task.id}`)));
}

function stepDetail(episode, step) {
  if (step.type === "model") return modelDetail(episode, step);
  const background = step.quiet && note("Noise made this happen. It has nothing to do with the task, and the verifier does not count it.");
  if (step.type === "notification") return [background, block(step.text)];
  return [
    stepLinks(episode, step), background,
    step.called_as && note("Noise had renamed this tool. The agent called it ", html("code", step.called_as), "."),
    Object.keys(step.arguments).length > 0 && [html("h4", "Arguments"), fields(step.arguments)],
    step.error ? [html("h4", step.injected_fault ? "Injected fault: noise made this call fail, whatever its arguments" : "Error"), block(step.error)]
      : step.result !== null && [html("h4", "Result"), block(step.result)],
    step.images?.map((id) => html("p", screenshot(episode, id, "The screen after this step"))),
    step.changes?.length > 0 && [html("h4", "What it changed"), changeList(step.changes)],
  ];
}

function stepRow(episode, step, panel, item) {
  const isMinor = step.type === "model" || step.type === "notification" || step.quiet;
  return linkedFold(episode, panel, step.sequence, {
    summary: stepSummary(episode, step), build: () => stepDetail(episode, step),
    isTarget: item === String(step.sequence), classes: isMinor && panel === "timeline" ? ".minor" : "",
  });
}

panels.push({
  name: "timeline", title: "Timeline", order: 10,
  applies: () => true,
  render(episode, item) {
    const rows = episode.steps.map((step) => stepRow(episode, step, "timeline", item));
    const toggle = (noun, belongs) => {
      const members = rows.filter((_, position) => belongs(episode.steps[position]));
      const show = (isShown) => members.forEach((row) => (row.hidden = !isShown));
      const checked = members.some((row) => row.open);
      show(checked);
      const box = html("input", { type: "checkbox", checked, change: (event) => show(event.target.checked) });
      return members.length > 0 && html("label", box, ` Show ${counted(members.length, noun)}`);
    };
    // A framework's own team passes work on in a reply, with no tool call to show it.
    const isRoutine = (step) => step.type === "model" && !step.error && !episode.tasksAt.has(step.sequence) && !episode.handoffsAt.has(step.sequence);
    if (!rows.length) return html("p.empty", "Nothing was recorded of this episode.");
    return [
      timeline(episode, item),
      html("div.toggles", toggle("model request", isRoutine), toggle("background step", (step) => step.quiet)),
      html("div.steps", rows),
    ];
  },
}, {
  name: "changes", title: "Changes", order: 50,
  applies: () => true,
  render(episode) {
    const writes = episode.steps.filter((step) => step.write && !speaksToUser(step) && (!step.error || step.changes.length));
    if (!writes.length) return html("p.empty", "No agent wrote to an app.");
    return writes.map((step) => html("section.card",
      html("h3", stepLink(episode, step.sequence, toolName(step.tool)), html("span.muted", ` by ${step.node} at ${elapsed(episode, step.time)} `), verdictBadge(episode, step)),
      step.changes.length ? changeList(step.changes) : note(episode.trace.deterministic ? "It left the app's data as it was." : "No change is recorded. What happens inside a real app is not seen.")));
  },
});
