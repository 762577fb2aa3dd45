"""The local models and the taxonomy."""

from pydantic import Field

from intel_pipeline.settings.base import EnvironmentSettings
from intel_pipeline.settings.core import AbsolutePath

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_KEYWORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class ModelSettings(EnvironmentSettings):
    """Models and categories."""

    embedding_model: str = Field(
        DEFAULT_EMBEDDING_MODEL,
        description="A sentence-transformers model, by hub name or folder. The default is MiniLM in int8 ONNX.",
    )
    keyword_model: str = Field(
        DEFAULT_KEYWORD_MODEL,
        description="The sentence-transformers model with which KeyBERT ranks phrases, by hub name or folder.",
    )
    taxonomy_file: AbsolutePath | None = Field(None, description="A YAML file of categories, in place of the 24.")
    review_signals_per_week: int = Field(30, ge=0, description="Most doubtful signals put before a person each week.")
