"""Running the web server."""

import errno
import gc
import os
import socket
from contextlib import suppress
from importlib import import_module
from threading import Timer

import uvicorn
from fastapi import FastAPI

from tidings.model.errors import InputError
from tidings.settings import Settings
from tidings.store.accounts import has_admin
from tidings.store.lookups import favour_lookups
from tidings.store.search.mirror import keep_mirrors
from tidings.web.app import begin_app

_EVERY_INTERFACE = ("0.0.0.0", "::")
_FIRST_PAGE_SECONDS = 1  # warming up would slow a page that is asked for at once
_SHUTDOWN_SECONDS = 3  # a recording that is playing must not keep Ctrl-C waiting


def serve(settings: Settings, host: str, port: int) -> None:
    """Serve until interrupted. Port 0 takes any free one."""
    with listen(host, port) as listener:
        app = begin_app(
            settings.model_copy(update={"allowed_hosts": [*settings.allowed_hosts, host]})
        )
        favour_lookups(app.state.database)
        address = (settings.base_url or _address(host, listener.getsockname()[1])).rstrip("/")
        print(f"Tidings is at {address}/", flush=True)
        with app.state.database.read() as connection:
            if not has_admin(connection):
                link = f"{address}/setup?token={app.state.setup_secret}"
                print(f"Make the admin account with this one-time link: {link}", flush=True)
        warming = Timer(_FIRST_PAGE_SECONDS, _warm_up, [app])
        warming.daemon = True
        warming.start()
        with suppress(KeyboardInterrupt):
            make_server(app).run([listener])


def _warm_up(app: FastAPI) -> None:
    """Do now what the first visit to each page would otherwise wait for."""
    app.state.routes.complete()
    for name in app.state.templates.list_templates(["html"]):
        app.state.templates.get_template(name)
    import_module("tidings.labels.novelty")  # for what is new in a dossier
    gc.freeze()
    keep_mirrors(app.state.database)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (socket.getaddrinfo(host, None, family)[0][4][0], port), family=family
        )
    except socket.gaierror as error:
        raise InputError(f"The host {host} is not known: {error.strerror}.") from error
    except OverflowError as error:
        raise InputError("A port is a number up to 65535.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is in use, perhaps by Tidings. Choose another with --port."
            raise InputError(message) from error
        cause = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # Connections inherit this. Without it a small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def make_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,  # it would hold setup links and queries; the gate keeps its own
        proxy_headers=False,  # the application reads them
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def _address(host: str, port: int) -> str:
    if host in _EVERY_INTERFACE:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
