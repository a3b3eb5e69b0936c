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

function messageView(message, isOpen) {
  const text = messageText(message);
  const build = () => [message.reasoning_content && [html("h4", "Reasoning"), block(message.reasoning_content)], block(text)];
  return fold([html("span.role", oneLine(message.role)), html("span.gist", cut(text, 200))], build, { open: isOpen, classes: ".message" });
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
    ]),
    html("h4", `Request: ${counted(messages.length, "message")}, the new ones open`),
    messages.map((message, position) => messageView(message, !seen.has(call.messages[position]) && message.role !== "system")),
    call.toolset !== null && fold("Tools offered", () => withTools(episode, call, schemas)),
    fold("The whole request as JSON", () => withTools(episode, call, (tools) => block({ model: call.model, ...call.options, messages, tools }))),
    call.reply !== null && [html("h4", "Reply"), messageView(trace.messages[call.reply], true)],
    call.error && [html("h4", "Error"), block(call.error)],
  ];
}

panels.push({
  name: "model", title: "Model calls", order: 40,
  applies: (episode) => episode.trace.model_calls.length > 0,
  render: (episode, item) => html("div.steps", episode.steps.filter((step) => step.type === "model").map((step) => stepRow(episode, step, "model", item))),
});
