// The address after "#" names the view, so every view has a link and the back button works.

async function viewAt(path, query) {
  const [name, ...parts] = path.split("/").filter(Boolean).map(decodeURIComponent);
  if (name === "episodes") return episodesView(await loadIndex(), new URLSearchParams(query));
  if (name === "episode") return episodeView(await loadEpisode(parts[0]), parts[1], parts[2]);
  if (name === "pair") return pairView(await loadEpisode(parts[0]), await loadEpisode(parts[1]), parts[2] === "writes");
  throw new Error("This report has no such page.");
}

const reportTitle = document.title;
let shownSubject = null;
let shownEntry = null;

async function route() {
  if (shownEntry) savePlace(shownEntry);
  shownEntry = null;
  const entry = historyEntry();
  const address = location.hash;
  const [path, query] = address.slice(1).split("?");
  const [, name = "", subject] = path.split("/");
  const isOverview = name === "" || name === "overview";
  const problem = (error) => html("div", html("h1", "Nothing to show"), html("p", error.message));
  const content = isOverview ? null : await viewAt(path, query).catch(problem);
  if (entry !== history.state) return;

  const overview = document.getElementById("overview");
  const view = document.getElementById("view");
  const position = scrollY;
  overview.hidden = !isOverview;
  view.replaceChildren(content ?? "");
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = (tab.hash === "#/") === isOverview ? "page" : null;
  }
  document.title = isOverview ? reportTitle : `${view.querySelector("h1").textContent} · ${reportTitle}`;

  const isFirst = shownSubject === null;
  const staysOnPage = shownSubject === `${name}/${subject}`;
  shownSubject = `${name}/${subject}`;
  shownEntry = entry;
  if (restorePlace(entry)) return;

  const target = isOverview ? document.getElementById(subject) : view.querySelector("[data-target]");
  if (isOverview) target?.setAttribute("open", "");
  scrollTo(0, staysOnPage ? position : 0);
  target?.scrollIntoView({ block: "start" });
  const focused = target?.querySelector("summary") ?? (staysOnPage && view.querySelector(".tabs [aria-current]"));
  if (focused || !isFirst) (focused || document.querySelector("main")).focus({ preventScroll: true });
}

/** Keep the address true to what is shown, without building the view again. */
const setAddress = (address) => history.replaceState(history.state, "", address);

function saveFigure(button) {
  const source = new XMLSerializer().serializeToString(button.closest("figure").querySelector("svg"));
  const href = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
  html("a", { href, download: button.dataset.save }).click();
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  stored("localStorage", "theme", root.dataset.theme);
}

// Before the page is first drawn, so that the other theme never flashes.
fill(document.documentElement, { "data-theme": stored("localStorage", "theme") }, []);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), select")) return;
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "j" || event.key === "k") {
    const stops = [...document.querySelectorAll("#view .step > summary, #view a.row")].filter((each) => each.checkVisibility());
    stops[Math.max(stops.indexOf(document.activeElement) + (event.key === "j" ? 1 : -1), 0)]?.focus();
  }
}

addEventListener("hashchange", route);
addEventListener("pagehide", () => shownEntry && savePlace(shownEntry));
addEventListener("beforeprint", () => document.querySelectorAll(".part").forEach((part) => (part.open = true)));
addEventListener("keydown", onKey);
addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  for (const button of document.querySelectorAll("[data-save]")) button.addEventListener("click", () => saveFigure(button));
  route();
});
