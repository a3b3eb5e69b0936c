import base64
import pickle
import sys

import pytest

from are_core.apps.document_text import document_text
from are_core.apps.file_source import folder_files
from are_core.episode.offer import file_warnings
from are_core.errors import InfraError, InputError
from are_core.verifier.scenario_check import check_scenario
from tests.support import office_files
from tests.support.episodes import ADAPTERS, run
from tests.support.phone_files import with_files
from tests.support.scenarios import call, expect, expect_save, happen, wait

TASK = expect_save("save", "loft")
PLAN = "Documents/plan.txt"
ELSEWHERE = {"plan.txt": {"real_path": f"demo_filesystem/{PLAN}"}}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "phone/Documents").mkdir(parents=True)
    return tmp_path / "phone"


def results(trace):
    return [each.error or each.result for each in trace.tool_calls]


def test_a_scenario_may_hold_its_own_content(folder):
    names = {"a.txt": {"content": "Grüße"}, "b.bin": {"content_base64": "AP8="}, "c.txt": {"content": ""}}
    steps = [
        call("Files__read_document", file_path="Documents/a.txt"),
        call("Files__cat", path="Documents/b.bin"),
        call("Files__ls", path="Documents", detail=True),
    ]

    text, binary, listing = results(run(with_files(names, folder_files(folder), TASK), steps))

    assert (text, binary, [each["size"] for each in listing]) == ("Grüße", "AP8=", [7, 2, 0])


def test_content_follows_a_file_that_is_moved_and_attached(folder):
    (folder / PLAN).write_bytes(b"Meet at nine.")
    steps = [
        call("Files__mv", path1="Documents", path2="Old"),
        call("Files__info", path="Old/plan.txt"),
        call("Emails__send_email", attachment_paths=["Old/plan.txt"]),
        call("Emails__get_email_by_index", idx=0, folder_name="SENT"),
        call("Files__open", path="Old/plan.txt", mode="w"),
        call("Files__cat", path="Old/plan.txt"),
    ]
    source = pickle.loads(pickle.dumps(folder_files(folder)))

    _, info, _, email, _, emptied = results(run(with_files(ELSEWHERE, source, TASK), steps))

    assert (info["size"], base64.b64decode(email["attachments"]["plan.txt"]), emptied) == (13, b"Meet at nine.", "")
    assert (folder / PLAN).read_bytes() == b"Meet at nine."


@pytest.mark.parametrize(
    "step",
    [
        call("Files__cat", path=PLAN),
        call("Files__read_document", file_path=PLAN),
        call("Files__ls", path="Documents", detail=True),
        call("Chats__send_message", user_id="tom", attachment_path=PLAN),
    ],
    ids=lambda step: step["tool"],
)
def test_content_that_cannot_be_had_is_never_an_empty_file(folder, step):
    trace = run(with_files(ELSEWHERE, folder_files(folder), TASK), [call("Files__tree"), step])

    assert (trace.status, trace.verdict, len(trace.tool_calls)) == ("infra_error", None, 2)
    assert f"{PLAN!r} is not in this folder" in trace.stop_detail


@pytest.mark.parametrize("agent", ADAPTERS)
def test_an_event_that_cannot_get_its_attachment_is_not_the_agents_fault(folder, agent):
    sending = happen("send", "Emails__send_email", "ask", 0.5, attachment_paths=[PLAN])

    trace = run(with_files(ELSEWHERE, folder_files(folder), sending, TASK), [wait(5)], agent)

    assert trace.status == "infra_error" and PLAN in trace.stop_detail


def test_the_check_fetches_content_only_if_the_solution_reads_it(folder):
    attaching = expect("send", "Emails__send_email", attachment_paths=[PLAN])
    reading = expect("read", "Files__read_document", file_path=PLAN)

    assert check_scenario(with_files(ELSEWHERE, folder_files(folder), attaching), 0) == []
    with pytest.raises(InputError, match="is not in this folder"):
        check_scenario(with_files(ELSEWHERE, folder_files(folder), reading, TASK), 0)


def test_without_a_source_files_are_empty_and_that_is_reported(folder):
    task = with_files(ELSEWHERE, None, TASK)

    assert results(run(task, [call("Files__cat", path=PLAN)])) == [""]
    assert "--files" in file_warnings(task)[0]
    assert file_warnings(with_files(ELSEWHERE, folder_files(folder))) == []
    assert file_warnings(with_files({"plan.txt": {}}, None)) == []


def test_nothing_outside_the_folder_is_read(folder):
    outside = folder.parent / "outside.txt"
    outside.write_bytes(b"private")
    (folder / "link.txt").symlink_to(outside)

    for path in ["../outside.txt", str(outside), "link.txt", "Documents", "a\0b", "a" * 5000]:
        for method in (folder_files(folder).read, folder_files(folder).size):
            with pytest.raises(InfraError, match="this folder"):
                method(path)


def test_a_folder_may_be_a_copy_of_the_whole_file_dataset(tmp_path):
    (tmp_path / "demo_filesystem").mkdir()
    (tmp_path / "demo_filesystem/a.txt").write_bytes(b"a")

    assert folder_files(tmp_path).read("a.txt") == b"a"
    with pytest.raises(InputError, match="no such folder"):
        folder_files(tmp_path / "absent")


@pytest.mark.parametrize("kind", ["pdf", "docx", "xlsx", "pptx"])
def test_documents_are_read_whatever_they_are_named(folder, kind):
    (folder / PLAN).write_bytes(getattr(office_files, kind)("The lease ends in May"))

    trace = run(with_files(ELSEWHERE, folder_files(folder), TASK), [call("Files__read_document", file_path=PLAN)])

    assert "The lease ends in May" in trace.tool_calls[0].result and "<w:" not in trace.tool_calls[0].result


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Café, 3 €", "é", '<?xml version="1.0" encoding="koi8-r"?>\r\n“Grüße”'])
def test_text_is_read_as_people_save_it(encoding, text):
    assert document_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n\x1a\n\0\0", b"%PDF-1.4 cut", office_files.zipped({"xl/a": ""}), office_files.zipped({"a": ""})],
    ids=["picture", "damaged pdf", "damaged sheet", "archive"],
)
def test_other_and_damaged_files_are_an_error_for_the_agent(folder, content):
    (folder / PLAN).write_bytes(content)

    trace = run(with_files(ELSEWHERE, folder_files(folder), TASK), [call("Files__read_document", file_path=PLAN)])

    assert trace.status == "failed" and "or it is damaged" in trace.tool_calls[0].error


def test_a_missing_extra_is_not_the_agents_fault(folder, monkeypatch):
    (folder / PLAN).write_bytes(office_files.pdf("Never converted"))
    monkeypatch.setitem(sys.modules, "markitdown", None)

    trace = run(with_files(ELSEWHERE, folder_files(folder), TASK), [call("Files__read_document", file_path=PLAN)])

    assert trace.status == "infra_error" and "[gaia2]" in trace.stop_detail
