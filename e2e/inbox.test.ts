import { asking, calling } from "./documents";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  discard,
  doubleClick,
  expect,
  expectFault,
  expectText,
  expectToast,
  expectValue,
  field,
  filter,
  hurryPolls,
  type MCPTool,
  mcpServer,
  press,
  row,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

const messages = asking("Refund the late orders.");

/** A tool that refunds an order at a backend, and waits for approval first. */
function refundTool(backend: string, headers?: object) {
  const parameters = { type: "object", properties: { order: { type: "integer" } } };
  const schema = { name: "refund", description: "Refunds an order", parameters };
  const request = { method: "post", url: `${backend}/refunds`, headers };
  return { type: "function", definition: { schema }, request, approval: true };
}

test("calls are read, edited, denied and approved in the inbox", async ({ page, member, toolroom }) => {
  const backend = await startBackend(() => ({ refunded: true }));
  await toolroom.api("POST /secrets", { name: "KEY", value: "never shown", origins: [backend.url] });
  const refund = (order: number) => calling("refund", { order });
  const weather = { call: "get_weather", with: '{"location": "Oslo"}' };
  await scriptModel(toolroom, ["I will refund four.", ...[1, 2, 3, 4].map(refund), weather], [refund(5)], ["Done."]);
  const tool = refundTool(backend.url, { Authorization: "Bearer {{secrets.KEY}}" });
  const prompt = { name: "refunds", model: scripted, messages, tools: [tool, weatherTool()] };
  const start = () => toolroom.api<{ id: string }>("POST /runs?wait=30s", { prompt });
  const run = await start();

  await page.goto("/inbox");
  await page.getByRole("link", { name: "Inbox 5" }).waitFor();
  await press(row(page, '{"order":1}'), "refund");
  const panel = page.getByRole("complementary", { name: "Open call" });
  const request = panel.getByRole("region", { name: "Request" });
  await expectText(request).toMatch(/POST http:.*\/refunds\s+Authorization: Bearer \{\{secrets.KEY\}\}/);
  await expectText(panel).toContain("Refund the late orders.");
  await checkScreen(page, "inbox-call");

  await press(panel, "Edit");
  await field(page, "Arguments").fill('{"order": "ten"}');
  await press(page, "Show the request");
  await expectFault(field(page, "Arguments"), /integer/);
  await field(page, "Arguments").fill('{"order": 10}');
  await press(page, "Show the request");
  await button(page.getByRole("dialog"), "Approve").waitFor();
  await checkScreen(page, "inbox-edit");
  await submit(page, "Approve");

  await expectText(request).toContain('"order": 2');
  await press(panel, "Deny");
  await page.getByRole("dialog").getByLabel("Reason").fill("It came on time");
  await submit(page, "Deny");
  await expectText(request).toContain('"order": 3');
  await press(panel, "Close");

  await page.getByText("3 calls", { exact: true }).waitFor();
  await field(page, "Select all").check();
  await page.getByText("3 of 3 calls selected").waitFor();
  await start();
  await press(page, "Approve selected");
  await checkScreen(page, "inbox-bulk");
  await submit(page, "Approve");
  await page.getByRole("heading", { name: "Answered 2 of 3 calls" }).waitFor();
  await submit(page, "Done");
  await row(page, '{"order":5}').waitFor();

  await filter(page, "Kind", "needs_response");
  await page.getByText("1 call", { exact: true }).waitFor();
  await press(page, "get_weather");
  await press(panel, "Respond");
  await field(page, "Response").fill("Sleet");
  await checkScreen(page, "inbox-respond");
  await submit(page, "Send response");
  await page.getByText("No call matches").waitFor();

  await page.goto(`/runs/${run.id}`);
  await page.getByText("Completed").waitFor();
  await page.getByText(/Denied by Admin/).waitFor();
  expect(backend.requests.map(({ body }) => JSON.parse(body).order).sort()).toEqual([10, 3, 4]);

  const viewer = await member("viewer");
  await viewer.goto("/inbox");
  await press(viewer, "refund");
  await viewer.getByRole("region", { name: "Request" }).waitFor();
  expect(await button(viewer, "Approve").or(viewer.getByRole("checkbox")).count()).toBe(0);
});

/** Starts a run whose calls refund the orders, and wait for approval. */
async function holdRefunds(toolroom: Toolroom, orders: number[], project = "default") {
  const backend = await startBackend(() => ({ refunded: true }));
  const calls = orders.map((order) => calling("refund", { order }));
  await scriptModel(toolroom, calls, ["Done."]);
  const tools = [refundTool(backend.url)];
  await toolroom.api(`POST /runs?wait=30s&project=${project}`, { prompt: { model: scripted, messages, tools } });
  return backend;
}

test("the panel follows an answer from elsewhere, and keeps what is being typed", async ({ page, toolroom }) => {
  await holdRefunds(toolroom, [1, 2, 3]);
  const panel = page.getByRole("complementary", { name: "Open call" });
  await hurryPolls(page);
  await page.goto("/inbox");
  await press(row(page, '{"order":1}'), "refund");
  await press(panel, "Respond");
  await field(page, "Response").fill("Refunded by hand");
  const { items } = await toolroom.api<{ items: { id: string }[] }>("GET /inbox");
  await toolroom.api(`POST /inbox/${items[0].id}/answer`, { action: "deny" });
  await page.getByText("It no longer waits", { exact: true }).waitFor();
  await expectValue(field(page, "Response")).toBe("Refunded by hand");
  await discard(page);
  await expectText(panel).toMatch(/It no longer waits.*denied/s);
  expect(await button(panel, "Approve").count()).toBe(0);
  await checkScreen(page, "inbox-answered");

  await press(row(page, '{"order":2}'), "refund");
  await button(panel, "Approve").waitFor();
  await field(page, "Select all").check();
  await press(page, "Deny selected");
  await submit(page, "Deny");
  await panel.getByText("It no longer waits", { exact: true }).waitFor();
});

test("calls that wait in another project are counted, and are a click away", async ({ page, toolroom }) => {
  await toolroom.api("POST /projects", { name: "support" });
  await holdRefunds(toolroom, [1, 2], "support");
  await page.goto("/inbox");
  await page.getByText("Nothing waits in default").waitFor();
  await page.getByTitle("2 calls waiting in other projects").click();
  await page.getByRole("menuitemradio", { name: "support 2" }).waitFor();
  await checkScreen(page, "inbox-elsewhere");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "2 calls in support" }).click();
  await row(page, '{"order":2}').waitFor();
  await page.getByRole("link", { name: "Inbox 2" }).waitFor();
});

test("calls are approved and denied on a phone", async ({ page, toolroom }) => {
  const backend = await holdRefunds(toolroom, [1, 2, 3]);
  const panel = page.getByRole("complementary", { name: "Open call" });
  await asPhone(page);
  await page.goto("/prompts");
  const inbox = page.getByRole("link", { name: "Inbox 3" });
  await checkPhone(page, "shell", inbox, button(page, "Project: default"), button(page, "Account: Admin"));
  await inbox.click();
  await checkPhone(page, "inbox", page.getByText('{"order":3}'));

  await press(row(page, '{"order":1}'), "refund");
  const actions = ["Approve", "Edit", "Respond", "Deny", "Close"].map((name) => button(panel, name));
  await checkPhone(page, "inbox-call", ...actions);
  await doubleClick(button(panel, "Approve"), () => panel.getByText('"order": 2').first().waitFor());
  await press(panel, "Edit");
  await checkPhone(page, "inbox-edit", field(page, "Arguments"), button(page.getByRole("dialog"), "Approve"));
  await submit(page, "Cancel");
  await page.goBack();
  await panel.waitFor({ state: "detached" });

  await page.getByText("2 calls", { exact: true }).waitFor();
  await field(page, "Select all").check();
  await checkPhone(page, "inbox-selected", button(page, "Approve selected"), button(page, "Respond to selected"));
  await press(page, "Deny selected");
  await submit(page, "Deny");
  await page.getByText("Nothing waits for you").waitFor();
  await expect.poll(() => backend.requests.map(({ body }) => body)).toEqual(['{"order":1}']);
});

test("a held change shows its impact, and is accepted", async ({ page, toolroom }) => {
  const search = (maximum: number, description: string): MCPTool => ({
    name: "search",
    description,
    inputSchema: { type: "object", properties: { limit: { type: "integer", maximum } } },
  });
  const tools = [search(100, "Finds issues."), { name: "close" }];
  const server = await startBackend(mcpServer(tools));
  await toolroom.api("POST /endpoints", { name: "tracker", kind: "mcp", url: server.url });
  await scriptModel(toolroom, [{ call: "search", with: '{"limit": 50}' }], ["Done."]);
  const bindings = [{ endpoints: [{ endpoint: "tracker", tools: ["search", "close"] }] }];
  await toolroom.api("POST /prompts", { name: "triage", model: scripted, messages, bindings });
  await toolroom.api("POST /runs?wait=30s", { prompt: "triage" });

  await page.goto("/servers");
  await press(row(page, "tracker"), "Edit");
  await page.getByText("Advanced").click();
  await page.getByLabel("Hold changes").check();
  await submit(page, "Save");
  tools.splice(0, 2, search(10, "Finds issues and pull requests."), { name: "label" });
  await press(row(page, "tracker"), "Refresh tools");
  await expectToast(page, "A change of tracker is held: 1 added, 1 removed, 1 changed.");
  await page.getByRole("link", { name: "Change held" }).click();

  const changed = page.getByRole("article", { name: "search" });
  await expectText(changed).toMatch(/"maximum": 100[\s\S]*"maximum": 10,[\s\S]*triage@1[\s\S]*1 of 1 recent call/);
  await expectText(page.getByRole("article", { name: "close" })).toContain("Cannot run");
  await changed.getByRole("link", { name: /^Run/ }).scrollIntoViewIfNeeded();
  await checkScreen(page, "impact");
  await press(page, "Accept");
  await page.getByText(/Accepted by Admin/).waitFor();
  await page.getByRole("tab", { name: /^Tools/ }).click();
  await page.getByRole("link", { name: "label" }).waitFor();

  await toolroom.api("POST /tools", weatherTool());
  await toolroom.api("POST /prompts", { name: "trip", model: scripted, messages, tools: [{ link: "get_weather" }] });
  await toolroom.api("POST /tools", weatherTool({ request: { method: "get", url: server.url } }));
  await page.getByRole("link", { name: "Tools", exact: true }).click();
  await page.getByRole("link", { name: "Changes" }).click();
  await expectText(page.getByRole("article", { name: "get_weather" })).toContain("Unchanged until saved again");
});
