"""How much memory does `gaia2:full` take, with files of the real dataset's size?

    python -m benchmarks.gaia2_memory [--limit N]

It fills a scratch Hub cache with six generated files of 160 scenarios and 162 MB, each in one row group, and has the
oracle play every task once, offline. Linux only.
"""

import argparse
import base64
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import orjson
import pyarrow
import pyarrow.parquet

from benchmarks.speed import measure
from benchmarks.speed_workload import UNIVERSES, write_scenarios
from scenarios.gaia2.dataset import CONFIGS, REPOSITORY

ROWS, FILE_BYTES = 160, 162_000_000
COMMIT = "0" * 40


def write_dataset(scratch: Path) -> list[int]:
    """Return the files' sizes. Generated text compresses better than Gaia2's, so an attachment makes up the rest."""
    contents = [path.read_bytes() for path in write_scenarios(scratch / "universes", UNIVERSES)]
    lacking = FILE_BYTES // ROWS - len(pyarrow.compress(contents[0], "snappy"))
    universes, sizes = list(map(orjson.loads, contents)), []
    for config in CONFIGS:
        rows = []
        for number in range(ROWS):
            document = universes[number % UNIVERSES]
            document["metadata"]["definition"] |= {"scenario_id": f"{config}_{number}", "tags": [config.title()]}
            [mailbox] = (app["app_state"] for app in document["apps"] if app["name"] == "Emails")
            attachment = base64.b64encode(random.Random(number % UNIVERSES).randbytes(lacking * 3 // 4)).decode()
            mailbox["folders"]["INBOX"]["emails"][0]["attachments"] = {"scan.pdf": attachment}
            rows.append(orjson.dumps(document))
        snapshot = scratch / "hf" / "hub" / f"datasets--{REPOSITORY.replace('/', '--')}" / "snapshots" / COMMIT
        path = snapshot / config / "validation-00000-of-00001.parquet"
        path.parent.mkdir(parents=True)
        pyarrow.parquet.write_table(pyarrow.table({"data": pyarrow.array(rows, pyarrow.string())}), path)
        sizes.append(path.stat().st_size)
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", help="Play only the first N tasks.")
    limit = parser.parse_args().limit
    with tempfile.TemporaryDirectory() as scratch:
        # Apart, because a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            sizes = pool.submit(write_dataset, Path(scratch)).result()
        print(f"{len(sizes)} files of {min(sizes) / 1e6:.0f} to {max(sizes) / 1e6:.0f} MB")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        environment |= {"HF_HOME": f"{scratch}/hf", "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, "-m", "are_arena", "run", f"gaia2:full@{COMMIT}", "--model", "oracle"]
        command += ["--repeats", "1", "--files", scratch, "--out", f"{scratch}/run"]
        command += ["--limit", limit] if limit else []
        started = time.monotonic()
        peak_mb = measure(command, environment).peak_megabytes
        print(f"Peak memory of the largest process: {peak_mb:,.0f} MB, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
