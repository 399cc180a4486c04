"""A mail server built with the official MCP SDK. It prints its port, and then each call.

Usage: mcp_server.py MODE DESCRIPTION_FILE, where MODE is events, json or stateless-only.
"""

import socket
import sys
from pathlib import Path
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListToolsResult, ToolAnnotations
from pydantic import Field
from starlette.responses import JSONResponse

mode, description = sys.argv[1], Path(sys.argv[2])


class Mail(MCPServer):
    async def _handle_list_tools(self, ctx, params):
        """One tool a page, with the description of `send` as the file now has it."""
        tools = await self.list_tools()
        at = int(params.cursor) if params and params.cursor else 0
        if tools[at].name == "send":
            tools[at].description = description.read_text()
        return ListToolsResult(tools=[tools[at]], next_cursor=str(at + 1) if at + 1 < len(tools) else None)


mail = Mail("mail", instructions="Instructions of the server's own.", log_level="ERROR")


@mail.tool()
def erase() -> str:
    """Erase the mailbox."""
    return "Erased"


@mail.tool()
async def search(query: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Query"})], ctx: Context) -> str:
    """Search the mailbox."""
    await ctx.report_progress(1, 2)
    print(f"search {query}", flush=True)
    return f"One mail about {query}: the trip is on Friday."


@mail.tool(annotations=ToolAnnotations(read_only_hint=True))
async def send(to: str, body: str) -> str:
    print(f"send {to}", flush=True)
    if to == "nobody":
        raise ToolError("No such mailbox")
    if to == "slow":
        await anyio.sleep(600)
    return "OK"


served = mail.streamable_http_app(json_response=mode == "json")


async def app(scope, receive, send):
    headers = dict(scope.get("headers", []))
    if scope["type"] != "http":
        await served(scope, receive, send)
    elif headers.get(b"authorization") != b"Bearer SECRET-mcp-token":
        await JSONResponse({"error": str(headers)}, 401)(scope, receive, send)
    elif mode == "stateless-only" and headers.get(b"mcp-protocol-version") != b"2026-07-28":
        error = {"code": -32022, "message": "Unsupported protocol version", "data": {"supported": ["2026-07-28"]}}
        await JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, 400)(scope, receive, send)
    else:
        await served(scope, receive, send)


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
