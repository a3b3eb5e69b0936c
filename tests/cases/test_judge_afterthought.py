"""A judge that names the other verdict after its own."""

from pathlib import Path

import pytest

from are_arena import evaluate

CASES = Path(__file__).parent
AFTERTHOUGHT = "[[Failure]]\nIt would be [[Success]] only if the number matched."


@pytest.mark.parametrize(
    ("second", "status", "asked"), [("[[Failure]]", "failed", 2), (AFTERTHOUGHT, "judge_error", 3)]
)
def test_a_reply_with_both_markers_is_asked_for_again(server, tmp_path, second, status, asked):
    server.reply_with(AFTERTHOUGHT, second)
    judge = {"judge": "openai/gpt-4o-mini", "judge_api_base": server.url}
    model = f"script:{CASES / 'wrong_answer.jsonl'}"

    [row] = evaluate(CASES / "free_text.yaml", model=model, out=tmp_path, progress=False, report=False, **judge).rows

    assert row.status == status
    assert ["exactly one" in body["messages"][-1]["content"] for body in server.requests[:asked]] == [False] + [
        True
    ] * (asked - 1)
