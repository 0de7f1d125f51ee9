"""The commands and their options. Values are checked where they are used, not here."""

from argparse import ArgumentParser
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path


def _sources(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a file, a folder or a study; or demo, or drill"
    )


def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add(
        "--column",
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="which column holds a field; repeatable",
    )
    add("--encoding", help="such as gb18030, when detection fails")
    add("--year", type=int, help="of dates that have none")
    add("--date-order", metavar="dmy|mdy|ymd", help="of dates such as 01/02/2020")
    add("--collected-at", metavar="TIME", help="when the posts were crawled, such as 2020-02-03T23:59")
    add("--timezone", help="converts times that carry a zone; epoch numbers use it (default Asia/Shanghai)")


def _scoring(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("scoring").add_argument
    add("--sentiment", metavar="characters|jieba|FILE", help="the sentiment model (default characters)")
    add("--materials", type=Path, metavar="FILE", help="an edited list of materials; see emdi materials")
    add("--keywords", metavar="A,B", help="your own keywords, in place of a material")


def _material(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--material", metavar="NAME", help="such as masks, or any (default: the most mentioned)"
    )


def _index(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("index").add_argument
    add("--alpha", help="weight of likes (0.3); weights left out share the remainder")
    add("--beta", help="weight of shares (0.4)")
    add("--gamma", help="weight of comments (0.3)")
    add("--scale", metavar="auto|paper|NUMBER", help="s of eq. 10 (auto: the busiest period reads 0.95)")
    add("--measure", metavar="auto|total|share", help="share is per 1,000 posts collected")
    add("--period", metavar="hour|day|week")
    add("--significance", help="of the trend test (0.05)")
    add("--horizon", help="periods to forecast, and the lead time of an order (15)")
    add("--start", metavar="DATE")
    add("--end", metavar="DATE")
    add("--today", metavar="DATE", help="replay: use nothing after this day")
    add("--need-only", action="store_true", help="count only posts that state a shortage or a request")


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def _reference(required: bool) -> Callable[[ArgumentParser], None]:
    def add_to(parser: ArgumentParser) -> None:
        parser.add_argument(
            "--reference",
            "--ledger",
            required=required,
            metavar="FILE",
            help="dates and quantities; or red_cross, hot_search, new_cases or drill",
        )
        parser.add_argument("--reference-columns", metavar="A,B", help="the quantities to sum (default: all)")

    return add_to


def _stock(required: bool) -> Callable[[ArgumentParser], None]:
    def add_to(parser: ArgumentParser) -> None:
        add = parser.add_argument_group("order").add_argument
        add("--records", required=required, choices=("need", "handouts"), help="what the ledger counts")
        add("--on-hand", type=float, default=0.0, metavar="UNITS")
        add("--on-order", type=float, default=0.0, metavar="UNITS")
        add("--service-level", type=float, default=0.9, help="the chance of not running out (0.9)")

    return add_to


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="emdi", description="An Emergency Material Demand Index from social-media posts."
    )
    parser.add_argument("--version", action="version", version=f"emdi {version('emdi')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, *groups: Callable[[ArgumentParser], None]) -> Callable:
        own = commands.add_parser(name, help=summary, description=summary)
        own.set_defaults(module=module)
        own.add_argument("--language", choices=("en", "zh"), default="en", help="of sentences")
        for add_group in groups:
            add_group(own)
        return own.add_argument

    add = command("app", "serving", "open the dashboard")
    add("study", nargs="?", type=Path, metavar="STUDY")
    add("--port", type=int, default=8501)
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: this machine only)")

    analysis = (_sources, _material, _index, _reading, _scoring)
    command("index", "results", "the load and the demand index, as CSV", *analysis)
    command("board", "results", "every material ranked, with alerts", *analysis, _json)
    add = command("forecast", "results", "the forecast, the trend test and the comparison", *analysis, _json)
    add(
        "--paper-dates", action="store_true", help="compare on the paper's origins, 17 March to 15 April 2020"
    )
    command("validate", "checks", "agreement with a reference series", *analysis, _reference(True), _json)
    add = command(
        "weights", "checks", "whether the weights change a conclusion", *analysis, _reference(False), _json
    )
    add(
        "--pin", action="append", default=[], metavar="α,β,γ", help="weights to show side by side; repeatable"
    )
    command("order", "checks", "how many units to order", *analysis, _reference(True), _stock(True), _json)
    add = command(
        "report", "reporting", "the brief, as one HTML file", *analysis, _reference(False), _stock(False)
    )
    add("--output", required=True, type=Path, metavar="FILE", help="a name ending in .xlsx gives the tables")

    add = command(
        "score",
        "scoring",
        "P for each row, as CSV; with a material, stated need",
        _material,
        _reading,
        _scoring,
    )
    add("file", type=Path, metavar="FILE")
    add = command("train", "scoring", "a sentiment model from labelled posts", _reading)
    add("sources", nargs="+", type=Path, metavar="SOURCE", help="files with text and label columns")
    add(
        "--output",
        required=True,
        type=Path,
        metavar="PATH",
        help="the model file; a folder for the built-in corpus",
    )
    add("--jieba", action="store_true", help="use words for Chinese, in place of characters")

    add = command("ingest", "studies", "add posts to a study on disk", _sources, _reading, _scoring)
    add("--study", required=True, type=Path, metavar="DIR")
    add = command("export", "studies", "a study without posts, for sharing", _sources, _reading, _scoring)
    add("--output", required=True, type=Path, metavar="DIR")
    add("--credit", default="", help="where the posts came from")
    add = command("rows", "studies", "the rows that were set aside, as CSV", _sources, _reading, _scoring)
    command("materials", "studies", "print the built-in list of materials, to edit")
    add = command("simulate", "studies", "a simulated drill: made-up posts, as CSV")
    add("--seed", type=int, default=0)
    add("--output", type=Path, metavar="FILE", help="for the posts (default: standard output)")
    add("--ledger", type=Path, metavar="FILE", help="for the simulated mask ledger")
    return parser
