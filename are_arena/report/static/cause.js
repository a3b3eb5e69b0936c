// The box that says why an episode failed, with a link to each step that it speaks of.

const STOPS = {
  gate_failed: "A turn was rejected, so the later ones were not played.",
  duration: "The scenario's time ran out.",
  script_ended: "The script ran out of calls.",
};
const CARRIED = { right: ["matched", "right value"], wrong: ["missed", "wrong value"], both: ["unchecked", "both values"] };

/** The calls at which the episode went wrong. */
function decidingCalls({ failure, lostAt }) {
  const lost = [...lostAt.values()].filter((each) => each.is_deciding).map((each) => each.call);
  return [...lost, failure?.closest_call].filter(Number.isInteger);
}

/** The failed tries at one expected write, or with `null` the calls that the agent went on without or crashed on. */
function lostCalls(episode, eventId) {
  return [...episode.lostAt.values()].filter((lost) => lost.expected_event === eventId).map((lost) =>
    html(`p.lost.${lost.injected_fault ? "warn" : "plain"}`, lost.message,
      html("span.actions", stepLink(episode, lost.call, "Go to the attempt"), requestLink(episode, lost.call, "Go to "))));
}

function lastChance(episode, action) {
  const step = episode.stepAt.get(action.last_chance);
  if (!step) return null;
  const where = requestLink(episode, step.sequence) ?? stepLink(episode, step.sequence, toolName(step.tool));
  return html("span.last-chance", `The last chance for it${action.window ? " in time" : ""} was `, where,
    `, made${episode.trace.team ? ` by ${step.node}` : ""} at ${elapsed(episode, step.time)}.`);
}

const isSwallowed = (episode, action) => [...episode.lostAt.values()].some((lost) => lost.expected_event === action.id && lost.injected_fault && lost.is_deciding);

function missingItem(episode, action) {
  const attempts = lostCalls(episode, action.id);
  const sign = isSwallowed(episode, action) ? badge("injected_fault", "swallowed") : badge("missed", stateLabel(action));
  const closing = action.kind !== "oracle" && closingOf(episode, action.turn);
  const detail = closing ? ["The agent had ended the turn ", stepLink(episode, closing.sequence, `at ${elapsed(episode, closing.time)}`), ", in ", requestLink(episode, closing.sequence) ?? "a request that was not seen", "."]
    : lastChance(episode, action);
  return [
    html("li", sign, expectationLink(episode, action, toolName(action.tool)), html("span.gist", gist(expectedArguments(action)))),
    (detail || attempts.length > 0) && html("li.aside-line", attempts, html("span.muted", detail)),
  ];
}

const closingOf = (episode, turn) => episode.steps.filter((step) => speaksToUser(step) && !step.error)[turn];

/** Say in a sentence what is wrong with a turn's count, keeping what a fault did apart from the rest. */
function countsSentence(episode, lacking) {
  const writes = lacking.filter((action) => action.kind === "oracle");
  const swallowed = writes.filter((action) => isSwallowed(episode, action)).length;
  const parts = [
    [swallowed, (number) => `made ${counted(number, "expected write")} that an injected fault swallowed`],
    [writes.length - swallowed, (number) => `missed ${counted(number, swallowed ? "other" : "expected write")}`],
    [episode.oracle.surplus.length, (number) => `made ${counted(number, "write")} that nothing expected`],
    [lacking.length - writes.length, (number) => `ended the turn before ${counted(number, "event")} of the scenario`],
  ].filter(([number]) => number).map(([number, wording]) => wording(number));
  return parts.length ? `The ${episode.trace.team ? "team" : "agent"} ${new Intl.ListFormat("en").format(parts)}.` : "The number of writes or events is wrong.";
}

/** What is missing and what is too much, in a turn with the wrong number of writes. */
function wrongCounts(episode, turn) {
  const { oracle, failure } = episode;
  const lacking = oracle.actions.filter((action) => action.state === "missed" || isSwallowed(episode, action));
  const surplus = oracle.surplus.map((sequence) => episode.stepAt.get(sequence)).map((call) =>
    html("li", badge("not_expected"), stepLink(episode, call.sequence, toolName(call.tool)), html("span.gist", gist(call.arguments)), requestLink(episode, call.sequence)));
  return [
    html("p", turn, countsSentence(episode, lacking)),
    html("ul.counts", lacking.map((action) => missingItem(episode, action)), surplus),
    fold("In the verifier's words", () => html("p", failure.message)),
  ];
}

function rejection(episode, missed) {
  const { failure, oracle } = episode;
  const turn = oracle?.actions.some((action) => action.turn > 0) && `Turn ${failure.turn + 1}: `;
  if (oracle && failure.kind === "counts") return wrongCounts(episode, turn);
  const chance = missed && note(lastChance(episode, missed));
  if (missed && failure.misses.length) {
    return [html("p", turn, "No call matches the expected ", toolName(missed.tool), ". The closest call falls short:"), comparisonOf(episode, missed), chance];
  }
  return [html("p", failure.message), failure.expected_event && lostCalls(episode, failure.expected_event), chance];
}

/** How an agent that the blame names is marked. A fault or a limit is not its own doing, and an old run gives no cause. */
function blameMark(blame) {
  if (blame?.cause === "gave_up_after_fault") return { sign: "!", tone: "warn", meaning: "the agent that met an injected fault and did not try again" };
  if (blame?.cause === "stopped_at_limit") return { sign: "!", tone: "warn", meaning: "the agent that ran into its limit" };
  if (blame?.cause) return { sign: "✕", tone: "bad", meaning: "the agent at which it first went wrong, as rules read the trace" };
  return { sign: "?", tone: "plain", meaning: "the agent that made or lacked the write. It may only have obeyed" };
}

function chainItem(episode, { kind, sequence, delegation, carries, title, time, text }) {
  const step = episode.stepAt.get(sequence) ?? episode.steps.findLast((each) => each.sequence < sequence);
  // Other titles may start with an agent's name, which keeps its case.
  const heading = title.replace(/^(task \d|the user's)/, (start) => start[0].toUpperCase() + start.slice(1));
  const isOfTask = (kind === "task" || kind === "answer") && delegation !== null;
  return html("li",
    html("p.heading", html("span.when", elapsed(episode, time)),
      isOfTask ? taskLink(episode, delegation, heading) : stepLink(episode, step.sequence, heading),
      carries && badge(...CARRIED[carries]), !isOfTask && step.error && verdictBadge(episode, step), requestLink(episode, sequence)),
    text && html("p.text", cut(text, kind === "tool_result" ? 240 : 600)));
}

function blameSection(episode) {
  const { blame } = episode.trace;
  const { sign, tone, meaning } = blameMark(blame);
  return [
    html("h3", "Whose mistake ", html(`span.badge.${blame.node ? tone : "plain"}`, blame.node ? `${sign} ${blame.node}` : "no agent is singled out")),
    html("p", blame.message),
    html("ol.chain", episode.chain.map((each) => chainItem(episode, each))),
    blame.node && note(`${sign} marks ${meaning}. `, html("code", "are fork"), " can test whether changing it would have helped."),
  ];
}

function cause(episode) {
  const { trace, row, failure } = episode;
  if (row.passed) return trace.rules_disagree && note("The gaia2 and strict rules disagree on this episode.");
  const missed = episode.oracle?.actions.find((action) => action.id === failure?.expected_event);
  const unmet = trace.scoring === "rubric" ? trace.review?.decisions.filter((each) => !each.passed) : null;
  const rival = episode.siblings.find((each) => each.passed && each.repeat === row.repeat) ?? episode.siblings.find((each) => each.passed);
  const lastRequest = !failure && !unmet?.length && !episode.lostAt.size && trace.model_calls.at(-1);
  return html(`section.cause.${row.passed === null ? "warn" : "bad"}`,
    html("h2", row.passed === null ? "Not scored: this is not the agent's fault" : "Why it failed"),
    [trace.stop_detail, ...(trace.framework_limits ?? [])].map((sentence) => sentence && html("p", sentence)),
    lostCalls(episode, null),
    failure && rejection(episode, missed),
    unmet?.length > 0 && decisionTable(episode, unmet),
    !trace.stop_detail && !failure && !unmet?.length && html("p", row.message ?? ""),
    trace.traceback && fold("Traceback", () => block(trace.traceback)),
    note(STOPS[trace.stop_reason], trace.rules_disagree && " The gaia2 and strict rules disagree on this episode."),
    html("p.actions",
      Number.isInteger(failure?.closest_call) && [stepLink(episode, failure.closest_call, "Go to the call"), requestLink(episode, failure.closest_call, "Go to ")],
      lastRequest && html("a", { href: link("episode", episode.id, "model", lastRequest.sequence) }, "Go to the last request"),
      missed && expectationLink(episode, missed, "Go to the expected action"),
      rival && html("a", { href: link("pair", rival.id, episode.id) }, "Side by side with a pass by ", armName(rival))),
    trace.blame && blameSection(episode));
}
