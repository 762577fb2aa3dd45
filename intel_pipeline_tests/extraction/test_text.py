import pytest

from intel_pipeline.extraction.text import to_plain_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Permit&nbsp;software</p><nav>Home</nav><p>Two</p>", "Permit software\nTwo"),
        (r"{\rtf1\ansi Permit {\b software}}", "Permit software"),
        ("ﬁnancial ＥＲＰ Munis™", "financial ERP Munis"),
        ("1½ inch pipe, 10² m³", "1½ inch pipe, 10² m³"),
        ("\x1b[32mPermit software\x1b[0m", "Permit software"),
        ("a < b, <ada@example.org>", "a < b, <ada@example.org>"),
    ],
)
def test_markup_becomes_the_words_that_a_reader_sees(markup, text):
    assert to_plain_text(markup) == text
