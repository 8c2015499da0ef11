"""One target of an Apprise address, such as one chat or one topic."""

import logging
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from listings.alerts.messages import Message
from listings.alerts.outbox import Recipient
from listings.config.alert_rules import channel_key
from listings.config.settings import environment
from listings.errors import UserError
from listings.masking import masked, without_source_keys
from listings.phrases import UNPRINTABLE
from listings.urls import split_addresses

if TYPE_CHECKING:
    from listings.alerts.services import Service

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# Apprise would send it, with its token, to the server of the first.
_SECOND_ADDRESS = re.compile(r"^[^?]*://[^?]*://|[\s,;][a-z\d]+(?::/|//)|\n", re.IGNORECASE)
# As Apprise logs a service's objection to the message itself. ntfy adds two digits.
_REFUSAL = re.compile(r"error=4(?:00|13|22)")


class SendFailure(NamedTuple):
    reason: str
    is_refusal: bool = False


def channels_for(recipient: Recipient) -> list["Channel"]:
    """One for each target. Raises UserError, which never repeats an address."""
    values = {
        name: environment().get(name, "").strip() for name in _VARIABLE.findall(recipient.address)
    }
    if missing := [name for name, value in values.items() if not value]:
        raise UserError(f"uses ${{{missing[0]}}}, which is not set in the environment.")
    expanded = _VARIABLE.sub(lambda match: values[match[1]], recipient.address)
    found = {
        channel_key(service.target): (address, service)
        for address in split_addresses(expanded) or [expanded]
        for service in _services_at(address)
    }
    # Alerts are queued for the address as written, since a crawl may lack its variables.
    key = channel_key(recipient.address)
    return [
        Channel(
            key,
            target,
            recipient.label + f", part {number}" * (len(found) > 1),
            service,
            [*values.values(), *re.split(r"[/:@?&=]", address)[1:]],
        )
        for number, (target, (address, service)) in enumerate(found.items(), start=1)
    ]


def _services_at(address: str) -> list["Service"]:
    # It is slow to import, and most commands send nothing.
    from listings.alerts import services

    # Both name addresses in their logs, and with them tokens.
    logging.getLogger("apprise").propagate = False
    logging.getLogger("urllib3").setLevel(logging.ERROR)

    if _SECOND_ADDRESS.search(address):
        raise UserError(
            "seems to hold two addresses in one. Put a comma between them, and start each "
            "with its scheme, as in `ntfy://`."
        )
    if not (found := services.services_at(address)):
        raise UserError(
            "is not an address that Apprise accepts. Its forms, such as tgram://TOKEN/CHAT "
            "or json://HOST/PATH, are listed at https://github.com/caronc/apprise."
        )
    return found


class Channel:
    def __init__(
        self, key: str, target: str, label: str, service: "Service", secrets: Iterable[str]
    ) -> None:
        self.key, self.target, self.name = key, target, f"{label} ({service.name})"
        self._service, self._secrets = service, list(secrets)

    def fits(self, message: Message) -> bool:
        return self._service.fits(_printable(message))

    def send(self, message: Message, message_id: str | None = None) -> SendFailure | None:
        result = self._service.notify(_printable(message), message_id or uuid4().hex)
        if result:
            return None
        reasons = [entry.message for entry in result.logs() if entry.level in ("WARNING", "ERROR")]
        reason = " ".join(reasons[0].split()) if reasons else "It gave no reason."
        return SendFailure(masked(reason, self._secrets), bool(_REFUSAL.search(reason)))


def _printable(message: Message) -> Message:
    texts = (UNPRINTABLE.sub(" ", without_source_keys(t)) for t in (message.title, message.body))
    return Message(next(texts), next(texts))
