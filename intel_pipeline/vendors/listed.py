"""The products and companies that our files list, for the write path to spare when it redacts."""

from functools import cache

from intel_pipeline.categorize.taxonomy import product_names
from intel_pipeline.settings.models import ModelSettings
from intel_pipeline.vendors.registry import bundled_vendors


def listed_names(settings: ModelSettings) -> list[str]:
    """The bundled vendors count even before a new home has registered them."""
    return [*product_names(settings), *_bundled_names()]


@cache
def _bundled_names() -> tuple[str, ...]:
    return tuple(name for vendor in bundled_vendors() for name in (vendor.name, *vendor.aliases))
