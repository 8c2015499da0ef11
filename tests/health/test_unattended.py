"""What a set-up needs that nobody looks at."""

import socket

import pytest

from listings.config.env_file import variables_in
from listings.demo.server import Reply
from listings.errors import UserError
from tests.support.daemons import eventually


def test_the_heartbeat_follows_each_healthy_round_and_its_failure_harms_none(project, site, serve):
    monitor = serve(lambda call: Reply())
    project.settings["LISTINGS_HEARTBEAT_URL"] = f"{monitor.origin}/push/s3cret-key?status=up"
    quiet = project.listings("run", "--due")
    project.listings("run", "--due")
    assert [call.target for call in monitor.calls] == ["/push/s3cret-key?status=up"] * 2
    assert len(quiet.err.splitlines()) == 2, "one line of log for each crawl"

    site.pages[1] = Reply(status=403)
    project.listings("run")
    assert len(monitor.calls) == 2

    site.pages.clear()
    monitor.answer = lambda call: Reply(status=500)
    result = project.listings("run")
    assert (result.code, "HTTP 500" in result.err, "s3cret" in result.err) == (0, True, False)


def test_every_command_reads_the_env_file(project, portal, new_hook):
    site, hook = portal(size=2), new_hook()
    project.tell({"to": "${HOOK}"})
    (project.folder / ".env").write_text(f"HOOK={hook.url}\nLISTINGS_DATA_DIR=kept\n")
    assert project.scrapy("crawl", "discovery").code == 0
    site.market.add()

    assert project.listings("run").code == 0

    assert (hook.headings(), (project.folder / "data").exists()) == (["New"], False)


def test_an_env_file_as_people_type_it(tmp_path):
    lines = ["# keys", "export A = 'x y'", "B=pa$$w${ord}#1", 'C="z" # note', ""]
    (tmp_path / ".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert variables_in(tmp_path, is_strict=True) == {"A": "x y", "B": "pa$$w${ord}#1", "C": "z"}

    (tmp_path / ".env").write_text("A=1\n\nTOKEN: s3cret\n")
    with pytest.raises(UserError, match=r"line 3: write NAME=value, and close any quotes\.$"):
        variables_in(tmp_path, is_strict=True)


def test_the_reason_for_a_refusal_is_in_the_jobs_log(project, portal):
    portal()

    project.scrapy("crawl", "discovery", "-asource=nope", LOG_FILE="job.log")

    assert "has no source 'nope'" in (project.folder / "job.log").read_text()


def test_a_mistake_under_cron_is_told_once(project, hook, site):
    project.listings("run", "--due")
    (project.folder / "sources.yaml").write_text("sources: [")
    assert [project.listings("run", "--due").code for _ in range(2)] == [2, 2]
    assert ["sources.yaml, line" in message for message in hook.take()] == [True]

    project.watch(site.source())
    assert project.listings("status").code == 0


@pytest.mark.sqlite_only
def test_watch_tells_of_a_typo_in_a_profile_and_of_a_vanished_database(
    project, portal, hook, serve, daemons
):
    site, profile = portal(size=2, site="own.yaml"), project.folder / "own.yaml"
    profile.write_text("detail: {title: h1}")
    project.listings("run")
    monitor = serve(lambda call: Reply())
    watch = daemons.listings("watch", heartbeat_url=monitor.origin)
    daemons.until(lambda: monitor.calls)

    profile.write_text("detail: {titel: h1}")
    daemons.until(hook.arrived.is_set)
    site.market.add()
    daemons.advance(minutes=30)
    daemons.until_runs(4)
    shown = project.listings("status")
    assert (shown.code, "flats: broken" in shown.out, "titel" in shown.out) == (1, True, True)

    daemons.until(lambda: project.sql("select id from alert where state = 'sent'"))
    assert hook.headings() == ["Broken", "New"]

    hook.arrived.clear()
    (project.folder / "data").rename(project.folder / "unmounted")
    daemons.until(hook.arrived.is_set)
    assert watch.stop() == 0
    assert ["is missing or empty" in message for message in hook.take()] == [True]


def test_a_site_that_hangs_gives_up_its_place(project, portal, running):
    silent = running(socket.create_server(("127.0.0.1", 0)))
    hanging = {"id": "hanging", "url": f"http://127.0.0.1:{silent.getsockname()[1]}/"}
    project.watch(hanging, portal(size=2).source())
    command = project.start("listings", "run", "--due", crawls_at_once=1, DOWNLOAD_TIMEOUT=900)
    connection = running(silent.accept()[0])

    eventually(lambda: project.sql("select id from run where status = 'finished'"))

    assert project.sql("select status from run where source = 'hanging'") == [("running",)]
    silent.close()
    connection.close()
    assert command.wait().code == 1
