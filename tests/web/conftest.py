"""A client for each role, and a live server for browser tests. All use the `settings` home."""

import pytest
from argon2 import PasswordHasher, profiles

from tests.web.clients import client_for, running
from tidings.store import passwords
from tidings.web.app import create_app


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))


@pytest.fixture
def app(settings):
    app = create_app(settings)
    app.state.shows_crashes = False
    yield app
    app.state.database.close()


@pytest.fixture
def public(app):
    """As with `--public`."""
    app.state.settings.public = True


@pytest.fixture
def visitor(app):
    return client_for(app)


@pytest.fixture
def reader(app):
    return client_for(app, "reader")


@pytest.fixture
def analyst(app):
    return client_for(app, "analyst")


@pytest.fixture
def admin(app):
    return client_for(app, "admin")


@pytest.fixture
def live(app):
    with running(app) as server:
        yield server
