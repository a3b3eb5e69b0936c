"""The report in headless Chromium."""

import base64
import json
import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from are_arena import evaluate
from are_arena.report.episode_files import episode_key
from are_arena.report.writing import write_report
from are_core.trace.review import Decision, Review
from are_core.trace.trace import Image
from tests.support.model_server import Fault
from tests.support.report_pages import is_only_text, listed, visit
from tests.support.reported_runs import (
    CALLS,
    MARKUP,
    TEAM,
    all_kinds_run,
    flat_scenario,
    reported,
    reported_run,
    scripted_row,
)
from tests.support.scenarios import ask, document, expect_save, save, say, wait, write_json
from tests.support.synthetic_runs import by_chance, synthetic_run

EXAMPLES = Path(__file__).parents[3] / "examples"
SHOWN_MARKUP = MARKUP.partition("<b>")[0]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return reported_run(tmp_path_factory.mktemp("viewer"))


@pytest.fixture
def without_figures(monkeypatch):
    """Drawing them takes most of the time of a small report."""
    monkeypatch.setattr("are_arena.report.figures.draw_figures", lambda *_: [])


@pytest.fixture
def flat(tmp_path, without_figures):
    return write_json(tmp_path / "flat.json", flat_scenario("flat"))


def visit_episode(page, run, row, panel="timeline"):
    visit(page, run, f"episode/{episode_key(row.trace)}/{panel}")
    expect(page.locator("#view h1")).to_have_text(row.scenario_id)


def row_of(run, arm):
    return next(row for row in run.rows if row.arm == arm)


def follow(within, name):
    """Click a link, and return the step that it opens."""
    within.get_by_role("link", name=name, exact=True).first.click()
    return within.page.locator(".step[data-target]")


def open_tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(name)


def unfold_all(page):
    """Open everything but the tool schemas, which are many and slow to lay out."""
    summaries = page.locator("#view details:not([open]) > summary")
    closed = summaries.filter(has_not_text=re.compile("Tools offered|as JSON"))
    while closed.count():
        closed.evaluate_all("(all) => all.forEach((each) => (each.parentNode.open = true))")
        expect(page.locator("#view details[open] > summary:last-child")).to_have_count(0)


def test_the_overview_leads_to_the_cause_of_a_failure_in_a_copy_of_the_report_alone(page, run, tmp_path):
    archive = shutil.make_archive(tmp_path / "sent", "zip", run.folder / "report")
    shutil.unpack_archive(archive, tmp_path / "received #1")
    page.goto((tmp_path / "received #1" / "index.html").as_uri())
    expect(page.locator("h1")).to_contain_text("scripted")
    expect(page.locator("figure").first).to_contain_text("script:$a_$<i>")

    page.locator("a[href*='kind=unmatched']").click()
    expect(listed(page)).to_have_text(["late", "wrong_argument", "wrong_text"])
    page.get_by_role("link", name="wrong_argument").click()
    expect(page.locator(".cause tbody td")).to_have_text(["apartment_id", "loft", "attic", "✕ differs"])

    page.get_by_role("link", name="Go to the call").click()
    expect(page.locator(".step[open]")).to_contain_text("RentAFlat › apartments › attic › saved")  # noqa: RUF001
    page.reload()
    expect(page.locator(".step[open] > summary")).to_be_in_viewport()
    page.go_back()
    page.go_back()
    expect(listed(page)).to_have_count(3)


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("late", "called 102 s"),
        ("surplus", "not expectedRentAFlat save_apartmentbarnrequest 5"),
        ("missing", "missedRentAFlat save_apartmentloftThe last chance for it in time was request 4"),
        ("surplus", "The agent made 1 write that nothing expected."),
        ("missing", "The agent missed 1 expected write."),
        ("too_soon", "ended the turn before 1 event of the scenario."),
        ("late", "The last chance for it in time was request 3"),
        ("wrong_text", SHOWN_MARKUP),
        ("over_budget", "The limit of 12 model calls"),
    ],
)
def test_each_kind_of_failure_is_explained(page, run, scenario, cause):
    visit_episode(page, run, scripted_row(run, scenario))
    expect(page.locator(".cause")).to_contain_text(cause)


@pytest.mark.parametrize("scenario", ["wrong_argument", "missing"])
def test_markup_stays_text_in_every_panel_with_everything_open(page, run, scenario):
    visit_episode(page, run, scripted_row(run, scenario))
    for name in page.locator(".tabs a").all_inner_texts():
        open_tab(page, name)
        unfold_all(page)
        assert is_only_text(page)
        if name in ("Timeline", "Expected actions", "Model calls"):
            expect(page.locator(".panel")).to_contain_text(SHOWN_MARKUP)


def test_a_key_named_proto_is_shown_like_any_other(page, run):
    visit_episode(page, run, scripted_row(run, "missing"))
    page.locator(".step", has=page.locator(".badge", has_text="error")).locator("summary").click()
    expect(page.locator(".step[open] dt")).to_have_text(["__proto__"])


def test_filters_and_search_narrow_the_list_and_are_kept_in_the_address(page, run):
    script = scripted_row(run, "sound").arm
    visit(page, run, "episodes")
    expect(listed(page)).to_have_count(2 * len(CALLS))
    page.locator("[name=passed]").select_option("react@oracle")
    page.locator("[name=failed]").select_option(script)
    expect(listed(page)).to_have_text(sorted(set(CALLS) - {"sound"}))
    page.locator("[name=status]").select_option("failed")
    page.get_by_role("searchbox").fill("TOO late")
    page.reload()
    expect(listed(page)).to_have_text(["late"])
    page.locator("[name=arm]").select_option("react@oracle")
    expect(page.locator("#view .empty")).to_be_visible()


def test_a_noisy_failure_leads_to_the_swallowed_call_its_request_and_back(page, served):
    visit_episode(page, served, row_of(served, "hasty"))
    expect(page.locator(".cause")).to_contain_text("The agent made 1 expected write that an injected fault swallowed.")
    expect(page.locator(".timeline .ring.bad + .is-fault")).to_have_count(1)
    expect(page.locator(".timeline .is-error")).to_have_count(0)
    attempt = follow(page.locator(".cause"), "Go to the attempt")
    expect(attempt.locator("> summary")).to_contain_text("save_apartment loft! injected fault")
    request = follow(attempt, "Asked for by request 2")
    expect(request.locator(".message[open]").first).to_contain_text('RentAFlat__shortlist({"apartment_id":"loft"})')
    expect(follow(request, "RentAFlat save_apartment")).to_contain_text("Injected fault")
    expect(follow(page.locator(".last-chance"), "request 3")).to_contain_text("nothing was done. Try again.")


def test_a_crash_on_a_fault_is_listed_with_the_faults_and_leads_to_the_attempt(page, served):
    visit(page, served)
    page.get_by_role("link", name="1 of them on an injected fault").click()
    listed(page).click()
    expect(page.locator(".cause .lost")).to_contain_text('apartment_id="loft") at 2 s, and the agent crashed.')
    expect(page.locator(".cause .lost")).to_contain_text("Noise had renamed that tool to RentAFlat__shortlist.")
    attempt = follow(page.locator(".cause"), "Go to the attempt")
    expect(follow(attempt, "Asked for by request 2")).to_contain_text("RentAFlat__shortlist")


def test_a_teams_failure_leads_along_its_chain_to_the_request_that_held_the_mistake(page, served):
    visit_episode(page, served, row_of(served, "team"))
    expect(page.locator(".cause h3")).to_have_text("Whose mistake ✕ planner")
    expect(page.locator(".chain li")).to_contain_text(
        [
            "3 sscout's answer to task 0✓ right valuerequest 3The loft.",
            "4 sTask 1 from planner to keeper✕ wrong valuerequest 4Save barn.",
            "6 skeeper's call of RentAFlat__save_apartment✕ wrong valuerequest 6",
            "7 skeeper's answer to task 1request 7Saved barn.",
        ]
    )
    task = follow(page.locator(".chain"), "Task 1 from planner to keeper")
    expect(task.locator("> summary")).to_contain_text("Task 1: planner → keeper")
    expect(page.locator(".node.bad")).to_contain_text("✕ planner")
    request = follow(task, "Written in request 4")
    expect(request.locator(".message[open]")).to_contain_text(
        ['keeper__expert_agent({"task":"Save barn."})', "The loft."]
    )
    expect(request.locator(".facts")).to_contain_text("Cost$0.000180")


def test_a_repaired_reply_is_shown_with_its_reasoning_and_as_the_server_sent_it(page, served):
    visit_episode(page, served, row_of(served, "careful"), "model")
    expect(page.locator(".remarks")).to_contain_text("4 of 4 replies had reasoning in the text")
    page.locator(".step > summary", has_text="repaired").first.click()
    expect(page.locator(".message[open]").first).to_contain_text("ReasoningOne step at a time.")
    page.get_by_text("The reply as the server sent it").click()
    expect(page.locator(".step[open]")).to_contain_text("<think>One step at a time.</think>")


@pytest.mark.parametrize(
    ("scenario", "reason", "cells", "marked"),
    [
        ("wrong_argument", 'apartment_id is "attic"', ["loft", "attic"], ["apartment_id: loft", "apartment_id: attic"]),
        ("late", "72 s too late", ["loft", "loft"], ["65 s", "162 s"]),
        ("surplus", "a write that was not expected", ["no such call", "barn"], []),
        ("missing", "never made this write", ["loft", "no such call"], []),
        ("too_soon", "ended the turn before the scenario's event", ["Saved.", "Saved."], ["66 s", "2 s"]),
    ],
)
def test_side_by_side_opens_at_what_decided_the_verdict(page, run, scenario, reason, cells, marked):
    visit_episode(page, run, scripted_row(run, scenario))
    page.get_by_role("link", name="Side by side with a pass").click()
    deciding = page.locator(".deciding")
    expect(deciding).to_contain_text(reason)
    expect(deciding.locator(".step[open] .cell")).to_contain_text(cells)
    expect(deciding.locator("summary mark")).to_have_text(marked)
    expect(deciding.locator("h2")).to_be_in_viewport()


def test_side_by_side_passes_over_tasks_and_faults_that_changed_nothing(page, served):
    careful, hasty, team = (episode_key(row_of(served, arm).trace) for arm in ("careful", "hasty", "team"))
    visit(page, served, f"pair/{careful}/{hasty}")
    expect(page.locator(".deciding")).to_contain_text("only the other got past it")
    expect(page.locator(".step.same .badge.warn")).to_have_count(2)
    visit(page, served, f"pair/{team}/{careful}/writes")
    expect(page.locator(".deciding summary mark")).to_have_text(["apartment_id: barn", "apartment_id: loft"])
    expect(page.locator(".pair .step")).to_have_count(2)


def test_an_alignment_keeps_every_call_once_and_in_order_with_the_anchor_in_one_row(page, run):
    visit(page, run, "episodes")
    assert page.evaluate("""() => {
      let seed = 1;
      const draw = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
      const calls = (length) => Array.from({ length }, () => ({ tool: `t${draw(3)}`, arguments: { a: draw(2) } }));
      return [...Array.from({ length: 300 }, () => [draw(7), draw(7)]), [1500, 1500]].every((lengths) => {
        const lists = lengths.map(calls);
        const anchor = lists.map((list) => list[draw(2 * list.length + 1)] ?? null);
        const rows = align(lists, new Map(), anchor);
        const kept = (side) => rows.map((row) => row[side]).filter(Boolean);
        const isKept = (list, side) => kept(side).length === list.length && kept(side).every((c, at) => c === list[at]);
        return lists.every(isKept)
          && (!anchor.some(Boolean) || rows.some((row) => row[0] === anchor[0] && row[1] === anchor[1]));
      });
    }""")


def test_the_keyboard_reaches_a_step(page, run):
    visit(page, run, "episodes?status=failed")
    expect(listed(page).first).to_be_visible()
    for key in ("j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#view h1")).to_have_text("late")
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".step[open] > summary")).to_contain_text("list_emails")
    assert "/timeline/" in page.url


def test_a_figure_follows_the_theme_and_is_saved_in_its_light_colours(page, run, request):
    visit(page, run)
    request.addfinalizer(page.locator("#theme").click)
    text = page.locator("figure text.fill-ink").first
    expect(text).to_have_css("fill", "rgb(31, 36, 41)")
    page.locator("#theme").click()
    expect(text).to_have_css("fill", "rgb(229, 232, 235)")
    with page.expect_download() as download:
        page.locator("[data-save]").first.click()
    saved = ElementTree.parse(download.value.path()).getroot()
    assert "Scripted model" in "".join(saved.itertext())
    assert "#1f2429" in {each.get("fill") for each in saved.iter("{http://www.w3.org/2000/svg}text")}


def test_no_view_is_wider_than_a_phone(page, run, request):
    request.addfinalizer(partial(page.set_viewport_size, page.viewport_size))
    page.set_viewport_size({"width": 390, "height": 800})
    one, other = (episode_key(row.trace) for row in run.rows if row.scenario_id == "late")
    for address in ("", "episodes", f"episode/{other}", f"episode/{other}/oracle", f"pair/{one}/{other}"):
        page.goto("about:blank")
        visit(page, run, address)
        expect(page.locator("h1:visible")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


@pytest.mark.parametrize("address", ["episode/absent", "nowhere", "episode/%E0", "pair/a"])
def test_a_wrong_link_gets_a_message(page, run, address):
    visit(page, run, address)
    expect(page.locator("#view h1")).to_have_text("Nothing to show")


def test_a_team_has_a_lane_for_each_agent_and_shows_the_edges_used(page, flat, tmp_path):
    (tmp_path / "team.yaml").write_text(TEAM, encoding="utf-8")
    run = reported(flat, tmp_path / "run", agent=tmp_path / "team.yaml", model="oracle", noise="high")
    visit_episode(page, run, run.rows[0])
    expect(page.locator(".timeline > text > title")).to_have_text(["the user", "the world", "planner", "constructor"])
    events = page.locator(".step:visible", has=page.locator(".who", has_text="the world"))
    expect(events).to_have_count(1)
    page.get_by_label("background step").check()
    background = len(run.trace(run.rows[0]).events) - 2
    assert background > 3
    expect(events.locator(".badge", has_text="background")).to_have_count(background)
    open_tab(page, "Team")
    expect(page.locator(".edge.used")).to_have_count(1)
    expect(page.locator(".edge.unused")).to_have_count(1)
    page.locator(".step > summary").first.click()
    expect(follow(page.locator(".step[open]"), "Go to the step")).to_contain_text("expert_agent")


def test_panels_handoffs_the_board_and_reviews_have_their_place(page, tmp_path, without_figures, are):
    run = all_kinds_run(tmp_path)
    visit_episode(page, run, run.rows[0])
    lanes = ["boss", "panel copy 1", "panel copy 2", "hand", "critic"]
    expect(page.locator(".timeline > text > title")).to_have_text(["the user", "the world", *lanes])
    expect(page.locator(".step:visible", has_text="hand_off")).to_contain_text("hands over to hand")
    attempt = follow(page.locator(".cause"), "Go to the attempt")
    expect(attempt).to_contain_text("refused by critic")
    expect(follow(attempt, "Go to the review").locator("> summary")).to_contain_text("review✕ refused")
    expect(page.locator(".edge text")).to_have_text(["×1", "handoff ⇄ ×1", "review ×2"])  # noqa: RUF001
    expect(page.locator("section", has_text="Handoffs")).to_contain_text("bosshandSave what the board says.")
    expect(page.locator("section", has_text="The board").last.locator("td")).to_contain_text(
        ["boss", SHOWN_MARKUP, "hand"]
    )
    unfold_all(page)
    expect(page.locator(".step", has_text="debate, round 1")).to_have_count(2)
    output = are("show", run.folder)[1]
    assert all(part in output for part in ("boss -> panel copy 2", "hands over to hand", "refused at"))


def test_a_request_is_shown_as_the_server_got_it_and_the_judge_gives_its_reasons(page, flat, tmp_path, server):
    server.play([wait(600), save("loft"), say("I saved the attic.")])
    agent = server.answer
    server.answer = lambda body: f"{MARKUP} Wrong flat. [[Failure]]" if body["model"] == "judge" else agent(body)
    run = reported(flat, tmp_path / "run", model="local", api_base=server.url, judge="judge", judge_api_base=server.url)
    visit_episode(page, run, run.rows[0], "model")
    page.locator(".step > summary").nth(1).click()
    expect(page.locator(".step[open] .facts")).to_contain_text("Tokens in100")
    page.get_by_text("Tools offered").click()
    expect(page.get_by_text("Emails__send_email", exact=True)).to_be_visible()
    page.get_by_text("The whole request as JSON").click()
    page.locator(".step[open]").get_by_role("button", name="Show all").click()
    shown = json.loads(page.locator(".step[open] details", has_text="The whole request").locator("pre").inner_text())
    assert shown["tools"] == server.requests[1]["tools"]
    assert [each.get("content") for each in shown["messages"]] == [
        each.get("content") for each in server.requests[1]["messages"]
    ]
    open_tab(page, "Expected actions")
    expect(page.locator("section", has_text="The judge's reasons")).to_contain_text("Wrong flat. [[Failure]]")


def test_an_unscored_episode_is_not_called_a_failure(page, flat, tmp_path, server):
    server.reply_with(Fault(500))
    run = reported(flat, tmp_path / "run", model="local", api_base=server.url, judge="exact", retry_seconds=0)
    visit(page, run)
    page.locator("a[href*='status=infra_error']").click()
    listed(page).click()
    expect(page.locator(".cause h2")).to_contain_text("Not scored")


def test_an_episode_whose_own_app_is_gone_still_shows_its_steps_and_changes(page, tmp_path, without_figures):
    app, scenario = EXAMPLES / "authoring" / "notes_app.py", EXAMPLES / "authoring" / "take_note.yaml"
    run = evaluate(scenario, own_app=[app], model="oracle", out=tmp_path / "run", progress=False, report=False)
    write_report([replace(run, own_apps=())])
    visit_episode(page, run, run.rows[0], "changes")
    expect(page.locator(".change.added")).to_contain_text("Notes")
    open_tab(page, "Expected actions")
    expect(page.locator(".panel")).to_contain_text("The oracle cannot be played here")


def test_a_review_and_the_film_strip_lead_to_their_steps(page, flat, tmp_path, are):
    run = evaluate(flat, model="oracle", out=tmp_path / "run", progress=False, report=False)
    trace = run.trace(run.rows[0])
    unmet = Decision(id=1, criterion=MARKUP, passed=False, reason="Too soon.", step=1, first_wrong_step=2)
    trace.review = Review(passed=False, model="judge", decisions=[unmet], left_out=["One screenshot was left out."])
    trace.images = {"kept": Image(media_type="image/png", data=base64.b64encode(page.screenshot()).decode())}
    trace.tool_calls[0].images, trace.tool_calls[1].images = ["kept"], ["dropped"]
    (run.folder / run.rows[0].trace).write_bytes(trace.to_json())
    write_report([run])

    visit_episode(page, run, run.rows[0], "review")
    expect(page.locator(".title .badge")).to_have_text("✓ passed")
    expect(page.locator(".panel")).to_contain_text("this review is no part of it")
    expect(page.locator(".decisions")).to_contain_text(SHOWN_MARKUP)
    page.get_by_role("link", name="First wrong: step 2").click()
    expect(page.locator(".step[open]")).to_contain_text("dropped at the episode's size limit")
    open_tab(page, "Screenshots")
    page.get_by_alt_text("After step 1").click()
    expect(page.locator(".step[open] img")).to_have_js_property("naturalWidth", page.viewport_size["width"])
    assert "NOT MET" in are("show", run.folder)[1]


def test_a_hard_task_shows_its_difficulty_and_its_long_request_when_asked(page, tmp_path, without_figures, are):
    request = "Here is an errand.\n" * 3 + "Look it up. " * 300 + "Save the loft."
    measures = {"level": 3, "hops": 2, "writes": 1, "apps": 1, "reading_tokens": 900, "parallel_share": 0.5}
    hard = document(ask(content=request), expect_save("save", "loft")) | {"arena": {"difficulty": measures}}
    run = reported(write_json(tmp_path / "hard.json", hard), tmp_path / "run", model="idle")
    visit_episode(page, run, run.rows[0])
    expect(page.locator(".remarks")).to_contain_text("Difficulty: level 3; 1 expected write;")
    assert "Difficulty: level 3; 1 expected write;" in are("show", run.folder)[1]
    expect(page.locator(".cause h2")).to_be_in_viewport()
    page.locator("blockquote").get_by_role("button", name="Show all").click()
    expect(page.locator("blockquote")).to_contain_text("Save the loft.")


def test_a_large_run_loads_no_episode_until_one_is_opened(page, tmp_path, without_figures):
    run = synthetic_run(["a", "b"], by_chance({"a": 0.6, "b": 0.4}), folder=tmp_path, tasks=100, repeats=3)
    write_report([run])
    loaded = []
    page.on("request", lambda request: loaded.append(request.url.rpartition("/")[2]))
    visit(page, run)
    page.get_by_role("link", name="Episodes", exact=True).click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 12")
    assert sorted(loaded) == ["are-viewer.css", "are-viewer.js", "episodes.js", "index.html"]
    listed(page).first.click()
    expect(page.locator("#view")).to_contain_text("Its trace is lost")
