# What the simulated adverts are written from. Each entry is [German, Bulgarian, English], with
# "|" between ways to say the same, and then the range of its number {n}, if it has one.

# A flat has at most one entry of a topic.
features:
  outside:
    - ["ein Balkon mit {n} m²|ein rund {n} m² großer Balkon|ein Freisitz von {n} Quadratmetern", "балкон от {n} кв.м|тераса с площ {n} квадрата|открита тераса около {n} кв.м", "a balcony of {n} sq m|a {n} m² balcony|an outdoor space of about {n} square metres", 3, 12]
    - ["eine verglaste Loggia|ein geschützter Wintergarten", "остъклена лоджия|усвоена и затворена тераса", "a glazed loggia|an enclosed sun room"]
    - ["ein Gemeinschaftsgarten|eine Grünfläche für alle Bewohner", "озеленен вътрешен двор|обща градина за живущите", "a communal garden|a landscaped yard for residents"]
  kitchen:
    - ["eine Einbauküche mit allen Geräten|eine komplett ausgestattete Küche|eine Küchenzeile samt Herd und Geschirrspüler", "кухня с вградени уреди|напълно оборудвана кухня|кухненски бокс с печка и съдомиялна", "a fitted kitchen with appliances|a fully equipped kitchen|a kitchenette with cooker and dishwasher"]
    - ["eine offene Wohnküche mit {n} m²|ein {n} m² großer Wohn- und Essbereich", "дневна с кухненски кът от {n} кв.м|всекидневна с трапезария {n} квадрата", "an open-plan living room of {n} sq m|a {n} m² lounge and dining area", 16, 32]
    - ["eine separate Küche mit Fenster|eine abgetrennte Tageslichtküche", "отделна кухня с прозорец|самостоятелна светла кухня", "a separate kitchen with a window|a closed kitchen with daylight"]
  bath:
    - ["ein Bad mit Wanne|ein verfliestes Wannenbad|ein Badezimmer mit Badewanne", "баня с вана|санитарен възел с вана и теракот", "a bathroom with a tub|a tiled bathroom with a bath"]
    - ["eine bodengleiche Dusche|ein Duschbad mit Glaswand", "баня с душ кабина|мокро помещение с душ зона", "a walk-in shower|a shower room with a glass screen"]
    - ["ein getrenntes WC|eine Gästetoilette", "отделна тоалетна|втори санитарен възел за гости", "a separate toilet|a guest cloakroom"]
  flooring:
    - ["ein Eichenparkett in allen Räumen|ein durchgehender Echtholzboden", "дъбов паркет във всички стаи|естествена дървена настилка", "oak parquet in every room|solid wood flooring throughout"]
    - ["ein pflegeleichter Laminatboden|ein neu verlegtes Laminat", "ламиниран паркет|новоположен ламинат", "easy-care laminate flooring|newly laid laminate"]
    - ["ein Boden aus Feinsteinzeug|ein großformatiger Fliesenbelag", "настилка от гранитогрес|под с големи италиански плочки", "porcelain flooring|large-format floor tiling"]
  heating:
    - ["ein Anschluss an die Fernwärme|eine zentrale Wärmeversorgung", "отопление на ТЕЦ|централно парно", "district heating|a central heat supply"]
    - ["eine Gasetagenheizung|eine eigene Gastherme", "локално отопление на газ|собствен газов котел", "gas central heating|its own gas boiler"]
    - ["eine Fußbodenheizung mit Wärmepumpe|eine sparsame Luftwärmepumpe", "подово отопление с термопомпа|икономична термопомпена система", "underfloor heating with a heat pump|an efficient air-source heat pump"]
  cooling:
    - ["eine Klimaanlage|ein Splitgerät zur Kühlung", "инверторен климатик|климатизация в помещенията", "air conditioning|a split cooling unit"]
    - ["ein elektrischer Sonnenschutz|eine Beschattung mit Außenrollläden", "външни ролетни щори|електрическа слънцезащита", "electric sun shading|a set of outside shutters"]
  storage:
    - ["ein Kellerabteil mit {n} m²|ein trockener Keller von {n} Quadratmetern", "мазе от {n} кв.м|избено помещение {n} квадрата", "a cellar of {n} sq m|a dry {n} m² basement store", 2, 9]
    - ["ein Abstellraum|eine praktische Speisekammer", "килер|удобно складово помещение", "a box room|a handy pantry"]
    - ["ein begehbarer Schrank|ein eigenes Ankleidezimmer", "дрешник|обособена гардеробна", "a walk-in wardrobe|a dressing room"]
  parking:
    - ["ein Tiefgaragenplatz um {n}.000 Euro|ein Stellplatz im Haus gegen {n}.000 € Aufpreis", "подземно паркомясто за {n} 000 евро|гараж срещу доплащане от {n} 000 €", "an underground parking space for {n},000 euros|a garage bay at an extra €{n},000", 12, 35]
    - ["ein Parkplatz im Hof|eine Abstellfläche für das Auto", "място за паркиране в двора|свободно паркиране пред блока", "parking in the courtyard|room for a car outside"]
    - ["ein Fahrradraum|ein Raum für Räder und Kinderwagen", "помещение за велосипеди|обща стая за колела и колички", "a bicycle store|a room for bikes and prams"]
  aspect:
    - ["die Ausrichtung nach Süden|die ganztägig sonnige Südlage", "южно изложение|слънце през целия ден от юг", "a south-facing aspect|all-day sun from the south"]
    - ["die Morgensonne|die Orientierung nach Osten", "източно изложение|сутрешно слънце от изток", "an east-facing aspect|morning sunshine"]
    - ["die Abendsonne|die westseitige Lage", "западно изложение|следобедно слънце от запад", "a west-facing aspect|evening sunshine"]
  view:
    - ["der Blick ins Grüne|die Aussicht auf alte Bäume", "гледка към зеленина|изглед към вековни дървета", "a green outlook|a view of mature trees"]
    - ["der Fernblick auf die Berge|das Panorama bis zu den Hügeln", "панорама към планината|открита гледка към хълмовете", "a mountain view|a panorama of the hills"]
    - ["die ruhige Hoflage|die Lage abseits des Straßenlärms", "тишина откъм вътрешния двор|разположение далеч от шума", "a quiet courtyard position|a setting away from traffic noise"]
  built:
    - ["das Baujahr {n}|die solide Bausubstanz von {n}|das {n} errichtete Haus", "строителство от {n} г.|сграда, завършена през {n} година|монолитна конструкция от {n} г.", "a building from {n}|solid construction dating from {n}|a block completed in {n}", 1955, 2015]
  works:
    - ["die Generalsanierung von {n}|die {n} erfolgte Renovierung", "основен ремонт от {n} г.|цялостно обновяване през {n} година", "a full refurbishment in {n}|a renovation carried out in {n}", 2016, 2026]
    - ["die gedämmte Fassade|der neue Vollwärmeschutz", "външна топлоизолация|санирана фасада", "an insulated facade|new external insulation"]
    - ["das Potenzial für eine Sanierung|der Spielraum für eigene Umbauideen", "възможност за ремонт по ваш вкус|потенциал за преустройство", "scope for modernisation|room for your own alterations"]
  windows:
    - ["eine Dreifachverglasung|ein guter Schallschutz der Fenster", "дограма с троен стъклопакет|шумоизолиращи прозорци", "triple glazing|good soundproofing of the windows"]
    - ["eine Raumhöhe von {n} cm|eine {n} cm hohe Decke", "височина на тавана {n} см|светла височина от {n} см", "a ceiling height of {n} cm|{n} cm of headroom", 260, 340]
  access:
    - ["ein Lift|ein Personenaufzug|ein barrierefreier Zugang mit Fahrstuhl", "асансьор|нов безшумен асансьор|достъп с асансьор без стъпала", "a lift|an elevator|step-free access by lift"]
    - ["ein Haus mit nur {n} Parteien|eine kleine Anlage mit {n} Einheiten", "вход само с {n} апартамента|малка кооперация с {n} жилища", "a house of only {n} flats|a small block of {n} homes", 8, 28]
  safety:
    - ["eine Sicherheitstür|eine einbruchhemmende Eingangstür", "блиндирана врата|метална входна врата със секретна брава", "a security door|a burglar-proof front door"]
    - ["eine Videosprechanlage|ein kameraüberwachter Eingang", "видеонаблюдение|контрол на достъпа с чип и камери", "a video intercom|a camera-monitored entrance"]
  furniture:
    - ["die komplette Möblierung|das gesamte Mobiliar", "пълно обзавеждане|мебели по поръчка, които остават", "a full set of furniture|all of the furnishing"]
    - ["ein Kamin im Wohnzimmer|ein gemütlicher Holzofen", "камина в хола|уютна печка на дърва", "a fireplace in the lounge|a cosy wood burner"]
  costs:
    - ["ein Hausgeld von nur {n} Euro|ein Betriebskostenanteil von {n} € im Monat", "такса поддръжка {n} евро|разходи за входа от {n} €", "a service charge of only {n} euros|a running cost of €{n}", 40, 260]

feature_sentences: ["Ein Pluspunkt ist {}.|Dazu kommt {}.|Besonders hervorzuheben ist {}.|Zur Ausstattung gehört {}.|Für Komfort sorgt {}.|Sie erwartet {}.|Highlights: {}.|Ebenfalls dabei: {}.|Das Angebot rundet {} ab.|Überzeugen wird Sie {}.|- {}|Was dafür spricht: {}!", "Имотът разполага с {}.|Предимство е {}.|Жилището се отличава с {}.|Ще намерите още {}.|За удобството допринася {}.|Очаква ви {}.|Акценти: {}.|Налице е и {}.|Офертата включва {}.|Заслужава да се отбележи {}.|- {}|Защо да го изберете: {}!", "The flat benefits from {}.|There is also {}.|A real plus is {}.|It comes with {}.|Comfort is ensured by {}.|You will find {}.|Highlights: {}.|Also included: {}.|The offer is completed by {}.|You will appreciate {}.|- {}|Why choose it: {}!"]
and: [" und | sowie |, außerdem ", " и |, както и |, а също ", " and | as well as |, plus "]

nearby:
  - ["die U-Bahn|die nächste Metrostation", "метростанция|спирка на метрото", "the underground|the nearest metro station"]
  - ["die Straßenbahn|die Tramhaltestelle", "трамвайна спирка|градски транспорт", "the tram|a tram stop"]
  - ["der Supermarkt|ein Nahversorger", "супермаркет|голям хранителен магазин", "a supermarket|a grocery store"]
  - ["die Volksschule|eine Grundschule", "училище|начално училище", "a primary school|the local school"]
  - ["der Kindergarten|eine Kita", "детска градина|детско заведение", "a kindergarten|a nursery"]
  - ["der Park|ein Erholungsgebiet", "парк|зона за отдих", "the park|a recreation ground"]
  - ["die Universität|der Campus", "университет|учебен корпус", "the university|the campus"]
  - ["das Krankenhaus|ein Ärztezentrum", "болница|медицински център", "the hospital|a medical centre"]
  - ["der Wochenmarkt|der Bauernmarkt", "пазар|фермерски пазар", "the weekly market|a farmers' market"]
  - ["das Einkaufszentrum|die Einkaufsstraße", "мол|търговски център", "the mall|the shopping centre"]
  - ["das Schwimmbad|ein Sportzentrum", "плувен басейн|спортен комплекс", "the swimming pool|a sports centre"]
  - ["der Bahnhof|die Schnellbahn", "гара|жп спирка", "the railway station|the commuter train"]
nearby_sentences: ["In {n} Minuten ist {} erreicht.|Nur {n} Gehminuten entfernt liegt {}.|Zu Fuß {n} Minuten: {}.|Ganz in der Nähe befindet sich {}.|Gleich ums Eck ist {}.", "На {n} минути има {}.|Само {n} минути пеша до {}.|{n} мин. ходене: {}.|В непосредствена близост е {}.|Съвсем наблизо се намира {}.", "Within {n} minutes you reach {}.|It is a {n}-minute walk to {}.|{n} minutes on foot: {}.|Close by is {}.|Just around the corner is {}."]

moods:
  - ["helle|lichtdurchflutete|sonnige", "светъл|слънчев", "bright|light-filled|sunny"]
  - ["gepflegte|gut erhaltene", "поддържан|отлично запазен", "well-kept|well-presented"]
  - ["großzügige|geräumige", "просторен|широк", "spacious|generous"]
  - ["charmante|gemütliche", "уютен|приветлив", "charming|cosy"]
  - ["moderne|stilvolle|elegante", "модерен|стилен|елегантен", "modern|stylish|elegant"]
  - ["gut geschnittene|durchdacht geplante", "функционален|добре разпределен", "well laid out|practical"]
openings: ["{deal} steht diese {mood} {kind} mit {area} m²{floor} in {district}.|Wir präsentieren eine {mood} {kind}{floor}.|Diese {mood} {kind} bietet ca. {area} m² Wohnfläche.|Willkommen in {district}! Hier wartet eine {mood} {kind}{floor} auf Sie.|{deal}: {mood} {kind}, {area} m²{floor}.|Sie suchen in {district}? Diese {mood} Wohnung könnte Ihr neues Zuhause sein.", "{deal} {mood} {kind} от {area} кв.м{floor} в кв. {district}.|Представяме ви {mood} {kind}{floor}.|Този {mood} {kind} е с площ {area} кв.м.|Добре дошли в {district}! Очаква ви {mood} {kind}{floor}.|{deal}: {mood} {kind}, {area} квадрата{floor}.|Търсите в {district}? Този {mood} апартамент може да е новият ви дом.", "{deal} is this {mood} {kind} of {area} sq m{floor} in {district}.|We present a {mood} {kind}{floor}.|This {mood} {kind} offers about {area} m² of living space.|Welcome to {district}! A {mood} {kind}{floor} awaits you.|{deal}: {mood} {kind}, {area} m²{floor}.|Looking in {district}? This {mood} flat could be your new home."]
sale: ["Zum Verkauf", "Продава се", "For sale"]
rent: ["Zur Vermietung", "Отдава се под наем", "To let"]
floor: [" im {n}. Stock| in der {n}. Etage| im {n}. OG", " на {n} етаж|, ет. {n}", " on floor {n}| on level {n}"]
ground_floor: [" im Erdgeschoss| im Parterre", " на партер", " on the ground floor"]
unit: ["Top {n}.|Wohnung Nr. {n}.|Einheit {n}.", "Апартамент № {n}.|Ап. {n}.", "Apartment no. {n}.|Unit {n}."]
reference: ["Objektnummer: {n}|Objekt-Nr. {n}", "Реф. номер: {n}|Оферта № {n}", "Reference: {n}|Ref. {n}"]
project: ["Im Neubauprojekt {name} entstehen {n} Wohnungen.|Erstbezug im Projekt {name} mit {n} Einheiten.|{name}: {n} Eigentumswohnungen, direkt vom Bauträger.", "Новата сграда {name} е с {n} апартамента.|Ново строителство в комплекс {name} с {n} жилища.|{name}: {n} апартамента директно от инвеститор.", "The new development {name} has {n} apartments.|Brand new in {name}, a scheme of {n} homes.|{name}: {n} flats direct from the developer."]
hooks: ["Neu im Angebot!|Jetzt zugreifen!|Ab sofort verfügbar.|Besichtigung am Wochenende möglich.|Seltene Gelegenheit!|Top-Preis!", "Ново на пазара!|Не пропускайте!|Свободен веднага.|Огледи и през уикенда.|Рядка възможност!|Топ цена!", "New to the market!|Do not miss it!|Available now.|Weekend viewings possible.|A rare opportunity!|Great price!"]
closings: ["Ideal für Paare und Anleger.|Ein Zuhause zum Wohlfühlen.|Überzeugen Sie sich selbst vor Ort.|Perfekt für den Start in die eigenen vier Wände.|Hier stimmt einfach alles.|Die Gegend wird immer beliebter.|Der Einzug ist nach Vereinbarung möglich.|Die Nachbarschaft ist freundlich und ruhig.", "Подходящ за живеене и инвестиция.|Дом, в който ще се чувствате добре.|Убедете се сами на място.|Чудесен избор за младо семейство.|Тук всичко е на мястото си.|Районът е все по-предпочитан.|Нанасяне по договаряне.|Съседите са коректни и спокойни.", "Ideal for couples and investors.|A home to feel good in.|Come and see for yourself.|Perfect as a first home.|Everything here is just right.|The area is ever more popular.|Moving in is by arrangement.|The neighbours are friendly and quiet."]

# An agency ends every advert with the same few of these.
boilerplate:
  - ["{name} begleitet Sie seit {n} Jahren vom ersten Gespräch bis zur Schlüsselübergabe.", "{name} е до вас вече {n} години, от първия разговор до предаването на ключа.", "{name} has guided clients for {n} years, from the first call to the handover of keys."]
  - ["Alle Angaben beruhen auf Informationen des Eigentümers und sind ohne Gewähr.", "Всички данни са предоставени от собственика и подлежат на потвърждение.", "All details were supplied by the owner and are given without guarantee."]
  - ["Wir vermitteln Ihnen kostenlos eine Finanzierung zu den besten Konditionen unserer Partnerbanken.", "Съдействаме безплатно за кредит при най-добрите условия на банките партньори.", "We arrange financing free of charge on the best terms of our partner banks."]
  - ["Bitte haben Sie Verständnis, dass wir nur Anfragen mit vollständigem Namen und Telefonnummer beantworten.", "Моля, имайте предвид, че отговаряме само на запитвания с име и телефон за връзка.", "Please understand that we only answer enquiries with a full name and telephone number."]
  - ["Im Erfolgsfall wird die gesetzlich vorgesehene Provision zuzüglich Umsatzsteuer fällig.", "При сделка се дължи стандартна комисиона на агенцията без включен ДДС.", "On completion the usual agency commission is due, plus VAT."]
  - ["Viele weitere Objekte, die nicht öffentlich beworben werden, finden Sie im Büro von {name}.", "Още много оферти, които не се публикуват, ще намерите в офиса на {name}.", "Many more homes that are not advertised can be found at the office of {name}."]
  - ["Sie möchten selbst verkaufen? Wir bewerten Ihre Immobilie unverbindlich binnen {n} Stunden.", "Искате да продадете? Ще оценим имота ви без ангажимент до {n} часа.", "Thinking of selling? We value your property without obligation within {n} hours."]
  - ["Unsere Juristen prüfen sämtliche Unterlagen, damit Sie sicher unterschreiben können.", "Нашите юристи проверяват всички документи, за да подпишете спокойно.", "Our lawyers check every document so that you can sign with confidence."]
  - ["Wir weisen auf unsere Tätigkeit als Doppelmakler und ein wirtschaftliches Naheverhältnis hin.", "Агенцията представлява и двете страни по сделката и работи с договор за посредничество.", "We act for both parties and work under a written agency agreement."]
  - ["Besichtigungen sind an sieben Tagen der Woche möglich, auf Wunsch auch per Video.", "Организираме огледи седем дни в седмицата, по желание и чрез видеовръзка.", "Viewings are held seven days a week, by video if you wish."]
