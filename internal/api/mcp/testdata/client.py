"""Uses toolsets with the official Python client, and prints what it has seen of each, as JSON.

Its argument has a token and the connections to make, as JSON. clients_test.go has the tools.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def as_json(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def progress(client):
    reports = []

    async def on_progress(done, total, message):
        reports.append(f"{done:g}/{total:g} {message}")
        await client.call_tool("release")

    await client.call_tool("count", progress_callback=on_progress)
    return reports


async def cancel(client):
    async def on_progress(*_):
        call.cancel()

    call = asyncio.create_task(client.call_tool("watch", progress_callback=on_progress))
    await asyncio.wait([call])
    return as_json(await client.call_tool("await_cancellation"))


async def time_out_and_repeat(client, seen):
    try:
        await client.call_tool("ship", read_timeout_seconds=1)
    except MCPError as error:
        seen["timeout"] = str(error)
    await client.call_tool("release")
    seen["repeat"] = as_json(await client.call_tool("ship"))


async def change(client, noticed):
    if client.protocol_version < "2026-07-28":
        await client.call_tool("grow")
        await noticed.wait()
    else:
        async with client.listen(tools_list_changed=True) as changes:
            await client.call_tool("grow")
            await anext(changes)
    return [tool.name for tool in (await client.list_tools()).tools]


async def use(connection, http):
    if "url" in connection:
        server = streamable_http_client(connection["url"], http_client=http)
    else:
        server = StdioServerParameters(**connection["stdio"])
    noticed = asyncio.Event()

    async def on_message(message):
        if getattr(message, "method", None) == "notifications/tools/list_changed":
            noticed.set()

    async with Client(server, mode=connection["mode"], message_handler=on_message) as client:
        seen = {"revision": client.protocol_version}
        seen["tools"] = [as_json(tool) for tool in (await client.list_tools()).tools]
        seen["chart"] = as_json(await client.call_tool("chart", {"days": 7}))
        seen["invalid"] = as_json(await client.call_tool("chart", {"days": "seven"}))
        seen["progress"] = await progress(client)
        seen["cancelled"] = await cancel(client)
        await time_out_and_repeat(client, seen)
        seen["changed"] = await change(client, noticed)
        return seen


async def main(token, connections):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=None) as http:
        print(json.dumps(await asyncio.gather(*(use(connection, http) for connection in connections))))


asyncio.run(main(**json.loads(sys.argv[1])))
