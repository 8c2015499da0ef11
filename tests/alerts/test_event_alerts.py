from listings.demo.artist import Round
from listings.demo.server import Reply
from tests.support.band import jst


def test_a_baseline_sends_one_summary_with_both_time_zones(project, band, hook):
    band.spring.rounds.append(Round("プレ先行抽選", jst(1, 1), jst(1, 9)))
    band.add("summer", "MyBand 2nd LIVE", rounds=[Round("一般発売", jst(4, 1, 10))])

    project.listings("run", timezone="Europe/Vienna", discovery_max_details=1)
    project.listings("run")

    (summary,) = hook.take()
    assert summary.startswith(
        "Now watching band: 2 rounds open or coming\n最速先行抽選 – MyBand 1st LIVE"
    )
    assert "Closes Wed 2027-03-10 23:59 JST (Wed 03-10 15:59 CET)" in summary
    assert "一般発売" in summary
    assert "プレ先行" not in summary


def test_a_page_that_missed_the_summary_is_news(project, band, hook):
    band.add("summer", "MyBand 2nd LIVE")
    band.paths[band.spring.path] = Reply(status=500)
    project.crawl("discovery", status="partial")
    band.paths.clear()

    project.crawl("sweep")

    assert hook.headings() == ["Now watching band", "New live", "New lottery"]


def test_new_updated_and_closed_rounds_are_told_and_a_past_concert_is_not(project, band, hook):
    project.crawl("discovery")
    hook.take()
    band.lottery.closes = jst(3, 15, 23, 59)
    band.spring.rounds.append(Round("一般発売", jst(4, 1, 10)))
    band.add("past", "MyBand 0th LIVE", starts=jst(1, 5))
    project.listings("run")

    updated, new = hook.take()
    assert "Deadline: Wed 2027-03-10 23:59 JST" in updated
    assert "→ Mon 2027-03-15 23:59 JST" in updated
    assert new.startswith("New sale: 一般発売")
    project.now = jst(5, 2)
    project.listings("run")
    assert hook.headings() == ["Closed"]


def test_reminders_come_before_a_round_opens_and_closes_each_once(project, band, hook):
    band.lottery.opens, band.lottery.closes = jst(3, 5, 12), jst(3, 10, 12)
    project.crawl("discovery")
    hook.take()
    told = []

    for moment in (
        *(jst(3, 4, 11), jst(3, 4, 12), jst(3, 5, 11), jst(3, 5, 11, 45), jst(3, 5, 11, 50)),
        *(jst(3, 9, 13), jst(3, 10, 10), jst(3, 10, 11), jst(3, 10, 13)),
    ):
        project.now = moment
        assert project.listings("alerts", "send").code == 0
        told.append(
            [
                message.splitlines()[0].replace("最速先行抽選 – MyBand 1st LIVE ", "")
                for message in hook.take()
            ]
        )

    assert told == [
        *([], ["Opens soon: (in 24 hours)"], [], ["Opens soon: (in 14 minutes)"], []),
        *(["Closes soon: (in 23 hours)"], ["Closes soon: (in 2 hours)"], [], []),
    ]


def test_a_crawl_reminds_too_and_the_times_can_be_set(project, band, hook):
    project.crawl("discovery")
    hook.take()
    project.tell({"to": hook.url, "changes": "reminder", "remind_before_close": ["3d", "1d"]})
    project.now = jst(3, 10, 12)

    project.listings("run")
    assert hook.headings() == ["Closes soon"]
    band.lottery.closes = jst(3, 12)
    project.crawl("sweep")

    assert hook.headings() == ["Closes soon"]


def test_a_joint_concert_is_news_to_both_bands_followers(project, band, new_hook):
    ours, theirs = new_hook(), new_hook()
    project.watch(
        band.source(filter_keywords=["MyBand"]), band.source("duo", filter_keywords=["Duo"])
    )
    project.crawl("discovery")
    project.tell({"to": ours.url, "sources": "band"}, {"to": theirs.url, "sources": "duo"})
    band.add("joint", "MyBand × Duo")

    project.crawl("discovery")

    assert (ours.headings(), theirs.headings()) == (["New live"], ["New live"])
