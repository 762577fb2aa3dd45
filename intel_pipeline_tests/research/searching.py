"""A source that searches by keyword, so that a question about a topic has something to collect."""

from intel_pipeline_tests.loopback import register


def register_search(db, site):
    site.always('{"hits": [], "nbHits": 0, "page": 0, "nbPages": 0}')
    register(db, "forum", "hacker_news", site.url, side="news")
