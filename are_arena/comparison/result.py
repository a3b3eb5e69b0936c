"""What a comparison holds, and `are compare --json` prints. Rates and differences are fractions; None means unknown."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Scoring = Literal["oracle", "rubric"]
Resource = Literal["model_calls", "tokens", "cost_usd", "sim_seconds"]
Conclusion = Literal["higher", "lower", "inconclusive", "withheld"]
Obstacle = Literal["scripted", "biased_sample", "undeclared", "clock", "limits", "unscored", "few_clusters"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Estimate(_Frozen):
    """A value and its 95% interval. A single cluster gives no interval."""

    value: float
    low: float | None
    high: float | None


class Repeated(_Frozen):
    """The chance that any (pass@k) or all (pass^k) of k repeats pass, over the `tasks` with k scored repeats."""

    k: int
    pass_at_k: float
    pass_hat_k: float
    tasks: int


class Use(_Frozen):
    """The mean for each scored episode in which it was measured, failed ones included."""

    model_calls: float | None
    tool_calls: float | None
    failed_tool_calls: float | None
    input_tokens: float | None
    output_tokens: float | None
    cached_tokens: float | None
    cost_usd: float | None
    sim_seconds: float | None
    wall_seconds: float | None


class Spending(_Frozen):
    """Totals over every attempt, unscored ones included.

    Attributes:
        cost_usd: What the agents really paid. A shared reply is paid for by the arm that asked first.
        tokens: What the arm would have used alone.
        per_pass_usd: What the arm would have cost alone, without the judge, over the passed episodes.
        is_complete: False if some attempt's cost is unknown, which makes these lower bounds.
    """

    tokens: int | None
    cost_usd: float | None
    judge_cost_usd: float | None
    per_pass_usd: float | None
    is_complete: bool


class Measures(_Frozen):
    """How an arm did on one capability, or on all. The counts from `planned` on are of episodes.

    Attributes:
        pass_at_1: Repeats averaged within a task, tasks within a capability, then capabilities with equal weights.
        bounds: `pass_at_1` if every unscored episode had failed, and if every one had passed.
        matched_share: The mean share of the oracle's writes that scored episodes matched. It decides nothing.
        repeated: For each k from 2 to the number of repeats.
        unscored: By `infra_error`, `judge_error` and `missing` (planned, with no row).
        retried: Earlier attempts that were unscored.
        limit_hits: By `stop_reason`.
        failures: By the kind of failure.
        judged: Verdicts that rested on a judge model.
    """

    pass_at_1: Estimate | None
    bounds: tuple[float, float]
    matched_share: float | None = None
    repeated: list[Repeated]
    tasks: int
    clusters: int
    planned: int
    scored: int
    passed: int
    unscored: dict[str, int]
    retried: int
    limit_hits: dict[str, int]
    failures: dict[str, int]
    judged: int
    rules_disagree: int
    mean: Use
    spent: Spending


class ArmResult(_Frozen):
    """One arm of one run. An arm with both oracle and rubric verdicts has a result for each.

    Attributes:
        name: Unique in the comparison: `arm`, with its folder and scoring where those tell it apart.
        arm: Its name in its own run, which is `Comparison.runs[run]`.
        judge: The judge model, or `exact`.
        by_cluster: The mean of each cluster's tasks.
    """

    name: str
    arm: str
    run: int
    agent: str
    model: str
    judge: str
    factors: dict[str, str]
    scoring: Scoring
    scripted: bool
    unmetered: bool
    tokens_estimated: bool
    overall: Measures
    by_capability: dict[str, Measures]
    by_cluster: dict[str, float]


class Contrast(_Frozen):
    """A difference in pass@1, taken task by task.

    Attributes:
        estimate: Its interval is not widened for the number of comparisons; `p_holm` is, and decides.
        bounds: The least and the most that it could be, however the unscored episodes had ended.
        conclusion: Whatever the p-value, too few clusters make it `inconclusive` and other `obstacles` `withheld`.
    """

    estimate: Estimate | None
    bounds: tuple[float, float]
    tasks: int
    clusters: int
    degrees_of_freedom: float | None
    p_value: float | None
    p_holm: float | None
    conclusion: Conclusion
    obstacles: list[Obstacle]


class Pair(_Frozen):
    """`first` minus `second`, on the tasks that both played."""

    first: str
    second: str
    overall: Contrast
    by_capability: dict[str, Contrast]


class RequestDifference(_Frozen):
    """Where two arms' requests first differ, such as `request 1: messages[0].content`, and what each has there."""

    scenario_id: str
    repeat: int
    where: str
    first: str
    second: str


class RequestOverlap(_Frozen):
    """In how many of the `episodes` that both played two arms asked their model the same.

    Attributes:
        identical_until_replies_differed: The further episodes in which the model's own reply, or the time that it
            took, differed before any request did.
        first_difference: In the first episode that is of neither kind.
    """

    first: str
    second: str
    episodes: int
    identical: int
    identical_until_replies_differed: int
    first_difference: RequestDifference | None


class Effect(_Frozen):
    """With one factor, its first level minus its second, averaged over the rest of the grid.

    With two it is their interaction: how much larger that difference is at the other's first level than at its second.
    """

    label: str
    levels: dict[str, tuple[str, str]]
    contrast: Contrast


class Cell(_Frozen):
    """The arms at one level of each of two factors, averaged. `cost_usd` is for each episode."""

    arms: list[str]
    pass_at_1: Estimate | None
    cost_usd: float | None


class Grid(_Frozen):
    """Two crossed factors, such as `planner.model` and `executor.model`. `cells` is indexed by row, then column."""

    row_factor: str
    column_factor: str
    rows: list[str]
    columns: list[str]
    cells: list[list[Cell]]


class Band(_Frozen):
    """The tasks in one range of a measure of difficulty, and each arm's pass@1 on them."""

    label: str
    tasks: int
    pass_at_1: dict[str, Estimate | None]


class BudgetCurves(_Frozen):
    """For each arm whose use is known, pass@1 counting only the passes that used no more than each of `budgets`."""

    resource: Resource
    budgets: list[float]
    rates: dict[str, list[float]]


class NodeFailures(_Frozen):
    """How many of a team's episodes first went wrong at a node, in one way. `node` is None if none was singled out."""

    node: str | None
    cause: str
    count: int


class Teamwork(_Frozen):
    """A team beside a single agent, or that agent beside itself. Means are for an episode, and weighted as pass@1 is.

    Attributes:
        gain: The team's pass@1 minus the single agent's.
        overhead: The team's model calls over the single agent's, less 1, on the tasks that both have a score on.
        efficiency: Its pass@1 on those tasks, over 1 + `overhead`.
        coordination_share: Of all its tokens.
    """

    arm: str
    single: str | None
    gain: Contrast | None
    overhead: float | None
    efficiency: float | None
    passes_per_million_tokens: float | None
    coordination_tokens: float | None
    coordination_share: float | None
    repeated_reads: float | None
    failures: list[NodeFailures]


class ParetoFront(_Frozen):
    """The mean use of each arm that can be placed, and the `arms` that no other dominates, both from the cheapest."""

    resource: Resource
    amounts: dict[str, float]
    arms: list[str]


class RatioSweep(_Frozen):
    """The `arms` that differ only in the share of apps behind sub-agents, each at its ratio."""

    label: str
    ratios: list[float]
    arms: list[str]


class Difference(_Frozen):
    """A setting that is not the same for all arms, and its value for each."""

    setting: str
    values: dict[str, str]
    declared: bool


class RunSummary(_Frozen):
    """Where some of the arms come from. `command` is None for a run started from Python."""

    folder: str
    command: str | None
    wall_started_at: str
    sources: list[str]
    versions: dict[str, str | None]


class Findings(_Frozen):
    """All that a comparison has found, as data.

    Attributes:
        answer: One sentence.
        winner: The arm that is better than every other, if the data show one.
        suite: What the scores are scores on, such as `Gaia2` or `the built-in suite`.
        arms: From the highest pass@1 down.
        requests: For the pairs whose arms have the same models.
        by_difficulty: For each measure of difficulty in which the tasks differ. It describes, and tests nothing.
        notes: What a reader must know about these numbers.
        method: How the intervals and tests were made.
        command: The command that prints this comparison.
    """

    format: Literal["are-arena-comparison"] = "are-arena-comparison"
    version: Literal[1] = 1
    answer: str
    winner: str | None
    suite: str
    capabilities: list[str]
    arms: list[ArmResult]
    pairs: list[Pair]
    requests: list[RequestOverlap] = []
    effects: list[Effect]
    grids: list[Grid]
    by_difficulty: dict[str, list[Band]] = {}
    budget_curves: list[BudgetCurves]
    teams: list[Teamwork] = []
    pareto_front: ParetoFront | None = None
    ratio_sweeps: list[RatioSweep] = []
    differences: list[Difference]
    notes: list[str]
    method: str
    runs: list[RunSummary]
    command: str
