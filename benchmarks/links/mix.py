"""The mix of cases in the simulated market.

These shares are guesses at real markets, not measurements. They were set without sight of the
linker or of any score. Changing one makes earlier figures incomparable.
"""

from collections.abc import Mapping
from random import Random

DAYS = 100
# Adverts posted this long before watching began are its baseline.
DAYS_BEFORE = 20

# Of all properties.
NEW_BUILD = 0.20
# Of the others.
FOR_RENT = 0.30
PRIVATE_SELLER = 0.15
FLOOR_UNSTATED = 0.12
STREET_STATED = 0.35
# Of flats for sale: also offered for rent, with the same photos. That is another property.
ALSO_FOR_RENT = 0.03

# Of agencies.
AGENCY_LOGO_AS_PHOTO = 0.30
AGENCY_REFERENCE = {"none": 0.45, "text": 0.30, "attribute": 0.25}
# Of properties: no photos, so the portal shows its placeholder.
NO_PHOTOS = 0.06
# Of adverts: the price is cut while they are up.
PRICE_CUT_IN_PLACE = 0.15

# Of properties, and again of those that were.
RELISTED = 0.20
RELISTED_NEW_BUILD = 0.08
RELISTING_GAP_DAYS = {(0, 0.1): 0.40, (1, 7): 0.30, (7, 45): 0.30}
RELISTING_TEXT = {"same": 0.45, "edited": 0.30, "reordered": 0.10, "rewritten": 0.15}
# Of rewritten relistings.
RELISTING_BY_ANOTHER_AGENT = 0.50
RELISTING_PRICE_CUT = 0.55
RELISTING_KEEPS_PHOTO_URLS = 0.30
RELISTING_ROUNDS_AREA = 0.15
# Of relistings of a property with twins: those stay up meanwhile.
TWINS_STAY_UP = 0.50

# Of properties, or of whole developments: how many more adverts they have.
TWINS = {0: 0.65, 1: 0.26, 2: 0.09}
TWIN_BY_ANOTHER_AGENT = 0.30
# Of twins by another agent.
RIVAL_ON_THE_SAME_PORTAL = 0.25
RIVAL_PRICE_DIFFERS = 0.55
RIVAL_ROUNDS_AREA = 0.50
# Of twins by the same agent.
TWIN_TEXT = {"same": 0.65, "shortened": 0.25, "edited": 0.10}
TWIN_SHARES_PHOTO_URLS = 0.25
TWIN_PRICE_DIFFERS = 0.12
TWIN_ROUNDS_AREA = 0.10
# Of adverts on the portal for foreigners. The rest are in the town's language.
TRANSLATED = 0.75

# Of developments. All units of one share its text and its renderings.
UNIT_NUMBERS = 0.50
UNIT_FLOOR_UNSTATED = 0.15
PRICED_BY_FLOOR = 0.75
RELEASED_IN_TURN = 0.30
# The others upload the same renderings anew for each unit.
RENDERINGS_SHARE_URLS = 0.50
# Of floor plans: it is on each floor twice. And of those: to the same area, and so the same price.
MIRRORED = 0.30
MIRRORED_EXACTLY = 0.50

# Between an advert's removal and the first look at its page.
REMOVAL_NOTICED_AFTER_DAYS = {(0, 0.5): 0.35, (1, 2): 0.50, (3, 7): 0.15}


def draw(dice: Random, shares: Mapping):
    return dice.choices(list(shares), list(shares.values()))[0]
