"""The Browser app in real Chromium. Every host here is a loopback server that the test has started."""

import base64
import runpy
import socket

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_arena import InputError, open_run
from are_core.real_apps.hosts import Host
from tests.support.real_apps import call, deciding, living_children, only_trace, play, serving, shown, site
from tests.support.sampling import IS_EXHAUSTIVE
from tests.support.shared import ROOT

SHOP = ROOT / "examples/shop"
ANSWER = [{"user": "Go on."}, {"reply": "Done."}]


def browse(folder, http, calls, **settings):
    scenario = {"browser": f"http://{http.host}/", "steps": ANSWER}
    return play(folder, scenario, calls, **{"allow_host": http.host, "retry_seconds": 0} | settings)


def click(element):
    return call("Browser__click", element=element)


def visit(url):
    return call("Browser__open", url=url)


# The other tests bring the browser to the other two frameworks.
@pytest.mark.parametrize("agent", ["langgraph", "autogen", "smolagents"] if IS_EXHAUSTIVE else ["langgraph"])
def test_the_shop_example(agent, tmp_path, are, server):
    server.answer = deciding("pass", "pass", "pass", step=8)
    before = living_children()
    with serving(runpy.run_path(SHOP / "serve_shop.py")["Shop"]) as shop:
        scenario = (SHOP / "cheapest_item.yaml").read_text(encoding="utf-8").replace("127.0.0.1:8765", shop.host)
        (tmp_path / "cheapest_item.yaml").write_text(scenario, encoding="utf-8")

        status, output = are(
            *("run", "cheapest_item.yaml", "--agent", agent, "--no-report"),
            *("--model", f"script:{SHOP / 'script.jsonl'}", "--allow-host", shop.host, "--out", "run"),
            *("--judge", "reviewer", "--judge-api-base", server.url),
        )

    run = open_run(tmp_path / "run")
    assert status == 0, output
    assert {(row.status, row.scoring, row.deterministic) for row in run.rows} == {("passed", "rubric", False)}
    trace = only_trace(run)
    *actions, _reply = trace.tool_calls
    assert [each.error for each in actions] == [None] * 8
    assert "Ball of twine for Ada Quill, Standard delivery. Total: $5.40." in actions[-1].result["outline"]
    assert all(base64.b64decode(trace.images[each.images[0]].data).startswith(b"\xff\xd8") for each in actions)
    text, screenshots = shown(server.requests[0])
    assert "Exactly one order was placed" in server.requests[0]["messages"][0]["content"]
    assert "Total: $5.40" in text
    assert len(screenshots) == 8
    assert living_children() <= before


def test_only_allowed_hosts_are_reached(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private words", encoding="utf-8")
    with site({"/": "other"}) as other, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        away = f"http://{other.host}/"
        page = f"""
            <link rel=preconnect href="{away}"><link rel=stylesheet href="{away}"><img src="/leave">
            <iframe src="{away}"></iframe>
            <a href="{away}" target=_blank>Popup</a> <a href="{secret.as_uri()}">File</a> <a href="/download">Get</a>
            <script>
              fetch("{away}"); navigator.sendBeacon("{away}"); new WebSocket("ws://{other.host}/");
              new Worker(URL.createObjectURL(new Blob(['fetch("{away}")'])));
              const urls = "stun:127.0.0.1:{datagrams.getsockname()[1]}";
              const peer = new RTCPeerConnection({{iceServers: [{{urls}}]}});
              peer.createDataChannel("x"); peer.setLocalDescription(); document.title = "ran";
            </script>"""
        pages = {
            "/": page,
            "/framed": f'<title>framed</title><iframe src="{secret.as_uri()}"></iframe>',
            "/leave": (302, {"Location": away}),
            "/to-file": (302, {"Location": secret.as_uri()}),
            "/download": (200, {"Content-Disposition": "attachment; filename=x.bin"}),
        }
        with site(pages) as allowed:
            calls = [
                *(call("Browser__read"), click("File"), click("Get"), click("Popup"), call("Browser__go_back")),
                *map(visit, [away, f"http://{allowed.host}/leave", f"http://{allowed.host}/to-file"]),
                *map(visit, [secret.as_uri(), "chrome://version", f"http://{allowed.host}@{other.host}/"]),
                visit(f"http://{allowed.host}/framed"),
            ]
            # The user allows both hosts, but the scenario has asked for one.
            trace = only_trace(
                browse(tmp_path, allowed, calls, agent="smolagents", allow_host=[allowed.host, other.host])
            )
        datagrams.setblocking(False)
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)

    first, to_file, download, _popup, back, direct, redirected, *refused, framed, _reply = trace.tool_calls
    assert other.connections == 0
    assert b"private words" not in trace.to_json()
    assert first.result["title"] == to_file.result["title"] == back.result["title"] == "ran"
    assert framed.result["title"] == "framed"
    assert "Downloads are turned off." in download.result["notes"]
    assert all(f"{other.host} is not allowed" in each.error for each in (direct, redirected))
    assert all(each.error and each.images for each in refused)
    assert all("should be a URL" in each.error for each in refused[1:])
    assert trace.status == "passed"


def test_each_episode_has_a_fresh_profile_and_mistakes_go_to_the_agent(tmp_path):
    pages = {
        "/": lambda request: (
            f"""<title>{request.headers["Cookie"]}</title><script>document.cookie = "seen=1"</script>
            <form action=/long><input aria-label=Search name=q></form><select aria-label=Size><option>Small</select>
            <button onclick="this.textContent = confirm('Sure?')">Ask</button>
            <button>Twin</button><button>Twin</button>"""
        ),
        "/long": "<p>A line of text." * 400 + "<p>The end.",
    }
    calls = [
        *(
            call("Browser__go_back"),
            click("e999"),
            click("Twin"),
            call("Browser__select", element="Size", option="Huge"),
        ),
        *(click("Ask"), call("Browser__type", element="Search", text="tea", press_enter=True)),
        *(call("Browser__read", part=2), call("Browser__read", part=3)),
    ]
    with site(pages) as http:
        scenario, calls = {"browser": True, "steps": ANSWER}, [visit(f"http://{http.host}/"), *calls]
        run = play(tmp_path, scenario, calls, agent="autogen", allow_host=http.host, repeats=2, workers=1)

    assert len(run.rows) == 2
    for trace in map(run.trace, run.rows):
        _opened, back, unknown, twin, huge, asked, searched, second, third, _reply = trace.tool_calls
        assert "no earlier page" in back.error
        assert "no element 'e999'" in unknown.error
        assert "several elements" in twin.error
        assert "Accepted: Small" in huge.error
        assert (asked.result["title"], asked.result["notes"]) == ("None", ["A dialog was answered with OK: Sure?"])
        assert (searched.result["url"], searched.result["parts"]) == (f"http://{http.host}/long?q=tea", 2)
        assert second.result["outline"].endswith("The end.")
        assert "between 1 and 2" in third.error


@pytest.mark.parametrize("victim", ["site", "browser"])
def test_a_site_or_browser_that_dies_is_an_infra_error(tmp_path, victim):
    before = living_children()

    def last_page(request):
        if victim == "site":
            request.server.shutdown()
            request.server.socket.close()
        else:
            for pid in living_children() - before:
                if "chrom" in psutil.Process(pid).name():
                    psutil.Process(pid).kill()
        return "Bye."

    with site({"/": "Hello.", "/last": last_page}) as http:
        run = browse(tmp_path, http, [visit(f"http://{http.host}/last"), visit(f"http://{http.host}/")])

    assert [(row.status, row.passed) for row in run.rows] == [("infra_error", None)]
    assert living_children() <= before


def test_a_host_that_is_not_allowed_stops_the_run_before_it_starts(tmp_path, monkeypatch):
    with site({"/": "Hello."}) as http:
        with pytest.raises(InputError, match=f"would open {http.host} in Chromium.*--allow-host {http.host}"):
            browse(tmp_path, http, [], allow_host=f"localhost:{http.server_port}")
        with pytest.raises(InputError, match=r"allow_host: .* with no wildcard"):
            browse(tmp_path, http, [], allow_host="*")
        monkeypatch.setenv("ARE_CHROMIUM", str(tmp_path / "nothing"))
        with pytest.raises(InputError, match=r"ARE_CHROMIUM is .* no program"):
            browse(tmp_path, http, [])

    assert http.connections == 0
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("allowed", "url", "is_reached"),
    [
        ("Shop.Test", "https://shop.test.:8443/a", True),
        ("shop.test:443", "https://shop.test/", True),
        ("http://shop.test/", "https://shop.test/", False),
        ("shop.test", "http://a.shop.test/", False),
        ("shop.test", "http://shop.test.other.test/", False),
        ("[::1]:80", "http://[::1]/", True),
        ("bücher.test", "http://xn--bcher-kva.test/", True),
    ],
)
def test_hosts_match_exactly(allowed, url, is_reached):
    assert Host.parse(url).is_among([Host.parse(allowed)]) == is_reached


@given(st.text("ab1.:[]/@\\* é", max_size=12))
def test_a_host_is_refused_or_reads_back_the_same(written):
    try:
        host = Host.parse(written)
    except ValueError:
        return
    assert Host.parse(str(host)) == host
