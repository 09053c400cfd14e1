import os
from contextlib import closing

from tidings.worker.executor import Failure, chunked, open_pool


def test_an_item_that_kills_its_process_fails_alone(settings):
    # Built-ins only, since the processes cannot import this module.
    calls = ["1", "2", "__import__('os')._exit(9)", "4", "1 / 0", "6"]
    with closing(open_pool(settings, processes=2)) as pool:
        results = pool.map(Evaluate(), [calls[:3], calls[3:]]).results()
    assert [result for result in results if not isinstance(result, Failure)] == [1, 2, 4, 6]
    assert "terminated abruptly" in results[2].reason
    assert "ZeroDivisionError" in results[4].reason


class Evaluate:
    def __reduce__(self):
        return eval, ("lambda calls: [eval(call) for call in calls]",)


def test_work_runs_in_other_processes(settings):
    with closing(open_pool(settings, processes=1)) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()


def test_chunks_keep_order_and_close_at_their_weight():
    assert chunked([3, 3, 9, 1, 1], lambda weight: weight, 5) == [[3, 3], [9], [1, 1]]
