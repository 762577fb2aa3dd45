"""Loopback servers that speak OpenAI's and Gemini's protocols to the real SDKs.

openai_server.answer({"category": "elections"})
openai_server.answer(lambda request: {"echo": data_of(request)})   # a str is sent as it is
openai_server.fail(500)
openai_server.refuses = True
openai_server.requests                                             # the JSON bodies received
"""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

OPENAI_KEY = "sk-invented-0123456789abcdef"
GEMINI_KEY = "AIza-invented-0123456789abcdef"

THOUGHT_TOKENS = 700
# The reasoning levels that each model takes. Left to itself, it takes the first.
LEVELS = {
    "gpt-4.1-mini": [None],
    "gpt-6-luna": ["medium", "none", "low", "high"],
    "gpt-6-sol": ["medium", "none", "low", "high"],
    "gpt-6-astra": ["medium", "low", "high"],
    "gemini-3.5-flash-lite": ["minimal", "low", "medium", "high"],
    "gemini-3.7-flash": ["medium", "low", "high"],
    "gemini-3.8-flash": ["medium", "low", "high"],
}


def schemas_in(schema):
    yield schema
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in [*named, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        yield from schemas_in(part)


def data_of(request):
    """The fenced data of an OpenAI request: a dict if it was one, else the text."""
    text = request["messages"][-1]["content"].partition("\n")[2].rpartition("\n")[0]
    try:
        return json.loads(text)
    except ValueError:
        return text


def schema_name(request):
    """The name of the class that an OpenAI request asks for, to tell several callers apart."""
    return request["response_format"]["json_schema"]["name"]


class ModelServer:
    def __init__(self):
        self.url = None
        self.requests = []
        self.headers = []
        self.usage = (100, 20)  # Input and output tokens; None leaves usage out.
        self.refuses = False
        self.cut_off = False
        self.closing = threading.Event()
        self._answer = {}
        self._failure = None
        self._failures_left = 0

    def answer(self, answer):
        self._answer = answer
        self._failures_left = 0

    def fail(self, status, body=None, headers=None, times=float("inf")):
        body = body or {"error": {"code": status, "message": "An invented failure."}}
        self._failure = (status, body, headers or {})
        self._failures_left = times

    def hang(self):
        self.answer(lambda request: self.closing.wait())

    def respond(self, path, request):
        if not re.fullmatch(self.path, path):
            return 404, {"error": {"code": 404, "message": "No such path."}}, {}
        model, level, cap = self.terms(path, request)
        levels = LEVELS.get(model, [level])
        fault = f"Unsupported reasoning level {level}." if level and level not in levels else self.fault_in(request)
        if fault:
            return 400, {"error": {"code": 400, "message": fault}}, {}
        thoughts = THOUGHT_TOKENS if (level or levels[0]) in ("low", "medium", "high") else 0
        self.cut_off = thoughts + (self.usage or (0, 0))[1] > cap
        if self._failures_left > 0:
            self._failures_left -= 1
            return self._failure
        answer = self._answer(request) if callable(self._answer) else self._answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        return 200, self.reply(request, text[: len(text) // 2] if self.cut_off else text), {}


class OpenAIServer(ModelServer):
    path = "/v1/chat/completions"

    def terms(self, path, request):
        cap = request.get("max_completion_tokens") or request["max_tokens"]
        return request["model"], request.get("reasoning_effort"), cap

    def fault_in(self, request):
        asked = request["response_format"]["json_schema"]
        if "max_tokens" in request and request["model"].startswith(("gpt-5", "gpt-6")):
            return "Unsupported parameter: max_tokens."
        if not re.fullmatch(r"[\w-]{1,64}", asked["name"], re.ASCII) or asked["schema"].get("type") != "object":
            return "Invalid response_format."
        for part in schemas_in(asked["schema"]):
            is_closed = part.get("additionalProperties") is False
            is_whole = set(part.get("required", [])) == set(part.get("properties", {}))
            if part.get("type") == "object" and not (is_closed and is_whole):
                return "Invalid schema: an object must require all its properties and allow no others."
        return None

    def reply(self, request, text):
        said = {"content": None, "refusal": "I cannot help with that."} if self.refuses else {"content": text}
        finish = "length" if self.cut_off else "stop"
        choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", **said}}
        reply = {"id": "c1", "object": "chat.completion", "created": 0, "model": request["model"], "choices": [choice]}
        if self.usage:
            read, written = self.usage
            reply["usage"] = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return reply


class GeminiServer(ModelServer):
    path = "/v1(beta)?/models/[^/]+:generateContent"
    thought_tokens = 0

    def terms(self, path, request):
        config = request["generationConfig"]
        thinking = config.get("thinkingConfig", {})
        level = thinking.get("thinkingLevel") or thinking.get("thinking_level")
        return re.split("[/:]", path)[-2], level and level.lower(), config["maxOutputTokens"]

    def fault_in(self, request):
        keywords = {key for part in schemas_in(request["generationConfig"]["responseJsonSchema"]) for key in part}
        unknown = keywords & {"minLength", "maxLength", "pattern", "const", "default"}
        return f"Unsupported in a schema: {sorted(unknown)}." if unknown else None

    def reply(self, request, text):
        finish = "MAX_TOKENS" if self.cut_off else "STOP"
        reply = {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": finish}]}
        if self.refuses:
            reply = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        if self.usage:
            reply["usageMetadata"] = {
                "promptTokenCount": self.usage[0],
                "candidatesTokenCount": self.usage[1],
                "thoughtsTokenCount": self.thought_tokens,
            }
        return reply


@contextmanager
def serving(model_server):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            model_server.requests.append(request)
            model_server.headers.append(self.headers)
            status, body, headers = model_server.respond(self.path, request)
            if model_server.closing.is_set():
                return
            content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        model_server.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield model_server
        finally:
            model_server.closing.set()
            server.shutdown()


@pytest.fixture
def openai_server(monkeypatch):
    with serving(OpenAIServer()) as server:
        monkeypatch.setenv("INTEL_OPENAI_API_KEY", OPENAI_KEY)
        monkeypatch.setenv("INTEL_OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("INTEL_LLM_REQUESTS_PER_MINUTE", "600000")
        yield server


@pytest.fixture
def gemini_server(monkeypatch):
    with serving(GeminiServer()) as server:
        monkeypatch.setenv("INTEL_GEMINI_API_KEY", GEMINI_KEY)
        monkeypatch.setenv("INTEL_GEMINI_BASE_URL", server.url)
        monkeypatch.setenv("INTEL_LLM_REQUESTS_PER_MINUTE", "600000")
        yield server
