// The oracle's graph, expected against actual arguments, timing windows and the judge's reasons.

const LONGEST_DIFF = 600;
const LONGEST_FACTS = 200;

/** Two texts as nodes, with the words that only one of them has marked. */
function markedDifferences(one, other) {
  const [left, right] = [one, other].map((text) => text.match(/[\p{L}\p{N}]+|[^]/gu) ?? []);
  if (left.length > LONGEST_DIFF || right.length > LONGEST_DIFF) return [one, other];
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] = left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const sides = [[], []];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    if (left[i] === right[j]) [left[i++], right[j++]].forEach((word, side) => sides[side].push(word));
    else if (j === right.length || (i < left.length && common[i + 1][j] >= common[i][j + 1])) sides[0].push(html("mark", left[i++]));
    else sides[1].push(html("mark", right[j++]));
  }
  return sides;
}

function argumentTable(action) {
  const hasCall = action.step !== null;
  const rows = action.arguments.map(({ name, expected, actual, check, agrees }) => {
    const texts = [expected, actual].map(typeof expected === typeof actual ? oneLine : (value) => JSON.stringify(value));
    const [wanted, given] = agrees === false && (check === "value" || !action.facts.length) ? markedDifferences(...texts) : texts;
    const outcome = agrees === null ? html("span.muted", check === "none" ? "ignored" : "not judged") : badge(agrees ? "matched" : "missed", agrees ? "agrees" : "differs");
    return hasCall ? [html("code", name), html("span.value.wanted", wanted), html("span.value", given), outcome] : [html("code", name), html("span.value", oneLine(expected))];
  });
  return rows.length > 0 && html("div.arguments", table(hasCall ? ["Argument", "Expected", "Actual", "Check"] : ["Argument", "Expected"], rows));
}

function timingWindow(episode, action) {
  const { due, earliest, latest, anchor } = action.window;
  const actual = action.step === null ? null : episode.stepAt.get(action.step).time - action.timed_from;
  const since = episode.oracle.actions.find((each) => each.id === anchor);
  const span = Math.max(due, latest ?? 0, actual ?? 0, 1) * 1.12;
  const width = Math.min(drawingWidth(), 620);
  const x = (time) => 28 + (Math.max(time, 0) / span) * (width - 48);
  const bounds = [earliest > 0 && `from ${seconds(earliest)}`, latest !== null && `until ${seconds(latest)}`].filter(Boolean).join(" ");
  const label = (time, y, text) => svg("text.small", { x: x(time), y, "text-anchor": "middle" }, text);
  return html("div.window",
    note(`Due ${seconds(due)} after `, since ? toolName(since.tool) : "the start", `; accepted ${bounds || "at any time"}.`),
    html("div.scrolls", svg("svg", { width, height: 60, "aria-label": actual === null ? "No call" : `Called at ${seconds(actual)}`, role: "img" },
      svg("line.lane", { x1: x(0), x2: x(span), y1: 30, y2: 30 }),
      svg("rect.task", { x: x(earliest ?? 0), width: x(latest ?? span) - x(earliest ?? 0), y: 20, height: 20, rx: 4 }),
      svg("line.handover", { x1: x(due), x2: x(due), y1: 20, y2: 44 }),
      x(due) > 70 && label(0, 56, "0 s"), label(due, 56, `due ${seconds(due)}`),
      actual !== null && [svg("g", { transform: `translate(${x(actual)} 30)` }, glyph("write")), label(actual, 13, `called ${seconds(actual)}`)])));
}

function comparisonOf(episode, action) {
  const misses = episode.failure?.expected_event === action.id ? episode.failure.misses : [];
  return [
    misses.length > 0 && html("ul", misses.map((miss) => html("li", miss.message))),
    lostCalls(episode, action.id),
    argumentTable(action),
    action.facts.length > 0 && note(expandable("span", `Other wordings pass too: ${action.facts.join("; ")}.`, LONGEST_FACTS)),
    action.window && timingWindow(episode, action),
  ];
}

const expectedArguments = (action) => Object.fromEntries(action.arguments.map(({ name, expected }) => [name, expected]));
const stateLabel = (action) => (action.kind !== "oracle" && { matched: "happened", missed: "did not happen" }[action.state]) || words(action.state);

function turnGraph(episode, actions) {
  const columns = new Map();
  for (const action of actions) columns.set(action.id, Math.max(-1, ...action.parents.map((id) => columns.get(id) ?? 0)) + 1);
  const nodes = actions.map((action) => {
    const [app, name] = action.tool.split("__");
    const [tone, sign] = BADGES[action.state];
    return {
      id: action.id, column: columns.get(action.id), href: link("episode", episode.id, "oracle", action.id), title: name,
      tone: action.kind !== "oracle" && action.state === "matched" ? "given" : tone,
      subtitle: `${sign} ${stateLabel(action)} · ${action.kind === "user" ? "user" : app === "AgentUserInterface" ? "to the user" : app}`,
    };
  });
  const edges = actions.flatMap((action) => action.parents.map((from) => ({ from, to: action.id })));
  return html("div.card", graph("The oracle's actions, each after those that it depends on", nodes, edges),
    actions.some((action) => action.state === "unchecked") && note("The verifier stops at the first failure. An unchecked action is shown beside the call most like it."));
}

function expectationRow(episode, action, item) {
  const given = expectedArguments(action);
  return linkedFold(episode, "oracle", action.id, {
    isTarget: item === action.id,
    summary: [
      html("span.who", { title: `Its id in the scenario: ${action.id}` }, { oracle: "expected", user: "the user", env: "the world" }[action.kind]),
      html("span.what", html("span.name", toolName(action.tool)), " ", html("span.gist", gist(given))),
      badge(action.state, stateLabel(action)),
    ],
    build: () => [
      action.kind === "oracle" ? comparisonOf(episode, action) : fields(given),
      html("p.actions", action.step !== null && [stepLink(episode, action.step, "Go to the step"), action.kind === "oracle" && requestLink(episode, action.step, "Go to ")], lastChance(episode, action)),
    ],
  });
}

function judgeAnswers({ trace }, isOfRubric = false) {
  const answers = trace.judge_answers.filter((answer) => (answer.checker === "rubric") === isOfRubric);
  const row = (answer) => fold(
    [html("span.who", answer.checker), html("span.what", html("span.gist", cut(answer.reply, 240)))],
    () => [html("h4", `Shown to ${answer.model}`), block(answer.evidence), html("h4", "Its reply"), block(answer.reply)],
    { classes: ".step" });
  return answers.length > 0 && section(isOfRubric ? "What the judge was shown, and its whole reply" : "The judge's reasons", html("div.steps", answers.map(row)));
}

panels.push({
  name: "oracle", title: "Expected actions", order: 20,
  applies: (episode) => Boolean(episode.oracle || episode.oracle_problem),
  render(episode, item) {
    if (!episode.oracle) return [html("p.empty", `The oracle cannot be played here, so its graph is not shown. ${episode.oracle_problem}`), judgeAnswers(episode)];
    const turns = [...Map.groupBy(episode.oracle.actions, (action) => action.turn)];
    const surplus = episode.oracle.surplus.map((sequence) => stepRow(episode, episode.stepAt.get(sequence), "timeline"));
    return [
      turns.map(([turn, actions]) => html("section",
        turns.length > 1 && html("h2", `Turn ${turn + 1}`),
        turnGraph(episode, actions),
        html("div.steps", actions.map((action) => expectationRow(episode, action, item))))),
      surplus.length > 0 && section("Writes that nothing expected", html("div.steps", surplus)),
      judgeAnswers(episode),
    ];
  },
});
