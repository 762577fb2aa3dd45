"""Who an agenda item pays. Each name after a preposition is weighed by the words before it and by its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from intel_pipeline.purchases.companies import Company, company_at
from intel_pipeline.purchases.said import Said, after, before, said
from intel_pipeline.text.organisations import company_key

_ENOUGH, _SURE = 3, 5
_MOST_VENDORS = 30
_PAPER = (
    r"(?:contracts?|agreements?|(?:purchase|task|change|work) orders?|order forms?|amendments?|addend(?:um|a)|renewals?"
    r"|leases?|subscriptions?|extensions?|modifications?|mou|memorandum of understanding|statement of work|b?pos?|psa)"
)
_NUMBER = r"(?:,? \(?(?:nos?\.|number|#)? ?[\w-]*\d[\w./-]*\)?,?| \([^()]{1,30}\))*"
_LINK = re.compile(
    r"(?i)(?:\b(?P<word>with|to|from|by|and|of|through|via|between|for)(?: the following(?: [\w()-]+){0,3}(?=:))?:?"
    r"|\b(?P<label>vendor|contractor|supplier|consultant|awardee|firm|provider|payee)s?(?:\(s\))?(?: name)?(?: is"
    r"| are)?[:,]?"
    r"|(?P<dash> [-–—]|:))[ \n](?:the )?"
)
# By preposition: what, standing before it, makes the name a payee's, and how surely.
_CUES = {
    word: [(re.compile(rf"(?i)\b(?:{pattern})$"), weight) for pattern, weight in cues]
    for word, cues in {
        "with": [(rf"{_PAPER}{_NUMBER} ", 3), (rf"(?:{_PAPER}|renew\w*|purchas\w+|negotiat\w+)\b.*", 2)],
        "to": [
            (rf"(?:award(?:ed|s)?|pay(?:ments?|able)?|paid|(?:purchase|task) orders?|proprietary){_NUMBER} ", 3),
            (rf"(?:award|issu)\w* (?:\S+ ){{0,8}}(?:{_PAPER}|bids?|rf[pq]|ifb){_NUMBER} ", 3),
            (r"(?:award\w*|purchase orders?)\b.*", 2),
            (r"(?:pay(?:ments?)?|contracts?)\b.*", 1),
        ],
        "from": [
            (r"(?:purchas\w+|procure\w*|proposal|quot\w+|bid|exclusively) ", 3),
            (r"(?:purchas\w+|procur\w+|acqui\w+|buy|leas\w+|renew\w*|licens\w+|subscriptions?)\b.*", 2),
        ],
        "by": [(r"(?:provided|supplied|performed|hosted|offered|(?:bid|proposal|quote) submitted) ", 2)],
        "and": [(rf"(?:{_PAPER}\b.{{0,60}}|by and )between (?:(?! and ).){{3,90}}", 3)],
        "between": [(rf"{_PAPER}{_NUMBER} (?:by and )?", 3)],
        "of": [(r"(?:accept\w* the (?:\w+ )?(?:bid|proposal|quote)|in favor|selection|firm) ", 3)],
        "through": [(r"(?:purchas\w+|procur\w+|renew\w*)\b.*", 1)],
        "via": [(r"(?:purchas\w+|procur\w+|renew\w*)\b.*", 1)],
    }.items()
}
_BEGINS = re.compile(
    r"(?m)(?:^|(?<=[a-z]{2}\. )|(?<=\d[.)] ))(?:(?i:approv\w+|award|authorize|pay|renew|select|hire) )?(?=\w)"
)
_ACTS_AS_PAYEE = re.compile(
    r"(?i)(?: \([^()]{1,30}\))?,? (?:(?:will|shall) (?:provide|supply|furnish|implement)|for \$|[-–] \$"
    r"|(?:is|was|has been) (?:the (?:only|sole|lowest)|selected|chosen|awarded|recommended))"
)
_TERMS_FOLLOW = re.compile(r"(?i),? (?:in (?:the|an?) (?:\w+ )?amount|for|not[- ]to|at an?|utilizing|using|under)\b")
_TRADE = re.compile(
    r"(?i)\b(?:technolog(?:y|ies)|solutions|systems|group|consult(?:ing|ants)|associates|partners|enterprises?|labs"
    r"|communications|networks|international|industries|analytics|holdings|association|university|wireless)$"
    r"|(?-i:[a-z][A-Z])|\.com"
)
# The buyer's own parts, other governments, laws and funds.
_NO_PAYEE = re.compile(
    r"(?i)\b(?:city|county|town|village|state|district|department|dept|division|bureau|office|director|manager|mayor"
    r"|council|board|commission|committee|court|clerk|agency|authority|administration|police|sheriff|funds?|grants?"
    r"|budget|codes?|chapter|section|act|program|project|fiscal|account|federal|attorney|controller|superintendent"
    r"|options?|terms?|years?|exhibit|attachment|schedules?|purchas\w+|cooperative|government(?= code)|school"
    r"|sourcewell|omnia|naspo|buyboard|january|february|march|april|june|july|august|september|october"
    r"|november|december|vendors?|contractors?|firms?|bidders?|various|multiple)\b"
)
# Words that a title in capitals puts after "to", "with" and "from", and that begin no name.
_COMMON = frozenset(
    """accept acquire add adopt allow amend apply appropriate approve assist authorize award be buy complete conduct
    continue cover create deliver design develop enter establish exceed execute exercise expand extend fund furnish
    implement improve include increase install issue maintain manage modify negotiate obtain pay perform prepare procure
    provide purchase reflect renew replace request revise sign supply support update upgrade use utilize waive
    additional all annual any each existing its new no other said such this these two three four five six seven eight
    nine ten one public information software hardware services service equipment maintenance license licenses it
    finance professional recommendation recommended background explanation staff total qualified""".split()
)
_NOT_PAID = re.compile(
    r"(?i)\b(?:formerly(?: known as)?|f/?k/?a|subsidiary of|division of|reseller (?:of|for)|manufactured by|acquired by"
    r"|(?:integrat|interfac|compatib|accordance|complian|conjunction|connection|consisten|associated)\w* with"
    r"|(?:assign|chang|transition|migrat)\w* .{0,80}from|(?:grant|donation|funds|funding|gift) from) (?:the )?$"
)
_AGREES_WITH = re.compile(rf"(?i)\b{_PAPER} with (?:the )?$")
_A_GOVERNMENT = re.compile(r"\b(?:City|County|Town|State) of [A-Z]|\w (?:County|District|Authority)\b")
_INCOME = re.compile(r"(?i)\b(?:grants?|revenue|reimburs\w+|accept\w*|receiv\w+)\b")
_PAST = re.compile(r"(?i)\b(?:previous(?:ly)?|original(?:ly)?|prior|former|was|were|entered|authorized|approved)\b")
_NEXT = re.compile(
    r"(?: ?\([^()\n]{1,60}\))?(?:,? (?:of|in) [A-Z][\w. ]{2,25}, [A-Z]\w+)?"
    r"(?:,? (?:in (?:the|an) amount (?:of|not to exceed)|for) \$[\d,.]*\d)?"
    r"(?i:[,;]? (?:and|&) (?:with |to )?|[,;] )(?:\(?\d{1,2}[.)] )?"
)


@dataclass(frozen=True)
class _Candidate:
    company: Company
    weight: int
    is_past: bool


def read_vendors(words: str) -> Said | None:
    """Their names as written. The title speaks first."""
    found = sorted((one for one in _candidates(words) if one.weight >= _ENOUGH), key=lambda one: one.company.start)
    title_end = words.find("\n")
    in_title = [one for one in found if one.company.start < title_end]
    # A title may shorten or mistype a name that the recommendation gives in full.
    in_full = [one for one in found if one.weight > _SURE and not one.is_past]
    is_titled = any(one.company.has_form and one.weight > _ENOUGH for one in in_title)
    found = in_title if is_titled else in_full or in_title or found
    if not found:
        return None
    best = max(found, key=lambda one: (min(one.weight, _SURE) - one.is_past, -one.company.start))
    chosen = [one for one in found if one is best or (one.weight > _SURE and not one.is_past)]
    names: dict[str, str] = {}
    for company in (listed for one in chosen for listed in _list_from(words, one.company)):
        key = company_key(company.name).replace(" ", "")
        if not any(key.startswith(other[:12]) or other.startswith(key) for other in names):
            names[key] = company.name
    return said(list(names.values())[:_MOST_VENDORS], words, best.company.start, best.company.end)


def _candidates(words: str) -> Iterator[_Candidate]:
    for link in _LINK.finditer(words):
        company = company_at(words, link.end())
        is_payable = company and (_may_be_paid(company) or _is_a_paid_government(words, link, company))
        if company and is_payable and not _NOT_PAID.search(before(words, link.end(), 120)):
            lead = before(words, link.start())
            cues = _CUES.get((link["word"] or "").lower(), [])
            weight = next((weight for cue, weight in cues if cue.search(lead)), 0)
            if link["label"] and (company.has_form or ":" in link[0]):
                weight = 3
            yield _Candidate(company, weight + _own_weight(words, company, weight), bool(_PAST.search(lead)))
    for begin in _BEGINS.finditer(words):
        if (company := company_at(words, begin.end())) and _may_be_paid(company):
            yield _Candidate(company, _own_weight(words, company, 0), False)


def _own_weight(words: str, company: Company, cue: int) -> int:
    acts = bool(_ACTS_AS_PAYEE.match(after(words, company.end)))
    if company.has_form:
        return 3 + acts
    # Where the words around it are in lower case, a capital marks a name.
    stands_out = cue == 2 and len(re.findall(r"\b[a-z]{5,}", before(words, company.start))) >= 2
    stands_out |= cue == 2 and bool(_TERMS_FOLLOW.match(words, company.end))
    return 2 * acts + bool(stands_out or _TRADE.search(company.name))


def _may_be_paid(company: Company) -> bool:
    first = company.name.split()[0].lower()
    if company.has_form:
        return first not in _COMMON or len(company.name.split()) <= 4
    is_number = bool(re.search(r"\d{4}", company.name))
    is_a_body = re.search(r"(?i)universit|association", company.name)
    return first not in _COMMON and not is_number and bool(is_a_body or not _NO_PAYEE.search(company.name))


def _is_a_paid_government(words: str, link: re.Match[str], company: Company) -> bool:
    """One that the title contracts with, for money that does not come in."""
    is_party = link.end() < words.find("\n") and _AGREES_WITH.search(before(words, link.end(), 60))
    return bool(is_party and _A_GOVERNMENT.search(company.name) and "$" in words and not _INCOME.search(words))


def _list_from(words: str, company: Company) -> Iterator[Company]:
    """The company, and those listed after it."""
    while True:
        yield company
        gap = _NEXT.match(words, company.end)
        following = gap and company_at(words, gap.end())
        if not gap or not following or not _may_be_paid(following):
            return
        is_listed = "and" in gap[0].lower() or re.match(r",? and [A-Z]", words[following.end : following.end + 7])
        if not following.has_form and not is_listed:
            return
        company = following
