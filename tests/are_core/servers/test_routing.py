"""Which way a model is reached, and that parameters and prices mean the same either way."""

import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from are_core.models.provider import ModelRequest, ModelSpec
from are_core.servers.catalogue import listed_model, load_litellm, may_be_provider, shutdown_date
from are_core.servers.http_transport import HttpTransport, can_send_directly
from are_core.servers.litellm_transport import LiteLLMTransport
from are_core.servers.real_model import RealModel
from tests.support.episodes import served
from tests.support.shared import ROOT

HELLO = ModelRequest([{"role": "user", "content": "Hello."}])


def test_a_run_at_an_api_base_does_not_import_litellm(server, tmp_path):
    program = (
        "import sys; from are_arena import evaluate; "
        f"run = evaluate({str(ROOT / 'tests/cases/say_hi.yaml')!r}, model='Qwen/Qwen3-8B', api_base={server.url!r}, "
        "temperature=0.5, judge='exact', report=False); print(run.rows[0].model_calls, 'litellm' in sys.modules)"
    )

    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)

    assert done.stdout.split() == ["1", "False"]


def test_no_provider_of_litellms_is_taken_for_part_of_a_name():
    assert [each for each in load_litellm().provider_list if not may_be_provider(getattr(each, "value", each))] == []


@pytest.mark.parametrize(
    ("name", "parameters", "is_direct"),
    [
        ("openai/openai/gpt-oss-20b", {"guided_choice": ["a"]}, True),
        ("hosted_vllm/any", {}, True),
        ("openai/gpt-5.4-mini", {}, False),
        ("anthropic/claude-haiku-4-5", {}, False),
        ("local", {"input_cost_per_second": 1}, False),
    ],
)
def test_what_needs_litellm_stays_on_it(server, name, parameters, is_direct):
    assert can_send_directly(served(server, name, **parameters)) == is_direct


@pytest.mark.parametrize("name", ["some-org/model", "openai/gpt-4o-mini", "hosted_vllm/model"])
def test_both_ways_send_the_same_request(server, name, monkeypatch):
    monkeypatch.setenv("MY_KEY", "test-key")
    given = {"top_k": 5, "seed": 1, "max_tokens": 9, "timeout": 7, "extra_body": {"a": [1]}, "drop_params": True}
    spec = ModelSpec(name=name, api_base=f"{server.url}/", api_key_env="MY_KEY", parameters=given)

    for transport in (HttpTransport, LiteLLMTransport):
        transport(spec).send(ModelRequest(HELLO.messages, options={"stop": ["x"]}), 30)

    direct, through_litellm = server.requests
    assert direct == {name: value for name, value in through_litellm.items() if name != "stream"}
    assert [each["authorization"] for each in server.headers] == ["Bearer test-key"] * 2


def test_both_ways_give_the_same_price(server):
    server.usage = {"prompt_tokens": 9000, "completion_tokens": 70, "prompt_tokens_details": {"cached_tokens": 800}}
    spec = served(server, "openai/gpt-4o-mini")

    by_litellm = LiteLLMTransport(spec).send(HELLO, 30).usage.cost_usd

    assert RealModel(spec).complete(HELLO).usage.cost_usd == pytest.approx(by_litellm)


@pytest.mark.parametrize("name", ["local", "openrouter/some/model", "deepseek/deepseek-chat"])
def test_reasoning_goes_back_as_it_came(server, monkeypatch, name):
    for provider in ("OPENROUTER", "DEEPSEEK"):
        monkeypatch.setenv(f"{provider}_API_KEY", "test-key")
    kept = {"reasoning_content": "", "reasoning_details": [{"type": "reasoning.encrypted", "data": "abc"}]}
    server.reply_with({"role": "assistant", "content": "Hi.", **kept})
    model = RealModel(served(server, name))

    model.complete(ModelRequest([*HELLO.messages, model.complete(HELLO).message, *HELLO.messages]))

    sent = server.requests[1]["messages"][1]
    assert (sent["reasoning_details"], sent["reasoning_content"].strip()) == (kept["reasoning_details"], "")


def test_the_manual_names_only_models_that_are_listed_and_still_served():
    files = [
        ROOT / "README.md",
        *ROOT.glob("docs/**/*.md"),
        *ROOT.glob("examples/*/*.yaml"),
        *ROOT.glob("examples/*/*.py"),
    ]
    pattern = re.compile(r"\b(?:openai|anthropic|gemini)/(?!gpt-oss)(?:gpt|claude|gemini|o\d)[\w.-]*\w")
    names = {name for file in files for name in pattern.findall(file.read_text(encoding="utf-8"))}
    today = datetime.now(UTC).date()

    assert names
    assert [name for name in names if not listed_model(name) or (shutdown_date(name) or today.max) <= today] == []
