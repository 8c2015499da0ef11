"""One Apprise address."""

import logging
import re
from collections.abc import Iterable

from listings.alerts.messages import Message
from listings.alerts.outbox import Recipient
from listings.config.alert_rules import channel_key
from listings.config.settings import environment
from listings.errors import UserError
from listings.masking import masked, without_source_keys
from listings.phrases import UNPRINTABLE
from listings.urls import split_addresses

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# Apprise would send it, with its token, to the server of the first.
_SECOND_ADDRESS = re.compile(r"^[^?]*://[^?]*://|[\s,;][a-z\d]+(?::/|//)|\n", re.IGNORECASE)
# In a chat these would ring everyone, even in plain text.
_MASS_MENTION = re.compile(r"@(?=everyone|here|channel|room|all\b)|<(?=[!@#])")
# Apprise's own 4 s would take a slow service for a dead one, and send the message again.
_READ_SECONDS = 10
_SEND_SECONDS = 45


def channels_for(recipient: Recipient) -> list["Channel"]:
    """Several where a variable holds several. Raises UserError, which never repeats an address."""
    values = {
        name: environment().get(name, "").strip() for name in _VARIABLE.findall(recipient.address)
    }
    if missing := [name for name, value in values.items() if not value]:
        raise UserError(f"uses ${{{missing[0]}}}, which is not set in the environment.")
    expanded = _VARIABLE.sub(lambda match: values[match[1]], recipient.address)
    addresses = list(dict.fromkeys(split_addresses(expanded))) or [expanded]
    labels = [f"{recipient.label}, part {number + 1}" for number in range(len(addresses))]
    return [
        Channel(
            recipient, address, label if len(addresses) > 1 else recipient.label, values.values()
        )
        for address, label in zip(addresses, labels, strict=True)
    ]


class Channel:
    def __init__(
        self, recipient: Recipient, address: str, label: str, variables: Iterable[str]
    ) -> None:
        # It is slow to import, and most commands send nothing.
        import apprise

        # Both name addresses in their logs, and with them tokens.
        logging.getLogger("apprise").propagate = False
        logging.getLogger("urllib3").setLevel(logging.ERROR)

        # Alerts are queued for the address as written, since a crawl may lack its variables.
        self.key, self.target = channel_key(recipient.address), channel_key(address)
        if _SECOND_ADDRESS.search(address):
            raise UserError(
                "seems to hold two addresses in one. Put a comma between them, and start each "
                "with its scheme, as in `ntfy://`."
            )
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
        self.name = f"{label} ({service.service_name})"
        self.longest_body = int(service.body_maxlen)
        self._secrets = [*variables, *re.split(r"[/:@?&=]", address)[1:]]

    def send(self, message: Message) -> str | None:
        """None if it was delivered, else the reason."""
        texts = (
            UNPRINTABLE.sub(" ", without_source_keys(text))
            for text in (message.title, message.body)
        )
        title, body = (_MASS_MENTION.sub("\\g<0>\u200b", text) for text in texts)
        result = self._apprise.notify(
            body, title, body_format="text", interpret_escapes=False, timeout=_SEND_SECONDS
        )
        if result:
            return None
        reasons = [entry.message for entry in result.logs() if entry.level in ("WARNING", "ERROR")]
        reason = " ".join(reasons[0].split()) if reasons else "It gave no reason."
        return masked(reason, self._secrets)
