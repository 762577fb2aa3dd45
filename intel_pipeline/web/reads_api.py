"""The seven reads over HTTP: as routes of the API, and as MCP tools at /mcp."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request
from fastapi.encoders import jsonable_encoder
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from mcp.server.transport_security import TransportSecuritySettings

from intel_pipeline.reads.serving import READS, Read, offered
from intel_pipeline.tools import tool_server
from intel_pipeline.web.access import Db, User, database, open_to_founders


def add_reads(router: APIRouter) -> None:
    for read in READS:
        router.add_api_route(f"/{read.__name__}", open_to_founders(_endpoint(read)))


def tools_endpoint() -> StreamableHTTPASGIApp:
    """It keeps no sessions, so the gate checks the token of every call. Its `session_manager` must be running."""
    server = tool_server(lambda request: (database(request), request.state.caller.reader))
    # The SDK's check of the Host header protects servers that ask for no token, and would refuse any proxy's name.
    any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(stateless_http=True, json_response=True, transport_security=any_host)
    return open_to_founders(StreamableHTTPASGIApp(server.session_manager))


def _endpoint(read: Read) -> Callable[..., Any]:
    def call(request: Request, db: Db, user: User, **arguments: Any) -> dict[str, Any]:
        result = read(db, user.reader, **arguments)
        if "next_offset" in result:
            offset = result["next_offset"]
            result["next"] = offset and str(request.url.include_query_params(offset=offset))
        return jsonable_encoder(result)  # Amounts are then numbers, as they are over MCP.

    return offered(read, call)
