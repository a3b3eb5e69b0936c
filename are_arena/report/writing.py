"""Writing a report's folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from are_arena.report.episode_files import DATA_FOLDER, REPORT_FOLDER, complete_episodes
from are_arena.store.files import write_whole
from are_arena.store.run import Run
from are_core.base.seeds import digest
from are_core.errors import InputError

_VIEWER = "are-viewer"
_PRINT_FORMATS = ("pdf", "png")


def write_report(
    runs: Sequence[Run],
    out: Path | None = None,
    *,
    vary: Sequence[str] = (),
    baseline: str | None = None,
    for_print: bool = False,
) -> Path:
    """Write the report of some runs, and return its `index.html`. Raises `InputError`.

    Args:
        out: Its folder. By default `report`: in the run's folder, or for several runs in the current one.
        vary: The settings in which the runs are meant to differ, as for `compare`.
        baseline: The arm to compare the others with, as for `compare`.
        for_print: Whether to save each figure as PDF and PNG too, which takes several times as long.
    """
    # Workers import this package's other half, and should not wait for matplotlib.
    from are_arena.comparison import compare
    from are_arena.report.episode_index import index_script
    from are_arena.report.figures import draw_figures
    from are_arena.report.page import bundle, render_page

    out = out or (runs[0].folder if len(runs) == 1 else Path()) / REPORT_FOLDER
    comparison = compare(runs, vary=vary, baseline=baseline)
    data_folders = [_data_folder(run, out) for run in runs]
    if DATA_FOLDER not in data_folders:
        _require_free(out)
    # First, as it marks the folder as a report even if the rest is interrupted.
    write_whole(out / f"{_VIEWER}.js", bundle(".js"))
    for run, name in zip(runs, data_folders, strict=True):
        complete_episodes(run, out / name)
    figures = draw_figures(comparison, _PRINT_FORMATS if for_print else ())
    files = {f"figures/{each.name}.{suffix}": content for each in figures for suffix, content in each.files.items()}
    _remove_leftovers(out, {*files, *data_folders})
    files[f"{_VIEWER}.css"] = bundle(".css")
    files["episodes.js"] = index_script(runs, data_folders, comparison)
    files["index.html"] = render_page(runs, comparison, figures).encode(errors="replace")
    for name, content in files.items():
        write_whole(out / name, content)
    return out / "index.html"


def _data_folder(run: Run, out: Path) -> str:
    if out.resolve() == (run.folder / REPORT_FOLDER).resolve():
        return DATA_FOLDER
    return f"runs/{digest(str(run.folder.resolve()), run.record.wall_started_at)[:12]}"


def _require_free(out: Path) -> None:
    if out.exists() and not (out / f"{_VIEWER}.js").exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: holds something other than a report. Pass --out with a new or empty folder.")


def _remove_leftovers(out: Path, wanted: set[str]) -> None:
    """An earlier report's figures would mislead, and the traces of its runs would be sent along unawares."""
    for path in out.glob("figures/*"):
        if path.suffix[1:] in ("svg", *_PRINT_FORMATS) and f"figures/{path.name}" not in wanted:
            path.unlink()
    for path in out.glob("runs/*/episodes"):
        if f"runs/{path.parent.name}" not in wanted:
            shutil.rmtree(path.parent)
