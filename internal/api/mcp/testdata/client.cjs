// Uses toolsets with the official TypeScript client, and prints what it has seen of each, as JSON.
// Its argument has a token and the connections to make, as JSON. clients_test.go has the tools.

const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
const { ToolListChangedNotificationSchema } = require("@modelcontextprotocol/sdk/types.js");

const { token, connections } = JSON.parse(process.argv[2]);

async function use({ url, stdio }) {
  const client = new Client({ name: "test", version: "1" });
  const noticed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(url ? new StreamableHTTPClientTransport(new URL(url), { requestInit }) : new StdioClientTransport(stdio));
  const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);

  const seen = { tools: (await client.listTools()).tools, progress: [] };
  seen.chart = await call("chart", { days: 7 });
  seen.invalid = await call("chart", { days: "seven" });

  await call("count", {}, {
    onprogress({ progress, total, message }) {
      seen.progress.push(`${progress}/${total} ${message}`);
      call("release");
    },
  });

  const watching = new AbortController();
  await call("watch", {}, { signal: watching.signal, onprogress: () => watching.abort() }).catch(() => {});
  seen.cancelled = await call("await_cancellation");

  await call("ship", {}, { timeout: 1000 }).catch((error) => (seen.timeout = error.message));
  await call("release");
  seen.repeat = await call("ship");

  await call("grow");
  await noticed;
  seen.changed = (await client.listTools()).tools.map((tool) => tool.name);
  await client.close();
  return seen;
}

Promise.all(connections.map(use)).then((seen) => console.log(JSON.stringify(seen)));
