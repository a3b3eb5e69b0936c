// The list of episodes, with its filters.

const PAGE_SIZE = 50;
/** The marks of episode_index.py. Those about the server are offered only if some episode has them. */
const EPISODE_MARKS = {
  missed_window: { label: "missed window", meaning: "The closest call came too early or too late." },
  injected_fault: { label: "injected fault", meaning: "A fault that noise injected swallowed the deciding call." },
  rules_disagree: { label: "rules disagree", meaning: "The gaia2 and strict rules give different verdicts." },
  repaired_reply: { label: "repaired reply", meaning: "A reply was repaired before the agent saw it.", isAboutServer: true },
  bad_reply: { label: "bad reply", meaning: "A reply was cut off, filtered, unreadable or empty.", isAboutServer: true },
};
let loadedIndex = null;

/** A row's `arm` is the full name, which addresses hold. Show its `shortArm`, or `armName(row)`. */
function loadIndex() {
  loadedIndex ??= loadData("episodes.js").then(({ columns, rows, arms, ...rest }) => {
    const episodes = rows.map((row) => Object.fromEntries(columns.map((name, column) => [name, row[column]])));
    const shortArms = new Map(arms);
    for (const row of episodes) row.shortArm = shortArms.get(row.arm) ?? row.arm;
    return { ...rest, shortArms, episodes, byId: new Map(episodes.map((each) => [each.id, each])) };
  });
  return loadedIndex;
}

/** Episodes with the same key met the same world. */
const worldOf = (row) => JSON.stringify([row.scenario_id, row.capability, row.repeat]);

function filtered(index, query) {
  const is = (row, name) => !query.get(name) || String(row[name]) === query.get(name);
  const hasStatus = (row) => ({ not_passed: row.passed === false, unscored: row.passed === null })[query.get("status")] ?? is(row, "status");
  const terms = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const hasTerms = (row) => {
    row.text ??= [row.scenario_id, row.arm, row.shortArm, row.capability, row.status, row.kind, row.cause, row.message].join(" ").toLowerCase();
    return terms.every((term) => row.text.includes(term));
  };
  const columns = ["arm", "capability", "level", "kind", "cause"].filter((name) => query.get(name));
  const marks = query.getAll("mark");
  const rows = index.episodes.filter((row) =>
    columns.every((name) => is(row, name)) && marks.every((mark) => row.marks.includes(mark)) && hasStatus(row) && hasTerms(row));
  if (!query.get("passed") || !query.get("failed")) return rows.map((row) => ({ row }));
  const passes = new Map(index.episodes.filter((row) => row.arm === query.get("passed") && row.passed).map((row) => [worldOf(row), row]));
  const failures = rows.filter((row) => row.arm === query.get("failed") && row.passed === false);
  return failures.map((row) => ({ row, rival: passes.get(worldOf(row)) })).filter(({ rival }) => rival);
}

const armName = (row) => html("span.arm", { title: row.arm }, row.shortArm.split(/(?<=[@,_])/).map((part) => [part, html("wbr")]), row.scripted && html("span.muted", " (scripted)"));
const costOf = (row) => (row.scripted ? "–" : money(row.cost_usd));

function episodeTable(entries) {
  const matched = (row) => (row.matched_share === null ? "–" : `${Math.round(100 * row.matched_share)}%`);
  const rows = entries.map(({ row, rival }) => [
    badge(row.status),
    [
      html("a.row", { href: link("episode", row.id) }, row.scenario_id),
      rival && html("a.aside", { href: link("pair", rival.id, row.id) }, "Side by side"),
      row.message && html("div.reason", row.message),
      html("div.marks", row.cause && row.cause !== "undetermined" && badge(row.cause),
        row.marks.filter((mark) => !EPISODE_MARKS[mark].isAboutServer).map((mark) => badge(mark, EPISODE_MARKS[mark].label))),
    ],
    armName(row), row.capability, count(row.repeat), matched(row), count(row.tool_calls), costOf(row), seconds(row.sim_seconds),
  ]);
  return html("div.episode-table", table(["Status", "Scenario", "Arm", "Capability", "Repeat#", "Matched#", "Tool calls#", "Cost#", "Sim. time#"], rows));
}

function episodesView(index, query) {
  const results = html("div");
  const tally = html("p.note", { role: "status" });
  const update = (name, ...values) => {
    query.delete("page");
    query.delete(name);
    for (const value of values.filter(Boolean)) query.append(name, value);
    setAddress("#/episodes?" + query);
    list();
  };

  function list() {
    const entries = filtered(index, query);
    const pages = Math.max(Math.ceil(entries.length / PAGE_SIZE), 1);
    const page = Math.min(Math.max(parseInt(query.get("page")) || 1, 1), pages);
    const turn = (label, to) => {
      const click = () => { update("page", to); results.querySelector("a.row").focus(); };
      return html("button", { disabled: to < 1 || to > pages, click }, label);
    };
    tally.textContent = `${count(entries.length)} of ${counted(index.episodes.length, "episode")}`;
    results.replaceChildren(
      entries.length ? episodeTable(entries.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)) : html("p.empty", "No episode fits these filters."),
      pages > 1 ? html("div.pager", turn("Previous", page - 1), `Page ${page} of ${count(pages)}`, turn("Next", page + 1)) : "",
    );
  }

  function choice(label, name, values, { any = "All", wording = (value) => value } = {}) {
    // What the address asks for is offered even if no episode has it, so that a filter in force is always seen.
    const offered = [...new Set([...values, query.get(name)])].filter(Boolean);
    if (!offered.length) return null;
    const options = offered.map((value) => html("option", { value, selected: value === query.get(name) }, wording(value)));
    const change = (event) => update(name, event.target.value);
    return html("label", html("span", label), html("select", { name, change }, html("option", { value: "" }, any), options));
  }

  function markBox([mark, { label, meaning, isAboutServer }]) {
    const total = index.episodes.filter((row) => row.marks.includes(mark)).length;
    const checked = query.has("mark", mark);
    const change = (event) => update("mark", ...query.getAll("mark").filter((each) => each !== mark), event.target.checked && mark);
    const box = html("input", { type: "checkbox", name: mark, checked, disabled: !total && !checked, change });
    return (total > 0 || checked || !isAboutServer) && html("label", { title: meaning }, box, label, html("span", count(total)));
  }

  const distinct = (name) => [...new Set(index.episodes.map((row) => row[name]))].filter(Boolean).map(String).sort();
  const armChoice = (label, name, any) => choice(label, name, index.shortArms.keys(), { any, wording: (arm) => index.shortArms.get(arm) ?? arm });
  const input = (event) => update("q", event.target.value);
  list();
  return html("div",
    html("h1", "Episodes"),
    html("div.filters",
      html("label.grows", html("span", "Search"), html("input", { type: "search", value: query.get("q"), placeholder: "Scenario, arm or reason", input })),
      armChoice("Arm", "arm"),
      choice("Capability", "capability", distinct("capability")),
      choice("Level", "level", distinct("level")),
      choice("Status", "status", [...distinct("status"), "not_passed", "unscored"], { wording: words }),
      choice("Failure", "kind", distinct("kind"), { wording: words }),
      choice("Cause in a team", "cause", distinct("cause"), { wording: words })),
    html("div.mark-boxes", html("span", "Only with"), Object.entries(EPISODE_MARKS).map(markBox)),
    index.unmarked > 0 && note(`Missed windows and injected faults are unknown for ${counted(index.unmarked, "failure")} stored by an earlier release.`),
    index.shortArms.size > 1 && html("div.filters.sentence",
      armChoice("Where", "passed", "one arm"),
      armChoice("passed and", "failed", "another"),
      html("span", "failed")),
    tally, results);
}
