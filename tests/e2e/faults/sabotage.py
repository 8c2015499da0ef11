"""Faults inside a command's own process, at a moment that a seed can name.

A command loads them as its Scrapy settings module, so the product needs no hook.
"""

import ctypes
import json
import os
import resource
import signal
import sqlite3
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

import time_machine

VARIABLE = "SABOTAGE"


@contextmanager
def sabotaged(project, **orders):
    """The commands that start inside it carry out the orders. See `carry_out`."""
    usual = project.environment
    own = {"SCRAPY_SETTINGS_MODULE": "tests.e2e.faults.settings", VARIABLE: json.dumps(orders)}
    project.environment = usual | own
    try:
        yield
    finally:
        project.environment = usual


def carry_out(
    *,
    kill_at=None,
    jump_at=None,
    jump_hours=0,
    disk_bytes=None,
    dies_when_full=False,
    obeys_modes=False,
):
    """A moment is the start of some SQL statements, and the number of the one that is meant."""
    triggers = []
    if kill_at:
        triggers.append(_trigger(*kill_at, lambda: os.kill(os.getpid(), signal.SIGKILL)))
    if jump_at:
        triggers.append(_trigger(*jump_at, lambda: _jump(timedelta(hours=jump_hours))))
    if triggers:
        _trace(lambda sql: [trigger(sql) for trigger in triggers])
    if disk_bytes is not None:
        # Python would keep a compiled module that was cut short.
        sys.dont_write_bytecode = True
        # The kernel cuts the write that crosses the limit short, and refuses the next.
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk_bytes, disk_bytes))
    if obeys_modes and os.geteuid() == 0:
        # Root may write to anything, until it gives its capabilities up.
        header = (ctypes.c_uint32 * 2)(0x20080522, 0)
        assert ctypes.CDLL(None).capset(header, (ctypes.c_uint32 * 6)()) == 0
    if dies_when_full:
        # That ends the process in the middle of a write, as no signal from outside surely does.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def _trigger(start, number, act):
    numbers = count(1)
    return lambda sql: sql.startswith(start) and next(numbers) == number and act()


def _trace(listener):
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        if str(arguments[0]).endswith(".db"):
            connection.set_trace_callback(listener)
        return connection

    sqlite3.connect = traced


def _jump(span):
    print("The clock jumps by", span, file=sys.stderr)
    time_machine.travel(datetime.now(UTC) + span).start()
