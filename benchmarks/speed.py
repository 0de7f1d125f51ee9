"""The command line on large files, as ratios to baselines timed in the same run.

python -m benchmarks.speed CORPORA WORK_FOLDER [--rows N]     (needs about 30 GB in WORK_FOLDER)
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

from benchmarks import big_files

EMDI = Path(sys.executable).with_name("emdi")
BASELINE_POSTS, SNOWNLP_POSTS = 20_000, 300
GO_BETWEEN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*words: object) -> tuple[float, float]:
    """Seconds and peak GB of one command. A small go-between keeps this process's memory out of the peak."""
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", GO_BETWEEN, EMDI, *map(str, words)])
    return time.perf_counter() - start, int(peak) * 1024 / 1e9


def script_rate(file: Path, posts: int, p_positive: Callable[[pd.Series], np.ndarray]) -> float:
    """Posts a second of the obvious script, on one core, leaving out its start-up and training."""
    p_positive(pd.Series(["口罩"]))
    start = time.perf_counter()
    table = pd.read_csv(file, nrows=posts, parse_dates=["time"])
    table = table[table["text"].str.contains("口罩|防护罩|呼吸罩|面罩")]
    influence = np.log1p(table[["likes", "shares", "comments"]]) @ [0.3, 0.4, 0.3]
    (np.abs(p_positive(table["text"]) - 0.5) * (1 + influence)).groupby(table["time"].dt.date).sum()
    return posts / (time.perf_counter() - start)


def baselines(corpora: Path, file: Path) -> dict[str, float]:
    import jieba
    import rjieba
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline
    from snownlp import SnowNLP

    labelled = pd.read_csv(corpora / "sentiment/zh_covid_train.csv").dropna()
    rates = {}
    for name, cut in (("jieba", jieba.lcut), ("rjieba", rjieba.cut)):
        model = make_pipeline(CountVectorizer(analyzer=cut), MultinomialNB()).fit(
            labelled["text"], labelled["label"]
        )
        rates[f"{name} and scikit-learn"] = script_rate(
            file, BASELINE_POSTS, lambda texts, m=model: m.predict_proba(texts)[:, -1]
        )
    rates["SnowNLP"] = script_rate(
        file, SNOWNLP_POSTS, lambda texts: texts.map(lambda text: SnowNLP(text).sentiments)
    )
    return rates


def reading_floor(file: Path) -> float:
    start = time.perf_counter()
    for _ in pyarrow.csv.open_csv(file, parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True)):
        pass
    return time.perf_counter() - start


def paper_sized(corpora: Path, work: Path, real: pd.DataFrame, rows: int) -> None:
    file = big_files.written(work / f"clean_{rows}.csv", big_files.chunks(real, rows))
    rates = baselines(corpora, file)
    script = rows / rates["jieba and scikit-learn"]
    length = real["text"].str.len().mean()
    print(f"{rows:,} posts of {length:.0f} characters and an id, {file.stat().st_size / 1e9:.1f} GB\n")
    print("| Run | Seconds | Times the jieba script | Peak GB |\n| --- | --- | --- | --- |")

    def row(name: str, seconds: float, peak: float | None = None) -> None:
        print(
            f"| {name} | {seconds:,.1f} | {script / seconds:.3g} | {'' if peak is None else f'{peak:.2f}'} |",
            flush=True,
        )

    for name, rate in rates.items():
        row(f"{name}, from {rate:,.0f} posts a second", rows / rate)
    reading_floor(file)  # every run then finds the file in the page cache
    row("Reading alone, with Arrow", reading_floor(file))
    row("`emdi index`", *run("index", file, "--material", "masks"))
    shutil.rmtree(work / "study", ignore_errors=True)
    row("`emdi ingest`", *run("ingest", file, "--study", work / "study"))
    row("`emdi score --material masks`", *run("score", file, "--material", "masks"))
    for form, suffix in (
        (big_files.messy, "csv"),
        (big_files.gb18030, "csv"),
        (big_files.json_lines, "jsonl"),
    ):
        other = big_files.written(
            work / f"{form.__name__}_{rows}.{suffix}", big_files.chunks(real, rows), form
        )
        os.sync()
        row(f"`emdi index`, {form.__name__}", *run("index", other, "--material", "masks"))


def everyday(corpora: Path, work: Path, real: pd.DataFrame, rows: int) -> None:
    day = big_files.written(
        work / f"day_{rows}.csv", big_files.chunks(real, rows // big_files.DAYS, 1, big_files.DAYS)
    )
    shutil.rmtree(work / "one_day", ignore_errors=True)
    small, study, brief = corpora / "weibo-2020", work / "study", work / "brief.html"
    commands = {
        "One more day, into a new study": ("ingest", day, "--study", work / "one_day"),
        "The same day, into the large study": ("ingest", day, "--study", study),
        "The same again, with nothing new": ("ingest", day, "--study", study),
        "`emdi index`, the 120 real files": ("index", small),
        "`emdi forecast`, the 120 real files": ("forecast", small),
        "`emdi index`, the large study": ("index", study),
        "`emdi board`, the large study": ("board", study),
        "`emdi forecast`, the large study": ("forecast", study),
        "`emdi validate`, the large study": ("validate", study, "--reference", "hot_search"),
        "`emdi report`, the large study": ("report", study, "--output", brief),
        "`emdi index --keywords`, the large study": ("index", study, "--keywords", "复工"),
    }
    print("\n| Run | Seconds | Peak GB |\n| --- | --- | --- |")
    for name, words in commands.items():
        print("| {} | {:.1f} | {:.2f} |".format(name, *run(*words)), flush=True)


def tenfold(work: Path, real: pd.DataFrame, rows: int) -> None:
    short = real.assign(text="口罩" + real["text"].str[:40])
    print("\n| Posts of 53 characters | Seconds | Peak GB |\n| --- | --- | --- |")
    for count in (rows, 10 * rows):
        file = big_files.written(work / f"short_{count}.csv", big_files.chunks(short, count))
        os.sync()
        reading_floor(file)
        print(
            "| {:,} | {:.1f} | {:.2f} |".format(count, *run("index", file, "--material", "masks")), flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, default=3_323_151)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    real = big_files.mask_posts(args.corpora)
    paper_sized(args.corpora, args.work, real, args.rows)
    everyday(args.corpora, args.work, real, args.rows)
    tenfold(args.work, real, args.rows)


if __name__ == "__main__":
    main()
