"""Runs the Python recipes of docs/notebooks.md on a pool, and checks their answers against runlens's own."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

repo = Path(__file__).resolve().parent.parent
pool = Path(sys.argv[1]).resolve()


def runlens(*args):
    return subprocess.check_output(["runlens", *map(str, args)])


def report(*args):
    return json.loads(runlens(*args, "--format", "json"))


def same(what, theirs, ours):
    assert ours and theirs == ours, f"{what}: {theirs} != {ours}"
    print(f"{what} equal: {ours}")


def dollars(amount):
    return None if amount is None else round(amount, 9)


with tempfile.TemporaryDirectory() as work:
    os.chdir(work)
    os.makedirs("outputs")
    os.symlink(pool, "outputs/eval_runs")
    os.symlink(repo / "dist/cli.js", "runlens")
    os.environ.update(PATH=f"{work}{os.pathsep}{os.environ['PATH']}", XDG_DATA_HOME=work + "/data", SPARK_LOCAL_IP="127.0.0.1")

    # Two machines with a run in common, each exporting twice.
    runs = [run["run_id"] for run in report("runs")["runs"]]
    half = len(runs) // 2
    for machine, share in [("one", runs[: half + 1]), ("two", runs[half:])] * 2:
        runlens("export", ",".join(share), "--out", "tables", "--machine", machine)
    runlens("export", "--out", "arrows", "--format", "arrow")

    scope = {}
    for recipe in re.findall(r"```python\n(.*?)```", (repo / "docs/notebooks.md").read_text(), re.S):
        exec(recipe, scope)

    counts = {row["outcome"]: row["episodes"] for row in report("failures")["outcomes"] if row["episodes"]}
    same("Spark's outcome counts", dict(scope["outcomes"].collect()), counts)
    same("polars's outcome counts", dict(scope["pl"].read_ipc("arrows/episode_outcomes.arrow")["outcome"].value_counts().rows()), counts)
    same("duckdb's outcome counts", dict(scope["ask"]("SELECT outcome, count(*) FROM episode_outcomes GROUP BY ALL").values), counts)
    same(
        "Spark's cost by model",
        {row.model: (dollars(row.logged_usd), row.tokens) for row in scope["cost"].collect()},
        {row["model"]: (dollars(row["logged_usd"]), row["total_tokens"]) for row in report("cost")["groups"]},
    )
    scope["spark"].stop()
