"""Polling 500 feeds on loopback: `python -m benchmarks.feeds`, from the checkout."""

import multiprocessing
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.newsroom import ARTICLE, full_item, rss, serving
from tidings.inputs.live.lists import new_feed
from tidings.settings import Settings
from tidings.store.feeds import add_feeds, poll_now
from tidings.store.feeds_health import first_news
from tidings.store.schema import open_database
from tidings.worker.context import Context
from tidings.worker.polling import Poller

SERVERS, FEEDS_EACH, ITEMS = 50, 10, 20
LATENCY_SECONDS = 0.2


def serve(pipe):
    """In a process of its own, so that its CPU time is not counted."""
    with ExitStack() as stack:
        sites = [stack.enter_context(serving()) for _ in range(SERVERS)]
        while True:
            first = pipe.recv()
            pipe.send([publish(site, n, first) for site in sites for n in range(FEEDS_EACH)])


def publish(site, number, first):
    name = f"{site.server_port}-{number}"
    items = (
        full_item(f"{name}-{n}", f"Report {n}", ARTICLE * 5) for n in range(first, first + ITEMS)
    )
    body = rss(*items, title=name)
    return site.put(f"/{number}", lambda _: time.sleep(LATENCY_SECONDS) or body, etag=f'"{first}"')


def main():
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home), allowed_networks=["127.0.0.1"])
        with closing(open_database(settings)) as database:
            poller = Poller(Context(settings, database))
            for label, first in (("first poll", 0), ("none changed", 0), ("one new item each", 1)):
                ours.send(first)
                urls = ours.recv()
                with database.write() as connection:
                    add_feeds(connection, [new_feed(url) for url in urls])
                    poll_now(connection)
                clock, cpu = time.perf_counter(), time.process_time()
                while poller.step(wait=0.05):
                    pass
                clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
                with database.read() as connection:
                    stories = first_news(connection).stories
                print(f"{label}: {clock:.1f} s, {cpu:.1f} CPU s, {stories:,} stories in all")


if __name__ == "__main__":
    main()
