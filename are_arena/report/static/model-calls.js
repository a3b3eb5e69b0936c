// Each model request as it was sent, and its reply.

function contentText(content) {
  if (!Array.isArray(content)) return content === null || content === undefined ? "" : asText(content);
  return content.map((part) => (typeof part?.text === "string" ? part.text : cut(oneLine(part), 200))).join("\n");
}

function messageText(message) {
  const calls = (message.tool_calls ?? []).map((call) => `${call.function?.name}(${oneLine(call.function?.arguments)})`);
  return [contentText(message.content), ...calls].filter(Boolean).join("\n");
}

function modelGist({ trace }, call) {
  if (call.error) return cut(call.error, 240);
  const { input_tokens: input, output_tokens: output, estimated, cost_usd: cost } = call.usage;
  const about = estimated ? "~" : "";
  const usage = [`${about}${count(input)} in`, `${about}${count(output)} out`, !trace.scripted && cost !== null && money(cost)];
  return cut([...usage, call.reply !== null && messageText(trace.messages[call.reply])].filter(Boolean).join(" · "), 240);
}

/** Providers put a model's reasoning in different fields. Some of it is only a signature. */
function reasoningOf(message) {
  const parts = [message.reasoning_details, message.thinking_blocks].filter(Array.isArray).flat();
  return contentText(message.reasoning_content || message.reasoning || parts.map((part) => part?.text ?? part?.summary ?? part?.thinking).filter(Boolean).join("\n"));
}

function messageView(message, isOpen) {
  const [text, reasoning] = [messageText(message), reasoningOf(message)];
  const build = () => [reasoning && [html("h4", "Reasoning"), block(reasoning), html("h4", "Answer")], block(text)];
  return fold([html("span.role", oneLine(message.role)), html("span.gist", cut(text, 200))], build, { open: isOpen, classes: ".message" });
}

/** The tool calls and tasks that came of a reply, and the calls in it that the framework kept from the toolbox. */
function effectsOf(episode, call) {
  const made = episode.trace.tool_calls.filter((each) => episode.requestOf.get(each.sequence) === call.sequence);
  const tasks = episode.tasksAt.get(call.sequence) ?? [];
  const asked = (episode.trace.messages[call.reply]?.tool_calls ?? []).map((each) => each.function?.name);
  const unmade = asked.length > made.length ? asked.filter((name) => !made.some((each) => (each.called_as ?? each.tool) === name)) : [];
  const items = [
    ...made.map((each) => [stepLink(episode, each.sequence, toolName(each.tool)), verdictBadge(episode, episode.stepAt.get(each.sequence)), html("span.gist", gist(each.arguments))]),
    ...tasks.map((task) => [taskLink(episode, task.id), `to ${task.node}`]),
    ...(episode.handoffsAt.get(call.sequence) ?? []).map((handoff) => `a handoff to ${handoff.node}`),
    ...unmade.map((name) => [toolName(name), html("span.gist", "reached no app: the framework handled or refused it, or the episode ended first")]),
  ];
  const arrival = `The reply came at ${elapsed(episode, call.time + call.sim_seconds)} and led to`;
  return [html("h4", items.length ? arrival : `${arrival} no call`), html("ul.counts.effects", items.map((item) => html("li", item)))];
}

function modelTable({ trace }) {
  const byModel = Map.groupBy(trace.model_calls.filter((call) => !call.error), (call) => call.model);
  return byModel.size > 1 && html("div.card", table(["Model", "Requests#", "Tokens in#", "Tokens out#", "Cost#"],
    [...byModel].map(([model, calls]) => [model, count(calls.length), ...usageCells(trace, calls)])));
}

/** The tokens in, the tokens out and the cost of some answered model calls. */
function usageCells(trace, calls) {
  const usages = calls.map((call) => call.usage);
  const total = (field) => (usages.some((usage) => usage[field] === null) ? null : sum(usages.map((usage) => usage[field])));
  const about = usages.some((usage) => usage.estimated) ? "~" : "";
  return [about + count(total("input_tokens")), about + count(total("output_tokens")), trace.scripted ? "–" : money(total("cost_usd"))];
}

/** Shows what `build` makes of a call's tool schemas, once their file has loaded. */
function withTools(episode, call, build) {
  const place = html("div");
  const loading = call.toolset === null ? Promise.resolve(undefined) : loadData(`${episode.folder}/${episode.toolsets[call.toolset]}`);
  loading.then(build, (error) => note(error.message)).then((content) => fill(place, {}, [content]));
  return place;
}

function modelDetail(episode, call) {
  const { trace } = episode;
  const { usage } = call;
  const earlier = trace.model_calls.findLast((each) => each.sequence < call.sequence && each.node === call.node && each.delegation === call.delegation);
  const seen = new Set(earlier ? [...earlier.messages, earlier.reply] : []);
  const messages = call.messages.map((index) => trace.messages[index]);
  const schemas = (tools) => tools.map((tool) => fold(oneLine(tool.function?.name), () => block(tool)));
  return [
    facts([
      ["Model", call.model + (trace.scripted ? " (scripted)" : "")], call.served_model !== call.model && ["Served by", call.served_model],
      [usage.estimated ? "Tokens in (estimated)" : "Tokens in", count(usage.input_tokens)], ["Tokens out", count(usage.output_tokens)],
      usage.cached_tokens && ["Cached", count(usage.cached_tokens)], usage.reasoning_tokens && ["Reasoning", count(usage.reasoning_tokens)],
      !trace.scripted && ["Cost", money(usage.cost_usd)], ["Simulated time", seconds(call.sim_seconds)], ["Finish", call.finish_reason],
      Number.isInteger(call.delegation) && ["Made for", taskLink(episode, call.delegation)],
    ]),
    episode.remarksAt.get(call.sequence)?.map(([, , remark]) => note(remark)),
    call.reply !== null && [effectsOf(episode, call), html("h4", "Reply"), messageView(trace.messages[call.reply], true)],
    call.raw_reply && fold("The reply as the server sent it", () => block(call.raw_reply)),
    call.error && [html("h4", "Error"), block(call.error)],
    html("h4", `Request: ${counted(messages.length, "message")}, the new ones open`),
    messages.map((message, position) => messageView(message, !seen.has(call.messages[position]) && message.role !== "system")),
    call.toolset !== null && fold("Tools offered", () => withTools(episode, call, schemas)),
    fold("The whole request as JSON", () => withTools(episode, call, (tools) => block({ model: call.model, ...call.options, messages, tools }))),
  ];
}

panels.push({
  name: "model", title: "Model calls", order: 40,
  applies: (episode) => episode.trace.model_calls.length > 0,
  render: (episode, item) => [
    modelTable(episode),
    html("div.steps", episode.steps.filter((step) => step.type === "model").map((step) => stepRow(episode, step, "model", item))),
  ],
});
