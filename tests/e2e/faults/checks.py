"""What must hold after each fault, and once the jobs have run again. Each check yields findings.

A value that a command was served is *owed*, and must be in the history, once that command has
asked the portal for another page or has ended by itself. So a killed process may lose the one page
that it had in hand, and adverts' first whole pages, which a run may hold back. If the site moves
on before anyone looks again, such a value is recorded once or not at all, and never out of order.
The same goes for a page that was spoilt or late, for a command whose disk was full, and for a card
with an earlier price, which may be stale and counts only once the advert's page agrees.
"""

import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import groupby, pairwise

_RELISTINGS_ARE_NEWS_FOR = timedelta(days=7)

_AGE = re.compile(r" \(\d+ \w+ ago\)$", re.MULTILINE)
_OVERTAKEN = """
    select key, state from alert where state != 'dropped' and exists (
        select 1 from change where id != coalesce(alert.change_id, 0) and not baseline
        and (listing_id = alert.listing_id or event_id = alert.event_id)
        and at <= coalesce(sent_at, at)
    )
"""


def after_a_fault(trial, commands, last_change_id):
    """Adverts come back only between commands, so one that is live now was live all along."""
    for command in commands:
        if "Traceback" in command.log or "database is locked" in command.log:
            yield f"`{command.words}` logged:\n{command.log}"
    live = {flat.id for flat in trial.world.market.live}
    for kind, flat_id in trial.query(
        "select kind, external_id from change join listing on listing.id = listing_id"
        f" where change.id > {last_change_id}"
    ):
        if kind == "removed" and flat_id in live:
            yield f"{flat_id} was made inactive while live"
        if kind == "relisted" and (first := trial.world.first_adverts.get(flat_id)) in live:
            # One "gone" is enough for a relisting, though it must be fresh.
            now = (s for s in trial.sites.served[first] if trial.commands[s.command] in commands)
            if all(served.is_whole for served in now):
                yield f"{flat_id} is called relisted, and its flat never left the market"


def at_the_end(trial):
    listings, changes = (trial.project.export(what) for what in ("listings", "changes"))
    by_listing = defaultdict(list)
    for change in changes:
        by_listing[change["listing_id"]].append(change)
    yield from _present(trial, listings)
    for listing in listings:
        yield from _history(trial, listing, by_listing[listing["id"]])
    yield from _properties(trial, listings, by_listing)
    yield from _events(trial, changes)
    yield from _alerts(trial, listings, changes)
    yield from _database(trial)


def can_be_told(record, served):
    """Whether leaving out some values that are not owed, and repeats, gives the record.

    `served` holds pairs of a value and whether it is owed.
    """
    lengths = {0}
    for value, is_owed in served:
        taken = {n + 1 for n in lengths if record[n : n + 1] == [value]}
        repeated = {n for n in lengths if n and record[n - 1] == value}
        lengths = taken | (repeated if is_owed else lengths)
    return len(record) in lengths and all(a != b for a, b in pairwise(record))


def _present(trial, listings):
    market = trial.world.market
    stored = Counter(listing["external_id"] for listing in listings)
    for flat_id, flat in market.by_id.items():
        is_owed = flat in market.live or any(
            _is_owed(trial, flat_id, s) for s in trial.sites.served[flat_id]
        )
        if not is_owed <= stored[flat_id] <= 1:
            yield f"{flat_id} is stored {stored[flat_id]} times"
    yield from (f"{unknown} is no flat" for unknown in stored.keys() - market.by_id.keys())
    for listing in listings:
        flat = market.by_id.get(listing["external_id"])
        true = {"is_active": flat in market.live}
        if true["is_active"]:
            true |= {"price": flat.price, "description": flat.description}
            true |= {"sqm_total": flat.sqm, "rooms_count": flat.rooms}
        for name, value in true.items():
            if listing[name] != value:
                yield f"{listing['external_id']} has {name} {listing[name]}, not {value}"


def _history(trial, listing, changes):
    flat_id = listing["external_id"]
    served = [(entry, _is_owed(trial, flat_id, entry)) for entry in trial.sites.served[flat_id]]

    prices = [entry["price"] for entry in listing["price_history"]]
    shown = [
        (s.price, owed and not (s.is_an_earlier_price and not s.description)) for s, owed in served
    ]
    if not can_be_told(prices, shown):
        yield f"{flat_id} has the prices {prices}, and was served {_brief(shown)}"
    steps = [(c["kind"], c["old"], c["new"]) for c in changes if c["kind"].startswith("price")]
    if steps != [("price_drop" if b < a else "price_rise", a, b) for a, b in pairwise(prices)]:
        yield f"{flat_id} has the prices {prices}, and the changes {steps}"

    edits = [(c["old"], c["new"]) for c in changes if c["kind"] == "edited"]
    texts = [old.get("description") for old, _ in edits] + [listing["description"]]
    shown = [(entry.description, owed) for entry, owed in served if entry.description]
    is_read = flat_id in trial.read_flats()
    if edits != [({"description": a}, {"description": b}) for a, b in pairwise(texts)]:
        yield f"{flat_id} has the false edits {edits}"
    elif not can_be_told(texts * is_read, shown):
        yield f"{flat_id} has the texts {texts}, and was served {_brief(shown)}"

    life = [c["kind"] for c in changes if c["kind"] in ("new", "removed", "returned")]
    returns = life.count("returned")
    if life != [
        "new",
        *["removed", "returned"] * returns,
        *["removed"] * (not listing["is_active"]),
    ]:
        yield f"{flat_id} has the life {life}"
    elif changes[0]["baseline"] and flat_id not in trial.may_be_baseline:
        yield f"{flat_id} arrived later, and is called baseline"
    elif not changes[0]["baseline"] and flat_id in trial.world.originals - trial.world.moved:
        yield f"{flat_id} was always there, and is called news"


def _properties(trial, listings, changes):
    world, stored = trial.world, {listing["external_id"]: listing for listing in listings}
    for flat_id, listing in stored.items():
        first = stored[world.first_adverts.get(flat_id, flat_id)]
        is_linked = listing["property_id"] == first["id"]
        if not is_linked and (listing["is_active"] or listing["property_id"] != listing["id"]):
            yield f"{flat_id} has the property {listing['property_id']}, not {first['id']}"
        own = changes[listing["id"]]
        is_owed = flat_id in world.relistings and listing["is_active"] and not own[0]["baseline"]
        is_owed = is_owed and _was_read_while_news(trial, listing)
        times = sum(change["kind"] == "relisted" for change in own)
        if not is_owed <= times <= (first is not listing):
            yield f"{flat_id} is relisted {times} times"


def _was_read_while_news(trial, listing):
    flat_id = listing["external_id"]
    pages = (s for s in trial.sites.served[flat_id] if s.description)
    read_at = (trial.commands[s.command].started_at for s in pages if _is_owed(trial, flat_id, s))
    first_seen_at = datetime.fromisoformat(listing["first_seen_at"])
    return next(read_at, first_seen_at) - first_seen_at < _RELISTINGS_ARE_NEWS_FOR


def _is_owed(trial, flat_id, served):
    command = trial.commands[served.command]
    may_be_held = served.description and flat_id not in command.had_read
    has_gone_on = served.request < trial.sites.requests[served.command] and not may_be_held
    return served.is_whole and command.is_unhindered and (command.code >= 0 or has_gone_on)


def _brief(shown):
    return [(str(v), any(owed for _, owed in g)) for v, g in groupby(shown, key=lambda s: s[0])]


def _events(trial, changes):
    events, concerts = trial.project.export("events"), trial.world.band.concerts
    true = [("live", c.starts, False) for c in concerts]
    true += [("lottery", c.rounds[0].closes, False) for c in concerts]
    stored = [
        (e["event_type"], datetime.fromisoformat(e["action_deadline"] or e["date"]), e["ended"])
        for e in events
    ]
    if sorted(stored) != sorted(true):
        yield f"the events are {sorted(stored)}, not {sorted(true)}"
    if Counter(change["kind"] for change in changes)["event_new"] != len(events):
        yield "an event was not new exactly once"


def _alerts(trial, listings, changes):
    """One is repeated only if its sender could not note that it was sent."""
    rows = trial.query("select key, title, body from alert where state != 'dropped'")
    alerts = {key: f"{title}\n{body}" for key, title, body in rows}
    # What is said about one of a flat's two adverts depends on the other.
    single = {one["id"] for one in listings if one["external_id"] not in trial.world.paired}
    for change in changes:
        keys = dict.fromkeys(("new", "relisted"), f"new listing {change['listing_id']}")
        key = keys.get(change["kind"], f"change {change['id']}")
        is_plain = change["listing_id"] in single or change["kind"] == "relisted"
        if is_plain and (key in alerts) == change["baseline"]:
            yield f"the alert is wrongly there or missing for {change}"
    received = _AGE.sub("", "\n\n".join(trial.hook.take()) + "\n\n")
    repeating = []
    # One that had to wait tells what was true by then, if anything.
    for key, state in trial.query(_OVERTAKEN):
        if (text := alerts[key]) not in received:
            del alerts[key]
            if state == "sent" and text.splitlines()[-1] not in received:
                yield f"no later word arrived for: {text}"
    for text, queued in Counter(alerts.values()).items():
        if (arrived := received.count(f"{text}\n\n")) < queued:
            yield f"{queued - arrived} alerts never arrived: {text}"
        repeating.append(arrived - queued)
    trial.repeated_alerts = sum(repeating)
    hindered = sum(c.code < 0 or not c.is_unhindered for c in trial.commands.values())
    if max(repeating, default=0) > hindered:
        yield "an alert was repeated without cause"


def _database(trial):
    for query, expected in (
        ("pragma integrity_check", [("ok",)]),
        ("pragma foreign_key_check", []),
        ("select id from run where status = 'running'", []),
        ("select id from alert where state in ('held', 'pending')", []),
    ):
        if (found := trial.query(query)) != expected:
            yield f"{query} gives {found}"
