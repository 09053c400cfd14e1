"""robots.txt, as RFC 9309 has it."""

import time
from functools import lru_cache

from protego import Protego

from tidings.inputs.encoding import decode
from tidings.inputs.live.addresses import server_of, without_credentials
from tidings.inputs.live.client import AGENT
from tidings.inputs.live.fetching import ROBOTS, ServerError, fetch
from tidings.inputs.live.guard import Guard
from tidings.model.errors import InputError

_FRESH_SECONDS = 6 * 3600
_SITES_KEPT = 2_000
_LONGEST_DELAY = 60.0


class Robots:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._rules = lru_cache(_SITES_KEPT)(self._fetch_rules)
        self._delays: dict[str, float] = {}

    def permit(self, url: str) -> None:
        """Raises InputError if the site forbids it, and ServerError while it cannot say."""
        site = f"{url.partition('://')[0]}://{server_of(url)}"
        rules = self._rules(site, time.time() // _FRESH_SECONDS)
        self._delays[server_of(url)] = min(rules.crawl_delay(AGENT) or 0, _LONGEST_DELAY)
        if not rules.can_fetch(without_credentials(url), AGENT):
            raise InputError("the site's robots.txt forbids it")

    def delay(self, url: str) -> float:
        """The seconds that a site which has been asked wants between requests."""
        return self._delays.get(server_of(url), 0)

    def _fetch_rules(self, site: str, _period: float) -> Protego:
        try:
            return Protego.parse(decode(fetch(self._guard, f"{site}/robots.txt", ROBOTS).content))
        except ServerError as error:
            if error.may_pass:
                raise
            return Protego.parse("")  # it has none
