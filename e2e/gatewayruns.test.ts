import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import { calling } from "./documents";
import { checkScreen, expect, expectText, filter, press, row, startBackend, test } from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

const actions = (page: Page) => page.locator("main > header").locator("a, button").allInnerTexts();

test("a toolset's runs show their one call, and offer nothing that needs a model", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ celsius: 4 }));
  const tool = weatherTool({ request: { method: "post", url: backend.url }, approval: true });
  await toolroom.api("POST /toolsets", { name: "desk", tools: [tool] });
  await toolroom.api("POST /runs?wait=30s", { prompt: "weather", variables: { city: "Oslo" } });
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${toolroom.adminToken}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp/desk", toolroom.url), { requestInit }));
  onTestFinished(() => client.close());
  await client.callTool({ name: "get_weather", arguments: {} });
  const result = client.callTool({ name: "get_weather", arguments: { location: "Oslo" } });
  await expect.poll(async () => (await toolroom.api<{ total: number }>("GET /inbox")).total).toBe(1);

  await page.goto("/inbox");
  await filter(page, "Toolset", "desk");
  await expectText(row(page, "get_weather")).toContain("Toolset desk");
  await press(page, "get_weather");
  await page.getByRole("heading", { name: "From an MCP client" }).waitFor();
  await page.getByRole("link", { name: "Open the run" }).click();
  // The inbox has an Approve too, until the run's page has loaded.
  await press(page.getByRole("region", { name: "Tool call get_weather" }), "Approve");
  await expectText(page.getByRole("region", { name: "Result" })).toContain("celsius");
  await result;
  await expect.poll(() => actions(page)).toEqual(["Runs", "Score"]);
  await page.getByRole("link", { name: "desk", exact: true }).waitFor();
  await checkScreen(page, "toolset-run");

  await page.locator("dl a[href*=sessions]").click();
  await expectText(page.getByRole("region", { name: "Run 1" })).toContain("Invalid");
  await expectText(page.getByRole("region", { name: "Run 2" })).toContain("celsius");
  await checkScreen(page, "toolset-session");

  await page.goto("/runs");
  await expectText(page.getByRole("table")).toMatch(/desk v1.*Completed.*desk v1.*Invalid.*weather/s);
  await checkScreen(page, "toolset-runs");
  await filter(page, "Toolset", "desk");
  await expect.poll(() => page.getByRole("row").count()).toBe(3);
  await page.getByRole("link", { name: "All tool calls" }).click();
  await page.getByText("3 calls").waitFor();
  await filter(page, "Toolset", "desk");
  await page.getByText("2 calls").waitFor();
  await page.getByRole("button", { name: "get_weather" }).first().click();
  await page.getByText("through the toolset desk").waitFor();
});

test("a conversation with a bare model is one session, with no prompt", async ({ page, toolroom }) => {
  await scriptModel(toolroom, [calling("find")], ["Found it."], ["You are welcome."], ["Any time."]);
  const tools = [{ type: "function", function: { name: "find" } }];
  const messages: object[] = [];
  async function send(message: object) {
    const reply = await fetch(new URL("/v1/chat/completions", toolroom.url), {
      method: "POST",
      headers: { Authorization: `Bearer ${toolroom.adminToken}` },
      body: JSON.stringify({ model: scripted, tools, messages: [...messages, message] }),
    });
    const { choices } = (await reply.json()) as { choices: [{ message: { tool_calls?: { id: string }[] } }] };
    messages.push(message, choices[0].message);
    return choices[0].message;
  }
  const { tool_calls } = await send({ role: "user", content: "Where is it?" });
  await send({ role: "tool", tool_call_id: tool_calls?.[0]?.id, content: "On the shelf" });
  await send({ role: "user", content: "Thanks" });

  await page.goto("/runs");
  await expectText(row(page, "You are welcome.")).toContain("local/chat no prompt");
  await page.getByRole("link", { name: scripted }).first().click();
  await expect.poll(() => actions(page)).toEqual(["Runs", "Score", "Fork"]);
  await page.locator("dl").getByRole("link").click();
  const roles = () => page.getByRole("article").locator("header strong").allInnerTexts();
  await expect.poll(roles).toEqual(["User", "Assistant", "Tool", "Assistant", "User", "Assistant"]);

  await page.getByRole("link", { name: "Run 3" }).click();
  await page.getByRole("link", { name: "Fork" }).click();
  await press(page.getByRole("region", { name: "Playground" }), "Run");
  await page.getByText("Any time.").waitFor();
  await page.getByRole("link", { name: "Open run" }).click();
  await page.getByText("Prompt document").waitFor();
  await expect.poll(() => actions(page)).toEqual(["Runs", "Score", "Fork"]);
});
