import pytest
from typer.testing import CliRunner

from tests.newsroom import item, rss, serving
from tidings.cli.feeds import app


@pytest.fixture
def run(settings):
    variables = {"TIDINGS_HOME": str(settings.home), "TIDINGS_ALLOWED_NETWORKS": "127.0.0.1"}
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), env=variables)


def test_add_list_export_and_import(run, tmp_path):
    with serving() as site:
        url = site.put("/rss", rss(item("a")))
        assert run("add", url, "--tag", "Ports").stdout == f"Added\tHarbour Post\t{url}\n"
    assert run("list").stdout == f"new\tHarbour Post\t{url}\tports\t\n"

    others = '<outline xmlUrl="https://wire.example/"/><outline xmlUrl="mailto:a@wire.example"/>'
    opml = tmp_path / "feeds.opml"
    opml.write_text(run("export").stdout.replace("</body>", f"{others}</body>"))
    imported = run("import", opml)
    assert (imported.exit_code, imported.stdout) == (1, "1 new, 1 already known, 1 rejected\n")
