"""How every process of Tidings is set up."""

import atexit
import gc
import os
import signal
import sys
import threading


def tune() -> None:
    """Call it before NumPy is imported."""
    # Work is shared out over processes; threads inside each would only fight for the same cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # where a call asks for threads anyway
    # The threads that feed the pool need the interpreter for a moment at every block of a pipe.
    sys.setswitchinterval(0.001)
    # Batches make millions of objects and hardly a cycle, so the collector would search in vain.
    gc.set_threshold(50_000, 20, 100)


def follow_parent(niceness: int = 0) -> None:
    """End this process when its parent does, however that ends, and leave Ctrl-C to the parent."""
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    tune()
    if sys.platform != "win32":
        os.nice(niceness)
    atexit.register(os._exit, 0)  # freeing the caches one by one would take a second
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
