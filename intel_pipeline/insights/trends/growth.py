"""How much each stream as a whole has grown. A burst in a few topics, or one buyer's flood, is not its growth."""

import numpy as np

from intel_pipeline.insights.trends.history import NO_BUYER, History

# A stream has grown as far as three in five of its parts have. A part that should give this many has a full vote.
SHARE_LEFT_BEHIND = 0.4
FULL_VOTE_SIGNALS = 10
BURST_DEVIATIONS = 3.5  # Two standard deviations, where the variance is three times the mean.
# Trimming bursts always lowers growth a little, which in a year-end rush invents trends. A smaller gap is that bias.
CROWDED_RATIO = 1.25
FLOOD_SIGNALS = 10
FLOOD_RATIO = 3


def stream_growth(
    history: History, past: slice, time_ratio: np.ndarray, recent: np.ndarray, before: np.ndarray
) -> np.ndarray:
    """Topic x stream: the growth of all but the topic's own signals, which are `recent` and `before`."""
    others_now = history.volume[:, past.stop :].sum(axis=1) - recent
    others_usual = (history.volume[:, past].sum(axis=1) - before) * time_ratio
    whole, trimmed = _ratio(others_now, others_usual), _growth_without_bursts(history, past, time_ratio)
    return np.where(whole > CROWDED_RATIO * trimmed, trimmed, whole)


def _ratio(now: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Near 1 where the counts are too small to tell."""
    return (now + 2) / (usual + 2)


def _growth_without_bursts(history: History, past: slice, time_ratio: np.ndarray) -> np.ndarray:
    """Topic x stream: the growth of the stream's other parts, which are its categories and its other notices."""
    categories = np.flatnonzero([topic.kind == "category" for topic in history.topics])
    now, before = _category_counts(history, categories, past, time_ratio)
    now = np.vstack([now, history.uncategorised[:, past.stop :].sum(axis=1)])
    usual = np.vstack([before, history.uncategorised[:, past].sum(axis=1)]) * time_ratio

    # Judged x part x stream. Each category is judged without itself; the last row, for keywords, keeps every part.
    is_other = ~np.eye(len(categories) + 1, dtype=bool)[:, :, None]
    is_other[-1] = True
    common = _common_growth(now, usual, is_other)[:, None, :]
    # A rush in everything lifts the parts unevenly: where most double, one may double again and be no burst.
    highest = usual * common**2
    is_burst = now > highest + BURST_DEVIATIONS * np.sqrt(highest + 1)
    calm = np.where(is_burst, usual * common, now)
    growth = _ratio((calm * is_other).sum(axis=1), (usual * is_other).sum(axis=1))
    rows = np.full(len(history.topics), len(categories))
    rows[categories] = np.arange(len(categories))
    return growth[rows]


def _common_growth(now: np.ndarray, usual: np.ndarray, is_other: np.ndarray) -> np.ndarray:
    """Judged x stream: a low weighted quantile of the parts' growth, and at least 1."""
    # Leaning high, or the many parts that are empty by chance would hide a rush in a small stream.
    growth = (now + np.sqrt(now) + 1) / np.maximum(usual, 1e-9)
    order = growth.argsort(axis=0)
    votes = np.take_along_axis(np.minimum(usual, FULL_VOTE_SIGNALS) * is_other, order[None], axis=1).cumsum(axis=1)
    rank = (votes >= SHARE_LEFT_BEHIND * votes[:, -1:]).argmax(axis=1)
    return np.maximum(np.take_along_axis(np.sort(growth, axis=0), rank, axis=0), 1)


def _category_counts(
    history: History, categories: np.ndarray, past: slice, time_ratio: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Category x stream, in the window and in the baseline. A buyer who floods the window counts as it usually does."""
    wanted = (history.mentions[:, 0] >= past.start) & np.isin(history.mentions[:, 3], categories)
    day, stream, buyer, topic = history.mentions.compress(wanted, axis=0).T
    shape = len(categories), len(history.streams)
    # A cell is a category in a stream, and a pair is a buyer in a cell. `own` arrays have one entry a pair.
    cell = np.searchsorted(categories, topic) * shape[1] + stream
    _, first, pair = np.unique((buyer - NO_BUYER) * shape[0] * shape[1] + cell, return_index=True, return_inverse=True)
    own_now, own_before = (np.bincount(pair, weights=period) for period in (day >= past.stop, day < past.stop))
    cell, own_usual = cell[first], own_before * time_ratio[stream[first]]

    def total(counts: np.ndarray) -> np.ndarray:
        return np.bincount(cell, weights=counts, minlength=shape[0] * shape[1])

    before = total(own_before)
    # On a city's own portal the one buyer is the stream, and its rush is the stream's.
    is_one_of_many = (buyer[first] != NO_BUYER) & (own_before <= before[cell] / 2)
    others_growth = _ratio(total(own_now)[cell] - own_now, before[cell] * time_ratio[stream[first]] - own_usual)
    in_step = own_usual * np.maximum(others_growth, 1)
    floods = is_one_of_many & (own_now >= FLOOD_SIGNALS + FLOOD_RATIO * in_step)
    return total(np.where(floods, in_step, own_now)).reshape(shape), before.reshape(shape)
