"""The `emdi` command. Results go to standard output; progress, notes and errors to standard error."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from emdi_app.cli.parser import build_parser
from emdi_app.cli.terminal import note
from emdi_app.translations import language, say
from emdi_core.messages import UserError

USER_MISTAKE = 2


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are small: more threads only spin, and take a core from the scoring.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    args = build_parser().parse_args(arguments)
    language.set(args.language)
    # Leaving by an exception lets temporary folders be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    args.refused = []  # files left out, while the others gave a result
    try:
        # Imported late, so that a command loads only the libraries that it uses.
        getattr(import_module(f"emdi_app.cli.{args.module}"), args.command)(args)
        sys.stdout.flush()
    except UserError as error:
        note(f"emdi: {say(error.message)}")
        return USER_MISTAKE
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        note(f"emdi: {error.filename or ''}: {error.strerror}. Check the path and the free space.")
        return USER_MISTAKE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return USER_MISTAKE if args.refused else 0
