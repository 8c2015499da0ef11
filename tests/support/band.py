"""The simulated artist's site, with the faults that tests give it."""

from datetime import datetime

from listings.demo.artist import TOKYO, ArtistSite, Concert, Round


def jst(month, day, hour=0, minute=0):
    return datetime(2027, month, day, hour, minute, tzinfo=TOKYO)


class Band(ArtistSite):
    """One concert with an open lottery. `paths` replaces answers."""

    def __init__(self):
        self.lottery = Round(
            "最速先行抽選", jst(2, 20, 12), jst(3, 10, 23, 59), "CD封入のシリアルが必要です。"
        )
        self.spring = Concert("spring", "MyBand 1st LIVE", jst(5, 1, 18), rounds=[self.lottery])
        self.paths = {}
        super().__init__([self.spring])

    def __call__(self, call):
        return self.paths.get(call.path) or super().__call__(call)

    def add(self, slug, title, **keys):
        self.concerts.append(Concert(slug, title, **{"starts": jst(6, 1, 18), **keys}))
        return self.concerts[-1]

    def source(self, id="band", **keys):
        return {"id": id, "kind": "event", "url": f"{self.server.origin}/events/", **keys}

    def asked(self):
        calls, self.server.calls = self.server.calls, []
        return [call.path.removeprefix("/events/") for call in calls if call.path != "/robots.txt"]


def events(project):
    return {event["title"]: event for event in project.export("events")}
