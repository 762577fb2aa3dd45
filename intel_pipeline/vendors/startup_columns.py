"""The usual headers of a startup's profile, best first, as `sources.importing.headers.key` spells them."""

from itertools import product


def _joined(firsts: str, lasts: str) -> str:
    return " ".join(map("".join, product(firsts.split(), lasts.split())))


def _ends(things: str, words: str) -> str:
    return f"{_joined(things, words)} {_joined(words, things)}"


_DEAL = "dealsize deal dealvalue contractsize contractvalue acv"
_POPULATION = "population pop populationserved governmentsize citysize buyersize customersize"
_LOW, _HIGH = "min minimum low lowest smallest from", "max maximum high highest largest to"
_GOVERNMENT = "government gov govt buyer customer agency entity jurisdiction"
_FOUNDER = "founder founders ceo contact"

# Headers such as "State", "Region", "Segment" and "Price" are left out: in a list of companies they mean other things.
PROFILE_HEADERS = {
    "does_not_sell": "doesnotsell doesntsell donotsell dontsell notsold excludes exclude exclusions notafit notfor "
    + _joined("whatit whatthey whatwe", "doesnotsell doesntsell donotsell dontsell doesnot doesnotdo donotdo dontdo"),
    "territory": "territory territories states sellsin servicearea "
    + _joined("sales target", "territory territories states region regions geography")
    + " statesserved regionsserved statescovered territorystates",
    "kinds": f"kinds serves sellsto {_joined(_GOVERNMENT, 'kinds kind types type levels level')} "
    + _joined("kindsof kindof typesof typeof levelsof target", "government governments buyer buyers")
    + " governmentsserved governments",
    "population": f"{_POPULATION} populationrange targetpopulation governmentsizes sizes sizeofgovernment",
    "population_min": _ends(_POPULATION, _LOW),
    "population_max": _ends(_POPULATION, _HIGH),
    "deal_size": f"{_DEAL} {_joined(_DEAL, 'range usd')} {_joined('typical average avg target', _DEAL)}",
    "deal_min_usd": f"{_ends(_DEAL, _LOW)} {_joined(_ends(_DEAL, _LOW), 'usd')}",
    "deal_max_usd": f"{_ends(_DEAL, _HIGH)} {_joined(_ends(_DEAL, _HIGH), 'usd')}",
    "rivals": "rivals rival competitors competitor competition competeswith maincompetitors keycompetitors",
    "customers": "customers clients " + _joined("current existing government key reference", "customers clients"),
    "cooperatives": "cooperatives cooperative coops coop contractvehicles "
    + _joined("cooperative coop", "contracts contract purchasing vehicles"),
    "founder_email": f"{_joined(_FOUNDER, 'email emailaddress mail')} email emailaddress "
    + f"{_joined(_FOUNDER, 'address')} foundercontact",
}
