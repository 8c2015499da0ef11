"""Real programs that some tests need. They may be absent on a user's machine, but not in CI."""

import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager

import pytest


def needs_program(name):
    is_optional = not os.environ.get("CI")
    return pytest.mark.skipif(
        is_optional and not shutil.which(name), reason=f"{name} is not installed"
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def tinyproxy(folder, name, password):
    """Yields its address. It names itself in the Via header of what it forwards."""
    port = free_port()
    config = folder / f"{name}.conf"
    config.write_text(
        f'Port {port}\nListen 127.0.0.1\nViaProxyName "{name}"\n'
        f"BasicAuth me {password}\nLogLevel Info\n"
    )
    with subprocess.Popen(
        ["tinyproxy", "-d", "-c", config], stdout=subprocess.PIPE, text=True
    ) as proxy:
        next(line for line in proxy.stdout if "Accepting connections" in line)
        threading.Thread(target=proxy.stdout.read, daemon=True).start()
        try:
            yield f"http://me:{password}@127.0.0.1:{port}"
        finally:
            proxy.kill()
