"""An MCP server on the official Python SDK, with made-up tools.

Usage: server.py stdio, or server.py PORT. The second serves streamable HTTP at
/mcp and legacy SSE at /sse on loopback, and prints the port once it listens.
"""

import base64
import socket
import sys
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, Elicit, Image, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPj/HwADBwIAMCbHYQAAAABJRU5ErkJggg=="

server = MCPServer("weather", log_level="ERROR")
cancelled = anyio.Event()


class Place(BaseModel):
    city: str = "Oslo"


class Forecast(BaseModel):
    city: str
    celsius: float


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def forecast(places: list[Place]) -> list[Forecast]:
    """The weather at each place."""
    return [Forecast(city=place.city, celsius=4.5) for place in places]


@server.tool()
def radar() -> Image:
    return Image(data=base64.b64decode(ONE_PIXEL), format="png")


@server.tool()
def fail() -> Forecast:
    raise ToolError("the station is closed")


def ask_place() -> Elicit[Place]:
    return Elicit("Which city?", Place)


@server.tool()
def ask(place: Annotated[Place, Resolve(ask_place)]) -> str:
    return place.city


@server.tool()
async def work(ctx: Context) -> None:
    try:
        for step in range(3):
            await ctx.report_progress(step + 1, 3, "working")
        await anyio.sleep_forever()
    finally:
        cancelled.set()


@server.tool(name="await-cancellation")
async def await_cancellation() -> str:
    await cancelled.wait()
    return "cancelled"


if sys.argv[1] == "stdio":
    server.run()
else:
    app = server.streamable_http_app()
    app.router.routes.extend(server.sse_app().routes)
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    print("listening on port", listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])
