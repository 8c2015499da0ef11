"""The user's end of the alerts. It relies on addresses and numbers, and on no other wording."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from listings.demo.server import Call, Reply

# Each kind of news has a rule and an address of its own, which says what an alert claims.
CHANNELS = {
    "new": ["new", "relisted"],
    "cut": ["price_drop"],
    "rise": ["price_rise"],
    "removal": ["removed"],
    "health": ["health"],
}
_ADVERT = re.compile(r"https?://\S+/flat/(\d+)\S*")
_MORE = re.compile(r"\band (\d[\d,]*) more\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:,\d{3})*")


@dataclass(frozen=True)
class Alert:
    at: datetime
    channel: str
    # None for one that a digest only counts, and for a message about health.
    advert: str | None
    text: str

    @property
    def numbers(self) -> set[int]:
        found = _NUMBER.findall(_ADVERT.sub("", self.text))
        return {int(number.replace(",", "")) for number in found}


class Receiver:
    def __init__(self) -> None:
        self.alerts: list[Alert] = []
        self.messages = 0

    def __call__(self, call: Call) -> Reply:
        message = json.loads(call.body)
        text = f"{message['title']}\n{message['message']}"
        self.alerts += alerts_in(text, call.path.strip("/"), datetime.now(UTC))
        self.messages += 1
        return Reply()


def rules(origin: str) -> list[dict[str, object]]:
    address = origin.replace("http:", "json:")
    return [
        {"name": channel, "to": f"{address}/{channel}", "changes": changes}
        for channel, changes in CHANNELS.items()
    ]


def alerts_in(text: str, channel: str, at: datetime) -> list[Alert]:
    """An alert's text is its paragraph or, where that names several adverts, ends at its own."""
    if channel == "health":
        return [Alert(at, channel, None, text)]
    alerts = []
    for paragraph in text.split("\n\n"):
        links, start = list(_ADVERT.finditer(paragraph)), 0
        for link in links:
            end = link.end() if len(links) > 1 else None
            alerts.append(Alert(at, channel, link[1], paragraph[start:end].strip()))
            start = link.end()
    for more in _MORE.finditer(text):
        alerts += [Alert(at, channel, None, more[0])] * int(more[1].replace(",", ""))
    # A message that names nothing still disturbs.
    return alerts or [Alert(at, channel, "", text)]
