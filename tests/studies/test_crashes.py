"""Real processes are killed, run out of room, or meet another writer."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from emdi_core import Study, ingest, read_posts
from tests.helpers import random_posts, same_sums, written

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")

# For n = 0, 1, 2…: copy the study, and fork an ingest that kills itself at its n-th step on the disk.
KILLER = """
import itertools, os, shutil, signal, sys
import pyarrow.parquet as pq
from emdi_core import ingest, read_posts
file, study = sys.argv[1:]
read_posts(file)
for n in itertools.count():
    copy = shutil.copytree(study, f"{study}_{n}")
    if os.fork() == 0:
        steps = itertools.count()
        def dying(act, cut_short=False):
            def step(*args, **options):
                act(*args, **options)
                if next(steps) == n:
                    if cut_short:
                        os.truncate(args[1], 20)
                    os.kill(os.getpid(), signal.SIGKILL)
            return step
        pq.write_table = dying(pq.write_table, cut_short=True)
        os.fsync, os.replace, os.unlink = map(dying, (os.fsync, os.replace, os.unlink))
        ingest(file, copy)
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != -signal.SIGKILL:
        break
"""
EMDI = "import sys; from emdi_app.cli import main; sys.exit(main())"


@pytest.fixture
def case(tmp_path):
    first, second = (written(random_posts(seed, 3000, ids=4000), tmp_path / f"{seed}.csv") for seed in (0, 1))
    ingest(first, tmp_path / "study")
    return tmp_path / "study", second, read_posts(first), read_posts([first, second])


def is_whole(folder, expected):
    study = Study.open(folder)
    posts = study.posts("any", pd.Timestamp("2000"), pd.Timestamp("2100"))
    return same_sums(study, expected) and study.texts(posts).notna().sum() == expected.rows.kept


def run_ingest(file, study, prelude=""):
    command = [sys.executable, "-c", prelude + EMDI, "ingest", file, "--study", study]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_kill_at_every_step_leaves_before_or_after(case):
    study, file, before, after = case
    subprocess.run([sys.executable, "-c", KILLER, file, study], check=True, timeout=120)
    outcomes = []
    for copy in study.parent.glob("study_*"):
        outcomes.append(
            "before" if is_whole(copy, before) else "after" if is_whole(copy, after) else "between"
        )
        ingest(file, copy)
        assert is_whole(copy, after)
        shutil.rmtree(copy)
    assert set(outcomes) == {"before", "after"} and len(outcomes) > 12


def test_a_full_disk_leaves_the_study_as_it_was(case):
    study, file, before, _ = case
    files = set(study.rglob("*"))
    result = run_ingest(
        file, study, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000,) * 2); "
    )
    assert result.returncode == 2 and "Free some space" in result.stderr and "Traceback" not in result.stderr
    assert is_whole(study, before) and set(study.rglob("*")) == files


def test_a_second_writer_is_turned_away_while_the_first_finishes(case):
    study, file, _, after = case
    second = []
    ingest(file, study, progress=lambda share, posts: second.append(run_ingest(file, study)))
    assert second[0].returncode == 2 and "Another ingest" in second[0].stderr
    assert is_whole(study, after)
