"""When exchanges trade: their days, half days and closing hours, and how data names them."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Exchange:
    code: str
    """The calendar's name in the `holidays` package. Empty for a market that never closes."""
    name: str
    zone_name: str
    opens: time
    closes: time
    closes_early: time
    currency: str

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.zone_name)

    @property
    def never_closes(self) -> bool:
        return not self.code

    def holiday(self, day: date) -> str | None:
        """The name of the holiday that shuts it on that day."""
        return None if self.never_closes else _year(self.code, day.year).holidays.get(day)

    def is_open(self, day: date) -> bool:
        return self.never_closes or not (day.weekday() in _year(self.code, day.year).weekend or self.holiday(day))

    def is_half_day(self, day: date) -> bool:
        return not self.never_closes and day in _year(self.code, day.year).half_days

    def close_of(self, day: date) -> datetime:
        return datetime.combine(day, self.closes_early if self.is_half_day(day) else self.closes, self.zone)

    def session_before(self, day: date) -> date:
        day -= _DAY
        while not self.is_open(day):
            day -= _DAY
        return day

    def last_session(self, now: datetime) -> date:
        """The last trading day that has ended."""
        day = now.astimezone(self.zone).date()
        return day if self.is_open(day) and now >= self.close_of(day) else self.session_before(day)

    def moment(self, stamp: date) -> datetime:
        """A bare date counts from the end of that day; a time without a zone is the exchange's."""
        if not isinstance(stamp, datetime):
            return datetime.combine(stamp, time.max, self.zone)
        return stamp if stamp.tzinfo else stamp.replace(tzinfo=self.zone)

    def session_of(self, stamp: date) -> date:
        """The trading day whose price a quote with this time shows: before the open, that is the day before."""
        if not isinstance(stamp, datetime):
            return stamp
        local = self.moment(stamp).astimezone(self.zone)
        # Daily bars are often stamped with midnight, which names the day and not the time of the price.
        if midnight := next((one for one in (local, stamp) if one.time() == time.min), None):
            return midnight.date()
        has_opened = self.is_open(local.date()) and local.time() >= self.opens
        return local.date() if has_opened else self.session_before(local.date())


@dataclass(frozen=True)
class _Year:
    holidays: dict[date, str]
    half_days: frozenset[date]
    weekend: frozenset[int]


@cache
def _year(code: str, year: int) -> _Year:
    from holidays import financial_holidays

    closed = financial_holidays(code, years=year, language="en_US")
    has_half_days = "half_day" in closed.supported_categories
    half_days = financial_holidays(code, years=year, categories="half_day") if has_half_days else ()
    return _Year(dict(closed), frozenset(half_days), frozenset(closed.weekend))


# Calendar | name | zone | open, close, early close | currency | ticker suffixes | other names | zones of its users
_EXCHANGES = """
XNYS|New York|America/New_York|09:30 16:00 13:00|USD|us o oq n|nyse xnas nasdaq nasdaqgs nasdaqgm nasdaqcm nms ngm ncm \
nyq arca arcx nysearca amex xase bats pcx iex us usa|America/ US/ Pacific/Honolulu
XLON|London|Europe/London|08:00 16:30 12:30|GBP|l lon uk ln il|lse lon aim uk lseetf|GB Europe/Jersey Europe/Guernsey
XETR|Xetra|Europe/Berlin|09:00 17:30|EUR|de f gy dex|xfra frankfurt etr fra ger ibis tradegate stuttgart|Europe/
XPAR|Euronext Paris|Europe/Paris|09:00 17:30 14:05|EUR|pa fp|euronext paris epa par sbf|Europe/Monaco
XAMS|Euronext Amsterdam|Europe/Amsterdam|09:00 17:30 14:05|EUR|as|amsterdam ams aeb eam|
XBRU|Euronext Brussels|Europe/Brussels|09:00 17:30 14:05|EUR|br|brussels bru ebr|Europe/Luxembourg
XLIS|Euronext Lisbon|Europe/Lisbon|08:00 16:30 13:05|EUR|ls|lisbon lis eli|
XDUB|Euronext Dublin|Europe/Dublin|08:00 16:30 13:00|EUR|ir|dublin ise|
XMIL|Milan|Europe/Rome|09:00 17:30|EUR|mi|mil bit mtaa italiana|
XOSL|Oslo|Europe/Oslo|09:00 16:20 13:00|NOK|ol|osl|
XMAD|Madrid|Europe/Madrid|09:00 17:30 14:00|EUR|mc|bme mce|
XSWX|Zurich|Europe/Zurich|09:00 17:30|CHF|sw vx|six swx ebs swiss xvtx|Europe/Vaduz
XWBO|Vienna|Europe/Vienna|09:00 17:30|EUR|vi|vie wien wiener|
XSTO|Stockholm|Europe/Stockholm|09:00 17:30 13:00|SEK|st|sto|
XCSE|Copenhagen|Europe/Copenhagen|09:00 17:00|DKK|co|cph|
XHEL|Helsinki|Europe/Helsinki|10:00 18:30|EUR|he|hel|
XWAR|Warsaw|Europe/Warsaw|09:00 17:00|PLN|wa|gpw wse|
XIST|Istanbul|Europe/Istanbul|10:00 18:00 12:30|TRY|is|bist|
XJPX|Tokyo|Asia/Tokyo|09:00 15:30|JPY|t jp tyo|xtks jpx tse tyo|Japan
XHKG|Hong Kong|Asia/Hong_Kong|09:30 16:00 12:00|HKD|hk|hkex sehk hkse hkg|Asia/Macau Hongkong
XSHG|Shanghai|Asia/Shanghai|09:30 15:00|CNY|ss sz|xshe shenzhen sse szse shh shz|PRC
XKRX|Seoul|Asia/Seoul|09:00 15:30|KRW|ks kq|krx korea kospi kosdaq ksc|
XTAI|Taipei|Asia/Taipei|09:00 13:30|TWD|tw|twse taiwan|
XSES|Singapore|Asia/Singapore|09:00 17:00 12:00|SGD|si|sgx ses|Singapore
XNSE|India|Asia/Kolkata|09:15 15:30|INR|ns bo nse bse|nse bse xbom nsi mumbai bombay|Asia/Calcutta
XASX|Sydney|Australia/Sydney|10:00 16:00 14:10|AUD|ax au asx|asx australia|Australia/
XNZE|New Zealand|Pacific/Auckland|10:00 16:45 12:45|NZD|nz|nzx nze|NZ
XTSE|Toronto|America/Toronto|09:30 16:00 13:00|CAD|to v trt cn|tsx tsxv tor xtsx|Canada/ America/Vancouver \
America/Montreal America/Edmonton America/Winnipeg America/Halifax America/Regina America/St_Johns
XMEX|Mexico|America/Mexico_City|08:30 15:00|MXN|mx|bmv|
BVMF|São Paulo|America/Sao_Paulo|10:00 18:00|BRL|sa|b3 bovespa sao|
XJSE|Johannesburg|Africa/Johannesburg|09:00 17:00 12:00|ZAR|jo|jse jnb|
XSAU|Riyadh|Asia/Riyadh|10:00 15:00|SAR|sr|tadawul saudi|
XDFM|Dubai|Asia/Dubai|10:00 15:00|AED|ae|dfm|
XSIF|US bond market|America/New_York|08:00 17:00 14:00|USD||sifma bonds treasuries|
XECB|currency market|America/New_York|00:00 17:00|||fx forex ccy|
|crypto|UTC|00:00 23:59:59|||cryptocurrency ccc coinbase binance kraken bitstamp coingecko|
"""


class _Directory:
    def __init__(self) -> None:
        self.by_name: dict[str, Exchange] = {}
        self.by_suffix: dict[str, Exchange] = {}
        self.by_zone: dict[str, Exchange] = {}
        self.by_currency: dict[str, Exchange] = {}
        for line in _EXCHANGES.strip().splitlines():
            code, name, zone, hours, currency, suffixes, names, zones = line.split("|")
            opens, closes, *early = map(time.fromisoformat, hours.split())
            exchange = Exchange(code, name, zone, opens, closes, early[0] if early else closes, currency)
            self.by_name |= dict.fromkeys(filter(None, [code.lower(), name.lower(), *names.split()]), exchange)
            self.by_suffix |= dict.fromkeys(suffixes.split(), exchange)
            if currency:
                self.by_zone = dict.fromkeys([zone, *zones.split()], exchange) | self.by_zone
                self.by_currency.setdefault(currency, exchange)


_DIRECTORY = _Directory()
NEW_YORK = _DIRECTORY.by_name["xnys"]
US_BONDS = _DIRECTORY.by_name["xsif"]
CURRENCY_MARKET = _DIRECTORY.by_name["xecb"]
CRYPTO = _DIRECTORY.by_name["crypto"]


@lru_cache(maxsize=1024)
def find_exchange(name: str) -> Exchange | None:
    """By market identifier code, short name, city or time zone: `XLON`, `LSE`, `Nasdaq Stockholm`, `Asia/Tokyo`."""
    if "/" in name and name in _DIRECTORY.by_zone:
        return _DIRECTORY.by_zone[name]
    words = re.findall(r"\w+", name.lower())
    pairs = [" ".join(words[index : index + 2]) for index in range(len(words) - 1)]
    # The last word is the more particular: Euronext Amsterdam, Nasdaq Helsinki.
    keys = [" ".join(words), *pairs, *reversed(words)]
    return next((_DIRECTORY.by_name[key] for key in keys if key in _DIRECTORY.by_name), None)


def split_ticker(ticker: str) -> tuple[str, Exchange | None]:
    """A ticker without the exchange that it names, and that exchange: `ABC.L`, `ABC LN`, `NYSE:ABC`."""
    if ":" in ticker:
        first, _, second = (part.strip() for part in ticker.partition(":"))
        for bare, name in ((second, first), (first, second)):
            if exchange := find_exchange(name):
                return bare, exchange_called_tse(bare) if name.upper() == "TSE" else exchange
    if match := re.fullmatch(r"(\S+)[. ]([A-Za-z]{1,4})", ticker):
        suffix = match[2].lower()
        exchange = _DIRECTORY.by_suffix.get(suffix) or (
            _DIRECTORY.by_name.get(suffix) if len(suffix) > 2 and "." in ticker else None
        )
        if exchange and (ticker.isupper() or " " not in ticker):
            return match[1], exchange
    return ticker, None


def exchange_called_tse(ticker: str, currency: str = "") -> Exchange:
    """Toronto, Tokyo and Taipei all go by TSE. The currency tells which; else Toronto's tickers are letters."""
    by_ticker = "JPY" if ticker[:1].isdigit() else "CAD"
    return _DIRECTORY.by_currency[currency if currency in ("CAD", "JPY", "TWD") else by_ticker]


def exchange_of_zone(zone: str) -> Exchange:
    """The main exchange of the people who live there; failing that, the one whose clock is nearest."""
    if found := _DIRECTORY.by_zone.get(zone) or _DIRECTORY.by_zone.get(zone.partition("/")[0] + "/"):
        return found
    if "/" not in zone or zone.startswith("Etc/"):
        return NEW_YORK
    winter = datetime(2025, 1, 15, tzinfo=UTC)

    def distance(exchange: Exchange) -> timedelta:
        return abs(winter.replace(tzinfo=exchange.zone) - winter.replace(tzinfo=ZoneInfo(zone)))

    return min(_DIRECTORY.by_currency.values(), key=distance)


def exchange_of_currency(currency: str) -> Exchange | None:
    return _DIRECTORY.by_currency.get(currency)
