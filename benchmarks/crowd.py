"""Twenty visitors move the α slider at once, on loopback.

python -m benchmarks.crowd [STUDY]

They speak Streamlit's own protocol, since twenty browsers on the server's machine would time the browsers.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from tests.browser.driver import server

VISITORS, MOVES, ROUNDS = 20, 15, 3


def rerun(socket: ClientConnection, slider: str = "", value: float = 0) -> tuple[str, int]:
    """The α slider's id, and 1 if the page failed or drew no chart."""
    request = BackMsg()
    request.rerun_script.page_name = "index"
    if slider:
        request.rerun_script.widget_states.widgets.add(id=slider).double_array_value.data.append(value)
    socket.send(request.SerializeToString())
    kinds = set()
    while (
        not (reply := ForwardMsg.FromString(socket.recv(120))).HasField("script_finished")
        or reply.script_finished
    ):
        element = reply.delta.new_element
        kinds.add(element.WhichOneof("type"))
        slider = element.slider.id if element.slider.label.startswith("α") else slider
    return slider, int("exception" in kinds or "plotly_chart" not in kinds)


def visitor(address: str, pause: float) -> list[tuple[float, int]]:
    with connect(address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        slider, moves = rerun(socket)[0], []
        for _ in range(MOVES):
            time.sleep(random.uniform(0, 2 * pause))
            start = time.perf_counter()
            failed = rerun(socket, slider, random.randrange(101) / 100)[1]
            moves.append((1000 * (time.perf_counter() - start), failed))
    return moves


def main() -> None:
    print(
        "| Visitors | Pause, s | Median, ms | 95th percentile, ms | Errors | Server memory, MB |\n"
        + "| --- " * 6
        + "|"
    )
    with server(*sys.argv[1:2]) as (address, process):
        visitor(address, 0.3)  # lets the server load its libraries
        for visitors, pause in [(1, 0), (VISITORS, 2), *[(VISITORS, 0)] * ROUNDS]:
            with ThreadPoolExecutor(visitors) as pool:
                times, errors = np.vstack(list(pool.map(visitor, [address] * visitors, [pause] * visitors))).T
            memory = psutil.Process(process.pid).memory_info().rss / 1e6
            middle, slow = np.percentile(times, [50, 95])
            print(
                f"| {visitors} | {pause} | {middle:,.0f} | {slow:,.0f} | {errors.sum():.0f} | {memory:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
