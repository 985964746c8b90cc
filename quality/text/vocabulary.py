"""The words that the checks know. Data only."""


def word_set(text: str) -> frozenset[str]:
    """Words separated by white space; an underscore joins a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


def _numbered(*names: str, first: int) -> dict[str, int]:
    return {name: number for number, spellings in enumerate(names, first) for name in spellings.split()}


FUNCTION_WORDS = word_set("""
    a an the and or but so yet of in on at to for from by with as into onto per via than then that this these those
    there here it its is are was were be been being am has have had having do does did done will would shall can i me
    my we us our you your yours he him his she her hers they them their theirs who whom whose which what when where
    why how also too very just about over up out off if while each any some such s t d ll re ve m own itself
""")
ENGLISH_MARKERS = word_set("the and of to is are was were with for that this from your you has have by at it be on")
FOREIGN_MARKERS = word_set("""
    der die das und ist nicht mit von auf für den dem ein eine zu im um bei sind wird le la les des du et est une pour
    dans sur avec au aux el los las del y por con para una que se il di che della sono gli het een van voor niet zijn
    os da não com uma em ao och att är på till för av og til stuk wij ik ons graag uw
""")
NEGATIONS = word_set("""
    no not never none nothing nobody neither nor without cannot n't isn't aren't wasn't weren't doesn't don't didn't
    hasn't haven't hadn't won't wouldn't can't couldn't shouldn't
""")
RISES = word_set("""
    up rose rise rises rising risen gain gains gained gaining climb climbs climbed climbing jump jumps jumped jumping
    increase increases increased increasing grew grow grows growing grown growth higher advance advances advanced
    surge surges surged soar soars soared rally rallies rallied raise raises raised raising lifted widened rebounded
    firmed accelerated spiked leapt hike hiked expanded ▲ ↑ ⬆ 📈 stieg stiegen plus hausse subió subiu steeg
""")
FALLS = word_set("""
    down fell fall falls falling fallen drop drops dropped dropping decline declines declined declining decrease
    decreases decreased decreasing lost lose loses losing loss lower lowered slip slips slipped slid slide slides
    sank sunk plunge plunged tumble tumbled dip dips dipped eased shed shrank shrinks shrunk cut cuts reduced
    reduction narrowed ease eases easing trimmed slowed cooled retreated slumped contracted ▼ ↓ ⬇ 📉 fiel fielen sank
    minus baisse bajó cayó caiu daalde
""")

MONTHS = _numbered(
    "january jan januar jänner janvier enero janeiro gennaio januari",
    "february feb februar février febrero fevereiro febbraio februari",
    "march mar märz mars marzo março maart marts",
    "april apr avril abril aprile",
    "may mai maj mayo maio maggio mei",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet julio julho luglio",
    "august aug août agosto augustus augusti",
    "september sept sep septembre septiembre setembro settembre",
    "october oct oktober okt octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre diciembre dezembro dicembre",
    first=1,
)
WEEKDAYS = _numbered(
    "monday mon montag lundi lunes segunda-feira lunedì maandag",
    "tuesday tues tue dienstag mardi martes terça-feira martedì dinsdag",
    "wednesday weds wed mittwoch mercredi miércoles quarta-feira mercoledì woensdag",
    "thursday thurs thur thu donnerstag jeudi jueves quinta-feira giovedì donderdag",
    "friday fri freitag vendredi viernes sexta-feira venerdì vrijdag",
    "saturday sat samstag samedi sábado sabato zaterdag",
    "sunday sun sonntag dimanche domingo domenica zondag",
    first=0,
)
RELATIVE_DAYS = {
    **dict.fromkeys(word_set("day_before_yesterday vorgestern"), -2),
    **dict.fromkeys(word_set("yesterday last_night gestern ayer ontem ieri gisteren"), -1),
    **dict.fromkeys(
        word_set("today tonight this_morning this_afternoon this_evening heute aujourd'hui hoy hoje oggi vandaag"), 0
    ),
    **dict.fromkeys(word_set("tomorrow morgen demain mañana amanhã domani"), 1),
    **dict.fromkeys(word_set("day_after_tomorrow übermorgen"), 2),
}
ZONES = {
    name: zone
    for zone, names in {
        "UTC": "utc gmt z",
        "America/New_York": "et est edt eastern boston washington",
        "America/Chicago": "ct cst cdt central dallas austin houston",
        "America/Denver": "mt mst mdt mountain",
        "America/Los_Angeles": "pt pst pdt pacific seattle san_francisco california",
        "Europe/London": "bst uk",
        "Europe/Berlin": "cet cest mez mesz frankfurt munich german hamburg geneva milan barcelona",
        "Europe/Athens": "eet eest",
        "Asia/Kolkata": "ist india mumbai delhi bengaluru bangalore",
        "Asia/Tokyo": "jst japan",
        "Asia/Seoul": "kst korea",
        "Asia/Hong_Kong": "hkt",
        "Asia/Singapore": "sgt",
        "Asia/Shanghai": "china beijing shenzhen",
        "Australia/Sydney": "aest aedt",
        "Pacific/Auckland": "nzst nzdt nz wellington",
    }.items()
    for name in word_set(names)
}

CURRENCIES = {
    sign: code
    for code, signs in {
        "USD": "$ us$ usd dollar dollars 美元 dólares",
        "EUR": "€ eur euro euros 欧元",
        "GBP": "£ gbp pounds",
        "JPY": "¥ ￥ jpy yen 円",
        "INR": "₹ inr rs rs. rupees",
        "AUD": "a$ au$ aud",
        "CAD": "c$ ca$ cad",
        "HKD": "hk$ hkd",
        "NZD": "nz$ nzd",
        "SGD": "s$ sgd",
        "BRL": "r$ brl reais",
        "CHF": "chf francs",
        "CNY": "cny rmb yuan 元",
        "KRW": "₩ krw",
        "SEK": "sek kr kronor",
        "NOK": "nok kroner",
        "DKK": "dkk",
        "PLN": "pln zł",
        "ZAR": "zar",
        "MXN": "mx$ mxn pesos",
        **{code: code.lower() for code in word_set("AED SAR CZK HUF ILS TWD THB IDR MYR NGN KES ARS CLP COP")},
    }.items()
    for sign in signs.split()
}
SMALL_COINS = {"cent": "", "cents": "", "¢": "", "c": "", "paise": "INR", "p": "GBP", "pence": "GBP", "gbx": "GBP"}
SCALES = {
    word: power
    for power, words in {
        3: "k thousand tsd",
        4: "万",
        5: "lakh lakhs",
        6: "m mm mn mln mio million millions millionen millones milhões milioni miljoen",
        7: "crore crores cr",
        8: "億 亿",
        9: "b bn bln mrd billion billions milliarde milliarden milliard milliards miliardi miljard",
        12: "tn trn trillion",
    }.items()
    for word in words.split()
}
PERCENT = word_set("% ％ percent per_cent pct prozent pour_cent por_ciento por_cento per_cento procent")
POINTS = word_set("""
    percentage_points percentage_point percentage-point pp ppt ppts pts pt points point prozentpunkte prozentpunkten
""")
BASIS_POINTS = word_set("basis_points basis_point basis-point bps bp basispunkte")
HEDGES = {
    phrase: hedge
    for hedge, phrases in {
        "about": "about around roughly approximately approx. approx some circa ca. ~ ≈ close_to near an_estimated "
        "rund etwa environ cerca_de ongeveer",
        "nearly": "nearly almost just_under just_below just_shy_of a_little_under just_short_of knapp presque casi",
        "over": "over more_than above at_least just_over a_little_over upwards_of exceeding exceeds exceeded topped "
        "north_of in_excess_of > ≥ über mehr_als plus_de más_de",
        "under": "under less_than fewer_than below at_most up_to within no_more_than < ≤ unter weniger_als moins_de",
    }.items()
    for phrase in word_set(phrases)
}
NUMBER_WORDS = word_set("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
""")
FRACTION_PARTS = _numbered("half", "third", "quarter", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", first=2)
MULTIPLES = {
    word: factor
    for factor, words in {
        "2": "twice double doubled doubles doubling twofold",
        "3": "triple tripled triples tripling trebled threefold",
        "4": "quadruple quadrupled fourfold",
        "10": "tenfold",
        "0.5": "halve halved halves halving",
    }.items()
    for word in words.split()
}

RESERVATIONS = word_set("""
    if unless until provided pending assuming subject_to up_to at_most at_least as_much_as as_many_as may might could
    would claim claims claimed allege alleges alleged allegedly accused argue argues argued reportedly rumour rumours
    rumor rumors rumoured rumored unconfirmed proposed proposes proposal plans planned considering expects expected
    hopes estimated believes suspected denied denies myth myths struck_out
""")
"""These keep a sentence from stating a thing outright. A claim that drops one says more than its source."""
PERIODS = word_set("""
    week weeks weekly weekend month months monthly quarter quarterly year years yearly annual ytd mtd qtd wtd since ago
    days sessions overnight premarket pre-market after-hours after_hours intraday earlier previous prior purchase bought
    cost overall all-time inception
""")
"""These name another stretch of time than the newest day."""
LAYOUT_WORDS = word_set("""
    good morning afternoon evening daily today hello hi brief briefing digest report summary overview update roundup
    news headlines stories mail email inbox messages triage portfolio holdings positions prices market markets snapshot
    performance account data calendar schedule agenda tasks weather sources details notes note other rest latest only
    alert alerts p priority urgent high medium low fyi action actions items takeaways highlights key top glance
""")
"""A heading or lead-in made of these alone arranges the report, and states nothing."""
OWN_RATINGS = word_set("# no. confidence relevance importance urgency priority sentiment conviction")
ALERT_WORDS = word_set("alert alerts alarm alarms warning warnings 🚨 ⚠ alerte alertes alerta alertas warnung 警报")
URGENT_WORDS = word_set("urgent critical immediate act_now do_now do_first top_priority dringend urgente 紧急")
