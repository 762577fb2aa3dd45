"""The seven reads, by the API and by a real MCP client on both transports."""

import json
import os
import sys

import anyio
import httpx2
import requests
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from sqlalchemy import func, select

from intel_pipeline.store.tables.access import change_log
from intel_pipeline_tests.web.places.conftest import SECRET

CALLS = {
    "search": {"query": "permitting software"},
    "ask": {"question": "Who holds permitting software in Alder Falls, OR?"},
    "buyer": {"name": "alder falls"},
    "vendor": {"name": "tyler technologies inc"},
    "contracts": {"buyer": "Salem, Oregon"},
    "pursuit": {"buyer": "salem nh", "about": "permitting"},
    "leads": {"startup": "swiftpermit", "limit": 2},
}


async def call_each(client):
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == list(CALLS)
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert tools[0].input_schema["required"] == ["query"]
    results = {name: await client.call_tool(name, arguments) for name, arguments in CALLS.items()}
    assert not [result.content for result in results.values() if result.is_error]
    assert all(json.loads(result.content[0].text) == result.structured_content for result in results.values())
    return {name: result.structured_content for name, result in results.items()}


def over_http(console, token, talk, **options):
    async def run():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
            Client(streamable_http_client(f"{console.url}/mcp", http_client=http), **options) as client,
        ):
            return await talk(client)

    return anyio.run(run)


def test_the_api_and_mcp_give_the_same_cited_pages(db, held, console):
    def get(read, **arguments):
        return console.call("GET", f"/api/v1/{read}", "viewer", params=arguments)

    told = over_http(console, console.tokens["viewer"], call_each)
    for name, arguments in CALLS.items():
        assert {key: value for key, value in get(name, **arguments).json().items() if key != "next"} == told[name]
    assert told["search"]["total"] == 6
    assert "Tyler" in told["ask"]["text"]
    assert told["ask"]["citations"][0]["url"].startswith("https://bids.example.org/")
    assert (told["buyer"]["buyer"]["id"], told["buyer"]["signals"]["total"]) == ("city-of-alder-falls", 2)
    assert (told["vendor"]["total"], told["vendor"]["vendor"]["id"]) == (2, "tyler-technologies")
    (contract,) = told["contracts"]["items"]
    assert (contract["buyer_name"], contract["amount_usd"]) == ("City of Salem", 90_000)
    assert [one["url"] for one in contract["citations"]] == [f"https://bids.example.org/{contract['signal_ids'][0]}"]
    assert (told["pursuit"]["pursuit"]["incumbent"], told["pursuit"]["total"]) == ("Lark Civic", 1)
    assert (told["leads"]["total"], told["leads"]["next_offset"]) == (6, 2)
    assert "/signals/" in told["leads"]["items"][0]["citations"][0]["url"]

    first = get("search", query="permitting software", limit=4).json()
    last = console.call("GET", first["next"].removeprefix(console.url)).json()
    assert (len({one["id"] for one in first["items"] + last["items"]}), last["next"]) == (6, None)
    for name, meant in (("alder falls police", "city-of-alder-falls"), ("Salem Fire Department, OR", "city-of-salem")):
        assert get("buyer", name=name).json()["buyer"]["id"] == meant
    for status, words, reply in (
        (400, "City of Salem, OR (city-of-salem)", get("buyer", name="Salem")),
        (404, "no record", get("buyer", name="Salem, MA")),
        (400, "City of Salem, OR (city-of-salem)", get("buyer", name="Salem police")),
        (404, "no record", get("buyer", name="Alder Falls Housing Authority")),
        (404, "Like it: City of Winston-Salem", get("buyer", name="Winston")),
        (404, "Like it: City of Alder Falls", get("buyer", name="Aldar Falls")),
        (400, "Lark Civic", get("vendor", name="lark")),
        (404, "no pursuit", get("pursuit", buyer="Salem, OR", about="body cameras")),
        (400, "Give words", get("search", query=" ")),
        (422, "is not a state", get("search", query="permits", state="Narnia")),
        (422, "limit", get("search", query="permits", limit=501)),
        (422, "300", get("search", query="x" * 301)),
    ):
        assert (reply.status_code, words in reply.json()["detail"]) == (status, True), reply.text

    assert requests.post(f"{console.url}/mcp", json={}).status_code == 401
    browser = requests.Session()
    browser.get(console.link_for("bo", "admin"))
    assert browser.post(f"{console.url}/mcp", json={}).status_code == 401
    with db.connect() as conn:
        assert not conn.scalar(select(func.count()).where(change_log.c.action.contains("mcp")))


def test_a_founder_gets_public_records_and_their_own_leads(held, console):
    async def pry(client):
        told = await call_each(client)
        assert (await client.call_tool("leads", {})).structured_content["startup"]["name"] == "Swiftpermit"
        for read, argument, hidden in (
            ("leads", "startup", "Quietrival"),
            ("vendor", "name", "Quietrival"),
            ("buyer", "name", "Hush"),
        ):
            known, unknown = [await client.call_tool(read, {argument: name}) for name in (hidden, "Nonesuch")]
            assert known.is_error
            assert known.content[0].text.replace(hidden, "Nonesuch") == unknown.content[0].text
        asked = await client.call_tool("ask", {"question": "Who should Quietrival call?"})
        assert "quietrival-0" not in str(asked) and "takes bids" not in str(asked)
        return told

    told = over_http(console, held.founder_token, pry, mode="legacy")
    assert (told["search"]["total"], told["buyer"]["signals"]["total"]) == (4, 1)
    assert set(told["vendor"]["vendor"]) == {"id", "name"}
    console.tokens["founder"] = held.founder_token
    by_api = [console.call("GET", f"/api/v1/{name}", "founder", params=given) for name, given in CALLS.items()]
    assert {reply.status_code for reply in by_api} == {200}
    assert SECRET not in str(told) + "".join(reply.text for reply in by_api)


def test_intel_mcp_speaks_only_the_protocol_on_standard_output(held):
    arguments = ["-m", "intel_pipeline.cli", "mcp", "--user", "flo"]
    strays = []

    async def note(message):
        strays.append(message)

    async def run():
        command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(command, message_handler=note) as client:
            refused = await client.call_tool("contracts", {"state": "Narnia"})
            assert refused.is_error and "is not a state" in refused.content[0].text
            return await call_each(client)

    told = anyio.run(run)
    assert (told["search"]["total"], told["leads"]["total"], strays) == (4, 6, [])
