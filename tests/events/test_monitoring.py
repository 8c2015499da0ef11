import pytest

from listings.demo.server import Reply
from tests.support.band import events, jst
from tests.support.portal import redirect

BUSY = Reply("<title>混雑のお知らせ</title><p>ただ今アクセスが集中しております。</p>")


def test_discovery_stores_a_performance_and_its_round(project, band):
    run = project.crawl("discovery")

    lottery, live = project.export("events")
    assert (live["event_type"], live["date"]) == ("live", "2027-05-01T18:00:00+09:00")
    assert (live["artist"], live["venue"], live["sources"]) == ("MyBand", "みなとホール", ["band"])
    assert lottery["end_date"] == lottery["action_deadline"] == "2027-03-10T23:59:00+09:00"
    assert (lottery["performance_ids"], lottery["ended"]) == ([live["id"]], False)
    assert lottery["action_required"]
    assert "シリアル" in lottery["action_description"]
    assert run["feed"] == [
        {"type": "event", **e, "changes": ["event_new"]} for e in (lottery, live)
    ]
    changes = project.export("changes")
    assert [(c["kind"], c["baseline"], c["listing_id"]) for c in changes] == [
        ("event_new", True, None)
    ] * 2
    assert "2 active events" in project.listings("status").out


def test_follows_the_pager_and_matches_keywords_whatever_their_case_or_width(project, band):
    band.page_size = 2
    band.add("other", "Somebody Else TOUR")
    band.add("wide", "ＭＹＢＡＮＤ ２nd LIVE")
    band.add("myband-fes", "Harbour Festival")
    project.watch(band.source(filter_keywords=["nobody", "myband"]))

    project.crawl("discovery")

    assert band.asked() == ["", "page/2/", "spring/", "wide/", "myband-fes/"]


def test_a_card_that_names_no_event_is_judged_by_its_pages_title_once(project, band):
    band.add("b", "Somebody Else TOUR")
    band.card = lambda concert: f'<li><a href="{concert.path}">詳細はこちら</a></li>'
    project.watch(band.source(filter_keywords="MyBand"))
    project.crawl("discovery")
    band.asked()

    project.listings("run")

    assert band.asked() == ["", "spring/"]
    assert set(events(project)) == {"MyBand 1st LIVE", "最速先行抽選"}


def test_unchanged_pages_are_skipped_unless_forced(project, band):
    project.crawl("discovery")
    before = project.export("events")

    runs = [project.crawl(*job) for job in (["discovery"], ["sweep"], ["sweep", "-a", "force=1"])]

    assert [(r["processed_pages"], r["unchanged_pages"]) for r in runs] == [(0, 1), (0, 1), (1, 0)]
    assert (project.export("events"), project.news()) == (before, [])


def test_a_later_event_is_news(project, band):
    project.crawl("discovery")
    band.add("summer", "MyBand 2nd LIVE")

    project.crawl("discovery")

    assert [(c["kind"], c["new"]["title"]) for c in project.news()] == [
        ("event_new", "MyBand 2nd LIVE")
    ]


def test_a_new_event_at_the_end_of_a_long_list_is_found_within_a_day(project, band):
    band.page_size = 2
    for number in range(14):
        band.add(f"show-{number}", f"Other Show {number}")
    project.watch(band.source(filter_keywords=["MyBand"]))
    project.crawl("discovery")
    band.add("late", "MyBand 9th LIVE")
    band.asked()

    project.crawl("discovery")
    assert len(band.asked()) == 5
    project.advance(days=1)
    project.crawl("discovery")

    assert project.kinds() == ["event_new"]


def test_sweep_checks_an_unlisted_page_until_its_last_event_has_passed(project, band):
    project.crawl("discovery")
    band.spring.is_listed = False
    project.crawl("discovery")
    band.asked()

    project.now = jst(5, 1, 17)
    assert project.crawl("sweep")["requests"] == 2
    project.now = jst(5, 1, 19)
    run = project.crawl("sweep")

    assert (run["requests"], [event["title"] for event in run["feed"]]) == (0, ["MyBand 1st LIVE"])
    assert all(event["ended"] for event in project.export("events"))


def test_a_page_without_dates_is_watched_for_180_days(project, band):
    band.spring.starts, band.spring.rounds = None, []
    project.crawl("discovery")
    band.asked()

    for days in (179, 2):
        project.advance(days=days)
        project.crawl("sweep")

    assert band.asked() == ["spring/"]


@pytest.mark.parametrize(
    ("reply", "status"), [(BUSY, "blocked"), (Reply(status=500), "failed"), (Reply(""), "failed")]
)
def test_a_busy_or_error_page_changes_nothing(project, band, reply, status):
    project.crawl("discovery")
    before = project.export("events")
    band.paths[band.spring.path] = reply
    project.crawl("sweep", status=status)
    band.paths.clear()

    assert project.crawl("sweep")["unchanged_pages"] == 1
    assert (project.export("events"), project.news()) == (before, [])


def test_sources_share_a_list_and_a_joint_concert_is_one_event(project, band):
    band.add("duo", "Duo ONE-MAN")
    band.add("joint", "MyBand × Duo JOINT LIVE")
    project.watch(
        band.source(filter_keywords=["MyBand"]), band.source("duo", filter_keywords=["Duo"])
    )

    project.crawl("discovery")

    assert band.asked().count("joint/") == 1
    assert {title: event["sources"] for title, event in events(project).items()} == {
        "MyBand 1st LIVE": ["band"],
        "最速先行抽選": ["band"],
        "Duo ONE-MAN": ["duo"],
        "MyBand × Duo JOINT LIVE": ["band", "duo"],
    }


def test_a_keyword_added_later_finds_what_an_unchanged_list_holds(project, band):
    band.add("duo", "Duo ONE-MAN")
    project.watch(band.source(filter_keywords=["MyBand"]))
    project.crawl("discovery")
    project.watch(band.source(filter_keywords=["MyBand", "Duo"]))

    project.crawl("discovery")

    assert "Duo ONE-MAN" in events(project)
    assert project.news() == []


def test_one_events_own_page_can_be_the_source(project, band):
    project.watch(band.source(url=band.server.origin + band.spring.path))

    project.crawl("discovery")

    assert len(events(project)) == 2


@pytest.mark.parametrize("reply", [Reply(status=404), redirect("/events/")])
def test_a_page_that_is_gone_twice_ends_its_events_until_it_returns(project, band, reply):
    band.add("summer", "MyBand 2nd LIVE")
    project.crawl("discovery")
    band.paths[band.spring.path] = reply
    project.crawl("sweep")
    project.crawl("verification")
    assert project.news() == []
    project.advance(hours=1)

    project.crawl("verification")
    assert project.kinds() == ["event_ended"] * 2
    assert not events(project)["MyBand 2nd LIVE"]["ended"]
    band.paths.clear()
    project.crawl("sweep")

    assert [change["new"] for change in project.news("event_updated")] == [{"ended": False}] * 2


@pytest.mark.parametrize("list_too", [True, False])
def test_nothing_ends_when_the_whole_site_says_gone(project, band, list_too):
    band.add("summer", "MyBand 2nd LIVE")
    project.crawl("discovery")
    paths = [concert.path for concert in band.concerts] + ["/events/"] * list_too
    band.paths = dict.fromkeys(paths, Reply(status=404))

    for _ in range(2):
        project.advance(hours=25)
        project.crawl("verification", status="partial")

    assert project.news() == []


def test_nothing_ends_when_everything_redirects_to_the_home_page(project, band):
    project.crawl("discovery")
    band.paths = dict.fromkeys(["/events/", band.spring.path], redirect("/"))
    band.paths["/"] = Reply(
        '<h1>リニューアルしました</h1><a href="/news/1">2027.03.01 お知らせ</a>'
    )

    for _ in range(2):
        project.advance(hours=2)
        assert project.listings("run").code == 1

    assert project.news() == []


def test_pages_that_all_lose_their_events_are_a_broken_source(project, band):
    for slug in "ab":
        band.add(slug, f"MyBand {slug} LIVE", rounds=[band.lottery])
    project.crawl("discovery")
    for concert in band.concerts:
        band.paths[concert.path] = Reply(
            f"<h1>{concert.title}</h1><p>詳細は画像をご覧ください。</p>"
        )

    for _ in range(2):
        assert "no longer show" in project.crawl("sweep", status="partial")["message"]
    project.crawl("sweep", "-a", "force=true")
    project.crawl("sweep")


def test_a_long_list_that_is_suddenly_empty_is_a_broken_source(project, band):
    for number in range(8):
        band.add(f"show-{number}", f"Other Show {number}")
    project.crawl("discovery", discovery_max_details=0)
    band.concerts.clear()

    assert (
        "where it had 9"
        in project.crawl("discovery", discovery_max_details=0, status="partial")["message"]
    )
