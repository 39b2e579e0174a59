// This file writes what each MCP client needs in order to reach a toolset. Names are anyone's text, so each goes
// through the quoting of the place where it stands.

import type { Language } from "@/components/code/highlight";

export type Connection = {
  origin: string;
  /** `name`, `name@label` or `name@3`. */
  toolset: string;
  /** A token that has only one project needs none. */
  project?: string;
  token: string;
};

type Client = { label: string; where: string; language: Language; write: (connection: Connection) => string };

export function addressOf({ origin, toolset, project }: Connection): string {
  const query = project === undefined ? "" : `?project=${encodeName(project)}`;
  return `${origin}/mcp/${toolset.split("@").map(encodeName).join("@")}${query}`;
}

/** Leaves no character that a shell, or a client's own `${…}`, would read. */
function encodeName(name: string): string {
  return encodeURIComponent(name).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Returns what the client is to call the server. Clients put it in the names of tools, so they take few characters. */
function serverName({ toolset }: Connection): string {
  const [name = ""] = toolset.split("@");
  return name.match(/[a-z0-9][\w-]*/gi)?.join("-") ?? "toolroom";
}

/** JSON's strings are also those of Python, TypeScript and TOML. */
const literal = JSON.stringify;
const asJSON = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const lines = (...all: string[]) => `${all.join("\n")}\n`;
const bearer = ({ token }: Connection) => `Bearer ${token}`;
const remote = (to: Connection) => ({ url: addressOf(to), headers: { Authorization: bearer(to) } });

/** One line with double quotes, so that it can be pasted into PowerShell too. */
function claudeCode(to: Connection): string {
  return lines(
    `claude mcp add --transport http ${serverName(to)} "${addressOf(to)}" --header "Authorization: ${bearer(to)}"`,
  );
}

function claudeDesktop(to: Connection): string {
  const flags = ["--server", to.origin, ...(to.project === undefined ? [] : ["--project", to.project])];
  const args = to.toolset.startsWith("-") ? ["mcp", ...flags, "--", to.toolset] : ["mcp", to.toolset, ...flags];
  return asJSON({ mcpServers: { [serverName(to)]: { command: "toolroom", args, env: { TOOLROOM_TOKEN: to.token } } } });
}

function codex(to: Connection): string {
  return lines(
    `[mcp_servers.${serverName(to)}]`,
    `url = ${literal(addressOf(to))}`,
    `http_headers = { Authorization = ${literal(bearer(to))} }`,
  );
}

/** The SDK's own timeouts are shorter than the time for which a call waits for its approval. */
function agentsSDK(to: Connection): string {
  return lines(
    "import asyncio",
    "from agents import Agent, Runner",
    "from agents.mcp import MCPServerStreamableHttp",
    "",
    "async def main():",
    "    params = {",
    `        "url": ${literal(addressOf(to))},`,
    `        "headers": {"Authorization": ${literal(bearer(to))}},`,
    "    }",
    "    async with MCPServerStreamableHttp(params, client_session_timeout_seconds=120) as server:",
    '        agent = Agent(name="Assistant", mcp_servers=[server])',
    '        result = await Runner.run(agent, "What can you do?")',
    "        print(result.final_output)",
    "",
    "asyncio.run(main())",
  );
}

function python(to: Connection): string {
  return lines(
    "import asyncio",
    "import httpx2",
    "from mcp import Client",
    "from mcp.client.streamable_http import streamable_http_client",
    "",
    "async def main():",
    `    url = ${literal(addressOf(to))}`,
    `    headers = {"Authorization": ${literal(bearer(to))}}`,
    "    async with httpx2.AsyncClient(headers=headers, timeout=120) as http:",
    "        async with Client(streamable_http_client(url, http_client=http)) as client:",
    "            print(await client.list_tools())",
    "",
    "asyncio.run(main())",
  );
}

function typeScript(to: Connection): string {
  return lines(
    'import { Client } from "@modelcontextprotocol/sdk/client/index.js";',
    'import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";',
    "",
    `const url = new URL(${literal(addressOf(to))});`,
    `const headers = { Authorization: ${literal(bearer(to))} };`,
    'const client = new Client({ name: "my-agent", version: "1.0.0" });',
    "await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));",
    "console.log(await client.listTools());",
    "await client.close();",
  );
}

export const clients = {
  claudeCode: { label: "Claude Code", where: "Run this in a terminal.", language: "text", write: claudeCode },
  cursor: {
    label: "Cursor",
    where: "Add this to ~/.cursor/mcp.json.",
    language: "json",
    write: (to) => asJSON({ mcpServers: { [serverName(to)]: remote(to) } }),
  },
  vsCode: {
    label: "VS Code",
    where: "Add this to mcp.json, which the command “MCP: Open User Configuration” opens.",
    language: "json",
    write: (to) => asJSON({ servers: { [serverName(to)]: { type: "http", ...remote(to) } } }),
  },
  claudeDesktop: {
    label: "Claude Desktop",
    where:
      "Add this to claude_desktop_config.json. It runs toolroom on your computer, so give that its full path if it is not found.",
    language: "json",
    write: claudeDesktop,
  },
  codex: { label: "Codex", where: "Add this to ~/.codex/config.toml.", language: "text", write: codex },
  agentsSDK: {
    label: "OpenAI Agents SDK",
    where: "This needs the Python package openai-agents.",
    language: "python",
    write: agentsSDK,
  },
  python: {
    label: "MCP for Python",
    where: "This needs version 2 of the package mcp.",
    language: "python",
    write: python,
  },
  typeScript: {
    label: "MCP for TypeScript",
    where: "This needs the package @modelcontextprotocol/sdk.",
    language: "text",
    write: typeScript,
  },
  other: {
    label: "Another client",
    where: "Give it this address, for Streamable HTTP, and this header.",
    language: "text",
    write: (to) => lines(addressOf(to), `Authorization: ${bearer(to)}`),
  },
} satisfies Record<string, Client>;
