# What to watch. Paste the address of a search from your browser; docs/sources.md has every key.
sources:
  - id: sofia-flats
    url: https://www.imot.bg/obiavi/prodazhbi/grad-sofiya/dianabad/dvustaen

  # willhaben.at forbids automated access without its permission (see the top of its robots.txt).
  # Enable this only if you have that. Its rules also refuse addresses with price or size filters.
  - id: vienna-rentals
    url: https://www.willhaben.at/iad/immobilien/mietwohnungen/wien
    enabled: false

  # Concerts and ticket rounds. Only events that match a keyword are followed.
  - id: mygo
    kind: event
    url: https://bang-dream.com/events/
    artist: MyGO!!!!!
    filter_keywords: [MyGO]
    timezone: Asia/Tokyo
