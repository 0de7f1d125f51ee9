"""emdi app."""

import os
import socket
import threading
from argparse import Namespace
from importlib import import_module

import emdi_core
from emdi_app.bundle import ROOT, STUDY_VARIABLE
from emdi_core.messages import UserError

_FIRST_PAGE_NEEDS = ("pandas", "scipy.special", "emdi_app.charts.demand", "emdi_app.markup")


def app(args: Namespace) -> None:
    if args.study:
        emdi_core.Study.open(args.study)
        os.environ[STUDY_VARIABLE] = str(args.study.resolve())
    try:
        family = socket.AF_INET6 if ":" in args.host else socket.AF_INET
        socket.create_server((args.host, args.port), family=family).close()
    except (OSError, OverflowError) as error:
        raise UserError(
            "Cannot listen on {host}, port {port} ({reason}). Choose another with --port or --host.",
            host=args.host,
            port=args.port,
            reason=str(error),
        ) from error
    from streamlit.web.cli import main

    # While the browser loads its scripts, the server has time to load the first page's.
    preload = threading.Timer(0.3, lambda: [import_module(name) for name in _FIRST_PAGE_NEEDS])
    preload.daemon = True
    preload.start()
    # The other settings are in .streamlit/config.toml, which Streamlit finds beside app.py.
    main(["run", str(ROOT / "app.py"), "--server.address", args.host, "--server.port", str(args.port)])
