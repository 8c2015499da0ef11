"""The error that is shown to the user as one message, without a traceback."""


class UserError(Exception):
    """Something the user can fix. The message names the cause and, where known, the fix."""
