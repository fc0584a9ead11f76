"""Running an iterator one item ahead of its consumer, on another thread."""

import queue
import threading
from collections.abc import Generator, Iterator
from typing import TypeVar

T = TypeVar("T")

# A thread that waits for a stalled file must not hold up a loop that is leaving.
_SECONDS_TO_STOP = 1


def one_ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """The same items and errors in the same order. Closing it ends the thread."""
    wanted: queue.SimpleQueue[bool] = queue.SimpleQueue()
    made: queue.SimpleQueue[tuple[T] | BaseException] = queue.SimpleQueue()

    def work() -> None:
        try:
            while wanted.get():
                made.put((next(items),))
        except BaseException as error:
            made.put(error)

    thread = threading.Thread(target=work, name="framefeed-ahead", daemon=True)
    thread.start()
    try:
        wanted.put(True)
        while isinstance(result := made.get(), tuple):
            wanted.put(True)
            yield result[0]
        if not isinstance(result, StopIteration):
            raise result
    finally:
        wanted.put(False)
        # The garbage collector may close this generator on any thread.
        if thread is not threading.current_thread():
            thread.join(_SECONDS_TO_STOP)
