"""A name, a description and search terms for a topic: from the LLM, else from its key phrases."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import Engine

from intel_pipeline.categorize.lexicon import word_lists
from intel_pipeline.learning.guards import is_personal_name
from intel_pipeline.learning.mentions import contains, overlap, plain, signals_by_buyer
from intel_pipeline.learning.topics import Topic
from intel_pipeline.llm.gateway import ask
from intel_pipeline.text.wording import capitalised

TERMS = 6
TITLES_SHOWN = 15
INSTRUCTIONS = (
    "These titles of government notices share a subject that fits none of the listed categories of government "
    "technology. Name a new category for it in two to four plain words, with no vendor or place, and describe in "
    "one sentence what governments buy in it."
)


class CategoryName(BaseModel):
    name: str = Field(pattern=r"[A-Za-z]", max_length=60)
    description: str = Field(min_length=1, max_length=300)


def terms_of(topic: Topic) -> list[str]:
    """Distinct phrases that several buyers use. A phrase goes before a single word that is no more common."""
    texts = {mention: plain(" | ".join([mention.title, *mention.keywords])) for mention in topic.mentions}
    buyers = {
        phrase: len(signals_by_buyer(mention for mention, text in texts.items() if contains(text, plain(phrase))))
        for phrase in topic.phrases
    }
    terms: list[str] = []
    for phrase in sorted(topic.phrases, key=lambda phrase: -buyers[phrase] * _telling(phrase)):
        if buyers[phrase] > 1 and not any(overlap(phrase, term) for term in terms) and not is_personal_name(phrase):
            terms.append(phrase)
    return terms[:TERMS]


def name_topic(db: Engine, topic: Topic, terms: Sequence[str], categories: Sequence[str]) -> CategoryName:
    titles = [mention.title[:160] for mention in topic.mentions[:TITLES_SHOWN]]
    data = {"titles": titles, "key_phrases": list(terms), "categories": list(categories)}
    if named := ask(db, CategoryName, INSTRUCTIONS, data, module="learning", max_output_tokens=150):
        return CategoryName(name=" ".join(named.name.split()), description=" ".join(named.description.split()))
    name = terms[0] if " " in terms[0] else " and ".join(terms[:2])
    return CategoryName.model_construct(name=capitalised(name), description=", ".join(terms))


def _telling(phrase: str) -> float:
    words = plain(phrase).split()
    if len(words) == 1:
        return 1
    return 1.2 if any(word in word_lists()["generic"] for word in words) else 1.6
