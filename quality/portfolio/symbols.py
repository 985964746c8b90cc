"""Symbols that everyone knows: indices, coins, yields and currency pairs."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from qualitygate.calendars import CRYPTO, CURRENCY_MARKET, US_BONDS, Exchange, find_exchange, split_ticker
from qualitygate.sources import columns
from qualitygate.text.vocabulary import CURRENCIES, word_set

InstrumentKind = Literal["security", "index", "rate", "fx"]
CURRENCY_CODES = frozenset(CURRENCIES.values()) | word_set("TWD TRY SAR AED ILS CZK HUF THB MYR IDR")

# Exchange | symbols | names
_INDICES = """
XNYS|gspc spx sp500 inx|S&P 500,S&P,S&P500
XNYS|ixic nasdaqcom|Nasdaq Composite,Nasdaq
XNYS|ndx|Nasdaq 100
XNYS|dji djia|Dow Jones Industrial Average,Dow Jones,Dow
XNYS|rut|Russell 2000,Russell
XNYS|vix vixcls|VIX
XLON|ftse ukx|FTSE 100,FTSE,Footsie
XLON|ftmc mcx|FTSE 250
XETR|gdaxi dax|DAX,DAX 40
XETR|stoxx50e sx5e|Euro Stoxx 50
XPAR|fchi|CAC 40,CAC
XAMS|aex|AEX
XSWX|ssmi smi|SMI,Swiss Market Index
XJPX|n225 nkx|Nikkei 225,Nikkei
XJPX|topx tpx|TOPIX,Topix
XHKG|hsi|Hang Seng Index,Hang Seng
XTSE|gsptse|S&P/TSX Composite,TSX Composite,TSX
XASX|axjo xjo|S&P/ASX 200,ASX 200
XNSE|nsei nifty nifty50|Nifty 50,Nifty
XNSE|bsesn sensex|Sensex
XSES|sti|Straits Times Index,STI
XKRX|ks11|KOSPI,Kospi
"""
_COINS = dict(
    entry.split(":")
    for entry in sorted(
        word_set("""
    BTC:Bitcoin XBT:Bitcoin ETH:Ethereum SOL:Solana XRP:Ripple ADA:Cardano DOGE:Dogecoin DOT:Polkadot
    LTC:Litecoin AVAX:Avalanche LINK:Chainlink USDT:Tether USDC:USDC BNB:BNB XLM:Stellar XMR:Monero
    """)
    )
)
_UNMISTAKABLE_COINS = frozenset({"BTC", "XBT", "ETH", "XRP", "DOGE", "USDT", "USDC", "AVAX"})
_COIN_PAIR = re.compile(r"([A-Z0-9]{2,10}?)(?:[-/](?:USD[TC]?|EUR|GBP|AUD|CAD|JPY|CHF|BTC)|USD[TC])")
_TENOR = re.compile(r"(?:dgs|us|ust|bc|y|yield)? ?(\d\d?) ?(y|yr|year|m|mo|month|)s?(?: (?:treasury|yield))*")


class Identity(NamedTuple):
    kind: InstrumentKind = "security"
    exchange: Exchange | None = None
    aliases: tuple[str, ...] = ()
    """The first is the symbol without its exchange or quote currency."""


def _known_indices() -> dict[str, Identity]:
    known: dict[str, Identity] = {}
    for line in _INDICES.strip().splitlines():
        exchange, symbols, names = line.split("|")
        identity = Identity("index", find_exchange(exchange), tuple(names.split(",")))
        known |= dict.fromkeys([*symbols.split(), *map(columns.key, identity.aliases[:1])], identity)
    return known


_KNOWN_INDICES = _known_indices()
_COIN_SYMBOLS = {name.lower(): symbol for symbol, name in reversed(_COINS.items())}


def currency_pair(text: str) -> tuple[str, str] | None:
    """`EURUSD=X`, `EUR/USD` and `eur_to_usd` are the price of a euro in dollars; `usd_per_eur` is too."""
    match = re.fullmatch(r"(?:fx.|c:)?([a-z]{3})(\W|_|.to.|.per.|)([a-z]{3})(?:=x|.rate)?", text.lower())
    if not match or not {match[1].upper(), match[3].upper()} <= CURRENCY_CODES:
        return None
    first, second = match[1].upper(), match[3].upper()
    return (second, first) if "per" in match[2] else (first, second)


@lru_cache(maxsize=4096)
def identify(symbol: str) -> Identity:
    """What a symbol, or a name that stands for one, says of itself."""
    if pair := currency_pair(symbol):
        return Identity("fx", CURRENCY_MARKET, ("/".join(pair), "".join(pair)))
    if (index := _KNOWN_INDICES.get(columns.key(symbol))) and (len(symbol) > 3 or symbol in ("SPX", "DAX", "VIX")):
        return index
    if symbol.startswith("^"):
        return Identity("index", None, (symbol[1:],))
    tenor = _TENOR.fullmatch(" ".join(columns.field_words(symbol)))
    if tenor and (tenor[2] or symbol.upper().startswith("DGS")):
        return _yield(int(tenor[1]), "month" if tenor[2].startswith("m") else "year", symbol)
    coin_pair = _COIN_PAIR.fullmatch(symbol.upper())
    coin = coin_pair[1] if coin_pair else _COIN_SYMBOLS.get(symbol.lower(), symbol.upper())
    if coin_pair or coin in _UNMISTAKABLE_COINS or symbol.lower() in _COIN_SYMBOLS:
        return Identity("security", CRYPTO, (coin, *coin_names(coin)))
    bare, exchange = split_ticker(symbol)
    if numbered := re.fullmatch(r"(?:(HK|SH|SZ|JP)\.)?0*(\d{3,6})", bare):
        # HK.00700 is 700, 0700 and 0700.HK to a reader.
        exchange = exchange or split_ticker(f"0.{numbered[1]}")[1]
        return Identity("security", exchange, tuple(dict.fromkeys([bare, numbered[2], numbered[2].zfill(4)])))
    return Identity("security", exchange, (bare,))


def coin_names(symbol: str) -> list[str]:
    name = _COINS.get(symbol.upper())
    return [name, *(["ether"] if name == "Ethereum" else [])] if name else []


def _yield(length: int, unit: str, symbol: str) -> Identity:
    spelt = {1: "one", 2: "two", 3: "three", 5: "five", 6: "six", 7: "seven", 10: "ten", 20: "twenty", 30: "thirty"}
    short = ["y", "yr", " yr", "s"] if unit == "year" else ["mo", " mo"]
    names = [f"{length}-{unit}", f"{spelt.get(length, length)}-{unit}", *(f"{length}{ending}" for ending in short)]
    is_american = symbol.upper().startswith(("DGS", "US", "BC")) or symbol.endswith((" Yr", " Mo"))
    return Identity("rate", US_BONDS if is_american else None, tuple(names))
