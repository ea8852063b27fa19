import json
import shlex
from pathlib import Path

import numpy as np

import bandwise as bw
from bandwise.workflows.demo import write_practice_files

VERDICTS = ["identified"] * 3 + ["mixture", "unknown", "unusable"]


def test_the_closing_commands_run_as_printed_and_both_models_give_each_verdict(run):
    printed = run("demo", "-o", "my study").stdout
    lines = [line for line in printed.splitlines() if line.startswith("  bandwise ")]
    assert printed.rstrip().endswith(lines[-1])
    # Windows paths keep their backslashes, and lose only their quotes.
    identify, train = (shlex.split(line.replace("\\", "/"))[1:] for line in lines)
    assert run(*identify).exit_code == 1  # for the unusable file
    assert Path("my study/today.html").read_text(encoding="utf-8").count('<figure id="sp') == 3
    assert run(*train, "--no-report").exit_code == 0

    for model in "orchids", "leaves":
        rows = json.loads(
            run("identify", f"my study/{model}.bwm", "my study/today", "--json").stdout
        )
        assert [row["verdict"] for row in rows] == VERDICTS
        assert [row["label"] for row in rows[:3]] == [f"simulated-0{n}" for n in (1, 2, 3)]
        blend, foreign = rows[3:5]
        assert f"{blend['label']} with 40% of {blend['mixed_with']}" in printed
        assert "higher around 171" in foreign["reason"]


def test_the_foreign_sample_is_what_the_demo_says(tmp_path):
    truths = write_practice_files(tmp_path, 1)
    today = bw.read(tmp_path / "today")
    assert list(truths) == today.names.tolist() and "1712" in truths["sample5.csv"]
    shapes = today.values / today.values.std(axis=1, keepdims=True)
    assert abs(today.axis[np.argmax(shapes[4] - shapes[0])] - 1712) < 5
