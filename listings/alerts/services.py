"""What Apprise leaves to its caller: each service's targets, real limit, markup and message id.

Apprise is slow to import, and so is this module.
"""

import html
import json
import re
import threading
from collections.abc import Iterator
from email.utils import make_msgid
from typing import Any
from urllib.parse import quote

import apprise
from apprise.conversion import convert_between
from apprise.plugins.email import base as email
from apprise.plugins.ntfy import NotifyNtfy, NtfyAuth
from requests import PreparedRequest
from requests.auth import HTTPBasicAuth

from listings.alerts.messages import Message

# The lists in which Apprise's services keep whom they send to.
_TARGET_LISTS = ("targets", "topics", "channels", "rooms", "users")
# They render Markdown, also in what Apprise takes for plain text.
_MARKDOWN_CHATS = re.compile("Discord|Guilded|Fluxer|Revolt|Mattermost|Zulip")
_WEBHOOKS = re.compile("Notify(?:JSON|XML|Form)")
_LINK_LINE = re.compile(r"^(https?://\S+)$", re.MULTILINE)
_MARKDOWN = re.compile(r"[\\*_~`|\[\]<]|^[ \t]*[#>+-]", re.MULTILINE)
_MARKDOWN_IN_LINK = re.compile(r"[\[\]*<>`|]")
# In a chat these would ring someone, even in plain text.
_MASS_MENTION = re.compile(r"@(?=everyone|here|channel|room|all\b)|<(?=[!@#])", re.IGNORECASE)
_ANY_MENTION = re.compile(r"@|<(?=[!@#])")
# A longer message becomes an attachment, which expires.
_NTFY_BYTES = 4096
# Apprise allows 35,000 characters. Slack asks for at most 4,000, and cuts longer messages up.
_SLACK_CHARACTERS = 4000
# For what Apprise puts around a title.
_MARGIN = 24
# Apprise's own 4 s would take a slow service for a dead one, and send the message again.
_READ_SECONDS = 10
_SEND_SECONDS = 45

_sending = threading.local()


def services_at(address: str) -> list["Service"]:
    """One for each target. Empty if Apprise does not accept the address."""
    if (whole := apprise.Apprise.instantiate(address)) is None:
        return []
    parts = list(_one_for_each_target(address, whole))
    # A service that sends to all of them in one request succeeds or fails as one.
    if not parts or sum(map(len, parts)) != len(whole):
        return [Service(whole, address, address)]
    return [Service(part, address, _in_fixed_order(part.url())) for part in parts]


def _one_for_each_target(address: str, whole: Any) -> Iterator[Any]:
    lists = {n: found for n in _TARGET_LISTS if isinstance(found := vars(whole).get(n), list)}
    for name, targets in lists.items():
        for target in targets:
            part = apprise.Apprise.instantiate(address)
            vars(part).update({other: [] for other in lists} | {name: [target]})
            if isinstance(part, NotifyNtfy):
                part.__class__ = _Ntfy
            elif type(part) is email.NotifyEmail:
                part.__class__ = _Mail
            yield part


def _in_fixed_order(url: str) -> str:
    """Apprise keeps some parameters in sets."""
    path, _, query = url.partition("?")
    return f"{path}?{sorted(re.split('[&,=]|%2C', query))}"


class Service:
    def __init__(self, plugin: Any, address: str, target: str) -> None:
        """`target` stays the same when the address gains or loses another one."""
        self._plugin, self.target, self.name = plugin, target, str(plugin.service_name)
        self._format = plugin.resolve_format("text")
        self._class = type(plugin).__name__
        self._is_chat = bool(_MARKDOWN_CHATS.search(self._class))
        self._limit: int = plugin.body_maxlen
        # Its limit is on the text that is shown. Apprise counts six characters for each space.
        self._is_telegram_html = self._class == "NotifyTelegram" and self._format == "html"
        if "overflow=" not in address:
            plugin.overflow_mode = apprise.OverflowMode.SPLIT
        if "rto=" not in address:
            plugin.socket_read_timeout = _READ_SECONDS

    def fits(self, message: Message) -> bool:
        """Whether it goes out in one piece."""
        plugin = self._plugin
        title, body = self._as_text(message)
        if not self._is_telegram_html:
            title, body = (convert_between("text", self._format, t) for t in (title, body))
        if isinstance(plugin, _Ntfy):
            return len(body.encode()) < _NTFY_BYTES
        limit = self._limit
        if self._class == "NotifySlack":
            limit, body = min(limit, _SLACK_CHARACTERS), html.escape(body, quote=False)
        if plugin.body_max_line_count and body.count("\n") >= plugin.body_max_line_count:
            return False
        # In UTF-16, where an emoji counts twice.
        return len(f"{title}{body}".encode("utf-16-le")) // 2 + _MARGIN <= limit

    def notify(self, message: Message, message_id: str) -> apprise.AppriseResult:
        """By its id, a receiver can tell that it has had the message before."""
        plugin = self._plugin
        if isinstance(plugin, _Ntfy | _Mail):
            plugin.message_id = message_id
        elif _WEBHOOKS.fullmatch(self._class):
            plugin.headers["Idempotency-Key"] = message_id
        if isinstance(plugin, _Ntfy):
            # Apprise splits by characters, each of which may take four bytes.
            plugin.body_maxlen = 2 * _NTFY_BYTES if self.fits(message) else _NTFY_BYTES // 4
        elif self._is_telegram_html:
            plugin.body_maxlen = self._limit * (7 if self.fits(message) else 1)
        title, body = self._as_text(message)
        return apprise.Apprise(plugin).notify(
            body, title, body_format="text", interpret_escapes=False, timeout=_SEND_SECONDS
        )

    def _as_text(self, message: Message) -> tuple[str, str]:
        """What the service shows just as it stands, with no markup and no mention."""
        # Where Apprise knows of Markdown it escapes the body itself, but no separate title.
        in_body = self._is_chat and self._format == apprise.NotifyFormat.TEXT
        in_title = in_body or (self._is_chat and self._plugin.title_maxlen > 0)
        if not (self._is_chat or re.search("[@<]", message.title + message.body)):
            return message.title, message.body
        # Every second piece is a line with only a link.
        pieces = _LINK_LINE.split(message.body)
        pieces[::2] = [self._plain(text, in_body) for text in pieces[::2]]
        if self._is_chat:
            # A backslash would become a part of the link.
            pieces[1::2] = [_MARKDOWN_IN_LINK.sub(lambda m: quote(m[0]), p) for p in pieces[1::2]]
        return self._plain(message.title, in_title), "".join(pieces)

    def _plain(self, text: str, escapes: bool) -> str:
        text = (_ANY_MENTION if self._is_chat else _MASS_MENTION).sub("\\g<0>\u200b", text)
        return _MARKDOWN.sub(lambda m: f"{m[0][:-1]}\\{m[0][-1]}", text) if escapes else text


class _Ntfy(NotifyNtfy):
    """A message with the sequence id of an earlier one replaces that on the phone."""

    message_id = ""
    # Apprise would measure its JSON with six bytes for each letter that is not ASCII.
    ntfy_json_upstream_size_limit = 6 * _NTFY_BYTES

    def send(self, *args: Any, index: int = 0, **options: Any) -> Any:
        self._sequence_id = f"{self.message_id}-{index}"
        # Only in this mode does Apprise let `request_auth` complete the request.
        self._has_token = getattr(self, "_has_token", self.auth == NtfyAuth.TOKEN)
        self.auth = NtfyAuth.BASIC
        return super().send(*args, **options)

    @property
    def request_auth(self) -> Any:
        return self._completed

    def _completed(self, request: PreparedRequest) -> PreparedRequest:
        fields = json.loads(str(request.body)) | {"sequence_id": self._sequence_id}
        request.body = json.dumps(fields, ensure_ascii=False).encode()
        if self._has_token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        elif login := super().request_auth:
            HTTPBasicAuth(*login)(request)
        return request


class _Mail(email.NotifyEmail):
    """Many mailboxes keep one mail for each Message-ID."""

    message_id = ""

    def send(self, *args: Any, index: int = 0, **options: Any) -> Any:
        _sending.message_id = f"{self.message_id}.{index}"
        try:
            return super().send(*args, **options)
        finally:
            _sending.message_id = None


def _message_id(domain: str) -> str:
    own = getattr(_sending, "message_id", None)
    return f"<{own}@{domain}>" if own else make_msgid(domain=domain)


# Apprise takes no Message-ID, and would add a second one to a header of ours.
vars(email)["make_msgid"] = _message_id
