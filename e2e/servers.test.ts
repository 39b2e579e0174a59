import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asking } from "./documents";
import {
  checkScreen,
  discard,
  expect,
  expectFault,
  expectToast,
  expectValue,
  field,
  fill,
  type MCPTool,
  mcpServer,
  needingToken,
  press,
  row,
  startBackend,
  submit,
  test,
} from "./harness";

const searchIssues: MCPTool = {
  name: "search_issues",
  description: "Finds the issues whose title or text holds some words.",
  annotations: { readOnlyHint: true },
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", description: "The words to look for." },
      state: { enum: ["open", "closed"] },
      limit: { type: "integer", description: "The most issues to return." },
    },
    required: ["query"],
  },
  call: ({ query }) => JSON.stringify([{ number: 7, title: `About ${query}` }]),
};

const ordersAPI = `
openapi: 3.1.0
info: {title: Orders, version: "1"}
paths:
  /orders/{id}:
    get:
      operationId: get_order
      summary: Looks up an order.
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: {"200": {description: The order.}}
  /refunds:
    post:
      operationId: refund
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Missing"}}}}
      responses: {"200": {description: Done.}}
`;

test("an admin adds, switches, edits, tests, refreshes and deletes an MCP endpoint", async ({ page, toolroom }) => {
  const tools = [searchIssues];
  const tracker = await startBackend(mcpServer(tools));
  await page.goto("/servers");

  await press(page, "Add Tool Endpoint");
  await fill(page, { Name: "issues", "Server URL": "tracker" });
  await press(page, "Add endpoint");
  await expectFault(field(page, "Server URL"), /http/);
  await expectValue(field(page, "Name")).toBe("issues");
  await checkScreen(page, "endpoint-fault");
  await fill(page, { "Server URL": `${tracker.url}/mcp` });
  await page.getByRole("alert").waitFor({ state: "detached" });
  await submit(page, "Add endpoint");
  await expectToast(page, "Added issues, with 1 tool.");
  await checkScreen(page, "servers");

  await row(page, "issues").getByRole("switch", { name: "Active" }).click();
  await row(page, "issues").getByText("Off").waitFor();
  expect(await toolroom.api("GET /endpoints/issues")).toMatchObject({ active: false });
  await row(page, "issues").getByRole("switch", { name: "Active" }).click();
  await row(page, "issues").getByText("Ready").waitFor();

  await press(row(page, "issues"), "Edit");
  await page.getByText("Advanced").click();
  await fill(page, { Name: "tracker", "Calls at once": "few" });
  await press(page, "Save");
  await expectFault(field(page, "Calls at once"), "whole number");
  await fill(page, { "Calls at once": "4" });
  await field(page, "Ask for approval").selectOption("For writes");
  await page.getByRole("checkbox", { name: "default" }).check();
  await submit(page, "Save");
  expect(await toolroom.api("GET /endpoints/tracker")).toMatchObject({
    approval: "writes",
    max_concurrency: 4,
    projects: ["default"],
  });

  await press(row(page, "tracker"), "Test connection");
  await expectToast(page, "The server answers, and lists its tools.");
  tools.push({ name: "create_issue" });
  await press(row(page, "tracker"), "Refresh tools");
  await row(page, "tracker").getByRole("cell", { name: "2", exact: true }).waitFor();

  tracker.stop();
  await press(row(page, "tracker"), "Test connection");
  await page.getByText("The server could not be reached").waitFor();
  await checkScreen(page, "endpoint-test-failed");
  await submit(page, "Done");
  await row(page, "tracker").getByText("Test failed").waitFor();
  await press(row(page, "tracker"), "Refresh tools");
  await row(page, "tracker").getByText("Refresh failed").waitFor();

  const messages = asking("Any news?");
  const bindings = [{ endpoints: [{ endpoint: "tracker", tools: "all" }] }];
  const { document } = await toolroom.api<{ document: { model: string } }>("GET /prompts/weather");
  await toolroom.api("POST /prompts", { name: "triage", model: document.model, messages, bindings });
  await press(row(page, "tracker"), "Delete");
  await page.getByText("triage@1 in default").waitFor();
  await checkScreen(page, "endpoint-delete");
  await submit(page, "Delete");
  await row(page, "tracker").waitFor({ state: "detached" });
  await expect(toolroom.api("GET /endpoints/tracker")).rejects.toThrow("404");
});

test("a secret is encrypted, shown only as a preview, kept by a blank and rotated by typing", async ({
  page,
  toolroom,
}) => {
  const [first, second, tenant] = [
    "first-token-of-the-vault-1111",
    "second-token-of-the-vault-2222",
    "tenant-of-the-vault-3333",
  ];
  let accepted = first;
  const vault = await startBackend(needingToken(() => accepted, mcpServer([searchIssues])));
  const replies: string[] = [];
  // Not the inbox, whose polling could be in flight when the page closes.
  await page.route(/\/api\/v1\/(?!inbox)/, async (route) => {
    const response = await route.fetch();
    replies.push(await response.text());
    await route.fulfill({ response });
  });
  async function expectTestToPass() {
    const reply = page.waitForResponse(/\/test$/);
    await press(row(page, "vault"), "Test connection");
    expect(await (await reply).json()).toMatchObject({ ok: true });
    expect(vault.requests.at(-1)?.headers["x-tenant"]).toBe(tenant);
  }

  await page.goto("/servers");
  await press(page, "Add Tool Endpoint");
  await field(page, "Authentication").selectOption("Bearer token");
  await page.getByText("Advanced").click();
  await press(page, "Add header");
  await fill(page, {
    Name: "vault",
    "Server URL": vault.url,
    Token: first,
    "Header name": "X-Tenant",
    "Header value": tenant,
  });
  await submit(page, "Add endpoint");

  await press(row(page, "vault"), "Edit");
  await page.getByText("Advanced").click();
  expect(await field(page, "Token").getAttribute("placeholder")).toBe("••••1111");
  expect(await field(page, "Header value").getAttribute("placeholder")).toBe("••••3333");
  await expectValue(field(page, "Token")).toBe("");
  await checkScreen(page, "endpoint-edit");
  await fill(page, { "Calls per minute": "600" });
  await submit(page, "Save");
  await expectTestToPass();

  const elsewhere = await startBackend(mcpServer([]));
  await press(row(page, "vault"), "Edit");
  await fill(page, { "Server URL": elsewhere.url });
  await press(page, "Save");
  await expectFault(field(page, "Token"), "another origin");
  expect(elsewhere.requests).toEqual([]);

  accepted = second;
  await fill(page, { "Server URL": vault.url, Token: second });
  await submit(page, "Save");
  await expectTestToPass();
  await press(row(page, "vault"), "Edit");
  expect(await field(page, "Token").getAttribute("placeholder")).toBe("••••2222");

  await page.unrouteAll({ behavior: "wait" });
  const files = readdirSync(toolroom.data, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(toolroom.data, name), "latin1")).join();
  const exposed = [stored, toolroom.log, ...replies, await page.content()].join();
  expect(replies.join(), "the API's replies were recorded").toContain("••••2222");
  expect(stored.includes("vault"), "the database is among the files").toBe(true);
  expect([first, second, tenant].filter((secret) => exposed.includes(secret))).toEqual([]);
});

test("an OpenAPI document becomes tools, which can be tried, and warnings", async ({ page, toolroom }) => {
  const shop = await startBackend(({ url }, response) =>
    url.pathname === "/openapi.yaml" ? response.end(ordersAPI) : { status: "shipped" },
  );
  await page.goto("/servers");
  await press(page, "Add Tool Endpoint");
  await field(page, "HTTP API (OpenAPI)").check();
  await field(page, "Paste").check();
  await field(page, "Authentication").selectOption("API key");
  await fill(page, {
    Name: "orders",
    "OpenAPI document": "not: openapi",
    "Base URL": shop.url,
    "API key": "key-of-the-shop",
  });
  await press(page, "Add endpoint");
  await expectFault(field(page, "OpenAPI document"), /OpenAPI/i);
  await fill(page, { "OpenAPI document": ordersAPI });
  await checkScreen(page, "endpoint-http");
  await submit(page, "Add endpoint");

  await page.getByRole("link", { name: "orders" }).click();
  await fill(page, { Arguments: "{" });
  await press(page, "Call tool");
  await expectFault(field(page, "Arguments"), "not JSON");
  await fill(page, { Arguments: '{"id": "seven"}' });
  await press(page, "Call tool");
  await page.getByText("Invalid arguments").first().waitFor();
  expect(shop.requests).toEqual([]);
  await fill(page, { Arguments: '{"id": 9007199254740993}' });
  await press(page, "Call tool");
  await page.getByText("shipped").waitFor();
  expect(shop.requests).toMatchObject([
    { url: { pathname: "/orders/9007199254740993" }, headers: { "x-api-key": "key-of-the-shop" } },
  ]);
  await checkScreen(page, "endpoint-tools");

  await page.getByRole("switch", { name: "Read-only" }).click();
  await page.getByText("Writes", { exact: true }).waitFor();
  await page.getByRole("tab", { name: "Warnings (1)" }).click();
  await page.getByRole("list", { name: "Warnings" }).waitFor();
  await page.reload();
  await page.getByRole("list", { name: "Warnings" }).getByText("Missing").first().waitFor();
  await checkScreen(page, "endpoint-warnings");

  await press(page, "Edit");
  await field(page, "From a URL").check();
  await fill(page, { "OpenAPI document": `${shop.url}/openapi.yaml` });
  await submit(page, "Save");
  expect(await toolroom.api("GET /endpoints/orders")).toMatchObject({ spec_url: `${shop.url}/openapi.yaml` });
  await press(page, "Delete");
  await submit(page, "Delete");
  await page.waitForURL("/servers");
});

test("HTML from an endpoint stays text, and a thousand tools can be searched", async ({ page, toolroom }) => {
  const markup = '<img src="x" onerror="document.title = 1"><b>bold</b>';
  const many = Array.from({ length: 1000 }, (_, i) => ({ name: `tool_${i}`, description: `Number ${i}.` }));
  const inputSchema = { type: "object" as const, properties: { [markup]: { type: "string", description: markup } } };
  const server = await startBackend(
    mcpServer([
      { name: markup, description: `[${markup}](/x)`, inputSchema, call: () => `Result: ${markup}` },
      ...many,
    ]),
  );
  await toolroom.api("POST /endpoints", { name: "<u>marked", kind: "mcp", url: server.url });

  await page.goto("/servers");
  await page.getByRole("link", { name: "<u>marked" }).click();
  await page.getByRole("heading", { name: markup }).waitFor();
  await press(page, "Call tool");
  await page.getByText(`Result: ${markup}`).waitFor();
  expect(await page.getByRole("main").locator("img, b, u, article a").count()).toBe(0);
  expect(await page.title()).toBe("<u>marked · Toolroom");

  const links = page.getByRole("navigation", { name: "Discovered tools" }).getByRole("link");
  await links.first().waitFor();
  expect(await links.count()).toBeLessThan(50);
  await fill(page, { "Search tools": "number 987" });
  await links.filter({ hasText: "tool_987" }).click();
  await page.getByRole("heading", { name: "tool_987" }).waitFor();
  await page.reload();
  await page.getByRole("heading", { name: "tool_987" }).waitFor();
  await links.filter({ hasText: "tool_987" }).waitFor();
});

test("built-in and declared endpoints can be switched off, but not deleted", async ({ page, toolroom }) => {
  const server = await startBackend(mcpServer([searchIssues]));
  const config = join(toolroom.data, "config.json");
  writeFileSync(config, JSON.stringify({ endpoints: [{ name: "declared", kind: "mcp", url: server.url }] }));
  await toolroom.stop();
  await toolroom.start("--config", config, "--python", join(toolroom.data, "no-python"));

  await page.goto("/servers");
  const actionsOf = (name: string) =>
    row(page, name)
      .getByRole("button")
      .evaluateAll((all) => all.map((button) => button.ariaLabel));
  await row(page, "Platform Tools").getByText("Unavailable").waitFor();
  expect(await actionsOf("Platform Tools")).toEqual(["Edit", "Test connection", "Refresh tools"]);
  expect(await actionsOf("declared")).toEqual(["Test connection", "Refresh tools"]);

  await page.getByRole("link", { name: "Platform Tools" }).click();
  await page.getByRole("alert").getByText("no-python").waitFor();
  await checkScreen(page, "platform-unavailable");
  await press(page, "Edit");
  await field(page, "Run code").selectOption("At E2B");
  await press(page, "Save");
  await expectFault(field(page, "E2B API key"), "required");
  await checkScreen(page, "platform-edit");
  await discard(page);
  await page.getByRole("switch", { name: "Active" }).click();
  await page.getByText("Off", { exact: true }).waitFor();
});

test("a rename, a limit to projects and switching off first name what they cut off", async ({ page, toolroom }) => {
  const server = await startBackend(mcpServer([searchIssues]));
  const { id } = await toolroom.api<{ id: string }>("POST /endpoints", {
    name: "issues",
    kind: "mcp",
    url: server.url,
  });
  const binding = (name: string, endpoint: string) => ({
    name,
    model: "demo/demo",
    messages: asking("Any news?"),
    bindings: [{ endpoints: [{ endpoint }] }],
  });
  await toolroom.api("POST /projects", { name: "other" });
  await toolroom.api("POST /prompts", binding("named", "issues"));
  await toolroom.api("POST /prompts?project=other", binding("pinned", id));
  await toolroom.api("POST /suites", { name: "own", prompt: binding("own", "issues"), cases: [{ name: "one" }] });
  const question = page.getByRole("dialog", { name: /^(Save|Switch) issues/ });
  const named = () => expect.poll(() => question.getByRole("listitem").allInnerTexts());
  await page.goto("/servers");

  await row(page, "issues").getByRole("switch", { name: "Active" }).click();
  await named().toEqual(["named@1 in default", "pinned@1 in other", "the suite own in default"]);
  await checkScreen(page, "endpoint-switch-off");
  await submit(page, "Cancel");

  await press(row(page, "issues"), "Edit");
  await fill(page, { Name: "tracker" });
  await press(page, "Save");
  await named().toEqual(["named@1 in default", "the suite own in default"]);
  await press(question, "Cancel");
  await fill(page, { Name: "issues" });
  await page.getByText("Advanced").click();
  await page.getByRole("checkbox", { name: "default" }).check();
  await press(page, "Save");
  await named().toEqual(["pinned@1 in other"]);
  await checkScreen(page, "endpoint-cut-off");
  expect(await toolroom.api("GET /endpoints/issues")).toMatchObject({ active: true });
  await press(question, "Save anyway");
  await expectToast(page, "Saved issues");
  expect(await toolroom.api("GET /endpoints/issues")).toMatchObject({ projects: ["default"] });

  await row(page, "issues").getByRole("switch", { name: "Active" }).click();
  await named().toEqual(["named@1 in default", "the suite own in default"]);
  await submit(page, "Switch off");
  await row(page, "issues").getByText("Off").waitFor();
});

test("a failed call shows, a cleared Base URL takes the key again, and a key in it can be marked", async ({
  page,
  toolroom,
}) => {
  const key = "Zq81LmW0pXc7RtY2bNv5Kd";
  const named = await startBackend(() => ({ status: "shipped" }));
  const broken = await startBackend((_, response) => response.writeHead(500).end());
  const spec = `${ordersAPI}servers: [{url: "${named.url}/${key}"}]`;
  const auth = { type: "bearer", secret: "old-key" };
  await toolroom.api("POST /endpoints", { name: "orders", kind: "http", spec, url: broken.url, auth });
  await page.goto("/servers/orders");

  await fill(page, { Arguments: '{"id": 7}' });
  await press(page, "Call tool");
  await page.getByText("Call failed", { exact: true }).waitFor();
  await page.getByRole("alert").getByText("get_order: HTTP 500").waitFor();
  await checkScreen(page, "endpoint-call-failed");

  await press(page, "Edit");
  await fill(page, { "Base URL": "" });
  await press(page, "Save");
  await expectFault(field(page, "Token"), "another origin");
  await fill(page, { Token: "new-key" });
  await submit(page, "Save");
  await expectToast(page, "A key in its URL is kept secret");
  await page.getByText(`${named.url}/[redacted]`).waitFor();
  await press(page, "Call tool");
  await page.getByText("shipped").waitFor();
  await page.getByText("Ready").waitFor();
  expect(named.requests).toMatchObject([
    { url: { pathname: `/${key}/orders/7` }, headers: { authorization: "Bearer new-key" } },
  ]);

  await press(page, "Edit");
  await expectValue(field(page, "Base URL")).toBe("");
  await page.getByText("Secret or plain", { exact: true }).click();
  await field(page, "Path segment 1").selectOption("Plain");
  await checkScreen(page, "endpoint-marks");
  await submit(page, "Save");
  await page.getByText(`${named.url}/${key}`).waitFor();
});
