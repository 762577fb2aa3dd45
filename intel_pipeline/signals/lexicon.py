"""Tells ordinary English words from people's names, and from words that are neither."""

from functools import cache, lru_cache
from importlib import import_module
from importlib.metadata import version
from typing import Literal

from intel_pipeline.cached import cached_json
from intel_pipeline.facts.fingerprints import code_version
from intel_pipeline.governments.places import place_key
from intel_pipeline.signals.language import spacy_model_path
from intel_pipeline.text.organisations import LEGAL_FORMS

WordKind = Literal["given", "surname", "unknown", "word", "never"]

# After a name, these make it a company, a body or a place: "Michael Baker International", "Rosa Parks Library".
ORGANISATION_WORDS = LEGAL_FORMS | frozenset(
    """pllc group holdings partners associates sons enterprises industries international technologies technology tech
    systems solutions services software labs consulting consultants construction contracting engineering
    architects electric controls supply manufacturing communications networks bank insurance foundation
    institute university college school academy elementary hospital medical clinic health center centre library
    museum memorial building courthouse federal national airport station base afb field plaza street avenue ave
    road rd boulevard blvd drive highway parkway bridge dam lake creek river valley beach island county city
    township district regional authority agency department dept office division bureau branch team command board
    commission committee council act award program project fund trust houses homes apartments terminal facility
    portal platform cloud""".split()
)
ROLE_WORDS = frozenset(
    """officer specialist manager director administrator coordinator analyst agent buyer purchaser clerk secretary
    supervisor superintendent engineer planner attorney counsel chief chair chairman chairwoman chairperson
    president treasurer auditor assistant deputy representative liaison lead commissioner mayor councilmember
    councilman councilwoman councillor councilor alderman alderwoman senator governor sheriff technician
    ceo cio cto cfo ciso cor poc""".split()
)
_NEVER_NAMES = (
    ORGANISATION_WORDS
    | ROLE_WORDS
    | frozenset(
        """a an the and or but nor if of to in on at by for from with without via per as is are was were be been has
        have had does not no yes this that these those it its they their them we our us you your his her who whom
        which what when where how why all any each both other than then there into onto upon about after before
        during under over between through until within shall should would could must can cannot please regarding
        mr mrs ms miss mx dr prof hon jr sr ii iii iv esq phd pe cppb cppo pmp attn cc re tel ph ext fax phone
        telephone email mail name title contact contacts primary secondary alternate point address questions
        contract contracts contracting procurement purchasing acquisition solicitation bid bids vendor vendors
        offeror offerors quote quotes subject attachment amendment addendum section note general senior staff
        customer service support help desk helpdesk info information admin unknown unnamed government state
        united states federal public industry business north south east west fort camp new vice member members
        monday tuesday wednesday thursday friday saturday sunday january february march july september october
        november december am pm est edt cst cdt mst mdt pst pdt usa gov mil com org sam far dfars naics psc nsn
        rfp rfq rfi ifb sow pws dla dibbs piee dod gsa nasa usace navy army air force cyber cybersecurity saas
        lt col capt maj sgt ssgt tsgt msgt sra cpt ltc cdr lcdr usaf usn civ ctr""".split()
    )
)
_NAME_LOCALES = "en en_US en_GB en_IE en_IN en_NG en_PK es_MX es_ES pt_BR fr_FR de_DE it_IT".split()
_INFLECTIONS = [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")]


@lru_cache(maxsize=100_000)
def word_kind(word: str) -> WordKind:
    lower = word.lower()
    if lower in _NEVER_NAMES:
        return "never"
    if "-" in word:
        kinds = [word_kind(part) for part in word.split("-")]
        return "word" if "never" in kinds or set(kinds) == {"word"} else "unknown"
    key = place_key(word)
    if key in _names("first_names"):
        return "given"
    if key in _names("last_names"):
        return "surname"
    is_initialism = word.isupper() and key.isascii() and not set(key) & set("aeiouy")
    return "word" if is_initialism or is_dictionary_word(lower) else "unknown"


def is_dictionary_word(word: str) -> bool:
    dictionary = _dictionary()
    stems = (word.removesuffix(ending) + restored for ending, restored in _INFLECTIONS if word.endswith(ending))
    return word in dictionary or any(len(stem) > 2 and stem in dictionary for stem in stems)


@cache
def _dictionary() -> frozenset[str]:
    """WordNet's words, which ship inside spaCy's model. Reading them directly spares importing spaCy."""
    import srsly

    tables = srsly.read_msgpack(spacy_model_path() / "lemmatizer" / "lookups" / "lookups.bin")
    lists = [*tables["lemma_index"].values(), *tables["lemma_exc"].values()]
    return frozenset(word for words in lists for word in words)


@cache
def _names(kind: str) -> frozenset[str]:
    def read() -> list[str]:
        providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in _NAME_LOCALES]
        return [place_key(name) for provider in providers for name in getattr(provider, kind)]

    return frozenset(cached_json(f"{kind}-{version('faker')}-{code_version(__name__)}", read))
