import type { Page } from "playwright-core";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  discard,
  expect,
  expectFault,
  expectText,
  expectValue,
  field,
  fill,
  type MCPTool,
  mcpServer,
  press,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { addModel, type ChatRequest, gate, scripted } from "./workbench/model";
import { openPrompt, savedDocument, weatherTool } from "./workbench/page";

const shopTools = [
  { name: "get_order", description: "Returns one order" },
  { name: "get_customer", description: "Returns one customer" },
  { name: "remove_order", description: "Removes an order for good" },
  ...Array.from({ length: 40 }, (_, i) => ({ name: `report_${i}`, description: "Makes a report. ".repeat(12) })),
];

async function addEndpoint(toolroom: Toolroom, name: string, tools: MCPTool[]) {
  const server = await startBackend(mcpServer(tools));
  await toolroom.api("POST /endpoints", { name, kind: "mcp", url: server.url });
}

function listed(page: Page) {
  const boxes = page.getByRole("dialog").getByRole("checkbox");
  return expect.poll(() => boxes.evaluateAll((all) => all.map((box) => box.ariaLabel)));
}

test("a binding says what its tools cost, and what the model gets with search", async ({ page, toolroom }) => {
  await addEndpoint(toolroom, "shop", shopTools);
  const requests: ChatRequest[] = [];
  function answer(request: ChatRequest) {
    requests.push(request);
    return { turn: ["Done."] };
  }
  await addModel(toolroom, answer, { models: { chat: { context_window: 16_000 } }, max_tools: 43 });
  const bindings = [{ endpoints: [{ endpoint: "shop" }] }];
  const { editor, run, until, save } = await openPrompt(page, toolroom, { model: scripted, bindings });
  const shop = editor.getByRole("group", { name: "Binding 1" });

  await expectText(shop).toMatch(/43 tools add about [\d,]+ tokens \(\d+% of the window\) to each request/);
  await checkScreen(page, "binding-cost");
  await press(shop, "Use search");
  await expectText(shop).toContain("Search is on. The model gets search_tools in place of 43 tools");

  await shop.getByText("Binding settings").click();
  await field(shop, "Search").uncheck();
  await field(shop, "Call from code").check();
  await press(page, "Save");
  await expectFault(field(shop, "Call from code"), "run_code");
  await checkScreen(page, "binding-settings");
  await press(editor, "Bind run_code");
  await button(editor, "Bind run_code").waitFor({ state: "detached" });
  await save(2);
  expect((await savedDocument(toolroom)).bindings).toEqual([
    { from_code: true, endpoints: [{ endpoint: "shop", tools: "all" }] },
    { endpoints: [{ endpoint: "Platform Tools", tools: ["run_code"] }] },
  ]);

  // run_code is one tool more than the provider takes.
  await expectText(shop).toContain("Searched automatically, as the provider takes at most 43 tools");
  await run();
  await until("Completed");
  expect(requests[0].tools?.map((tool) => tool.function.name)).toEqual(["run_code", "search_tools"]);
});

test("the settings of a long task are refused at their fields, kept in a draft and saved", async ({
  page,
  toolroom,
}) => {
  await addEndpoint(toolroom, "shop", shopTools.slice(0, 2));
  const document = { tools: [weatherTool()], bindings: [{ endpoints: [{ endpoint: "shop" }] }] };
  const { editor, tool, save } = await openPrompt(page, toolroom, document);
  const shop = editor.getByRole("group", { name: "Binding 1" });

  await tool("get_weather").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Long results").click();
  await field(page, "Send an HTTP request").check();
  await fill(dialog, { URL: "https://example.com/cities/{city}", "Max result bytes": "0" });
  await press(dialog, "Apply");
  await expectFault(field(dialog, "Max result bytes"), "from 1 to");
  await fill(dialog, { "Max result bytes": "40" });
  await press(dialog, "Apply");
  await expectFault(field(dialog, "URL"), "{city}, which is not among");
  await checkScreen(page, "tool-path-fault");
  await fill(dialog, { URL: "https://example.com/cities/{location}" });
  await submit(page, "Apply");

  await editor.getByText("Model settings").click();
  await field(editor, "Parallel tool calls").uncheck();
  await field(editor, "Prompt caching").uncheck();
  await fill(editor, { "Run budget in tokens": "0", "Run budget in dollars": "2.50" });
  await shop.getByText("Binding settings").click();
  await fill(shop, { "Max result bytes": "lots", "Max Tool Rounds": "500" });
  await page.reload();
  await press(page, "Save");
  await expectFault(field(shop, "Max result bytes"), /number/);
  await fill(shop, { "Max result bytes": "8000" });
  await press(page, "Save");
  await expectFault(field(editor, "Run budget in tokens"), "more than 0");
  await fill(editor, { "Run budget in tokens": "90000" });
  await checkScreen(page, "editor-budget");
  await save(2);
  expect(await savedDocument(toolroom)).toMatchObject({
    settings: { parallel_tool_calls: false, cache: false },
    budget: { usd: 2.5, tokens: 90000 },
    tools: [{ max_result_bytes: 40 }],
    bindings: [{ max_tool_rounds: 500, max_result_bytes: 8000 }],
  });
});

test("the picker ranks as the model's search does, and looks in other endpoints", async ({ page, toolroom }) => {
  await addEndpoint(toolroom, "shop", shopTools);
  await addEndpoint(toolroom, "mail", [{ name: "send_letter", description: "Posts a letter" }]);
  const { editor, save } = await openPrompt(page, toolroom);
  const slow = gate();
  await page.route(/tool-search.*q=report/, (route) => slow.opened.then(() => route.fallback()));
  await press(editor, "Add Binding");
  await field(page, "Endpoint").selectOption("shop");
  await field(page, "Specific tools").check();

  const asked = page.waitForRequest(/q=report/);
  await fill(page, { "Search tools": "report" });
  await asked;
  await fill(page, { "Search tools": "deleting orders" });
  await listed(page).toEqual(["remove_order", "get_order"]);
  slow.open();
  await fill(page, { "Search tools": "t_cus" });
  await listed(page).toEqual(["get_customer"]);

  await fill(page, { "Search tools": "send a letter" });
  await button(page, "mail: send_letter").waitFor();
  await checkScreen(page, "picker-elsewhere");
  await press(page, "mail: send_letter");
  await expectValue(field(page, "Endpoint")).toBe("mail");
  await submit(page, "Apply");
  await save(2);
  expect((await savedDocument(toolroom)).bindings).toEqual([
    { endpoints: [{ endpoint: "mail", tools: ["send_letter"] }] },
  ]);
});

test("a pattern shows what it matches, and goes only when that is asked for", async ({ page, toolroom }) => {
  await addEndpoint(toolroom, "shop", shopTools);
  const bindings = [{ endpoints: [{ endpoint: "shop", tools: ["get_*"] }] }];
  const { tool, save } = await openPrompt(page, toolroom, { bindings });
  const patterns = page.getByRole("list", { name: "Patterns" });
  await expectText(tool("shop")).toContain("2 tools · get_*");

  await tool("shop").click();
  await press(page, "Remove get_*");
  await discard(page);
  await tool("shop").click();
  await expectText(patterns).toContain("2 tools: get_order, get_customer");
  await expectText(page.getByRole("dialog")).not.toContain("no longer");
  expect(await field(page, "get_order").isDisabled()).toBe(true);
  await press(page, "Choose all");
  await press(page, "Clear all");
  await page.getByText("2 of 43 chosen").waitFor();

  await fill(page, { "Search tools": "report_3*" });
  await field(page, "Search tools").press("Enter");
  await page.getByText("13 of 43 chosen").waitFor();
  await checkScreen(page, "picker-patterns");
  await asPhone(page);
  await checkPhone(page, "picker-patterns", button(page, "Remove get_*"), button(page, "Choose all"));
  await press(patterns.getByRole("listitem").first(), "Use names");
  await field(page, "get_customer").uncheck();
  await submit(page, "Apply");
  await save(2);
  expect((await savedDocument(toolroom)).bindings).toEqual([
    { endpoints: [{ endpoint: "shop", tools: ["get_order", "report_3*"] }] },
  ]);
});
