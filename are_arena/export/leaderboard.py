"""One arm's results in the layout of a Gaia2 leaderboard submission."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import orjson
import yaml

from are_arena.amounts import counted
from are_arena.arms import Arm
from are_arena.comparison.wording import listed
from are_arena.export.destination import Exported, new_file, new_folder
from are_arena.export.leaderboard_statistics import Group, counts_of, statistics_of
from are_arena.export.parquet import write_parquet
from are_arena.export.submission import NOTICE, is_gaia2, shortfalls, summary
from are_arena.meta_format.writing import to_lite, to_simulation_v1
from are_arena.store.files import file_name
from are_arena.store.rows import EpisodeKey, Row
from are_arena.store.run import Run, was_given_up, why_unreadable
from are_core.base.json_text import dump_json, encodable
from are_core.errors import InputError
from scenarios.gaia2.dataset import REPOSITORY

UPLOAD_FOLDER = "upload"

_SPLIT = "validation"
_UPLOAD_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("scenario_id", "task_id", "status", "data", "config", "phase_name"), str),
    **dict.fromkeys(("exception_type", "exception_message", "rationale", "run_type", "run_config"), str),
    "run_number": int,
    **dict.fromkeys(("score", "a2a_app_prop"), float),
    **dict.fromkeys(("has_app_noise", "has_env_noise", "has_exception"), bool),
}


def export_leaderboard(run: Run, out: Path) -> Exported:
    """Write the layout, labelled if it is no Gaia2 result. Only one that is gets the dataset to upload."""
    if len(run.record.arms) > 1:
        names = listed([arm.name for arm in run.record.arms], most=20)
        raise InputError(f"{run.folder}: a submission is of one arm, and this run has {names}. Choose with --arm.")
    groups: dict[Group, list[Row]] = defaultdict(list)
    for row in run.rows:
        if row.scoring == "oracle":
            groups[Group(row.capability)].append(row)
    if not groups:
        raise InputError(f"{run.folder}: there is nothing to export, because no episode has an oracle's verdict.")
    played = [row for rows in groups.values() for row in rows if not was_given_up(row)]
    lost = {row.episode: why for row in played if (why := why_unreadable(run, row))}
    if lost and len(lost) == len(played):
        raise InputError(
            f"{run.folder}: there is nothing to export, because no trace can be read. {min(lost.values())}"
        )
    reasons = shortfalls(run)
    if lost:
        reasons.append(f"It lacks the trace of {counted(len(lost), 'episode')}, which cannot be read.")
    stats = _stats(run, groups, reasons)
    stats_file = orjson.dumps(encodable(stats), option=orjson.OPT_INDENT_2)
    text = summary(run, stats["statistics"], reasons)
    with new_folder(out):
        _write(out / "benchmark_stats.json", stats_file)
        _write(out / "submission_summary.md", text.encode())
        for group, rows in groups.items():
            _write_group(run, group, rows, lost, out, is_uploaded=not reasons)
        if not reasons:
            _write(out / UPLOAD_FOLDER / "computed_stats.json", stats_file)
            card = {"configs": [_card_entry(group) for group in groups]}
            _write(out / UPLOAD_FOLDER / "README.md", f"---\n{yaml.safe_dump(card)}---\n\n{text}".encode())
    label = ["This is not a Gaia2 result, so it is labelled and no dataset to upload was written."] if reasons else []
    return Exported(
        counted(sum(map(len, groups.values())), "episode"), [*label, *reasons, *list(lost.values())[:1], NOTICE]
    )


def _stats(run: Run, groups: Mapping[Group, Sequence[Row]], reasons: list[str]) -> dict[str, Any]:
    [arm], first = run.record.arms, run.rows[0]
    provider, slash, _ = first.model.partition("/")
    return {
        "metadata": {
            "model": f"{first.model} (scripted)" if first.scripted else first.model,
            "model_provider": provider if slash and not first.scripted else None,
            "timestamp": run.record.wall_started_at,
            "report_version": "3.0",
            "agent": arm.agent,
            "notice": NOTICE,
            "not_a_gaia2_result": reasons,
        },
        "statistics": statistics_of(groups),
        "run_configurations": [
            {
                "phase_name": group.phase,
                "config": group.config,
                "a2a_app_prop": str(_a2a_share(played := arm.under(group.capability))),
                "has_tool_augmentation": str(bool(played.settings.noise)),
                "has_env_events": str(bool(played.settings.noise)),
                **counts_of(rows),
            }
            for group, rows in groups.items()
        ],
    }


def _write_group(
    run: Run, group: Group, rows: Sequence[Row], lost: Collection[EpisodeKey], out: Path, *, is_uploaded: bool
) -> None:
    arm = run.record.arms[0].under(group.capability)
    settings = hashlib.md5(dump_json(arm.model_dump(mode="json")), usedforsecurity=False).hexdigest()[:8]
    folder = PurePosixPath(group.phase, group.config if group.config.isalpha() else file_name(group.config))
    conditions = {
        "config": group.config,
        "phase_name": group.phase,
        "a2a_app_prop": _a2a_share(arm),
        **dict.fromkeys(("has_app_noise", "has_env_noise"), bool(arm.settings.noise)),
    }
    lines, uploaded = [], []
    for row in rows:
        score, metadata = None if row.passed is None else float(row.passed), _metadata(row)
        line = {"task_id": row.scenario_id, "trace_id": None, "score": score, "metadata": metadata}
        if row.episode in lost or was_given_up(row):
            lines.append(line)
            continue
        trace, name = run.trace(row), f"{file_name(row.scenario_id)}_run_{row.repeat}_{settings}.json"
        full = to_simulation_v1(trace, run.document(row), _hub_origin(run))
        full["metadata"]["definition"]["config"] = group.config
        content = dump_json(full)
        _write(out / folder / "hf" / name, content)
        _write(out / folder / "lite" / name, dump_json(to_lite(trace)))
        lines.append(line | {"trace_id": str(folder / "hf" / name)})
        if is_uploaded:
            uploaded.append(
                {"task_id": row.scenario_id, "score": score, "data": content.decode()} | metadata | conditions
            )
    _write(out / folder / "output.jsonl", b"".join(dump_json(line) + b"\n" for line in lines))
    if is_uploaded:
        with new_file(out / UPLOAD_FOLDER / _upload_file(group)) as file:
            write_parquet(file, _UPLOAD_COLUMNS, uploaded)


def _metadata(row: Row) -> dict[str, Any]:
    """Meta ARE scores a provider's or a judge's fault as a failure. Here it is an `exception`, with no score."""
    message = row.failure.message if row.failure else None
    has_exception = row.status.endswith("_error")
    metadata = {
        "scenario_id": row.scenario_id,
        "run_number": row.repeat,
        "status": {True: "success", False: "failed", None: "exception"}[row.passed],
        "has_exception": has_exception,
        "exception_type": row.status if has_exception else None,
        "exception_message": message if has_exception else None,
        "rationale": "None" if row.passed else message,
    }
    return {name: value for name, value in metadata.items() if value is not None}


def _hub_origin(run: Run) -> dict[str, str] | None:
    """Say where a reader gets the apps that the traces then leave out; None if they have to hold them."""
    revision, *others = {source.version for source in run.record.sources}
    if is_gaia2(run) and revision and not others:
        return {"dataset": REPOSITORY, "split": _SPLIT, "revision": revision}
    return None


def _a2a_share(arm: Arm) -> float:
    return float(arm.experts.a2a) if arm.experts else 0.0


def _card_entry(group: Group) -> dict[str, Any]:
    return {"config_name": group.uploaded_config, "data_files": [{"split": _SPLIT, "path": _upload_file(group)}]}


def _upload_file(group: Group) -> str:
    return f"{group.uploaded_config}/{_SPLIT}-00000-of-00001.parquet"


def _write(path: Path, content: bytes) -> None:
    with new_file(path) as file:
        file.write(content)
