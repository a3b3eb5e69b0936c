// Two episodes of one scenario side by side, in aligned rows, open at the difference that decided the verdict.

const SHORTEST_FOLDED_RUN = 4;

/** Calls between agents are left out, so that a team can be held against a single agent. A write that failed changed nothing. */
function appCalls(episode, writesOnly, kept) {
  const isShown = (step) => !isBetweenAgents(episode, step) && (!writesOnly || (step.write && !step.error));
  return episode.steps.filter((step) => step.type === "tool" && (step === kept || isShown(step)));
}

const isSameCall = ([one, other]) => Boolean(one && other) && one.tool === other.tool && !differingArguments(one, other).length && Boolean(one.error) === Boolean(other.error);

/** One side of a row. The arguments that differ come first, so that they are seen in a narrow column. */
function callCell(episode, call, other, isTimed) {
  if (!call) return html("span.cell.absent", "no such call");
  const differing = other ? differingArguments(call, other) : [];
  const rest = Object.fromEntries(Object.entries(call.arguments).filter(([name]) => !differing.includes(name)));
  const time = elapsed(episode, call.time);
  return html("span.cell",
    html("span.when", isTimed ? html("mark", time) : time),
    html("span.what", html("span.name", toolName(call.tool)), " ",
      differing.map((name) => [html("mark", `${name}: ${cut(oneLine(call.arguments[name]), 120)}`), " "]), html("span.gist", gist(rest))),
    verdictBadge(episode, call));
}

function callColumn(episode, call, other, side) {
  if (!call) return html("div");
  const differing = other ? differingArguments(call, other) : [];
  const value = (name) => {
    const texts = [call, other ?? call].map((each) => oneLine(each.arguments[name]));
    return differing.includes(name) ? markedDifferences(...(side ? texts.reverse() : texts))[side] : texts[0];
  };
  const names = Object.keys(call.arguments).filter((name) => differing.includes(name) || !isEmpty(call.arguments[name]));
  return html("div",
    html("dl.fields", names.map((name) => [html("dt", name), html("dd", value(name))])),
    call.error ? block(call.error) : call.result !== null && fold("Result", () => block(call.result)),
    html("p.actions", stepLink(episode, call.sequence, `Go to the step${episode.trace.team ? ` of ${call.node}` : ""}`), requestLink(episode, call.sequence, "Asked for by ")));
}

function pairRow(sides, calls, { isTimed = false, open = false } = {}) {
  const summary = sides.map((episode, side) => callCell(episode, calls[side], calls[1 - side], isTimed));
  const build = () => html("div.columns", sides.map((episode, side) => callColumn(episode, calls[side], calls[1 - side], side)));
  return fold(summary, build, { open, classes: isSameCall(calls) && !open ? ".step.same" : ".step" });
}

function endingRow(sides) {
  return html("div.ending", sides.map((episode) => html("span.cell",
    html("span.when", elapsed(episode, episode.trace.end_time)),
    html("span.what", html("span.name", "The episode ends"), " ", episode.trace.stop_detail ?? STOPS[episode.trace.stop_reason]),
    badge(episode.row.status))));
}

/** The rows, with each long run of equal calls folded. */
function pairRows(sides, rows) {
  const runs = [];
  for (const calls of rows) {
    if (isSameCall(calls) && runs.length && isSameCall(runs.at(-1)[0])) runs.at(-1).push(calls);
    else runs.push([calls]);
  }
  const build = (run) => run.map((calls) => pairRow(sides, calls));
  return runs.map((run) => (run.length < SHORTEST_FOLDED_RUN ? build(run) : fold(`The same ${counted(run.length, "call")} in both`, () => build(run), { classes: ".run" })));
}

function pairHeading(episode) {
  const { row } = episode;
  return html("div.card",
    html("div.title", html("h2", html("a", { href: link("episode", episode.id) }, armName(row))), badge(row.status)),
    note(`Repeat ${row.repeat} · ${counted(row.tool_calls, "tool call")} · ${seconds(row.sim_seconds)}`, !row.scripted && ` · cost ${money(row.cost_usd)}`),
    row.message && html("p.reason", row.message));
}

/** What decided the verdict, as its calls by side. If both failed, that is the failure which came first. */
function decisionOf(sides) {
  const decisions = sides.flatMap((episode, side) => {
    if (episode.row.passed) return [];
    const { own = null, rival = null, ...rest } = decidingDifference(episode, sides[1 - side]);
    return { ...rest, episode, side, calls: side ? [rival, own] : [own, rival], time: own?.time ?? episode.trace.end_time };
  });
  return decisions.sort((one, other) => one.time - other.time)[0];
}

function decisionBox(sides, { episode, side, reason, calls, isTimed }, row) {
  const action = !calls[side]?.write && episode.oracle?.actions.find((each) => each.id === episode.failure?.expected_event);
  const title = episode.row.passed === null ? "Not scored" : sides[1 - side].row.passed === false ? "Both failed. The first failure" : "This decided the verdict";
  return html("section.deciding.bad", { "data-target": true },
    html("h2", title),
    html("p", armName(episode.row), sides[0].row.arm === sides[1].row.arm && `, repeat ${episode.row.repeat},`, ` ${reason}. `, action && lastChance(episode, action)),
    [...episode.lostAt.values()].filter((lost) => lost.is_deciding && lost.call !== calls[side]?.sequence).slice(0, 1).map((lost) => lostCalls(episode, lost.expected_event)),
    row ? pairRow(sides, row, { isTimed, open: true }) : endingRow(sides));
}

function pairView(one, other, writesOnly) {
  const sides = [one, other];
  const decision = decisionOf(sides);
  const anchor = decision?.calls ?? [null, null];
  const purposes = new Map(sides.flatMap((episode) => (episode.oracle?.actions ?? []).map((action) => [callFor(episode, action.id), action.id])));
  const rows = align(sides.map((episode, side) => appCalls(episode, writesOnly, anchor[side])), purposes, anchor);
  const place = rows.findIndex((calls) => calls.some((call, side) => call && call === anchor[side]));
  const content = !decision ? [pairRows(sides, rows), endingRow(sides)]
    : place < 0 ? [pairRows(sides, rows), decisionBox(sides, decision, null)]
    : [pairRows(sides, rows.slice(0, place)), decisionBox(sides, decision, rows[place]), pairRows(sides, rows.slice(place + 1)), endingRow(sides)];
  const differences = rows.filter((calls) => !isSameCall(calls)).length;
  const tab = (label, isWrites) => html("a", { href: link("pair", one.id, other.id, ...(isWrites ? ["writes"] : [])), "aria-current": isWrites === writesOnly && "page" }, label);
  return html("div",
    html("h1", `${one.row.scenario_id}, side by side`), requests(one),
    html("div.columns", sides.map(pairHeading)),
    html("nav.tabs", { "aria-label": "Which calls to compare" }, tab("All calls to apps", false), tab("Writes only", true)),
    !decision && note(differences ? `Both passed. They differ in ${count(differences)} of ${counted(rows.length, "row")}.` : "Both passed, with the same calls and arguments."),
    html("div.pair", html("div.names", sides.map((episode) => html("span.cell", armName(episode.row), badge(episode.row.status)))), content));
}
