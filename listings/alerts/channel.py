"""One Apprise address."""

import logging
import os
import re
from urllib.parse import quote

from listings.alert_rules import channel_key
from listings.alerts.messages import Message
from listings.alerts.outbox import Recipient
from listings.errors import UserError
from listings.phrases import UNPRINTABLE

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# In a chat these would ring everyone, even in plain text.
_MASS_MENTION = re.compile(r"@(?=everyone|here|channel|room|all\b)|<(?=[!@#])")
# Apprise's own 4 s would take a slow service for a dead one, and send the message again.
_READ_SECONDS = 10
_SEND_SECONDS = 45


class Channel:
    def __init__(self, recipient: Recipient) -> None:
        """Raises UserError, which never repeats the address."""
        # It is slow to import, and most commands send nothing.
        import apprise

        # Both name addresses in their logs, and with them tokens.
        logging.getLogger("apprise").propagate = False
        logging.getLogger("urllib3").setLevel(logging.ERROR)

        self.key, self.position = channel_key(recipient.address), recipient.position
        names = _VARIABLE.findall(recipient.address)
        if missing := [name for name in names if not os.environ.get(name, "").strip()]:
            raise UserError(f"uses ${{{missing[0]}}}, which is not set in the environment.")
        address = _VARIABLE.sub(lambda match: os.environ[match[1]].strip(), recipient.address)
        service = apprise.Apprise.instantiate(address)
        if service is None:
            raise UserError(
                "is not an address that Apprise accepts. Its forms, such as tgram://TOKEN/CHAT "
                "or json://HOST/PATH, are listed at https://github.com/caronc/apprise."
            )
        if "overflow=" not in address:
            service.overflow_mode = apprise.OverflowMode.SPLIT
        if "rto=" not in address:
            service.socket_read_timeout = _READ_SECONDS
        self._apprise = apprise.Apprise(service)
        self.name = f"alert {recipient.position} ({service.service_name})"
        self.longest_body = int(service.body_maxlen)
        parts = [os.environ[name].strip() for name in names] + re.split(r"[/:@?&=]", address)[1:]
        self._secrets = {
            s for part in parts if len(part) >= 6 for s in (part, quote(part, safe=""))
        }

    def send(self, message: Message) -> str | None:
        """None if it was delivered, else the reason."""
        texts = (UNPRINTABLE.sub(" ", text) for text in (message.title, message.body))
        title, body = (_MASS_MENTION.sub("\\g<0>\u200b", text) for text in texts)
        result = self._apprise.notify(
            body, title, body_format="text", interpret_escapes=False, timeout=_SEND_SECONDS
        )
        if result:
            return None
        reasons = [entry.message for entry in result.logs() if entry.level in ("WARNING", "ERROR")]
        reason = " ".join(reasons[0].split()) if reasons else "It gave no reason."
        for secret in sorted(self._secrets, key=len, reverse=True):
            reason = reason.replace(secret, "…")
        return reason
