import pytest

from listings.alerts.mentions import has_word

# A word, the texts that mention it, and those that do not.
CASES = """
Tausch: Wohnungstausch | Tauschwohnung | Nur im Tausch | Haustausch | TAUSCH-Angebot
    Austausch der Fenster | ausgetauscht | Fensteraustausch | Fenstertausch | Kein Tausch
befristet: Befristeter Vertrag | auf 3 Jahre befristet, kein Lift
    unbefristet | nicht befristet | Unbefristeter Vertrag | befristet: nein
WBS: WBS erforderlich | Nur mit WBS! | WBS-Wohnung | Kein Balkon, WBS nötig | WBS140
    kein WBS | ohne WBS | Ein WBS ist nicht erforderlich | WBS-frei | WBS frei | WBS: nein
möbliert: teilmöbliert | voll MOEBLIERT | mobliert | mo\u0308bliert | möb\u00adliert
    unmöbliert | nicht möbliert | nichtmöbliert
moebliert: Möblierte Wohnung
    unmöbliert
Provision: 3% Provision | Käuferprovision
    provisionsfrei | ohne Provision | keine Maklerprovision
Balkon: Südbalkon | Kein Lift, aber Balkon | ohne Provision mit Balkon
    ohne Lift und Balkon | weder Balkon noch Garten | Einen Balkon gibt es nicht.
Garten: Vorgarten | Gartenanteil
    Kindergarten
Park: nicht weit vom Park | not far from the park
    no park
Erdgeschoss: Erdgeschoßwohnung
    kein Erdgeschoss
furnished: Fully furnished
    unfurnished | not furnished
pets: Pets welcome | pets considered
    New carpets | no pets | Pets are not allowed | no smokers or pets
no pets: No DSS no pets | No\u00a0pets
    Pets welcome
pool: A pool and a gym
    In the heart of Liverpool
smoking: Smoking allowed
    non-smoking | smoking-free
meublé: Studio meublé | Chambre meublee
    non meublé | Bel immeuble
ático: Atico con terraza
    Portero automático en el portal
amueblado: Piso amueblado
    no amueblado | desamueblado
asta: Vendita all'asta
    Vasta scelta | non in asta
gemeubileerd: Volledig gemeubileerd
    ongemeubileerd | niet gemeubileerd
balkon: z balkonem
    bez balkonu | brak balkonu
Łódź: Lodz
    Kraków
обзаведен: Напълно обзаведена
    необзаведен | не е обзаведен
co-living: Coliving | co living
    living
ペット: ペット相談
    ペット不可 | ベット
"""
LINES = CASES.strip().split("\n")


@pytest.mark.parametrize(("first", "second"), list(zip(LINES[::2], LINES[1::2], strict=True)))
def test_a_word_counts_where_it_is_meant(first, second):
    word, _, meant = first.partition(": ")
    texts = [*meant.split(" | "), *second.strip().split(" | ")]

    assert [text for text in texts if has_word(word, (text,))] == meant.split(" | ")


def test_a_name_holds_no_denial():
    assert has_word("doubt", ("No Doubt live",), reads_denials=False)
