import { asking, calling } from "./documents";
import {
  button,
  checkScreen,
  choose,
  downloaded,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  mcpServer,
  press,
  startBackend,
  storedText,
  submit,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt, pasteTool, png, savedDocument, weatherTool, workbench } from "./workbench/page";

test("a prompt gets a model, a tool choice and a tool that runs by itself", async ({ page, toolroom }) => {
  const backend = await startBackend((_, response) => {
    response.statusCode = backend.requests.length === 1 ? 503 : 200;
    return { celsius: 4 };
  });
  const requests = await scriptModel(toolroom, [{ call: "get_weather", with: '{"location":"Oslo"}' }], ["It is 4 °C."]);
  await page.goto("/prompts");
  await press(page, "New Prompt");
  await field(page, "Name").fill("weather");
  await press(page, "Create");
  await expectText(page.getByRole("dialog").getByRole("alert")).toContain("weather");
  await field(page, "Name").fill("trip");
  await submit(page, "Create");
  const { editor, playground, message, tool, call, said, run, until, save } = workbench(page);

  await editor.getByRole("combobox", { name: "Model" }).click();
  await page.getByRole("option", { name: "local/chat-mini" }).waitFor();
  await checkScreen(page, "editor-models");
  await page.getByRole("option", { name: scripted, exact: true }).click();

  await field(message(2), "Text").fill("What is the weather in {{city}}?");
  await expectText(message(2).locator("mark")).toBe("{{city}}");

  await editor.getByText("Model settings").click();
  await field(editor, "Tool choice").check();
  await editor.getByRole("radio", { name: "required" }).check();
  await field(editor, "Temperature").fill("3");

  await choose(editor, "Add Tool", "Define a tool");
  const headers = { "Content-Type": "application/json", Authorization: "Bearer sk-typed-in-clear" };
  const retry = { maxAttempts: 3, initialDelay: 1, exponentialFactor: 2 };
  await pasteTool(
    page,
    weatherTool({ request: { type: "http", method: "get", url: `${backend.url}/get_weather`, headers, retry } }),
  );
  await submit(page, "Apply");

  await field(playground, "city").fill("Oslo");
  await run();
  await expectText(editor.getByRole("alert")).toContain("0 to 2");
  await checkScreen(page, "editor-settings");
  await field(editor, "Temperature").fill("0.2");
  await run();
  await until("Completed");

  expect(requests[0]).toMatchObject({ tool_choice: "required", temperature: 0.2 });
  expect(backend.requests[1].url.search).toBe("?location=Oslo");
  expect(backend.requests[1].headers.authorization).toBe("Bearer sk-typed-in-clear");
  await expectText(call("get_weather")).toContain("2 attempts");
  await expectText(said("Tool")).toContain('"celsius": 4');

  await page.reload();
  await tool("get_weather").waitFor();
  await expectValue(field(playground, "city")).toBe("Oslo");
  expect(await storedText(page)).toContain("{{secrets.");
  expect(await storedText(page)).not.toContain("sk-typed-in-clear");
  await save(2);
  expect(await savedDocument(toolroom)).toMatchObject({ model: scripted, tool_choice: "required" });
});

test("a tool choice that the model lacks is marked with the reason", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ data: [] }));
  await toolroom.api("POST /providers", {
    name: "claude",
    kind: "anthropic",
    base_url: backend.url,
    api_key: "unused",
  });
  const { editor, save } = await openPrompt(page, toolroom, { tools: [weatherTool()], tool_choice: "auto" });
  await editor.getByRole("combobox", { name: "Model" }).fill("claude/claude-sonnet-4-5");
  await page.keyboard.press("Enter");
  await editor.getByText("Model settings").click();
  await field(editor, "Reasoning").selectOption("budget");
  await editor.getByText("cannot be made to call a tool while it reasons").first().waitFor();
  expect(await editor.getByRole("radio", { name: "any" }).isDisabled()).toBe(true);

  await field(editor, "Reasoning").selectOption("");
  await editor.getByRole("radio", { name: "named" }).check();
  await field(editor, "Stop sequences").fill("END\n\\n\\n");
  await field(editor, "Response format").selectOption("json_schema");
  await field(editor, "Response schema").waitFor();
  await save(2);
  expect(await savedDocument(toolroom)).toMatchObject({
    tool_choice: { name: "get_weather" },
    settings: { stop: ["END", "\n\n"], response_format: { type: "json_schema", schema: { type: "object" } } },
  });
});

test("messages teach by example, hold files and are reordered", async ({ page, toolroom }) => {
  const { editor, message, attach, save } = await openPrompt(page, toolroom, { tools: [weatherTool()] });
  await press(editor, "Add tool call");
  await field(message(2), "Arguments").fill('{"location": "Oslo", "station": 9007199254740993}');
  await press(page, "Save");
  await expectText(message(2).getByRole("alert")).toContain("followed by a tool message");

  await press(editor, "Add tool response");
  await page.keyboard.type('{"celsius": 4}');
  await press(editor, "Add message");
  await page.keyboard.type("Be brief.");
  await field(message(4), "Role").selectOption("system");
  await button(message(4), "Move").press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await button(message(2), "Move").dragTo(message(1));

  await attach(
    2,
    { name: "sky.png", mimeType: "image/png", buffer: Buffer.from(png, "base64") },
    { name: "plan.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF-1.4") },
  );
  await message(2).getByText("plan.pdf").waitFor();
  await checkScreen(page, "editor-messages");
  await save(2);

  expect((await savedDocument(toolroom)).messages).toMatchObject([
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "text" }, { type: "image", data: png }, { type: "pdf", name: "plan.pdf" }] },
    { role: "assistant", tool_calls: [{ id: "example_1", name: "get_weather", arguments: { location: "Oslo" } }] },
    { role: "tool", tool_call_id: "example_1", content: '{"celsius": 4}' },
  ]);
  await page.reload();
  await expectValue(field(message(3), "Arguments")).toContain("9007199254740993");
});

test("a binding offers the chosen tools of an active endpoint, for its rounds", async ({ page, toolroom }) => {
  const inputSchema = { type: "object" as const, properties: { repo: { type: "string" } } };
  const filler = Array.from({ length: 200 }, (_, i) => ({ name: `report_${i}`, description: `Makes report ${i}` }));
  const server = await startBackend(
    mcpServer([...filler, { name: "search_issues", description: "Finds bugs", inputSchema }]),
  );
  for (const name of ["tracker", "retired"]) {
    await toolroom.api("POST /endpoints", { name, kind: "mcp", url: server.url });
  }
  await toolroom.api("PATCH /endpoints/retired", { active: false });
  const requests = await scriptModel(toolroom, [calling("search_issues")], ["None."]);
  const { editor, playground, call, said, run, until, save } = await openPrompt(page, toolroom, { model: scripted });

  await press(editor, "Add Binding");
  await field(page, "Endpoint").selectOption("tracker");
  await expectText(field(page, "Endpoint")).not.toContain("retired");
  await page.getByRole("radio", { name: "Specific tools" }).check();
  await field(page, "report_1").check();
  await press(page, "Add argument");
  await field(page, "Argument name").fill("repo");
  await field(page, "Argument value").fill("{{repo}}");
  await checkScreen(page, "editor-binding");
  await field(page, "Search tools").fill("bugs");
  await press(page, "Choose matches");
  await submit(page, "Apply");

  await field(editor, "Max Tool Rounds").fill("501");
  await press(page, "Save");
  await expectText(editor.getByRole("alert")).toContain("1 to 500");
  await field(editor, "Max Tool Rounds").fill("1");
  await save(2);
  await field(playground, "repo").fill("toolroom");
  await run();
  await until("Completed");

  expect(requests[0].tools?.map((tool) => tool.function.name)).toEqual(["report_1", "search_issues"]);
  await expectText(call("search_issues")).toContain("tracker");
  await expectText(said("Tool")).toContain('"repo": "toolroom"');
  await playground.getByText("The tool rounds ran out").waitFor();
  await checkScreen(page, "playground-binding");
});

test("versions are compared, labelled and restored", async ({ page, toolroom }) => {
  const { message, save } = await openPrompt(page, toolroom, { tools: [weatherTool()] });
  await field(message(1), "Text").fill("Will it rain?");
  await save(2);
  await page.getByRole("link", { name: "Versions" }).click();
  await expectText(page.locator("del")).toContain("What is the weather in Oslo?");
  await expectText(page.locator("ins")).toContain("Will it rain?");

  const label = async () => {
    await press(page, "Add label");
    await field(page, "Label").fill("production");
    await submit(page, "Set label");
  };
  await label();
  await checkScreen(page, "versions");
  await page.getByRole("link", { name: "Version 1" }).click();
  await page.getByRole("heading", { name: "Version 1" }).waitFor();
  await label();
  expect(await toolroom.api("GET /prompts/trip@production")).toMatchObject({ version: 1 });

  await press(page, "Remove the label production");
  await submit(page, "Remove");
  await press(page, "Restore");
  await submit(page, "Restore");
  await page.getByRole("heading", { name: "Version 3" }).waitFor();
  expect(await savedDocument(toolroom)).toEqual(await savedDocument(toolroom, "trip@1"));
  await expect(savedDocument(toolroom, "trip@production")).rejects.toThrow("404");
  await page.getByRole("link", { name: "trip", exact: true }).click();
  await expectValue(field(message(1), "Text")).toBe("What is the weather in Oslo?");
});

test("a draft outlives its prompt, and is not saved unasked to another of that name", async ({ page, toolroom }) => {
  const { message } = await openPrompt(page, toolroom);
  await field(message(1), "Text").fill("Mine");
  await toolroom.api("DELETE /prompts/trip");
  await toolroom.api("POST /prompts", { name: "trip", model: "demo/scripted", messages: asking("Theirs") });
  await press(page, "Save");
  await expectToast(page, "Nothing was saved");
  await checkScreen(page, "draft-of-namesake");
  expect(await savedDocument(toolroom)).toMatchObject({ messages: [{ content: "Theirs" }] });

  await press(page, "Save");
  await expectToast(page, "Saved version 2");
  expect(await savedDocument(toolroom)).toMatchObject({ messages: [{ content: "Mine" }] });
});

test("a save never silently overwrites someone else's", async ({ page, toolroom }) => {
  const { message } = await openPrompt(page, toolroom);
  await field(message(1), "Text").fill("Mine");
  await toolroom.api("POST /prompts", {
    name: "trip",
    model: "demo/scripted",
    messages: asking("Theirs"),
  });
  await page.keyboard.press("ControlOrMeta+s");
  await expectText(page.getByRole("dialog")).toMatch(/Version 2 was saved[\s\S]*Theirs[\s\S]*Mine/);
  await checkScreen(page, "conflict");
  await submit(page, "Keep editing");

  await page.reload();
  await page.getByText("Version 2 has been saved since").waitFor();
  await press(page, "Save");
  await submit(page, "Save mine as version 3");
  await expectToast(page, "Saved version 3");
  expect(await savedDocument(toolroom)).toMatchObject({ messages: [{ content: "Mine" }] });
  expect(await savedDocument(toolroom, "trip@2")).toMatchObject({ messages: [{ content: "Theirs" }] });

  await field(message(1), "Text").fill("Too late");
  await toolroom.api("DELETE /prompts/trip");
  await press(page, "Save");
  await expectText(page.getByRole("alert")).toContain("has been deleted meanwhile");
  await expectValue(field(message(1), "Text")).toBe("Too late");
});

test("a draft that the browser cannot keep says so, and is saved all the same", async ({ page, toolroom }) => {
  const { editor, message, attach, save } = await openPrompt(page, toolroom);
  await attach(1, { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await expectToast(page, "notes.txt is not a PNG");
  await attach(1, { name: "large.pdf", mimeType: "application/pdf", buffer: Buffer.alloc(5 << 20) });
  const warning = editor.getByText("no room to keep this draft");
  await warning.waitFor();
  await page.getByRole("link", { name: "Versions" }).click();
  await warning.waitFor({ state: "detached" });
  await page.goBack();
  await warning.waitFor();
  await save(2);
  await warning.waitFor({ state: "detached" });
  await message(1).getByText("large.pdf").waitFor();
});

test("a prompt is exported, imported, copied as curl and deleted", async ({ page, toolroom }) => {
  const { message } = await openPrompt(page, toolroom, { tools: [weatherTool()] });
  await choose(page, "More actions", "Copy as curl");
  await expectToast(page, "Set TOOLROOM_TOKEN");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^curl '.*\/api\/v1\/runs[\s\S]*"prompt": "trip@1"/,
  );

  const yaml = await downloaded(page, () => choose(page, "More actions", "Export as YAML"));

  await choose(page, "More actions", "Import YAML");
  await field(page, "Prompt document").fill(yaml.replace("role: user", "role: usr"));
  await press(page, "Import");
  await expectText(page.getByRole("dialog").getByRole("alert")).toContain("messages[0].role");
  await checkScreen(page, "import");
  await field(page, "Prompt document").fill(yaml.replace("Oslo?", "Rome?"));
  await submit(page, "Import");
  await expectValue(field(message(1), "Text")).toContain("Rome?");
  await choose(page, "More actions", "Discard draft");
  await submit(page, "Discard");
  await expectValue(field(message(1), "Text")).toContain("Oslo?");

  const before = await savedDocument(toolroom);
  await choose(page, "More actions", "Delete prompt");
  await submit(page, "Delete");
  await press(page, "Import");
  await page
    .locator('input[type="file"]')
    .setInputFiles({ name: "trip.yaml", mimeType: "text/yaml", buffer: Buffer.from(yaml) });
  await expectValue(field(page, "Prompt document")).toBe(yaml);
  await submit(page, "Import");
  await message(1).waitFor();
  expect(await savedDocument(toolroom)).toEqual(before);
});

test("a viewer sees a prompt and its run, and can change neither", async ({ member, toolroom }) => {
  const page = await member("viewer");
  const { message, tool, call } = await openPrompt(page, toolroom, { tools: [weatherTool()] });
  expect(await field(message(1), "Text").isEditable()).toBe(false);
  await tool("get_weather").click();
  expect(await field(page, "Name").isDisabled()).toBe(true);

  const { id } = await toolroom.api<{ id: string }>("POST /runs?wait=30s", { prompt: "trip" });
  await page.goto(`/prompts/trip?run=${id}`);
  await call("get_weather").getByText("Needs response").waitFor();
  expect(await page.getByRole("button", { name: /^(Run|Save|Add|Remove|Clear)/ }).count()).toBe(0);
  await checkScreen(page, "viewer");
});
