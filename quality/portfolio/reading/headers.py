"""What the columns of broker exports, price files and quote APIs mean."""

import re
from functools import lru_cache
from typing import NamedTuple

from qualitygate.portfolio.symbols import CURRENCY_CODES
from qualitygate.sources import columns
from qualitygate.text.vocabulary import word_set

PENCE = "GBX"

_DAY = (
    r"(?:day|days|daily|today|todays|1d|1 day|d|24h|24 h|24hr|session|net|dod|tag|tages"
    r"|vortag|veille|jour|idag|dag|heute|dia|hoy|oggi)"
)
_CHANGE = r"(?:change|changes|chg|chng|move|diff|differenz|delta|var|variation|variacion|veranderung|anderung)"
_GAIN = r"(?:gain|gains|gain loss|p l|pl|pnl|p and l|profit|profit loss|return|g l|g v|gewinn|gewinn verlust|plpc)"
_PRICE = r"(?:price|prices|px|close|closing|quote|nav|rate|kurs|cours|precio|prezzo|koers|preis)"
_LATEST = (
    r"(?:last|latest|institution|current|cur|market|mkt|closing|close|share|unit|mark|mid"
    r"|spot|eod|settle|official|aktueller)"
)
_BEFORE = r"(?:prev|previous|prior|yesterday|yesterdays|lastday|last day|vortag|vortages)"
# Tried in order against the whole name, in lower case and without its currency. Where two columns of one table mean
# the same, the one that matches earlier wins.
_MEANINGS = [
    (
        "symbol",
        r"(?:stock |ticker |trading |instrument |security |asx |nse |bse )?(?:symbol|ticker|code)"
        r"|tradingsymbol|epic|tidm",
    ),
    (
        "symbol",
        r"kurzel|kortnamn|mnemo|sym|ric|scrip|pair|currency pair|symbole|simbolo|series id"
        r"|product id|コード|銘柄コード|代码|代號",
    ),
    ("name", r"(?:long |sec |company |security |fund |stock |instrument |asset |display |full |scheme |holding )?name"),
    ("name", r"short name|(?:security )?description|company|security|holding|investment|fund|stock|instrument|asset"),
    (
        "name",
        r"bezeichnung|wertpapier|titel|namn|navn|nimi|produkt|produto|product|libelle|valeur|nom"
        r"|nombre|titolo|naam|coin|token|index",
    ),
    ("name", r"scheme|issuer|commodity|share|銘柄|銘柄名|名称"),
    ("label", r"tenor|maturity|series|key"),
    (
        "alias",
        r"(?:symbol )?isin|wkn|cusip|sedol|valor|id|coin id|coingecko id|slug|(?:security"
        r"|instrument|asset|unique) id|conid|scheme code",
    ),
    ("exchange", r"(?:full |primary |listing )?exchange(?: name| code)?|mic(?: code)?|exch|venue|market|listing"),
    ("exchange", r"borse|marknad|handelsplatz|borsenplatz|bourse|place|exchange timezone name"),
    ("base", r"(?:base|reporting|home|account|portfolio)(?: currency| ccy)?|from(?: currency)?(?: code)?"),
    (
        "currency",
        r"(?:quote |price |trading |local |to )?(?:currency|ccy)(?: code)?|curr|whg|wahrung"
        r"|valuta|devise|to|price unit",
    ),
    ("side", r"side|action|buy sell|transaction(?: type)?|trans code|activity|event|corporate action"),
    ("side", r"long short|direction|position side"),
    ("multiplier", r"(?:contract |price |trade value )?(?:multiplier|mult)|contract size|shares per contract"),
    ("strike", r"strike(?: price)?"),
    ("split", r"(?:stock )?splits?(?: ratio| factor| coefficient)?|ratio"),
    ("fx", r"(?:fx|exchange|conversion) rate(?: to(?: base)?)?|fx|devisenkurs|wechselkurs|rate to(?: base)?"),
    (
        "quantity",
        r"(?:no of |number of |num |total |net |open )?(?:quantity|qty|shares|units|coins|contracts)"
        r"(?: held| owned| \w+able)?",
    ),
    (
        "quantity",
        r"stuck|stk|stuckzahl|anzahl|bestand|menge|nominal|quantite|qte|cantidad|titulos"
        r"|quantidade|quantita|aantal|antal|数量|保有数量|株数|保有株数",
    ),
    ("quantity", r"position|pos|holdings?|held|free|amount held|avail units|share count|positions"),
    ("amount", r"amount|balance|size"),
    (
        "previous_close",
        rf"{_BEFORE}(?: day| days| daily)?(?: {_PRICE}| closing price| close price| settle)?|pc|prevclose",
    ),
    ("previous_close", rf"{_PRICE} {_BEFORE}|ohlc close|vortageskurs|vortagesschluss|veille|cours veille|前日終値"),
    ("change_pct", rf"(?:{_DAY} |price )*(?:pct {_CHANGE}|{_CHANGE}(?: {_DAY})? (?:in )?pct)(?: {_DAY})?|dp|p change"),
    ("change_pct", rf"(?:{_DAY} )+(?:{_GAIN} )?pct|pct {_DAY}|{_DAY} {_GAIN} pct|change p|pct"),
    ("day_gain", rf"{_DAY} {_GAIN}|value {_CHANGE}|{_DAY} value {_CHANGE}"),
    ("change", rf"(?:{_DAY} |last |price )*{_CHANGE}(?: {_DAY}| abs| amount)?|d|前日比"),
    ("unit_cost", r"(?:avg|average|unit|purchase|buy|entry|cost)(?: \w+)? (?:cost|price|nav)(?: basis| paid)?"),
    ("unit_cost", r"(?:avg |average )?cost(?: basis)? (?:per )?(?:share|unit|coin)|price paid|bought at|entry|pru"),
    (
        "unit_cost",
        r"einstandskurs|kaufkurs|einstandspreis|kaufpreis|preco medio|precio medio|prezzo medio"
        r"|gav|purchase|取得単価",
    ),
    ("cost", r"(?:total |book )?cost(?: basis| base)?(?: total| money| value)?|book value|(?:amount )?invested"),
    ("cost", r"invested (?:value|amount)|einstand|einstandswert|kaufwert|acb|basis|buy value"),
    ("price", rf"close|close last|c|schlusskurs|schluss|cloture|cierre|終値|收盘价|(?:{_LATEST} )+{_PRICE}"),
    ("price", rf"{_PRICE}(?: per (?:share|unit))?|last|ltp|cmp|mark|last (?:sale|trade|traded)(?: price)?|zuletzt"),
    ("price", r"letzter kurs|senast|dernier|ultimo|level|index level|yield|net asset value|mid|settle|fixing|現在値"),
    ("adjusted", r"adj(?:usted)? ?close(?: price)?"),
    ("value", rf"(?:{_LATEST} |total |position |holding |present )*(?:value|val)|wert|kurswert|marktwert|valuation"),
    ("value", r"valorisation|waarde|marknadsvarde|varde|評価額"),
    (
        "target_pct",
        r"target(?: weight| allocation| alloc)?(?: pct)|target (?:weight|allocation)|targets?|soll|zielgewicht",
    ),
    ("weight_pct", r"(?:portfolio )?(?:weight|weighting|allocation)(?: pct)?|pct of (?:account|acct|portfolio|total)"),
    ("open", r"(?:ohlc )?open(?:ing)?(?: price)?|o|eroffnung|ouverture|始値"),
    ("high", rf"(?:{_DAY} |ohlc )?high(?: price| {_DAY})?|h|hoch|高値"),
    ("low", rf"(?:{_DAY} |ohlc )?low(?: price| {_DAY})?|l|tief|安値"),
    ("volume", r"(?:total )?(?:volume|vol)|tottrdqty|v|volumen|出来高"),
    ("previous_close", r".*\b(?:vortag|foreg\w*|forrige|vorige|anterior|preced\w+|veille)\b.*"),
    (
        "group",
        r"(?:gics )?(?:sector|industry|asset class|asset type|class|category|region|country|theme|sleeve|bucket)",
    ),
    ("group", r"account(?: name| type)?|branche|sektor|secteur|group|type|security type|wrapper|portfolio|wallet"),
]
_PATTERNS = [(field, re.compile(pattern.replace(" ", " ?"))) for field, pattern in _MEANINGS]
_SYNONYMS = {"percent": "pct", "percentage": "pct", "perc": "pct", "prozent": "pct"}
_NOISE = word_set("bar regular in the s dollar local native")
_PENCE_WORDS = re.compile(r"GBp|\b(?:GBX|gbx|[Pp]ence)\b|_(?:gbx|pence|p)$|\(p\)|[Pp]rice p$")
_OF_ANOTHER_TIME = re.compile(r"ohlc|prev|prior|pre|post|after|week|year|month|52", re.I)
_SIGNS = {"£": "GBP", "€": "EUR", "₹": "INR", "¥": "JPY"}


class Header(NamedTuple):
    field: str = ""
    currency: str = ""
    rank: int = len(_MEANINGS)


@lru_cache(maxsize=4096)
def read_header(name: str) -> Header:
    """`Mkt Val`, `regularMarketPrice`, `05. price` and `Kurs (EUR)` each give a field, and any currency."""
    if name == "T":
        return Header("symbol")
    currency = currency_in(name)
    name = re.sub(r"\b\d\d?[a-z]?\. ", "", name)
    unbracketed = re.sub(r"\([^()%]*\)", " ", name)
    parent, _, leaf = re.sub(r"\.(?:raw|amount|value)$", "", name).rpartition(".")
    forms = [name, unbracketed, name.partition("(")[0]]
    if parent and not leaf.startswith(" "):
        is_other_time = _OF_ANOTHER_TIME.search(parent.rpartition(".")[2])
        forms += [f"{parent.rpartition('.')[2]} {re.sub('^c$', 'close', leaf)}"] if is_other_time else [leaf]
    elif leaf != name:
        forms.append(leaf)
    for form in forms:
        words = _words(form, currency)
        if currency and not words and "(" not in name:
            return Header("price", currency)
        for rank, (field, pattern) in enumerate(_PATTERNS):
            if pattern.fullmatch(words):
                # CoinGecko's `usd_24h_change` is in percent.
                is_percent = field == "change" and name.endswith("_24h_change")
                return Header("change_pct" if is_percent else field, currency, rank)
    return Header("", currency)


def _words(name: str, currency: str) -> str:
    name = _PENCE_WORDS.sub(" ", name) if currency == PENCE else name
    spelt = name.replace("%", " pct ").replace("+/-", " change ").replace("Δ", " change ")
    words = [_SYNONYMS.get(word, word) for word in columns.field_words(spelt.replace("regularMarket", ""))]
    return " ".join(word for word in words if word not in _NOISE and word != currency.lower())


def rate_direction(heading: str, currency: str, base: str = "") -> tuple[str, str] | None:
    """What a rate beside a currency is the price of, and in what, if its heading says: `rate to EUR`, `per USD`."""
    words = [base if word == "base" else word.upper() for word in columns.field_words(heading)]
    named = next((at for at, word in enumerate(words) if word in CURRENCY_CODES), None)
    if named is None or currency not in CURRENCY_CODES:
        return None
    if words[named - 1 : named] == ["PER"]:
        return words[named], currency
    is_priced_in = words[named - 1 : named] in (["TO"], ["IN"]) or words[named + 1 : named + 2] == ["PER"]
    return (currency, words[named]) if is_priced_in else None


def currency_in(name: str) -> str:
    """The currency that a column's name or a cell gives. A bare dollar sign gives none."""
    if _PENCE_WORDS.search(name) and name != "change_p":
        return PENCE
    codes = (
        word.upper() for word in columns.field_words(re.sub(r"[\d.,]+", " ", name)) if word.upper() in CURRENCY_CODES
    )
    return next(codes, "") or next((code for sign, code in _SIGNS.items() if sign in name), "")
