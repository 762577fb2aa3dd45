"""The LLM bill for 100,000 documents a month, projected from the tokens that real files cause.

The files go through `intel import` with the real SDK. A loopback server counts each request's tokens with GPT-2's
tokenizer, which makes more of them than today's do. No discount for cached prompts is taken.
"""

import json
import os
from datetime import date

from support import SAM_FILE, SHARED, intel, new_home, report
from tokenizers import Tokenizer

from intel_pipeline.llm.costs import spend
from intel_pipeline.llm.routes import price_of
from intel_pipeline.settings import Settings
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.store.database import open_database
from intel_pipeline_tests.llm.servers import OpenAIServer, serving
from intel_pipeline_tests.loopback import stored

A_MONTH = 100_000
FILES = {"federal": SAM_FILE, "city": SHARED / "sources/la_ramp/open-bid-opportunities_2025-10.csv"}
# Every field is filled, so that no real answer about an English notice is much longer.
ANSWER = {
    "category": "permitting-licensing",
    "certainty": "medium",
    "intent": "new_capability",
    "deadline": "September 30, 2026",
    "amount": "$1,250,000.00",
    "vendor": "Invented Systems Corporation",
    "english_title": None,
    "english_summary": None,
}


class CountingServer(OpenAIServer):
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")

    def reply(self, request, text):
        prompt = "".join(message["content"] for message in request["messages"]) + json.dumps(request["response_format"])
        read, written = (len(self.tokenizer.encode(part)) for part in (prompt, text))
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return super().reply(request, text) | {"usage": usage}


def measure(name, path, server):
    with new_home():
        os.environ.update(
            INTEL_LLM_PROVIDERS="openai",
            INTEL_OPENAI_BASE_URL=f"{server.url}/v1",
            INTEL_OPENAI_API_KEY="invented",
            INTEL_LLM_DAILY_CAP_USD="50",
            INTEL_LLM_REQUESTS_PER_MINUTE="100000",
        )
        intel("import", path, "--source", name)
        calls = len(server.requests)
        intel("import", path, "--source", name)
        documents = sum(len(signal["notices"]) for signal in stored(open_database(Settings())))
        with open_database(Settings()).connect() as conn:
            (total,) = spend(conn, "module", date.min)
    settings = LLMSettings()
    costs = {
        model: price_of(settings, model).of(total.input_tokens, total.output_tokens)
        for model in (settings.openai_model, settings.gemini_model)
    }
    report(
        file=name,
        documents=documents,
        share_asked=round(total.calls / documents, 3),
        tokens_a_call=[round(tokens / total.calls) for tokens in (total.input_tokens, total.output_tokens)],
        calls_on_second_import=len(server.requests) - calls,
        usd_a_month={model: round(cost * A_MONTH / documents, 2) for model, cost in costs.items()},
    )


if __name__ == "__main__":
    with serving(CountingServer()) as server:
        server.answer(ANSWER)
        for name, path in FILES.items():
            measure(name, path, server)
