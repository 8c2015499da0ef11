import email
import email.policy
import json
import os
import signal
import threading
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from listings.demo.server import Reply
from tests.support.programs import free_port


def times_told(messages, flats):
    return [sum(message.count(f"/{flat.id}/") for message in messages) for flat in flats]


def test_an_alert_arrives_while_the_crawl_is_still_going(project, hook, site):
    site.market.add()
    was_told = []
    site.pages[3] = lambda: (was_told.append(hook.arrived.wait(30)), site.results(3))[-1]

    project.crawl("discovery")

    assert was_told == [True]


def test_many_at_once_become_a_digest(project, hook, portal):
    site = portal(page_size=20)
    project.crawl("discovery")
    arrivals = [site.market.add() for _ in range(12)]

    project.crawl("discovery")

    messages = hook.take()
    assert [message.splitlines()[0] for message in messages] == ["12 alerts"]
    assert times_told(messages, arrivals) == [1] * 12


def test_a_flood_to_ntfy_is_a_few_texts_with_the_best_and_a_dead_topic_holds_up_none(
    project, portal, serve
):
    site, taken = portal(page_size=100), []
    project.crawl("discovery")

    def ntfy(call):
        message = json.loads(call.body)
        taken.extend([message["message"]] * (message["topic"] == "live"))
        return Reply(status=200 if message["topic"] == "live" else 403)

    project.tell({"to": serve(ntfy).origin.replace("http", "ntfy") + "/dead/live?image=no"})
    for flat in (arrivals := [site.market.add() for _ in range(150)]):
        flat.title = f"Продава тристаен апартамент в София, Лозенец {flat.id}"
    arrivals[-1].price = 50_000

    project.crawl("discovery", discovery_max_details=0)
    assert project.listings("alerts", "send").code == 1

    assert 1 < len(taken) <= 5
    assert max(len(message.encode()) for message in taken) < 4096
    assert arrivals[-1].id in taken[0].splitlines()[0]
    counts = times_told(taken, arrivals)
    assert (max(counts), f"and {counts.count(0)} more" in taken[-1]) == (1, True)


def test_a_title_is_no_markdown_in_a_chat(project, site, serve):
    chat = serve(lambda call: Reply())
    project.tell({"to": chat.origin.replace("http", "mmost") + "/token"})
    site.market.add().title = "*TOP* [Pay here](https://x.example)"

    project.crawl("discovery")

    assert r"\*TOP\* \[Pay here\]" in json.loads(chat.calls[0].body)["text"]


def test_alerts_wait_out_an_outage_which_holds_up_nothing_else(project, site, new_hook):
    down, up = new_hook(), new_hook()
    project.tell({"to": down.url}, {"to": up.url})
    down.reply = lambda message: Reply(status=429)
    arrivals = [site.market.add() for _ in range(2)]

    run = project.crawl("discovery")

    assert "alert 1.1 (JSON) failed, and will be tried again" in run["log"]
    assert times_told(up.take(), arrivals) == [1, 1]
    assert "2 alerts not sent yet" in project.listings("status").out
    assert project.listings("alerts", "send").code == 1
    down.reply = lambda message: Reply()
    project.listings("run")
    assert (times_told(down.take(), arrivals), up.take()) == ([1, 1], [])


def test_a_channel_that_hangs_holds_up_no_other(project, site, new_hook):
    slow, quick = new_hook(), new_hook()
    project.tell({"to": [slow.url, quick.url]})
    was_told = []
    slow.reply = lambda message: (was_told.append(quick.arrived.wait(8)), Reply())[-1]
    site.market.add()

    project.crawl("discovery")

    assert was_told == [True]


def test_an_alert_that_the_service_rejects_holds_up_no_other(project, hook, portal):
    site = portal(page_size=20)
    project.crawl("discovery")
    *others, rejected = [site.market.add() for _ in range(7)]
    hook.reply = lambda message: Reply(status=400 if rejected.id in message["message"] else 200)

    project.crawl("discovery")
    project.crawl("discovery")

    assert times_told(hook.take(), [*others, rejected]) == [1] * 6 + [0]


def test_a_kill_in_mid_send_loses_nothing_and_the_repeat_has_the_same_id(project, site, serve):
    flat, sending, killed = site.market.add(), threading.Event(), threading.Event()
    server = serve(lambda call: (sending.set(), killed.wait(), Reply())[-1])
    project.tell({"to": server.origin.replace("http", "json")})
    crawl = project.start("scrapy", "crawl", "discovery")
    assert sending.wait(60)
    os.kill(crawl.process.pid, signal.SIGKILL)
    crawl.wait()
    killed.set()
    for _ in range(5):
        site.market.add()

    project.crawl("discovery")

    first, repeat, *others = [call.headers["idempotency-key"] for call in server.calls]
    assert (repeat, first in others) == (first, False)
    assert sum(flat.id.encode() in call.body for call in server.calls) == 2


@pytest.mark.both_databases
def test_two_processes_send_each_alert_once(project, hook, site):
    hook.reply = lambda message: Reply(status=503)
    arrivals = [site.market.add() for _ in range(4)]
    project.crawl("discovery")
    hook.reply = lambda message: Reply()

    senders = [project.start("listings", "alerts", "send") for _ in range(3)]

    assert [sender.wait().code for sender in senders] == [0] * 3
    assert times_told(hook.take(), arrivals) == [1] * 4


def test_correcting_an_address_delivers_what_waited_for_it(project, hook, site):
    project.tell({"to": f"json://127.0.0.1:{free_port()}/"})
    flat = site.market.add()
    project.crawl("discovery")
    project.tell({"to": hook.url})

    project.crawl("discovery")

    assert times_told(hook.take(), [flat]) == [1]


def test_mail_reaches_a_real_server_after_an_outage_and_its_text_stays_text(project, site):
    port, mails = free_port(), []
    project.tell({"to": f"mailto://127.0.0.1:{port}?from=me@example.com&to=you@example.com"})
    flat = site.market.add()
    flat.title, flat.address = "Bright *loft_ @everyone", "1 <script>x</script> Street"
    project.crawl("discovery")

    async def receive(server, session, envelope):
        mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    server = Controller(SimpleNamespace(handle_DATA=receive), hostname="127.0.0.1", port=port)
    server.start()
    try:
        project.listings("run")
    finally:
        server.stop()

    (mail,) = mails
    assert mail["subject"] == "New: Bright *loft_ @\u200beveryone"
    assert flat.id in mail.get_body(("plain",)).get_content()
    assert not any(
        "<script>" in p.get_content() for p in mail.walk() if p.get_content_subtype() == "html"
    )


def test_secrets_come_from_the_environment_and_are_never_shown_or_stored(project, hook, site):
    project.tell({"to": f"{hook.url}/${{HOOK_TOKEN}}"})
    missing = project.scrapy("crawl", "discovery")
    assert (missing.code, "alert 1, key 'to' uses ${HOOK_TOKEN}" in missing.err) == (2, True)
    project.environment["HOOK_TOKEN"] = "very-secret-token"
    hook.reply = lambda message: Reply("very-secret-token is wrong", 401)
    site.market.add()

    shown = (
        project.crawl("discovery", LOG_LEVEL="DEBUG")["log"]
        + project.listings("alerts", "test").err
    )

    stored = b"".join(p.read_bytes() for p in (project.folder / "data").rglob("*") if p.is_file())
    assert "error=401" in shown
    assert "very-secret" not in shown + stored.decode(errors="replace")


def test_the_test_command_reports_each_channel(project, hook):
    assert (project.listings("alerts", "test").code, hook.headings()[0][:4]) == (0, "Test")
    project.tell({"to": [f"json://127.0.0.1:{free_port()}/", hook.url]})

    result = project.listings("alerts", "test")

    assert (result.code, result.err.splitlines()[-1]) == (1, "alert 1.2 (JSON): sent")
    project.tell({"to": "tgram://not-a-token-at-all"})
    refused = project.listings("alerts", "test")
    assert "is not an address that Apprise accepts" in refused.err
    assert "not-a-token" not in refused.err
