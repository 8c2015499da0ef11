"""What each service is sent, with its address pointed at loopback."""

import email
import html
import json
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

from listings.alerts.channel import channels_for
from listings.alerts.messages import Message
from listings.alerts.outbox import Recipient
from listings.config.alert_rules import AlertRule
from listings.demo.server import Reply
from tests.support.programs import free_port

DISCORD = f"discord://{'1' * 18}/{'a' * 64}"
TELEGRAM = "tgram://123456789:abcdefg_hijklmnop"
SLACK = "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"
LINK = "https://a.example/@channel/a_b?c=1"
TRICKY = Message("New: *TOP* [Pay here](https://x.example) <b>", f"# @everyone <!here>\n{LINK}")


def channels(address):
    return channels_for(Recipient(address, AlertRule(to=address), 0))


@pytest.fixture
def server(serve, monkeypatch):
    server = serve(lambda call: Reply("ok"))
    monkeypatch.setattr(NotifyDiscord, "notify_url", server.origin)
    monkeypatch.setattr(NotifyTelegram, "notify_url", f"{server.origin}/")
    monkeypatch.setattr(NotifySlack, "webhook_url", server.origin)
    return server


def sent(server, address, message):
    (channel,) = channels(address)
    server.calls.clear()
    assert channel.send(message, "id") is None
    return [json.loads(call.body) for call in server.calls]


def test_discord_gets_no_markup_and_no_mention(server):
    (plain,) = sent(server, DISCORD, TRICKY)
    (embedded,) = sent(server, f"{DISCORD}?format=markdown", Message(TRICKY.title, "@12 @here"))

    assert plain["content"].splitlines() == [
        r"New: \*TOP\* \[Pay here\](https://x.example) \<b>",
        "\\# @\u200beveryone \\<\u200b!here>",
        LINK,
    ]
    assert embedded["embeds"][0]["title"] == plain["content"].splitlines()[0]
    assert "content" not in embedded


def test_telegram_and_slack_get_text(server):
    (telegram,) = sent(server, f"{TELEGRAM}/1", TRICKY)
    (slack,) = sent(server, SLACK, TRICKY)

    assert telegram["text"].startswith("<b>New: *TOP* [Pay here](https://x.example) &lt;b&gt;</b>")
    assert (slack["mrkdwn"], "<" in json.dumps(slack)) == (False, False)


@pytest.mark.parametrize("address", [DISCORD, f"{TELEGRAM}/1", SLACK, "ntfy://HOST/topic"])
@pytest.mark.parametrize("word", ["Тристаен ", "a*b <c> & ", "🏠"])
def test_what_is_said_to_fit_is_one_message_within_the_limit(server, address, word):
    address = address.replace("HOST", server.origin.removeprefix("http://"))
    (channel,) = channels(address)
    longest = Message("12 alerts", "")
    while channel.fits(longer := Message(longest.title, longest.body + word * 10)):
        longest = longer

    (payload,) = sent(server, address, longest)

    assert len(longest.body) > 700
    assert len(payload.get("content", "").encode("utf-16-le")) <= 2 * 2000
    assert len(html.unescape(payload.get("text", "")).encode("utf-16-le")) <= 2 * 4096
    assert len(payload.get("message", "").encode()) < 4096


def test_ntfy_gets_a_long_alert_in_pieces_with_their_own_ids_and_its_login(server):
    host, long = server.origin.removeprefix("http://"), Message("Summary", "会場 " * 900)

    for login, header in (("tk_secret", "Bearer tk_secret"), ("me:pw", "Basic bWU6cHc=")):
        pieces = sent(server, f"ntfy://{login}@{host}/topic", long)

        assert [piece["sequence_id"] for piece in pieces] == ["id-0", "id-1", "id-2"]
        assert sum(piece["message"].count("会場") for piece in pieces) == 900
        assert {call.headers["authorization"] for call in server.calls} == {header}


def test_a_target_is_the_same_beside_others():
    me, partner = channels(f"{TELEGRAM}/1/2")

    assert me.target == channels(f"{TELEGRAM}/1")[0].target != partner.target


def test_a_mail_has_our_id_and_no_other():
    port, mails = free_port(), []

    async def receive(server, session, envelope):
        mails.append(email.message_from_bytes(envelope.content))
        return "250 OK"

    server = Controller(SimpleNamespace(handle_DATA=receive), hostname="127.0.0.1", port=port)
    server.start()
    try:
        channels(f"mailto://127.0.0.1:{port}?from=a@example.com")[0].send(TRICKY, "id")
    finally:
        server.stop()

    assert [mail.get_all("Message-ID") for mail in mails] == [["<id.0@127.0.0.1>"]]
