"""Databases are quicker to make, sync and delete in memory than on a disk."""

import os
import shutil

_FOLDER = "/dev/shm"


def folder_in_memory():
    """None unless it has room, and lets the scripts that tests write be run."""
    if not os.access(_FOLDER, os.W_OK) or os.statvfs(_FOLDER).f_flag & os.ST_NOEXEC:
        return None
    return _FOLDER if shutil.disk_usage(_FOLDER).free > 2**32 else None
