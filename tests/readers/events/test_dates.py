from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from listings.readers.events.dates import is_shown, parse_period

TOKYO = ZoneInfo("Asia/Tokyo")


def parsed(text, zone=TOKYO):
    period = parse_period(text, date(2030, 8, 1), zone)
    return " ".join(m.isoformat()[:16] if m else "-" for m in (period.start, period.end))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("令和１２年９月１４日（土）午後６時半", "2030-09-14T18:30 -"),
        ("R12.9.14", "2030-09-14 -"),
        ("2030年(令和12年)9月14日", "2030-09-14 -"),
        ("9.14 SAT OPEN/START 17:00/18:00", "2030-09-14T18:00 -"),
        ("9/14㈯ 18:00(開場17:00)", "2030-09-14T18:00 -"),
        ("12/28 正午～1/5 24:00", "2030-12-28T12:00 2031-01-06T00:00"),
        ("12月28日～2030年1月5日", "2029-12-28 2030-01-05"),
        ("9月28日(土)10時から3日(木)18時まで", "2030-09-28T10:00 2030-10-03T18:00"),
        ("9月14日 深夜1時", "2030-09-15T01:00 -"),
        ("9月14日 22:00～翌5:00", "2030-09-14T22:00 2030-09-15T05:00"),
        ("9月14日 23:59まで", "- 2030-09-14T23:59"),
        ("9/14,15", "2030-09-14 2030-09-15"),
        ("2/1", "2031-02-01 -"),
        ("2/1(金)", "2030-02-01 -"),
        ("Sep 14-15, 2031", "2031-09-14 2031-09-15"),
        ("Saturday, 14th September 2030, 6:30 - 8:30 pm", "2030-09-14T18:30 2030-09-14T20:30"),
        ("until 11:59 pm on May 12, 2030", "- 2030-05-12T23:59"),
        ("13.–15. Mai 2030", "2030-05-13 2030-05-15"),
        ("14.09.2030, 19.30 Uhr", "2030-09-14T19:30 -"),
        ("2030-09-14T09:00:00Z", "2030-09-14T18:00 -"),
        ("2030年2月30日", "- -"),
        ("8,800円 03-1234-5678 ver.1.2 https://a.test/2030/9/14", "- -"),
        ("10:00～18:00", "- -"),
    ],
)
def test_spellings(text, expected):
    assert parsed(text) == expected


@pytest.mark.parametrize(
    ("zone", "text", "expected"),
    [
        ("Europe/London", "03/09/2030", "2030-09-03 -"),
        ("America/Chicago", "03/09/2030", "2030-03-09 -"),
        ("Europe/Berlin", "03.09.30", "2030-09-03 -"),
        ("Europe/Berlin", "9/3(火) 18:00 JST", "2030-09-03T11:00 -"),
    ],
)
def test_the_zone_settles_ambiguous_dates(zone, text, expected):
    assert parsed(text, ZoneInfo(zone)) == expected


@pytest.mark.parametrize(
    ("moment", "text", "shown"),
    [
        ("2030-05-12T23:59", "5/1 12:00～5/12 23:59", True),
        ("2031-05-12T23:59", "２０３０年５月１２日（日）２３：５９", True),
        ("2030-05-12T12:00", "5/1 12:00～5/12 23:59", False),
        ("2030-05-01T23:59", "5/1～5/12 23:59", False),
        ("2030-05-12T23:59", "5月12日まで", False),
        ("2030-05-12T23:59", "5月1日12:00～12日23:59", True),
        ("2030-05-12T18:00", "5月12日 10:00～18:00", True),
        ("2030-05-13T00:00", "5月12日 24:00", True),
        ("2030-05-12T01:00", "5月12日 25:00", False),
        ("2030-05-12T12:00", "5月12日(日)\n正午", True),
        ("2030-05-12T23:59", "closes: 2030-05-12T23:59:00+09:00", True),
        ("2030-05-12T18:00", "5月12日(日)\n18:00 5月13日", True),
        ("2030-05-12T23:59", "5月12日(日)の23:59", True),
        ("2030-05-12T23:59", "15月12日 23:59", False),
        ("2030-05-12", "5月12日 23:59", True),
        ("2030-05-02", "5月12日", False),
    ],
)
def test_is_shown(moment, text, shown):
    value = (
        datetime.fromisoformat(f"{moment}+09:00") if "T" in moment else date.fromisoformat(moment)
    )
    assert is_shown(value, text, TOKYO) is shown
