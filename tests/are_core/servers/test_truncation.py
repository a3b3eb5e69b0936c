import random

import pytest

from are_core.models.provider import ModelRequest
from are_core.servers.faults import NO_TOOLS, TRUNCATED
from are_core.servers.transport import ServerReply
from are_core.servers.truncation import TruncationCheck
from are_core.trace.trace import Usage

TOOLS = [{"description": "t" * 56_000}]


def first_finding(sizes, counts, **reply):
    """Requests have 14,000 tokens of tools and these many of messages."""
    check = TruncationCheck()
    for size, count in zip(sizes, counts, strict=True):
        request = ModelRequest([{"role": "user", "content": "word" * size}], TOOLS)
        if found := check.finding(request, ServerReply({"content": "Hi."}, Usage(input_tokens=count), **reply)):
            return found[0]
    return None


SIZES = [500, 2500, 9000, 16_000, 22_000, 30_000]


@pytest.mark.parametrize(
    ("counts", "fault"),
    [
        ([4096] * 6, TRUNCATED),
        ([6000] * 6, TRUNCATED),
        ([12_000, 14_000, 8194, 8194, 8194, 8194], TRUNCATED),
        ([12_000, 14_000, 15_900, 14_200, 15_500, 13_100], TRUNCATED),
        ([12_000, 14_000, 20_480, 27_000, 32_768, 41_000], None),
        ([12_000, 2048, 6144, 7000, 6000, 8192], None),
        ([60, 2000, 6500, 7000, 6000, 8000], None),
        ([1000] * 6, None),
        ([0] * 6, None),
    ],
    ids=["cut", "cut at an odd size", "cut later", "oldest dropped", "honest", "uncached", "warm", "constant", "none"],
)
def test_only_the_shapes_of_truncation_count(counts, fault):
    assert first_finding(SIZES, counts) is fault


def test_a_template_that_drops_the_tools_is_named_if_the_server_counts_cached_tokens_too():
    assert first_finding([500], [470], reports_cache=True) is NO_TOOLS
    assert first_finding([500], [470]) is None


def test_honest_and_uncached_counts_never_stop_a_run():
    for seed in range(200):
        draw = random.Random(seed)
        sizes, totals = [500], [round(14_500 * draw.uniform(0.6, 1.2))]
        for _ in range(8):
            growth = round(draw.lognormvariate(6.5, 1.5)) + 20
            sizes.append(sizes[-1] + growth)
            totals.append(totals[-1] + round(growth * draw.uniform(0.7, 1.5)))
        uncached = [now - before for before, now in zip([0, *totals], totals, strict=False)]

        assert (first_finding(sizes, totals), first_finding(sizes, uncached)) == (None, None), seed
