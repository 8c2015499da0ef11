"""An artist's site, whose event pages change as ticket rounds open and close."""

import random
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from html import escape
from zoneinfo import ZoneInfo

from listings.demo.server import Call, Reply

TOKYO = ZoneInfo("Asia/Tokyo")


@dataclass
class Round:
    name: str
    opens: datetime | None = None
    closes: datetime | None = None
    note: str = ""
    is_called_off: bool = False


@dataclass(eq=False)
class Concert:
    slug: str
    title: str
    starts: datetime | None
    venue: str = "みなとホール"
    rounds: list[Round] = field(default_factory=list)
    is_listed: bool = True

    @property
    def path(self) -> str:
        return f"/events/{self.slug}/"


class ArtistSite:
    def __init__(self, concerts: list[Concert], page_size: int = 10) -> None:
        self.concerts, self.page_size = concerts, page_size

    def __call__(self, call: Call) -> Reply:
        if call.path == "/events/":
            return self.listing(1)
        if call.path.startswith("/events/page/"):
            return self.listing(int(call.path.split("/")[3]))
        concert = next((c for c in self.concerts if c.path == call.path), None)
        return self.concert(concert) if concert else Reply("Not found", 404)

    def listing(self, number: int) -> Reply:
        listed = [concert for concert in self.concerts if concert.is_listed]
        cards = "".join(map(self.card, listed[(number - 1) * self.page_size :][: self.page_size]))
        has_next = number * self.page_size < len(listed)
        pager = f'<a href="/events/page/{number + 1}/">次へ</a>' if has_next else ""
        return _document("ライブ・イベント", f"<ul>{cards}</ul>{pager}")

    def card(self, concert: Concert) -> str:
        day = _day(concert.starts) if concert.starts else ""
        return f'<li><a href="{concert.path}"><h2>{escape(concert.title)}</h2><p>{day}</p></a></li>'

    def concert(self, concert: Concert) -> Reply:
        when = "後日発表"
        if concert.starts:
            when = f"{_day(concert.starts)} 開演{concert.starts.astimezone(TOKYO):%H:%M}"
        return _document(
            concert.title,
            f"<h2>公演概要</h2><p>日程：{when}</p><p>会場：{escape(concert.venue)}</p>"
            f"<h2>チケット</h2>{''.join(map(_round, concert.rounds))}",
        )


def _round(round_: Round) -> str:
    period = "後日発表"
    if round_.opens:
        period = f"{_time(round_.opens)} ～ {_time(round_.closes) if round_.closes else ''}"
    is_over = round_.is_called_off or (round_.closes and round_.closes < datetime.now(UTC))
    return (
        f"<h3>{escape(round_.name)}{'【受付終了】' if is_over else ''}</h3>"
        f"<p>受付期間：{period}</p><p>{escape(round_.note)}</p>"
    )


def _day(moment: datetime) -> str:
    local = moment.astimezone(TOKYO)
    return f"{local.year}年{local.month}月{local.day}日({'月火水木金土日'[local.weekday()]})"


def _time(moment: datetime) -> str:
    return f"{_day(moment)} {moment.astimezone(TOKYO):%H:%M}"


def _document(title: str, body: str) -> Reply:
    return Reply(
        f'<!doctype html><html lang="ja"><head><title>{escape(title)}</title>'
        f'<meta name="csrf-token" content="{secrets.token_hex()}"></head><body>'
        '<nav><a href="/">ホーム</a><a href="/news/">ニュース</a></nav>'
        f"<main><h1>{escape(title)}</h1>{body}</main>"
        f"<footer>アクセス数 {random.randrange(10**6)}</footer></body></html>"
    )
