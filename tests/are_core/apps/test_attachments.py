"""What an agent is shown of attachments, and what still travels."""

import base64

import pytest

from are_core.apps.attachments import shown_attachment
from tests.support.episodes import run
from tests.support.phone_files import with_files
from tests.support.scenarios import call, expect_save

LARGE = "All work and no play. " * 5000
FILES = {"large.txt": {"content": LARGE}, "small.txt": {"content": "Hi"}}
TASK = with_files(FILES, None, expect_save("save", "loft"))
SENT = {"folder_name": "SENT"}
SENDING = [
    call("Emails__send_email", subject="Plans", attachment_paths=["Documents/large.txt", "Documents/small.txt"]),
    call("Chats__send_message", user_id="tom", attachment_path="Documents/large.txt"),
]


@pytest.mark.parametrize("size", [0, 2046, 2047, 2048, 2049, 2050, 2051])
def test_content_is_shown_up_to_2_kb(size):
    encoded = base64.b64encode(bytes(size)).decode()

    assert shown_attachment(encoded) == (encoded if size <= 2048 else f"[{size:,} bytes, too large to show]")


@pytest.mark.parametrize(
    "reading",
    [
        call("Emails__list_emails", **SENT),
        call("Emails__get_email_by_id", email_id="{{call:0}}", **SENT),
        call("Emails__get_email_by_index", idx=0, **SENT),
        call("Emails__search_emails", query="plans", **SENT),
        call("Chats__read_conversation", conversation_id="with-tom"),
        call("Chats__list_recent_conversations"),
        call("Chats__list_conversations_by_participant", user_id="tom"),
    ],
    ids=lambda step: step["tool"],
)
def test_every_read_shows_the_name_and_size_of_a_large_attachment(reading):
    shown = str(run(TASK, [*SENDING, reading]).tool_calls[-1].result)

    assert "large.txt" in shown and "110,000 bytes" in shown and len(shown) < 1500


def test_forwarding_and_downloading_carry_the_content_after_a_read():
    steps = [
        *SENDING,
        call("Emails__list_emails", **SENT),
        call("Emails__forward_email", email_id="{{call:0}}", recipients=["tom@example.com"], **SENT),
        call("Emails__download_attachments", email_id="{{call:3}}", path_to_save="/", **SENT),
        call("Files__read_document", file_path="large.txt"),
        call("Files__rm", path="large.txt"),
        call("Chats__read_conversation", conversation_id="with-tom"),
    ]
    calls = run(TASK, steps).tool_calls
    message_id = calls[-1].result["messages"][0]["message_id"]
    download = call("Chats__download_attachment", conversation_id="with-tom", message_id=message_id, download_path="/")

    assert calls[5].result == run(TASK, [*steps, download, steps[5]]).tool_calls[-1].result == LARGE
