import os
import shutil
import uuid
from contextlib import closing

import pytest
from hypothesis import settings as hypothesis_settings
from sqlalchemy import create_engine, make_url

from tests import news
from tests.support import disclose
from tidings.settings import Settings
from tidings.store.schema import open_database

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI has all that tests need, so this may not skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _no_real_installation(tmp_path_factory):
    """No test may reach the data of the person who runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in Settings.model_fields.keys() - {"cache"}:
            patch.delenv(f"TIDINGS_{name.upper()}", raising=False)
        patch.setenv("TIDINGS_HOME", str(tmp_path_factory.mktemp("unused-home")))
        yield


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


@pytest.fixture
def db(settings):
    with closing(open_database(settings)) as database:
        yield database


@pytest.fixture
def postgres_url():
    """The address of an empty database on the server that TIDINGS_TEST_POSTGRES names."""
    server = os.environ.get("TIDINGS_TEST_POSTGRES")
    if not server:
        pytest.skip("set TIDINGS_TEST_POSTGRES to a server's address to test on PostgreSQL")
    url, name = make_url(server), f"tidings_test_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
    yield url.set(database=name).render_as_string(hide_password=False)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def each_db(request, settings):
    """Also points `settings` at the database."""
    if request.param == "postgresql":
        settings.database_url = request.getfixturevalue("postgres_url")
    with closing(open_database(settings)) as database:
        yield database


@pytest.fixture(scope="session")
def _news_home(tmp_path_factory, _no_real_installation):
    home = tmp_path_factory.mktemp("news")
    with closing(open_database(Settings(home=home))) as database:
        disclose(database, news.STORIES)
    return home


@pytest.fixture
def news_db(_news_home, settings):
    shutil.copytree(_news_home, settings.home, dirs_exist_ok=True)
    with closing(open_database(settings)) as database:
        yield database


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium or Chrome on PATH, so pages are not tested in a browser")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        with closing(playwright.chromium.launch(executable_path=path, args=quiet)) as chromium:
            yield chromium


@pytest.fixture
def page(browser):
    with closing(browser.new_context(viewport={"width": 1280, "height": 900})) as context:
        yield context.new_page()
