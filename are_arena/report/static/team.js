// The topology with the edges that were used, what each agent spent, and the work that they passed to each other.

const CHAT_MANAGER = "chat-manager";

function topologyGraph({ trace }) {
  const { entry, nodes, topology } = trace.team;
  const passes = [...trace.delegations, ...(trace.handoffs ?? [])];
  // In a group chat all work passes through the manager, whatever the file's edges.
  const root = CHAT_MANAGER in nodes ? CHAT_MANAGER : entry;
  const given = root === entry ? topology.edges ?? [] : Object.keys(nodes).filter((to) => to !== root).map((to) => ({ from: root, to }));
  const edges = [];
  const has = (from, to) => edges.some((edge) => edge.from === from && edge.to === to);
  // Handing back is drawn on the edge that the work came along.
  const isOnEdge = (from, to) => has(from, to) || (Boolean(trace.handoffs) && has(to, from));
  for (const { from, to } of [...given, ...passes.map((each) => ({ from: each.caller, to: each.node }))]) {
    if (from in nodes && to in nodes && !isOnEdge(from, to)) edges.push({ from, to });
  }
  const columns = new Map([[root, 0]]);
  for (const [name, column] of columns) {
    for (const edge of edges) if (edge.from === name && !columns.has(edge.to)) columns.set(edge.to, column + 1);
  }
  const worked = new Set([entry, ...[...passes, ...trace.model_calls].map((each) => each.node)]);
  const boxes = Object.entries(nodes).map(([name, node]) => ({
    id: name, column: columns.get(name) ?? 0, subtitle: `${node.framework} · ${node.model}`,
    title: (name === trace.blame?.node ? "✕ " : "") + name,
    tone: name === trace.blame?.node ? "bad" : worked.has(name) ? "good" : "plain",
  }));
  const lines = edges.map(({ from, to }) => {
    const times = (caller, node) => passes.filter((each) => each.caller === caller && each.node === node).length;
    const [uses, returns] = [times(from, to), has(to, from) ? 0 : times(to, from)];
    return { from, to, tone: uses + returns ? "used" : "unused", label: uses + returns > 0 && `×${uses}${returns ? ` ←${returns}` : ""}` };
  });
  return html("div.card", graph("Who may pass work to whom", boxes, lines),
    note("A solid edge was used as often as it says; a dashed one was not.", trace.handoffs && " ← counts the times that work was handed back.", trace.blame?.node && " The verdict points at the agent marked ✕."));
}

function nodeTable({ trace, row }) {
  return table(["Agent", "Framework", "Model", "Tasks#", "Handoffs#", "Model calls#", "Tool calls#", "Tokens in#", "Tokens out#", "Cost#"],
    Object.entries(trace.team.nodes).map(([name, node]) => {
      const own = (records) => records.filter((each) => each.node === name);
      const usages = own(trace.model_calls).filter((call) => !call.error).map((call) => call.usage);
      const total = (field) => (usages.some((usage) => usage[field] === null) ? null : sum(usages.map((usage) => usage[field])));
      const numbers = [own(trace.delegations).length, own(trace.handoffs ?? []).length, usages.length, own(trace.tool_calls).length];
      const tokens = ["input_tokens", "output_tokens"].map((field) => (usages.some((usage) => usage.estimated) ? "~" : "") + count(total(field)));
      return [name, node.framework, node.model, ...numbers.map(count), ...tokens, row.scripted ? "–" : money(total("cost_usd"))];
    }));
}

function delegationRow(episode, delegation, item) {
  return linkedFold(episode, "team", delegation.id, {
    isTarget: item === String(delegation.id),
    summary: [
      html("span.when", elapsed(episode, episode.stepAt.get(delegation.call).time)),
      html("span.what", html("span.name", `${delegation.caller} → ${delegation.node}`), " ", html("span.gist", cut(delegation.task, 240))),
      delegation.mode === "async" && badge("async"), badge(delegation.outcome),
    ],
    build: () => [
      html("h4", "Task"), block(delegation.task),
      delegation.answer !== null && [html("h4", `Answer, at ${elapsed(episode, delegation.end_time)}`), block(delegation.answer)],
      html("p.actions", stepLink(episode, delegation.call, "Go to the step")),
    ],
  });
}

function handoffTable(episode) {
  return table(["Time", "From", "To", "After"], episode.trace.handoffs.map((each) => [
    elapsed(episode, each.time), each.caller, each.node, stepLink(episode, each.call, "this model call"),
  ]));
}

panels.push({
  name: "team", title: "Team", order: 30,
  applies: (episode) => Boolean(episode.trace.team),
  render: (episode, item) => [
    topologyGraph(episode), nodeTable(episode),
    episode.trace.delegations.length > 0 && section("Delegations", html("div.steps", episode.trace.delegations.map((each) => delegationRow(episode, each, item)))),
    Boolean(episode.trace.handoffs) && section("Handoffs", handoffTable(episode)),
  ],
});
