"""Worker processes that never outlive the one that started them."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


def worker_pool(size: int) -> ProcessPoolExecutor:
    # Not fork: the caller has threads.
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)


def collect_garbage_rarely() -> None:
    """Rows and imported modules are millions of objects with no cycles to find among them."""
    gc.set_threshold(200_000)


def _start_worker() -> None:
    collect_garbage_rarely()
    atexit.register(gc.freeze)  # the parent waits for the exit, and so for a last search for cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
