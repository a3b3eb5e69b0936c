// The list of episodes, with its filters.

const PAGE_SIZE = 50;
let loadedIndex = null;

function loadIndex() {
  loadedIndex ??= loadData("episodes.js").then(({ columns, rows, ...rest }) => {
    const episodes = rows.map((row) => Object.fromEntries(columns.map((name, column) => [name, row[column]])));
    return { ...rest, episodes, byId: new Map(episodes.map((each) => [each.id, each])) };
  });
  return loadedIndex;
}

/** Episodes with the same key met the same world. */
const worldOf = (row) => JSON.stringify([row.scenario_id, row.capability, row.repeat]);

function filtered(index, query) {
  const is = (row, name) => !query.get(name) || row[name] === query.get(name);
  const hasStatus = (row) => ({ not_passed: row.passed === false, unscored: row.passed === null })[query.get("status")] ?? is(row, "status");
  const terms = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const hasTerms = (row) => {
    row.text ??= [row.scenario_id, row.arm, row.capability, row.status, row.kind, row.message].join(" ").toLowerCase();
    return terms.every((term) => row.text.includes(term));
  };
  const rows = index.episodes.filter((row) => is(row, "arm") && is(row, "capability") && is(row, "kind") && hasStatus(row) && hasTerms(row));
  if (!query.get("passed") || !query.get("failed")) return rows.map((row) => ({ row }));
  const passes = new Map(index.episodes.filter((row) => row.arm === query.get("passed") && row.passed).map((row) => [worldOf(row), row]));
  const failures = rows.filter((row) => row.arm === query.get("failed") && row.passed === false);
  return failures.map((row) => ({ row, rival: passes.get(worldOf(row)) })).filter(({ rival }) => rival);
}

const armName = (row) => html("span.arm", row.arm, row.scripted && html("span.muted", " (scripted)"));
const costOf = (row) => (row.scripted ? "–" : money(row.cost_usd));

function episodeTable(entries) {
  const rows = entries.map(({ row, rival }) => [
    badge(row.status),
    [
      html("a.row", { href: link("episode", row.id) }, row.scenario_id),
      rival && html("a.aside", { href: link("pair", rival.id, row.id) }, "Side by side"),
      row.message && html("div.reason", row.message),
    ],
    armName(row), row.capability, count(row.repeat), count(row.tool_calls), costOf(row), seconds(row.sim_seconds),
  ]);
  return html("div.episode-table", table(["Status", "Scenario", "Arm", "Capability", "Repeat#", "Tool calls#", "Cost#", "Sim. time#"], rows));
}

function episodesView(index, query) {
  const results = html("div");
  const tally = html("p.note", { role: "status" });
  const update = (name, value) => {
    query.delete("page");
    if (value) query.set(name, value);
    else query.delete(name);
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
    const options = values.map((value) => html("option", { value, selected: value === query.get(name) }, wording(value)));
    const change = (event) => update(name, event.target.value);
    return html("label", html("span", label), html("select", { name, change }, html("option", { value: "" }, any), options));
  }

  const distinct = (name) => [...new Set(index.episodes.map((row) => row[name]))].filter(Boolean).sort();
  const input = (event) => update("q", event.target.value);
  list();
  return html("div",
    html("h1", "Episodes"),
    html("div.filters",
      html("label.grows", html("span", "Search"), html("input", { type: "search", value: query.get("q"), placeholder: "Scenario, arm or reason", input })),
      choice("Arm", "arm", index.arms),
      choice("Capability", "capability", distinct("capability")),
      choice("Status", "status", [...distinct("status"), "not_passed", "unscored"], { wording: words }),
      choice("Failure", "kind", distinct("kind"), { wording: words })),
    index.arms.length > 1 && html("div.filters.sentence",
      choice("Where", "passed", index.arms, { any: "one arm" }),
      choice("passed and", "failed", index.arms, { any: "another" }),
      html("span", "failed")),
    tally, results);
}
