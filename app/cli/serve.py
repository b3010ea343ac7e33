"""`compositionality serve`."""

import errno
import ipaddress
import os
import signal
import socket
import sys
import tempfile
from dataclasses import replace
from typing import Any

import click

from app.cli.options import POSITIVE, option
from app.cli.terminal import note
from app.config import Config, config_flags
from app.starter import NO_CORPUS, index_if_any
from compositionality.errors import CompositionalityError

# A worker that is importing or compiling on a busy machine is slow, not dead.
_SILENT_WORKER_SECONDS = 30


@click.command()
@option("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 is all.")
@option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one.")
@option("--workers", type=POSITIVE, default=1, help="Processes. They share the index's pages.")
@option(
    "--root-path", default="", show_default=False, help="The prefix that a proxy serves it under."
)
@option(
    "--shutdown-timeout",
    type=POSITIVE,
    default=300,
    help="Seconds that requests in flight get after SIGTERM.",
)
@config_flags
def serve(
    host: str, port: int, workers: int, root_path: str, shutdown_timeout: int, **settings: Any
) -> None:
    """Run the HTTP service, with its page at / and its documentation at /docs.

    When the index is rebuilt, the service swaps to the new one by itself. The settings of the
    ranked lists and of Lin's intervals are defaults, which a request may override.

    \b
      compositionality serve
      compositionality serve --index my-index --workers 2 --no-examples
      compositionality serve --index none
      COMPOSITIONALITY_API_KEY=secret compositionality serve --host 0.0.0.0
    """
    import uvicorn
    from uvicorn.supervisors import Multiprocess

    config = Config.from_flags(**settings)
    # Bound first: a port that is taken should not come to light after minutes of building.
    with _bind(host, port) as listener, tempfile.TemporaryDirectory(prefix="metrics-") as metrics:
        # uvicorn raises the signal again once it has finished the requests in flight.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        if index := index_if_any(config.index):
            from compositionality.store import read_info

            # A bad index is reported once, here, and not by each worker.
            read_info(index)
        if not (config.host_names() or ipaddress.ip_address(listener.getsockname()[0]).is_loopback):
            config = replace(config, allowed_hosts="*")
        os.environ.update(replace(config, index=index or NO_CORPUS).environment())
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        server = uvicorn.Config(
            "app.main:app",
            workers=workers,
            root_path=root_path.rstrip("/"),
            lifespan="on",
            ws="none",
            access_log=False,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=shutdown_timeout,
            timeout_worker_healthcheck=_SILENT_WORKER_SECONDS,
        )
        shown = f"[{host}]" if ":" in host else host
        note(f"Starting on http://{shown}:{listener.getsockname()[1]} (Ctrl-C stops it)")
        if workers > 1:
            supervisor = Multiprocess(server, sockets=[listener])
            supervisor.run()
            if any((process.exitcode or 0) > 0 for process in supervisor.processes):
                sys.exit(1)
            return
        try:
            uvicorn.Server(server).run([listener])
        except KeyboardInterrupt:
            return
        except SystemExit as stop:
            # uvicorn has a status of its own for a failed start, whose cause it has logged.
            sys.exit(1 if stop.code else 0)


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        of_port = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
        raise CompositionalityError(
            f"Cannot listen on {host}:{port}: {getattr(error, 'strerror', error)}. "
            f"Choose another {'--port' if of_port else '--host'}."
        ) from error
    return listener
