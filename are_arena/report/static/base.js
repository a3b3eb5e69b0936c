// What every view uses: building elements, loading data and wording numbers. All text enters the page as text nodes.
"use strict";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** The tabs of an episode: {name, title, order, applies(episode), render(episode, item)}. Add one from any file. */
const panels = [];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false && child !== "") element.append(child);
  }
  return element;
}

function builder(create) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    if (classes.length) element.setAttribute("class", classes.join(" "));
    const hasAttributes = children[0] && Object.getPrototypeOf(children[0]) === Object.prototype;
    return fill(element, hasAttributes ? children.shift() : {}, children);
  };
}

/** html("a.quiet", {href}, "text"): a tag with its classes, then attributes if any, then children. */
const html = builder((tag) => document.createElement(tag));
const svg = builder((tag) => document.createElementNS(SVG_NAMESPACE, tag));

/** Data files call this. */
function deliver(payload) {
  document.currentScript.payload = payload;
}

const recentData = new Map();
const RECENT_DATA_FILES = 12;

function loadData(path) {
  if (!recentData.has(path)) {
    if (recentData.size >= RECENT_DATA_FILES) recentData.delete(recentData.keys().next().value);
    const loading = new Promise((resolve, reject) => {
      const finish = () => {
        script.remove();
        if (script.payload) resolve(script.payload);
        else reject(new Error(`The report's file ${path} is missing or damaged. Delete the folder and run "are report" again.`));
      };
      const script = html("script", { src: path, load: finish, error: finish });
      document.head.append(script);
    });
    recentData.set(path, loading);
  }
  return recentData.get(path);
}

const link = (...parts) => "#/" + parts.map(encodeURIComponent).join("/");
const count = (number) => (number === null || number === undefined ? "unknown" : number.toLocaleString("en-US"));
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const words = (name) => name.replaceAll("_", " ");
const cut = (text, length) => (text.length > length ? text.slice(0, length - 1).toWellFormed() + "…" : text);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2));
const oneLine = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null));
const isEmpty = (value) => value === null || value === "" || (Array.isArray(value) && !value.length);
const money = (usd) => (usd === null ? "unknown" : "$" + usd.toFixed(usd >= 1 || usd === 0 ? 2 : usd >= 0.001 ? 4 : 6));
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function seconds(span) {
  if (span === null) return "unknown";
  return `${Number(span.toFixed(Math.abs(span) < 100 ? 1 : 0)).toLocaleString("en-US")} s`;
}

function toolName(tool) {
  const [app, ...rest] = tool.split("__");
  if (!rest.length) return html("span.tool", tool);
  return html("span.tool", app !== "AgentUserInterface" && html("span.app", app + " "), rest.join("__"));
}

const BADGES = {
  passed: ["good", "✓"], matched: ["good", "✓"],
  failed: ["bad", "✕"], missed: ["bad", "✕"], budget: ["bad", "✕"], agent_error: ["bad", "✕"],
  error: ["bad", "✕"], not_expected: ["bad", "+"], closest_call: ["bad", "≠"],
  infra_error: ["warn", "!"], judge_error: ["warn", "!"], injected_fault: ["warn", "!"],
  unchecked: ["plain", "?"], not_reached: ["plain", "–"],
};

/** A state in a word, a sign and a colour, so that it never rests on colour alone. */
function badge(state, label = words(state)) {
  const [tone, sign] = BADGES[state] ?? ["plain", ""];
  return html(`span.badge.${tone}`, sign && html("span", { "aria-hidden": "true" }, sign + " "), label);
}

function facts(pairs) {
  const given = pairs.filter((pair) => pair && pair[1] !== null && pair[1] !== undefined);
  return html("dl.facts", given.map(([name, value]) => html("div", html("dt", name), html("dd", value))));
}

/** A heading that ends in "#" is that of a column of numbers. A row is a list of cells. */
function table(headings, rows) {
  const align = (column) => (headings[column].endsWith("#") ? ".number" : "");
  const head = headings.map((name, column) => html("th" + align(column), { scope: "col" }, name.replace(/#$/, "")));
  const body = rows.map((cells) => html("tr", cells.map((cell, column) => html("td" + align(column), cell))));
  return html("div.scrolls", html("table", html("thead", html("tr", head)), html("tbody", body)));
}

/** A disclosure whose content is built when it is first opened. */
function fold(summary, build, { open = false, classes = "" } = {}) {
  const details = html("details" + classes, { open }, html("summary", summary));
  const complete = () => details.open && details.children.length === 1 && details.append(html("div.folded", build()));
  details.addEventListener("toggle", complete);
  complete();
  return details;
}

const LONGEST_BLOCK = 20000;

/** The start of a long text, with a button that shows the rest. */
function expandable(tag, text, length) {
  const shown = html(tag, cut(text, length));
  if (text.length <= length) return shown;
  const showAll = (event) => { shown.textContent = text; event.target.remove(); };
  return [shown, html("button.more", { click: showAll }, `Show all ${count(text.length)} characters`)];
}

const block = (value) => expandable("pre", asText(value), LONGEST_BLOCK);

function fields(record) {
  const text = (value) => (oneLine(value).length <= 100 ? oneLine(value) : asText(value));
  return html("dl.fields", Object.entries(record).map(([name, value]) => [html("dt", name), html("dd", text(value))]));
}

/** The room for a drawing inside a card. */
const drawingWidth = () => document.getElementById("view").clientWidth - 42;

const section = (title, ...content) => html("section", html("h2", title), content);
const note = (...content) => html("p.note", ...content);
