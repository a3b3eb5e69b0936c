// The topology with the edges that were used, what each agent spent, and the work that they passed to each other.

const CHAT_MANAGER = "chat-manager";
const BOARD = "team_board__";
const CONTEXTS = { request: "the user's request", history: "its caller's history" };

const isBetweenAgents = (episode, call) => episode.tasksAt.has(call.sequence) || episode.handoffsAt.has(call.sequence) || call.tool.startsWith(BOARD);

function topologyGraph({ trace }) {
  const { entry, nodes, topology } = trace.team;
  const passes = [...trace.delegations.filter((task) => !task.copy_number), ...(trace.handoffs ?? [])];
  // In a group chat all work passes through the manager, whatever the file's edges.
  const root = CHAT_MANAGER in nodes ? CHAT_MANAGER : entry;
  const given = root === entry ? topology.edges ?? [] : Object.keys(nodes).filter((to) => to !== root).map((to) => ({ from: root, to }));
  const edges = [];
  const has = (from, to) => edges.some((edge) => edge.from === from && edge.to === to);
  // Handing back is drawn on the edge that the work came along.
  const isHandoff = (mode) => mode === "handoff" || (Boolean(trace.handoffs) && trace.handoffs.every((each) => !each.context));
  const isOnEdge = (from, to, mode) => has(from, to) || edges.some((edge) => edge.from === to && edge.to === from && isHandoff(edge.mode) && isHandoff(mode ?? "handoff"));
  for (const { from, to, mode } of [...given, ...passes.map((each) => ({ from: each.caller, to: each.node }))]) {
    if (from in nodes && to in nodes && !isOnEdge(from, to, mode)) edges.push({ from, to, mode });
  }
  const columns = new Map([[root, 0]]);
  for (const [name, column] of columns) {
    for (const edge of edges) if (edge.from === name && !columns.has(edge.to)) columns.set(edge.to, column + 1);
  }
  const copiesOf = (name) => (topology.agents?.[name]?.panel ? `${topology.agents[name].panel.copies} × ` : "");
  const mark = blameMark(trace.blame);
  const worked = new Set([entry, ...[...passes, ...trace.model_calls].map((each) => each.node)]);
  const boxes = Object.entries(nodes).map(([name, node]) => ({
    id: name, column: columns.get(name) ?? 0, subtitle: `${copiesOf(name)}${node.framework} · ${node.model}`,
    title: name === trace.blame?.node ? `${mark.sign} ${name}` : name,
    tone: name === trace.blame?.node ? mark.tone : worked.has(name) ? "good" : "plain",
  }));
  const lines = edges.map(({ from, to, mode }) => {
    const times = (caller, node) => passes.filter((each) => each.caller === caller && each.node === node).length;
    const [uses, returns] = [times(from, to), has(to, from) ? 0 : times(to, from)];
    const isTwoWay = !has(to, from) && given.some((edge) => edge.from === to && edge.to === from);
    return { from, to, tone: uses + returns ? "used" : "unused", label: [mode !== "sync" && mode, isTwoWay && "⇄", uses + returns > 0 && `×${uses}`, returns > 0 && `←${returns}`].filter(Boolean).join(" ") };
  });
  return html("div.card", graph("Who may pass work to whom", boxes, lines),
    note(topology.orchestrator && `This team is built from the parts of ${topology.orchestrator}. `, "A solid edge was used as often as it says; a dashed one was not.", lines.some((line) => line.label.includes("←")) && " ← counts the times that work was handed back.", trace.blame?.node && ` ${mark.sign} marks ${mark.meaning}.`));
}

function nodeTable({ trace }) {
  return table(["Agent", "Framework", "Model", "Tasks#", "Handoffs#", "Model calls#", "Tool calls#", "Tokens in#", "Tokens out#", "Cost#"],
    Object.entries(trace.team.nodes).map(([name, node]) => {
      const own = (records) => records.filter((each) => each.node === name);
      const answered = own(trace.model_calls).filter((call) => !call.error);
      const numbers = [own(trace.delegations).filter((task) => !task.copy_number), own(trace.handoffs ?? []), answered, own(trace.tool_calls)].map((each) => count(each.length));
      return [name, node.framework, node.model, ...numbers, ...usageCells(trace, answered)];
    }));
}

function delegationRow(episode, task, item) {
  const work = episode.steps.filter((step) => step.delegation === task.id);
  const calls = work.filter((step) => step.type === "tool");
  const parts = episode.trace.delegations.filter((each) => each.parent === task.id && each.copy_number);
  const lastRequest = work.findLast((step) => step.type === "model");
  return linkedFold(episode, "team", task.id, {
    isTarget: item === String(task.id),
    summary: [
      html("span.when", elapsed(episode, (task.round ? null : episode.stepAt.get(task.call)?.time) ?? task.start_time)),
      html("span.what", html("span.name", `Task ${task.id}: ${task.caller} → ${laneName(task.node, task.copy_number)}`), " ", html("span.gist", cut(task.task, 240))),
      !["sync", "framework"].includes(task.mode) && badge(task.mode, task.round ? `debate, round ${task.round}` : task.mode),
      task.approved === undefined ? badge(task.outcome) : task.approved ? badge("passed", "approved") : badge("missed", "refused"),
    ],
    build: () => [
      html("h4", "Task"), block(task.task),
      task.context && note(`${task.node} was also shown ${CONTEXTS[task.context]}.`),
      html("p.actions", stepLink(episode, task.call, "Go to the step"), requestLink(episode, task.call, "Written in "),
        task.parent !== null && taskLink(episode, task.parent, `Part of task ${task.parent}`)),
      parts.length > 0 && html("p.actions", parts.map((part) => taskLink(episode, part.id, `Copy ${part.copy_number}${part.round ? `, round ${part.round}` : ""}`))),
      calls.length > 0 && [html("h4", `What ${task.node} did`), html("ul.counts", calls.map((call) => callItem(episode, call)))],
      task.answer !== null && [
        html("h4", `Answer, at ${elapsed(episode, task.end_time)}`), block(task.answer),
        lastRequest && html("p.actions", requestLink(episode, lastRequest.sequence, "Answered in ")),
      ],
    ],
  });
}

function handoffTable(episode) {
  return table(["Time", "From", "To", "Note", "Decided in"], episode.trace.handoffs.map((each) => [
    elapsed(episode, each.time), each.caller, each.node, episode.stepAt.get(each.tool_call)?.arguments.task,
    requestLink(episode, each.call) ?? stepLink(episode, each.call, "this step"),
  ]));
}

function boardSection(episode) {
  const notes = episode.trace.tool_calls.filter((call) => call.tool === `${BOARD}write` && !call.error);
  const reads = episode.trace.tool_calls.filter((call) => call.tool === `${BOARD}read` && !call.error);
  const readers = (written) => [...new Set(reads.filter((read) => read.sequence > written.sequence).map((read) => read.node))].join(", ");
  return episode.trace.team.topology.board?.length > 0 && section("The board",
    note(`Shared by ${episode.trace.team.topology.board.join(", ")}.`, !notes.length && " Nobody wrote on it."),
    notes.length > 0 && table(["Time", "By", "Note", "Read by"], notes.map((call) => [
      elapsed(episode, call.time), call.node, stepLink(episode, call.sequence, cut(call.arguments.text, 600)), readers(call) || "nobody",
    ])));
}

panels.push({
  name: "team", title: "Team", order: 30,
  applies: (episode) => Boolean(episode.trace.team),
  render: (episode, item) => [
    topologyGraph(episode), nodeTable(episode),
    episode.trace.delegations.length > 0 && section("Tasks", note("The number of a task is the one that ", html("code", "are fork --at-delegation"), " takes."), html("div.steps", episode.trace.delegations.map((each) => delegationRow(episode, each, item)))),
    Boolean(episode.trace.handoffs) && section("Handoffs", handoffTable(episode)),
    boardSection(episode),
  ],
});
