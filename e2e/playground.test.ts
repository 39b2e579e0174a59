import { describe } from "vitest";
import { calling } from "./documents";
import {
  button,
  checkScreen,
  expect,
  expectFault,
  expectText,
  expectValue,
  field,
  fill,
  mcpServer,
  password,
  press,
  startBackend,
  submit,
  test,
  withPython,
} from "./harness";
import { gate, scripted, scriptModel } from "./workbench/model";
import { openPrompt, png, savedDocument, weatherTool, workbench } from "./workbench/page";

const inOslo = { call: "get_weather", with: '{"location":"Oslo"}' };

describe("a new install", () => {
  test.override({ adminToken: "" });

  test("takes its first user to a finished tool call with no key", async ({ visitor, toolroom }) => {
    const page = await visitor();
    await page.goto(await toolroom.setupLink());
    await fill(page, { Name: "Admin", Email: "admin@example.com", Password: password });
    await press(page, "Create account");
    await page.getByText("Not an LLM").waitFor();
    await checkScreen(page, "prompts");
    await page.getByRole("link", { name: "weather" }).click();
    const { playground, call, said, run, until } = workbench(page);

    await run();
    await expectFault(field(playground, "city"), "Needs a value");
    await checkScreen(page, "playground-empty");
    await page.keyboard.type("Oslo");
    await page.keyboard.press("ControlOrMeta+Enter");

    await until("Completed");
    await expectText(call("get_weather")).toMatch(/OK[\s\S]*"location": "Oslo"[\s\S]*call_\w+[\s\S]*1 attempt · .*s/);
    await expectText(said("Tool")).toContain("Oslo");
    await expectText(said("Assistant").last()).toMatch(/Not an LLM[\s\S]*get_weather/);
    await checkScreen(page, "playground");
  });
});

test("a tool with no request takes a typed response, and Run goes on to the answer", async ({ page, toolroom }) => {
  const requests = await scriptModel(toolroom, [inOslo], ["It is **4 °C**."], ["Take a coat."]);
  const bench = await openPrompt(page, toolroom, { model: scripted, tools: [weatherTool()] });
  const { playground, call, said, run, until } = bench;
  await run();
  await until("Waiting");
  await expectText(said("Assistant")).toMatch(/get_weather\s+Needs response[\s\S]*"location": "Oslo"[\s\S]*call_/);

  await press(call("get_weather"), "Add Response");
  await field(playground, "Response").fill('{"celsius": 4}');
  await page.reload();
  await expectValue(field(playground, "Response")).toBe('{"celsius": 4}');
  await checkScreen(page, "playground-response");
  await run();
  await until("Completed");
  await expectText(said("Tool")).toContain('"celsius": 4');
  await said("Assistant").locator("strong", { hasText: "4 °C" }).waitFor();
  expect(requests[1].messages.at(-1)).toMatchObject({ role: "tool", content: '{"celsius": 4}' });

  await field(playground, "Message").fill("What should I wear?");
  await playground.getByRole("button", { name: "Send", disabled: false }).waitFor();
  await page.keyboard.press("Enter");
  await playground.getByText("Take a coat.").waitFor();
  await playground.getByText("Tokens: 3,000 in, 60 out · $0.0066").waitFor();

  await button(playground, "View the request").last().click();
  await expectText(page.getByRole("dialog")).toMatch(
    /"model": "chat"[\s\S]*What should I wear|What should I wear[\s\S]*"model": "chat"/,
  );
  await checkScreen(page, "playground-request");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await button(playground, "Add to the prompt as an example").first().click();
  await bench.save(2);
  expect((await savedDocument(toolroom)).messages).toEqual([
    { role: "user", content: "What is the weather in Oslo?" },
    {
      role: "assistant",
      content: "",
      tool_calls: [{ id: "example_1", name: "get_weather", arguments: { location: "Oslo" } }],
    },
    { role: "tool", tool_call_id: "example_1", content: '{"celsius": 4}' },
    { role: "assistant", content: "It is **4 °C**." },
    { role: "user", content: "What is the weather in Oslo?" },
  ]);
});

test("a second Run asks the question again, until another is typed or it is left out", async ({ page, toolroom }) => {
  const requests = await scriptModel(toolroom, ["One."], ["Two."], 400, ["Four."], ["Five."]);
  const { playground, run, said, until } = await openPrompt(page, toolroom, { model: scripted });
  const box = field(playground, "Message");
  await box.fill("And in Bergen?");
  await run();
  await playground.getByText("Run asks again: And in Bergen?").waitFor();
  await checkScreen(page, "playground-question");
  await run();
  await expectText(said("Assistant")).toContain("Two.");

  await press(playground, "Clear");
  await expectValue(box).toBe("And in Bergen?");
  await run();
  await until("Failed");
  await box.fill("And in Bodø?");
  await run();
  await expectText(said("Assistant")).toContain("Four.");
  await press(playground, "Leave the question out");
  await run();
  await expectText(said("Assistant")).toContain("Five.");
  const questions = requests.map(({ messages }) => messages[1]?.content);
  expect(questions).toEqual(["And in Bergen?", "And in Bergen?", "And in Bergen?", "And in Bodø?", undefined]);
});

test("held calls are approved, edited and denied, and keep their big integers", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ done: true }));
  const names = ["book", "move", "drop"];
  const order = '{"location":"Oslo","id":9007199254740993}';
  const requests = await scriptModel(
    toolroom,
    names.map((call) => ({ call, with: order })),
    ["Done."],
  );
  const tools = names.map((name) => weatherTool({ request: { method: "post", url: `${backend.url}/${name}` } }, name));
  const { editor, call, run, until } = await openPrompt(page, toolroom, { model: scripted, tools });
  await field(editor, "Auto tool calls").uncheck();
  await run();
  await until("Waiting");
  await expectText(call("book")).toMatch(/Needs approval[\s\S]*9007199254740993/);
  expect(backend.requests).toEqual([]);

  await press(call("book"), "Approve");
  await call("book").getByText("OK", { exact: true }).waitFor();

  await press(call("move"), "Edit");
  const edited = field(call("move"), "Arguments");
  const asShown = await edited.inputValue();
  await edited.fill('{"location": 7}');
  await press(call("move"), "Approve");
  await expectText(call("move").getByRole("alert")).toContain("location");
  await checkScreen(page, "playground-held");
  await edited.fill(asShown.replace("Oslo", "Bergen"));
  await press(call("move"), "Approve");
  await call("move").getByText("OK", { exact: true }).waitFor();

  await press(call("drop"), "Deny");
  await field(call("drop"), "Reason").fill("not today");
  await page.keyboard.press("Enter");
  await until("Completed");
  expect(backend.requests.map(({ url, body }) => [url.pathname, body])).toEqual([
    ["/book", order],
    ["/move", order.replace("Oslo", "Bergen")],
  ]);
  expect(requests[1].messages.at(-1)?.content).toContain("not today");
  await expectText(call("move")).toContain("Edited");
});

test("an MCP call shows its progress and its image, and an unanswered write is tried again", async ({
  page,
  toolroom,
}) => {
  const drawn = gate();
  const listing = mcpServer([{ name: "draw", description: "Draws a map" }]);
  const server = await startBackend(async (request, response) => {
    const { id, method, params } = JSON.parse(request.body || "{}");
    if (method !== "tools/call") {
      return listing(request, response);
    }
    const send = (message: object) => response.write(`data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`);
    response.setHeader("Content-Type", "text/event-stream");
    const progress = { progressToken: params._meta.progressToken, progress: 1, total: 3, message: "Drawing the coast" };
    send({ method: "notifications/progress", params: progress });
    await drawn.opened;
    send({ id, result: { content: [{ type: "image", mimeType: "image/png", data: png }] } });
    response.end();
  });
  const backend = await startBackend(({ raw }) =>
    backend.requests.length === 1 ? void raw.socket.destroy() : { booked: true },
  );
  await toolroom.api("POST /endpoints", { name: "maps", kind: "mcp", url: server.url });
  await scriptModel(
    toolroom,
    [{ reasoning: "A map would help." }, { ...inOslo, call: "book" }, calling("draw")],
    ["Done."],
  );
  const { playground, call, said, run, until } = await openPrompt(page, toolroom, {
    model: scripted,
    tools: [weatherTool({ request: { method: "post", url: backend.url } }, "book")],
    bindings: [{ endpoints: [{ endpoint: "maps" }] }],
  });
  await run();
  await call("draw").getByRole("progressbar", { name: "Drawing the coast" }).waitFor();
  await call("book").getByText("Outcome unknown").waitFor();
  await playground.getByText("Reasoning").click();
  await playground.getByText("A map would help.").waitFor();
  await checkScreen(page, "playground-progress");

  drawn.open();
  await expect.poll(() => said("Tool").locator("img").getAttribute("src")).toBe(`data:image/png;base64,${png}`);
  await press(call("book"), "Try again");
  await until("Completed");
  await expectText(said("Tool").first()).toContain("booked");
});

test("a stream is picked up after a reload, and Stop cancels it", async ({ page, toolroom }) => {
  const [second, never] = [gate(), gate()];
  await scriptModel(toolroom, ["One,", second.opened, " two,", never.opened]);
  const { playground, said, run, until } = await openPrompt(page, toolroom, { model: scripted });
  await run();
  await expectText(said("Assistant")).toMatch(/One,$/);

  await page.reload();
  await expectText(said("Assistant")).toMatch(/One,$/);
  second.open();
  await expectText(said("Assistant")).toMatch(/\sOne, two,$/);

  await press(playground, "Stop");
  await until("Cancelled");
  expect(await toolroom.api("GET /runs")).toMatchObject({ items: [{ status: "cancelled" }] });
  await press(playground, "Clear");
  await playground.getByText("Try the prompt").waitFor();
});

test("a stream recovers from a restart of the server", async ({ page, toolroom }) => {
  await scriptModel(toolroom, ["**Lost** words", gate().opened], ["A second try."]);
  const { said, run, until } = await openPrompt(page, toolroom, { model: scripted });
  await run();
  await said("Assistant").locator("strong", { hasText: "Lost" }).waitFor(); // the renderer has been fetched
  await toolroom.stop();
  await toolroom.start();
  await until("Completed");
  await expectText(said("Assistant")).toContain("A second try.");
  await expectText(said("Assistant")).not.toContain("Lost words");
});

test("a failed run shows the provider's message and is retried", async ({ page, toolroom }) => {
  await scriptModel(toolroom, 400, ["Better."]);
  const { playground, run, until } = await openPrompt(page, toolroom, { model: scripted });
  await run();
  await expectText(playground.getByRole("alert")).toContain("the script says no");
  await checkScreen(page, "playground-failed");
  await press(playground, "Retry");
  await until("Completed");
  await playground.getByText("Better.").waitFor();
});

test("markup from tools and models stays text", async ({ page, toolroom }) => {
  const markup = '<img src="/planted" onerror="document.title=1"><script>document.title=1</script>';
  const backend = await startBackend((_, response) => void response.end(`${markup} **bold**`));
  const answer = `${markup}\n\n![chart](${backend.url}/chart.png) [go](javascript:document.title=1)`;
  await scriptModel(toolroom, [inOslo, { call: "<b>x</b>", with: markup }], [answer]);
  const named = { definition: { schema: { name: "<b>tool</b>", description: markup } } };
  const tools = [weatherTool({ request: { method: "get", url: backend.url } }), named];
  const { playground, tool, said, run, until } = await openPrompt(page, toolroom, { model: scripted, tools });
  await run();
  await until("Completed");

  await playground.getByRole("link", { name: "[image: chart]" }).waitFor();
  await expectText(said("Assistant").last()).toContain(markup);
  await expectText(said("Tool").first()).toContain(`${markup} **bold**`);
  await expectText(tool("<b>tool</b>")).toContain(markup);
  expect(await page.locator('main :is(img, script, b, a[href^="javascript"])').count()).toBe(0);
  expect(await page.title()).toBe("trip · Toolroom");
  expect(backend.requests).toHaveLength(1);
});

describe("with Python", () => {
  test.override({ flags: withPython });

  test("run_code loads a table in one call and plots it in the next", async ({ page, toolroom }) => {
    const load = 'import pandas as pd\nsales = pd.DataFrame({"month": ["Jan", "Feb"], "units": [20, 22]})\nsales';
    const plot =
      'import matplotlib.pyplot as plt\nsales.plot.bar(x="month")\nplt.show()\nprint("total", sales.units.sum())';
    const calls = [load, plot].map((code) => calling("run_code", { code }));
    await scriptModel(toolroom, calls, ["42 units were sold."]);
    const { editor, playground, call, said, run, until } = await openPrompt(page, toolroom, { model: scripted });
    await press(editor, "Add Binding");
    await field(page, "Endpoint").selectOption("Platform Tools");
    await submit(page, "Apply");
    await run();
    await until("Completed");

    await expectText(call("run_code").first().locator("pre")).toBe(load);
    await expectText(said("Tool").last()).toContain("total 42");
    const width = (image: HTMLImageElement) => image.naturalWidth;
    await expect.poll(() => said("Tool").last().locator("img").evaluate(width)).toBeGreaterThan(100);
    await checkScreen(page, "playground-code");

    await playground.getByRole("link", { name: "Open run" }).click();
    const conversation = page.getByRole("region", { name: "Conversation" });
    await expect.poll(() => conversation.locator("img").evaluate(width)).toBeGreaterThan(100);
  });
});
