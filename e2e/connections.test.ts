import type { Page } from "playwright-core";
import { asking, calling, llmField } from "./documents";
import { openTask } from "./explorer";
import {
  accountOf,
  asPhone,
  behindOAuth,
  button,
  checkPhone,
  checkScreen,
  expect,
  expectFault,
  expectText,
  expectToast,
  field,
  fill,
  hurryPolls,
  mcpServer,
  password,
  popupOf,
  press,
  row,
  signIn,
  startBackend,
  storedText,
  submit,
  type Toolroom,
  test,
} from "./harness";
import type { Handler, Received } from "./harness/backend";
import { addModel, scripted } from "./workbench/model";
import { workbench } from "./workbench/page";

type Run = { id: string; status: string; output: string; tool_calls: { login_url?: string }[] };

/** An MCP server whose one tool says who has called it. */
function notesOf(caller: (request: Received) => string): Handler {
  return (request, response) =>
    mcpServer([{ name: "read_note", call: () => `The notes of ${caller(request)}.` }])(request, response);
}

/** Saves the prompt `jot`, whose model calls that tool and answers with its result. */
async function addPrompt(toolroom: Toolroom) {
  await addModel(toolroom, ({ messages }) => {
    const result = messages.find(({ role }) => role === "tool");
    return { turn: [result?.content ?? calling("read_note")] };
  });
  const bindings = [{ endpoints: [{ endpoint: "notes" }] }];
  await toolroom.api("POST /prompts", { name: "jot", model: scripted, messages: asking("Read my notes."), bindings });
}

/** Runs `jot` as whoever is signed in to a page, until it ends or waits. */
async function runAs(page: Page): Promise<Run> {
  return (await page.request.post("/api/v1/runs?wait=30s", { data: { prompt: "jot" }, failOnStatusCode: true })).json();
}

const linkOf = (run: Run) => run.tool_calls[0]?.login_url ?? "";
const account = (page: Page) => page.getByRole("listitem", { name: "notes" });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });
const allowAs = (page: Page, name: string) =>
  page.getByRole("link", { name: `Allow as ${name}` }).click({ noWaitAfter: true });

/** Opens the form for a new endpoint, and fills it in for `notes`, with an account for each person. */
async function fillEndpoint(page: Page, url: string, authentication: string) {
  await press(page, "Add Tool Endpoint");
  await fill(page, { Name: "notes", "Server URL": url });
  await field(page, "Authentication").selectOption(authentication);
  await field(page, "Calls are made with").selectOption("Each person's own account");
}

test("people connect their own accounts at one OAuth server, and each run uses its person's", async ({
  page: admin,
  member,
  toolroom,
}) => {
  const service = await startBackend(behindOAuth(notesOf(accountOf), ["admin", "runner", "owner"]));
  await admin.goto("/servers");
  await row(admin, "Platform Tools").waitFor();
  expect(await admin.getByRole("link", { name: "Connections" }).count()).toBe(0);
  await fillEndpoint(admin, `${service.url}/mcp`, "OAuth");
  await checkScreen(admin, "own-endpoint-form");
  await allowAs(await popupOf(admin, () => press(admin, "Add endpoint")), "admin");
  await expectToast(admin, "Connected notes, with 1 tool.");
  await addPrompt(toolroom);

  // A runner connects beforehand, at the second attempt.
  const runner = await member("runner");
  await runner.goto("/");
  await runner.getByRole("link", { name: "Connections" }).click();
  await expectText(account(runner)).toMatch(`Your login is sent only to ${service.url}`);
  const denied = await popupOf(runner, () => press(account(runner), "Connect"));
  await denied.getByRole("link", { name: "Deny" }).click();
  await expectText(runner.getByRole("dialog").getByRole("alert")).toContain("access_denied");
  const popup = await popupOf(runner, () => press(runner, "Open the window"));
  await allowAs(popup, "runner");
  await expectToast(runner, "Connected your account to notes.");
  await expect.poll(() => popup.isClosed()).toBe(true);
  await checkScreen(runner, "connections");

  // An owner's run waits for the owner, whose link does nothing for the runner.
  const owner = await member("owner");
  const waiting = await runAs(owner);
  await hurryPolls(admin);
  await admin.goto(`/runs/${waiting.id}`);
  const call = admin.getByRole("region", { name: "Tool call read_note" });
  await expectText(call).toContain("Waits for Owner");
  expect(await call.getByRole("button", { name: /Connect|Try again|Approve|Edit/ }).count()).toBe(0);
  await expectText(admin.locator("dl")).toMatch(/Acts for\s+Owner/);
  await runner.goto(linkOf(waiting));
  await heading(runner, "This link is for someone else").waitFor();

  // The owner opens it while signed out. The page is a new one, as it is to leave Toolroom's origin.
  await owner.context().clearCookies();
  const tab = await owner.context().newPage();
  await tab.goto(linkOf(waiting));
  await signIn(tab, "owner@example.com", password);
  await heading(tab, "Connect your account to notes").waitFor();
  await tab.reload();
  await expectText(tab.locator("dl")).toMatch(new RegExp(`owner@example.com[^]*${service.url}`));
  await press(tab, "Continue to the service");
  await allowAs(tab, "owner");
  await heading(tab, "Connected").waitFor();
  await admin.getByText("Completed").waitFor();
  await expectText(admin.getByRole("article", { name: "Tool message" })).toContain("The notes of owner.");
  expect((await runAs(runner)).output).toBe("The notes of runner.");
  await owner.goto(linkOf(waiting));
  await owner.getByText("This link has been used").waitFor();

  await runner.goto("/connections");
  await press(account(runner), "Disconnect");
  await submit(runner, "Disconnect");
  await expectText(account(runner)).toContain("Not connected");
  expect((await runAs(runner)).status).toBe("waiting");
  expect((await runAs(owner)).output).toBe("The notes of owner.");

  // The page of one's own waiting run has the button.
  await owner.request.delete("/api/v1/connections/notes", { failOnStatusCode: true });
  await owner.goto(`/runs/${(await runAs(owner)).id}`);
  const again = await popupOf(owner, () => press(owner, "Connect"));
  await allowAs(again, "owner");
  await owner.getByText("Completed").waitFor();
  await expect.poll(() => again.isClosed()).toBe(true);
});

test("a key is given where a call waits, replaced and never shown, and an admin can end it", async ({
  page: admin,
  member,
  toolroom,
}) => {
  const holders: Record<string, string> = { "key-of-admin": "admin", "key-of-owner": "owner" };
  const holderOf = ({ headers }: Received) => holders[`${headers["x-api-key"]}`] ?? "";
  const notes = notesOf(holderOf);
  const service = await startBackend((request, response) =>
    holderOf(request) ? notes(request, response) : response.writeHead(401).end(),
  );
  await admin.goto("/servers");
  await fillEndpoint(admin, service.url, "API key");
  await press(admin, "Add endpoint");
  await fill(admin.getByRole("dialog", { name: "Connect notes" }), { "API key": "a-wrong-key" });
  await press(admin.getByRole("dialog"), "Connect");
  await expectText(admin.getByRole("dialog").getByRole("alert")).toContain(
    "Your key is stored, but the tools could not",
  );
  await fill(admin, { "API key": "key-of-admin" });
  await submit(admin, "Connect");
  await row(admin, "notes").getByText("Ready").waitFor();
  await addPrompt(toolroom);

  const owner = await member("owner");
  await hurryPolls(owner);
  await owner.goto("/prompts/jot");
  const { call, said, run, until } = workbench(owner);
  await run();
  await press(call("read_note"), "Connect");
  await press(owner.getByRole("dialog"), "Connect");
  await expectFault(field(owner, "API key"), "is required");
  await fill(owner, { "API key": "a-wrong-key" });
  await submit(owner, "Connect");
  await button(call("read_note"), "Replace key").waitFor();
  await checkScreen(owner, "playground-key-refused");
  await press(call("read_note"), "Replace key");
  await fill(owner, { "API key": "key-of-owner" });
  await submit(owner, "Replace");
  await until("Completed");
  await expectText(said("Tool")).toContain("The notes of owner.");
  expect((await owner.content()) + (await storedText(owner))).not.toContain("key-of-owner");

  await press(row(admin, "notes"), "Edit");
  await fill(admin, { Header: "X-Other" });
  await press(admin, "Save");
  await expectText(admin.getByRole("dialog", { name: "Save notes?" })).toContain("everyone's login or key (2 conn");
  await admin.goto("/servers/notes?tab=connections");
  await row(admin, "Owner").waitFor();
  await checkScreen(admin, "connected-people");
  await press(row(admin, "Owner"), "Disconnect");
  await submit(admin, "Disconnect");

  // The owner's next call waits, in a task and in the inbox alike.
  const nodes = [{ id: "read", kind: "subtask", fields: [llmField("note", "jot")] }];
  await toolroom.api("POST /pipelines", { name: "digest", inputs: ["day"], nodes });
  await owner.request.post("/api/v1/pipelines/digest/tasks", { data: [{ day: "Monday" }], failOnStatusCode: true });
  await owner.goto("/pipelines/digest");
  await button(await openTask(owner, 1), "Connect").waitFor();
  await asPhone(owner);
  await owner.goto("/inbox");
  await press(owner, "read_note");
  await button(owner, "Connect").waitFor();
  await checkPhone(owner, "inbox-connect", button(owner, "Connect"));
  await owner.goto("/connections");
  await checkPhone(owner, "connections", button(owner, "Connect"));

  await press(admin, "Disconnect everyone");
  await submit(admin, "Disconnect everyone");
  await admin.getByText("Nobody is connected").waitFor();
  await admin.goto("/settings/audit");
  await expectText(row(admin, "of Owner").first()).toMatch(/^Disconnected a person's own account from endpoint notes/);
});

test("an application's user connects with no sign-in, and goes back to the application", async ({
  page,
  visitor,
  toolroom,
}) => {
  const service = await startBackend(
    notesOf(({ headers }) => atob(`${headers.authorization?.slice(6)}`).split(":")[0] ?? ""),
  );
  const auth = { type: "basic", per_person: true };
  await toolroom.api("POST /endpoints", { name: "notes", kind: "mcp", url: service.url, auth });
  await page.goto("/servers/notes");
  await page.getByText("An admin has to connect their own account").waitFor();
  await press(page, "Connect");
  await fill(page, { Username: "admin", Password: "the admin's password" });
  await submit(page, "Connect");
  await addPrompt(toolroom);

  const shop = await startBackend(() => ({ back: true }));
  const roles = [{ role: "runner", project: "default" }];
  const delegate = { name: "shop", roles, delegate: true, return_url: `${shop.url}/connected` };
  const { token } = await toolroom.api<{ token: string }>("POST /tokens", delegate);
  const { request } = await visitor();
  const headers = { Authorization: `Bearer ${token}` };
  const post = (path: string, data: object) =>
    request.post(`/api/v1${path}`, {
      headers,
      data: { ...data, on_behalf_of: "customer-7" },
      failOnStatusCode: true,
    });
  await toolroom.api("PATCH /endpoints/notes", { approval: "all" });
  const held: Run = await (await post("/runs?wait=30s", { prompt: "jot" })).json();
  await hurryPolls(page);
  await page.goto("/inbox");
  await press(page, "read_note");
  const open = page.getByRole("complementary", { name: "Open call" });
  await open.getByText("nobody else can edit it").waitFor();
  expect(await button(open, "Edit").count()).toBe(0);
  await press(open, "Approve");
  await row(page, "read_note").getByText("Needs sign-in").waitFor();
  await press(page, "read_note");
  await page.getByText("Waits for the application's user “customer-7”").waitFor();

  const waiting: Run = await (await request.get(`/api/v1/runs/${held.id}`, { headers })).json();
  const user = await (await visitor()).context().newPage();
  await asPhone(user);
  await user.goto(linkOf(waiting));
  await expectText(user.locator("dl")).toMatch(new RegExp(`shop[^]*customer-7[^]*${service.url}`));
  await checkPhone(user, "link-user");
  await checkScreen(user, "link-user");
  await fill(user, { Username: "customer", Password: "the customer's password" });
  await press(user, "Connect");
  await user.waitForURL(`${shop.url}/connected?code=*`);
  await post("/user-connections/confirm", { code: new URL(user.url()).searchParams.get("code") });
  await expect
    .poll(async () => (await toolroom.api<Run>(`GET /runs/${waiting.id}`)).output)
    .toBe("The notes of customer.");
});
