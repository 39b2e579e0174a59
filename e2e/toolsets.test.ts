import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  choose,
  expect,
  expectFault,
  expectText,
  expectToast,
  expectValue,
  field,
  fill,
  type MCPTool,
  mcpServer,
  press,
  startBackend,
  submit,
  test,
} from "./harness";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const offer = (page: Page) => page.getByRole("region", { name: "What a client gets" });
const lines = (page: Page) => page.getByRole("dialog").locator("pre");

function taking(name: string, ...parameters: string[]): MCPTool {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }]));
  return { name, description: `Does ${name}`, inputSchema: { type: "object", properties } };
}

/** Connects the official client with what the page has written for Cursor. */
async function connectAsWritten(page: Page): Promise<Client> {
  await field(page, "Client").selectOption("Cursor");
  await expectText(lines(page)).toContain("mcpServers");
  const { mcpServers } = JSON.parse(await lines(page).innerText());
  const [{ url = "", headers = {} } = {}] = Object.values<{ url?: string; headers?: Record<string, string> }>(
    mcpServers,
  );
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return client;
}

/** A call holds only for a while, which a slow machine may outlast. Its repeat then joins it. */
async function callUntilDecided(client: Client, name: string, args: Record<string, string>): Promise<unknown> {
  const result = await client.callTool({ name, arguments: args });
  const stillWaits = result._meta?.["toolroom/status"] !== undefined;
  return stillWaits ? callUntilDecided(client, name, args) : result;
}

test("a client's write is approved in the inbox, and reaches its backend once", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ refunded: true }));
  const schema = { type: "object", properties: { order: { type: "string" }, customer: { type: "string" } } };
  const post = {
    operationId: "refund",
    summary: "Refunds an order",
    requestBody: { content: { "application/json": { schema } } },
  };
  const spec = {
    openapi: "3.1.0",
    info: { title: "Shop", version: "1" },
    servers: [{ url: backend.url }],
    paths: { "/refunds": { post } },
  };
  await toolroom.api("POST /endpoints", { name: "shop", kind: "http", spec: JSON.stringify(spec) });

  const name = `Bob's "desk" #1?`;
  await page.goto("/toolsets");
  await page.getByText("No toolsets yet").waitFor();
  await press(page, "New Toolset");
  await fill(page, { Name: name });
  await submit(page, "Create");
  await offer(page).getByText("No tools").waitFor();

  await press(page, "Add Binding");
  await field(page, "Endpoint").selectOption("shop");
  await field(page, "Approval").selectOption("writes");
  await press(page, "Add argument");
  await fill(page, { "Argument name": "customer", "Argument value": "{{user.id}}" });
  await expectText(page.getByRole("dialog")).not.toMatch(/model|prompt|tokens/);
  await submit(page, "Apply");
  await page.getByText("Binding settings").click();
  await expectText(page.getByRole("region", { name: "Editor" })).not.toMatch(/model|prompt|tokens|rounds|Auto tool/i);
  await press(page, "Save");
  await offer(page).getByText("refund", { exact: true }).click();
  await expectText(offer(page).locator("pre")).toContain("order");
  await expectText(offer(page).locator("pre")).not.toContain("customer");
  await checkScreen(page, "toolset");

  await press(page, "Connect a client");
  await expectText(lines(page)).toContain("?project=default");
  await press(page, "Create a token");
  await press(page, "Create token");
  await expectFault(field(page, "user.id"), /is required/);
  await fill(page, { Name: "desk agent", "user.id": "C7" });
  await checkScreen(page, "toolset-token");
  await submit(page, "Create token");
  const client = await connectAsWritten(page);
  await checkScreen(page, "toolset-connect");
  await submit(page, "Done");
  expect(await toolroom.api("GET /tokens")).toMatchObject({
    items: [{ roles: [{ role: "runner", project: "default" }], toolsets: [`${name}@latest`] }],
  });

  const result = callUntilDecided(client, "refund", { order: "A1" });
  await expect.poll(() => toolroom.api("GET /inbox")).toMatchObject({ items: [{}] });
  await page.goto("/inbox");
  await press(page, "refund");
  await expectText(page.getByRole("main")).toContain(name);
  expect(backend.requests).toEqual([]);
  await press(page.getByRole("complementary", { name: "Open call" }), "Approve");
  expect(await result).toMatchObject({ content: [{ type: "text", text: '{"refunded":true}' }] });
  expect(backend.requests.map(({ body }) => JSON.parse(body))).toEqual([{ order: "A1", customer: "C7" }]);

  await link(page, "Toolsets").click();
  await page.getByText("1 endpoint").waitFor();
  await toolroom.api("PATCH /tokens/desk agent", { variables: { shop: "7" } });
  await link(page, name).click();
  await offer(page).getByText("1 token has no value for user.id").waitFor();
  await link(page, "Calls").click();
  await expectText(page.getByRole("main")).toContain("Completed");
  expect(new URL(page.url()).searchParams.get("toolset")).toBe(name);
});

test("a toolset keeps its draft, meets a conflict, and is labelled and deleted", async ({ page, toolroom }) => {
  await toolroom.api("POST /tools", { name: "ask", description: "Asks a person", input_schema: { type: "object" } });
  await toolroom.api("POST /toolsets", { name: "desk" });
  await toolroom.api("POST /tokens", { name: "agent", roles: [{ role: "runner" }], toolsets: ["desk@live"] });
  await page.goto("/toolsets/desk");
  await choose(page, "Add Tool", "Link a project tool");
  await field(page, "ask").check();
  await submit(page, "Link");
  await page.getByRole("textbox", { name: "Description" }).fill("Mine");
  await offer(page).getByText("Version 1, without your draft").waitFor();
  await page.reload();
  await expectValue(page.getByRole("textbox", { name: "Description" })).toBe("Mine");

  await toolroom.api("POST /toolsets", { name: "desk", description: "Theirs" });
  await press(page, "Save");
  await submit(page, "Save mine as version 3");
  await expectToast(page, "Saved version 3");
  await offer(page).getByText("Asks a person").waitFor();

  await link(page, "Versions").click();
  await press(page, "Add label");
  await fill(page, { Label: "live" });
  await submit(page, "Set label");
  await link(page, "desk").click();
  await press(page, "Connect a client");
  await field(page, "Version").selectOption("The label live, now version 3");
  await expectText(lines(page)).toContain(`"${toolroom.url}/mcp/desk@live?project=default"`);
  await submit(page, "Done");

  await choose(page, "More actions", "Delete toolset");
  await page.getByText("The token agent").waitFor();
  await submit(page, "Delete");
  await page.getByText("No toolsets yet").waitFor();
});

test("a viewer sees what a change of an endpoint has taken from a toolset", async ({ member, toolroom }) => {
  const tools = [taking("find", "text"), taking("send", "to")];
  const server = await startBackend(mcpServer(tools));
  await toolroom.api("POST /endpoints", { name: "mail", kind: "mcp", url: server.url });
  const bindings = [
    { search: true, endpoints: [{ endpoint: "mail", tools: ["find"] }] },
    { endpoints: [{ endpoint: "mail", tools: ["send"] }] },
  ];
  await toolroom.api("POST /toolsets", { name: "desk", description: "The mail of the help desk", bindings });
  tools.pop();
  await toolroom.api("POST /endpoints/mail/refresh");

  const page = await member("viewer");
  await page.goto("/servers/mail?tab=changes");
  await page.getByText("Its entry is left out").waitFor();
  await checkScreen(page, "toolset-impact");
  await link(page, "desk@1").click();
  await expectText(offer(page)).toMatch(/left out.*send.*search_tools.*find/s);
  await page.getByText("View only").waitFor();
  expect(await page.getByRole("button", { name: /^(Save|Add|Remove)/ }).count()).toBe(0);
  await checkScreen(page, "toolset-viewer");

  await asPhone(page);
  await checkPhone(page, "toolset", link(page, "Versions"));
  await press(page, "Connect a client");
  await page.getByText("An owner of this project can make one.").waitFor();
  await checkPhone(page, "toolset-connect", button(page, "Done"));
});
