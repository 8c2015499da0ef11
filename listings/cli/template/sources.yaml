# What to watch. Paste the address of a search from your browser, and give it a name.
sources:
  # An example: put your own address in, and remove the `enabled` line.
  - id: sofia-flats
    url: https://www.imot.bg/obiavi/prodazhbi/grad-sofiya/dianabad/dvustaen
    enabled: false
