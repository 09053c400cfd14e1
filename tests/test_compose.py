"""No Docker engine is needed: the file's own commands are run against a real PostgreSQL."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import yaml

from tests import news
from tests.support import free_port, started, wait_for, write_jsonl

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_nothing_runs_as_root_or_with_a_password_of_ours():
    assert re.search(r"^USER tidings$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for service in SERVICES.values():
        [password] = [value for key, value in service["environment"].items() if "PASSWORD" in key]
        assert password.startswith("${POSTGRES_PASSWORD:?")
        assert service["healthcheck"]
        assert service["volumes"]


def test_the_server_and_the_worker_become_healthy_and_share_their_work(postgres_url, tmp_path):
    port = str(free_port())
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TIDINGS_DATABASE_URL": postgres_url,
        "TIDINGS_HOME": str(tmp_path / "data"),
        "TIDINGS_PUBLIC": "1",
    }

    def launch(words):
        # Outside a container, the server must stay on loopback and find a port of its own.
        args = [word.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for word in words]
        return {"args": args, "env": env, "stderr": subprocess.DEVNULL}

    def healthy(service):
        return subprocess.call(**launch(SERVICES[service]["healthcheck"]["test"][1:])) == 0

    with started(**launch(SERVICES["server"]["command"])):
        wait_for(lambda: healthy("server"))
        assert not healthy("worker")
        with started(**launch(SERVICES["worker"]["command"])):
            wait_for(lambda: healthy("worker"))
            path = write_jsonl(tmp_path / "news.jsonl", news.STORIES)
            subprocess.check_call(["tidings", "ingest", path], env=env)
            found = httpx2.get(f"http://127.0.0.1:{port}/api/search?q=Nordlys", trust_env=False)
    assert found.json()["total"] == len(news.FERRY)
