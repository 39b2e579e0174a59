import { expect, test } from "vitest";
import { addressOf, type Connection, clients } from "./clients";

const plain: Connection = { origin: "https://tools.example", toolset: "shop@live", token: "trm_1" };
const awkward: Connection = { ...plain, toolset: `-Bob's "$(shop)" \`1\` \\ #%?!@é`, project: "a&b c" };
const address =
  "https://tools.example/mcp/-Bob%27s%20%22%24%28shop%29%22%20%601%60%20%5C%20%23%25%3F%21@%C3%A9?project=a%26b%20c";

test("an address holds names as text", () => {
  expect(addressOf(plain)).toBe("https://tools.example/mcp/shop@live");
  expect(addressOf(awkward)).toBe(address);
  expect(decodeURIComponent(new URL(address).pathname)).toBe(`/mcp/${awkward.toolset}`);
});

test("the server gets a name that every client takes", () => {
  expect(clients.claudeCode.write(awkward)).toBe(
    `claude mcp add --transport http Bob-s-shop-1 "${address}" --header "Authorization: Bearer trm_1"\n`,
  );
  expect(clients.codex.write({ ...plain, toolset: "店" })).toBe(
    '[mcp_servers.toolroom]\nurl = "https://tools.example/mcp/%E5%BA%97"\nhttp_headers = { Authorization = "Bearer trm_1" }\n',
  );
});

test("the editors get their own forms of JSON", () => {
  const server = { url: addressOf(plain), headers: { Authorization: "Bearer trm_1" } };
  expect(JSON.parse(clients.cursor.write(plain))).toEqual({ mcpServers: { shop: server } });
  expect(JSON.parse(clients.vsCode.write(plain))).toEqual({ servers: { shop: { type: "http", ...server } } });
});

test("on stdio, a name is not taken for a flag", () => {
  const serversOf = (to: Connection) => Object.values(JSON.parse(clients.claudeDesktop.write(to)).mcpServers);
  const command = { command: "toolroom", env: { TOOLROOM_TOKEN: "trm_1" } };
  expect(serversOf(plain)).toEqual([{ ...command, args: ["mcp", "shop@live", "--server", plain.origin] }]);
  expect(serversOf(awkward)).toEqual([
    { ...command, args: ["mcp", "--server", plain.origin, "--project", "a&b c", "--", awkward.toolset] },
  ]);
});
