"""Invented price lists, in invented markup and wording."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.vendors.changes.plans import price_list
from intel_pipeline.vendors.changes.prices import price_changes
from intel_pipeline.vendors.changes.rates import rates_in
from intel_pipeline.vendors.changes.snapshot import statements

PERIODS = {
    "month": ["/mo", "/ month", "per month", "a month", "monthly", "/month, billed annually"],
    "year": ["/yr", "per year", "a year", "annually", "per annum", "billed yearly"],
}
PRICES = [
    "${n:,} {per}",
    "USD {n} {per}",
    "Only ${n}.00 {per} (save 10%)",
    "Save $20: now ${n} {per}",
    "<del>$9,999</del> ${n} {per}",
    "<div>$</div><div>{n:,}</div><div>{per}</div>",
    "<div>${n}</div><div>{per}</div>",
    '<span class="sign">$</span><span class="sum">{n}</span><sup>00</sup> <small>{per}</small>',
    "${n}<br>{per}",
]
LAYOUTS = [
    ("{}", "<div><h2>{plan}</h2><div>{price}</div><ul><li>Monthly reports</li></ul><p>Contact sales</p></div>"),
    ("{}", '<div class="subscribe-card"><h3>{plan}</h3><div>{price}</div><button>Subscribe</button></div>'),
    ("{}", "<div><div>Most popular</div><div><b>{plan}</b></div><div>{price}</div><div>Email support</div></div>"),
    ("{}", "<section><div>{price}</div><h3>{plan} plan</h3></section>"),
    ("{}", "<h2>{plan}</h2><p>All that a small team needs.</p><div>{price}</div>"),
    ("<ul>{}</ul>", "<li>{plan}: {price}</li>"),
    ("<dl>{}</dl>", "<dt>{plan}</dt><dd>{price}</dd>"),
    ("<table><tr><th>Plan</th><th>Price</th></tr>{}</table>", "<tr><td>{plan}</td><td>{price}</td></tr>"),
]
BANNERS = [
    "",
    '<img alt="Star">',
    '<div class="banner">Offer: $5 a month until Friday</div>',
    "<p>Towns saved $40,000 a year.</p>",
]

rates = st.tuples(st.integers(21, 9000), st.sampled_from(list(PERIODS)))
plan_lists = st.dictionaries(st.sampled_from(["Starter", "Town", "County Plus", "Enterprise"]), rates, min_size=1)


@st.composite
def pages(draw, plans):
    (outer, card), price = draw(st.sampled_from(LAYOUTS)), draw(st.sampled_from(PRICES))
    cards = (
        card.format(plan=plan, price=price.format(n=amount, per=draw(st.sampled_from(PERIODS[period]))))
        for plan, (amount, period) in draw(st.permutations(list(plans.items())))
    )
    return draw(st.sampled_from(BANNERS)) + outer.format("".join(cards))


def moves(before, after):
    lists = (
        price_list(statements(parse_page(f"<main><h1>Pricing</h1>{page}</main>", "https://a.example/")), "pricing")
        for page in (before, after)
    )
    return list(price_changes(*lists))


@given(plan_lists, st.data())
def test_other_markup_wording_and_order_are_no_move(plans, data):
    assert moves(data.draw(pages(plans)), data.draw(pages(plans))) == []


@given(plan_lists, st.data())
def test_another_amount_or_period_is_one_move_of_that_plan_through_a_redesign(plans, data):
    plan = data.draw(st.sampled_from(list(plans)))
    amount, period = plans[plan]
    new = data.draw(st.sampled_from([(amount + 1, period), (amount, "year" if period == "month" else "month")]))
    (move,) = moves(data.draw(pages(plans)), data.draw(pages(plans | {plan: new})))
    read = [(rate.amount, rate.period) for text in (move.before, move.after) for rate in rates_in(text)]
    assert (move.subject, read) == (plan, [plans[plan], new])


@given(st.text("$€%/019,. -–:kmo", max_size=30) | st.text(max_size=30))
@example("$1.2.3 and 1,,2 €")
def test_any_text_is_read_without_an_error(text):
    assert all(rate.written for rate in rates_in(text))


def card(price, plan="Town", style=""):
    return f'<div class="{style}"><h2>{plan}</h2><div>{price}</div></div>'


def columns(label, *prices):
    cells = "".join(f"<td>{price}</td>" for price in prices)
    return f"<table><tr><td></td><th>Town</th><th>County</th></tr><tr><td>{label}</td>{cells}</tr></table>"


@pytest.mark.parametrize(
    ("before", "after", "plans"),
    [
        (card("$49 per month"), card("$49 per user per month"), ["Town"]),
        (card("$49 per month"), card("49 € per month"), ["Town"]),
        (card("$49<sup>95</sup>/mo"), card("$49<sup>99</sup>/mo"), ["Town"]),
        (card("$0.005 per page"), card("$0.008 per page"), ["Town"]),
        (card("2.5% + $0.30 per payment"), card("2.9% + $0.30 per payment"), ["Town"]),
        (card("$49/mo or $490/yr"), card("$49/mo or $520/yr"), ["Town"]),
        (card("Free"), card("$9/mo"), ["Town"]),
        (card("$49/mo", style="subscribe"), card("Contact sales", style="subscribe"), ["Town"]),
        (card("$49/mo", style="promo-card"), card("$59/mo", style="promo-card"), ["Town"]),
        (card("$49/mo") + card("$99/mo", "City"), card("$99/mo") + card("$49/mo", "City"), ["Town", "City"]),
        (columns("Per month", "$49", "$99"), columns("Per month", "$49", "$109"), ["County"]),
        (columns("Per month", "$49", "$99"), columns("Per year", "$49", "$99"), ["Town", "County"]),
        (card("$49") + "<p>All prices are per year.</p>", card("$49") + "<p>All prices are per month.</p>", ["Town"]),
        (
            "<p>The Town plan costs $49, billed monthly.</p>",
            "<p>The Town plan costs $59, billed monthly.</p>",
            ["Town"],
        ),
        (columns("Per month", "$49", "$99"), card("$49/mo") + card("$99/mo", "County"), []),
        (card("$49/mo"), card("$49/mo", "Village"), []),
        (card("$50/mo"), card("$50/mo ($600 a year)"), []),
        (card("$49/mo, save 10%"), card("$49/mo, save 15% or $100 off"), []),
        (card("$12k a year"), card("$12,000<sup>1</sup> a year"), []),
        (card("$49/seat/mo"), card("$49 per user, per month"), []),
        (card("Free"), card("$0 a month"), []),
        (card("Contact sales"), card("Get a quote"), []),
    ],
)
def test_which_plans_moved(before, after, plans):
    assert [move.subject for move in moves(before, after)] == plans
