import { asking, calling } from "./documents";
import {
  button,
  checkScreen,
  discard,
  expect,
  expectFault,
  expectText,
  field,
  press,
  row,
  startBackend,
  submit,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";

const messages = asking("Pay the bill.");

test("a write that got no answer is sent once for each approval", async ({ page, toolroom }) => {
  const backend = await startBackend(({ raw }) => void raw.socket.destroy());
  await scriptModel(toolroom, [calling("pay")], ["Done."]);
  const request = { method: "post", url: backend.url, retry: { maxAttempts: 3 } };
  const tools = [{ type: "function", definition: { schema: { name: "pay", description: "Pays" } }, request }];
  const run = await toolroom.api<{ id: string }>("POST /runs?wait=30s", {
    prompt: { model: scripted, messages, tools },
  });
  const sent = async (times: number) => {
    await expect.poll(() => backend.requests.length).toBe(times);
    await toolroom.api(`GET /runs/${run.id}?wait=30s`);
  };
  await sent(1);

  await page.goto(`/runs/${run.id}`);
  await press(page, "Try again");
  await sent(2);
  await button(page, "Try again").waitFor();
  await checkScreen(page, "run-outcome-unknown");

  await page.goto("/inbox");
  await press(page, "pay");
  await press(page.getByRole("complementary", { name: "Open call" }), "Try again");
  await sent(3);
});

test("an approval that would not be sent as it is shown is refused", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ saved: true }));
  const schema = { type: "object", properties: { text: { type: "string" }, folder: { type: "string" } } };
  const post = { operationId: "addNote", requestBody: { content: { "application/json": { schema } } } };
  const info = { title: "Notes", version: "1" };
  const spec = { openapi: "3.1.0", info, servers: [{ url: backend.url }], paths: { "/notes": { post } } };
  await toolroom.api("POST /endpoints", { name: "notes", kind: "http", spec: JSON.stringify(spec) });
  const note = (text: string) => calling("addNote", { text });
  await scriptModel(toolroom, ["a", "b", "c"].map(note), ["Done."]);
  const bindings = [{ endpoints: [{ endpoint: "notes", approval: "writes", fixed: { folder: "work" } }] }];
  await toolroom.api("POST /runs?wait=30s", { prompt: { model: scripted, messages, bindings } });

  await page.goto("/inbox");
  const panel = page.getByRole("complementary", { name: "Open call" });
  await press(row(page, '{"text":"a"}'), "addNote");
  await press(panel, "Edit");
  await field(page, "Arguments").fill('{"text": "a", "folder": "home"}');
  await press(page, "Show the request");
  await expectFault(field(page, "Arguments"), /is fixed by the prompt/);
  await checkScreen(page, "inbox-edit-fixed");
  await discard(page);

  await toolroom.api("PATCH /endpoints/notes", { active: false });
  await page.goto("/inbox");
  await page.getByText("3 calls", { exact: true }).waitFor();
  await field(page, "Select all").check();
  await press(page, "Approve selected");
  await submit(page, "Approve");
  await page.getByRole("heading", { name: "Answered 0 of 3 calls" }).waitFor();
  await expectText(page.getByRole("dialog")).toContain("is switched off (3 calls)");
  await checkScreen(page, "inbox-endpoint-off");
  await submit(page, "Done");
  await page.getByRole("link", { name: "Inbox 3" }).waitFor();
  expect(backend.requests).toEqual([]);
});
