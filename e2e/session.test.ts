import type { Page } from "playwright-core";
import { asking, inputField } from "./documents";
import {
  checkScreen,
  choose,
  discard,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  fill,
  hurryPolls,
  password,
  press,
  row,
  signIn,
  storedText,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { openPrompt, workbench } from "./workbench/page";

/** Ends a page's session behind its back. */
const endSession = (page: Page) => page.request.delete("/api/v1/session", { failOnStatusCode: true });

/** Leaves a draft and a message on the page of the prompt `trip`. */
async function typeDraft(page: Page, toolroom: Toolroom) {
  const bench = await openPrompt(page, toolroom);
  await bench.message(1).getByRole("textbox").fill("A private draft");
  await field(bench.playground, "Message").fill("A private question");
  await expect.poll(() => storedText(page)).toMatch(/(A private.*){2}/);
}

async function expectNoDraft(page: Page) {
  const bench = workbench(page);
  await expectValue(bench.message(1).getByRole("textbox")).toBe("What is the weather in Oslo?");
  await expectValue(field(bench.playground, "Message")).toBe("");
}

test("whoever signs in after an owner was removed sees none of their drafts", async ({ member, toolroom }) => {
  await member("admin");
  const page = await member("owner");
  await typeDraft(page, toolroom);
  const { person } = await (await page.request.get("/api/v1/session")).json();
  await toolroom.api(`DELETE /people/${person.id}`);

  await signIn(page, "admin@example.com", password);
  await expectNoDraft(page);
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Prompts" }).click();
  await expectText(row(page, "trip")).not.toContain("Draft");
});

test("a draft waits for its person while another uses the browser, and Sign out asks", async ({ member, toolroom }) => {
  await member("admin");
  const page = await member("owner");
  await typeDraft(page, toolroom);

  await page.request.post("/api/v1/session", { data: { email: "admin@example.com", password } }); // as in another tab
  await expectNoDraft(page);
  await choose(page, "Account: Admin", "Sign out");
  await signIn(page, "owner@example.com", password);
  await row(page, "trip").getByText("Draft").waitFor();

  await choose(page, "Account: Owner", "Sign out");
  await page.getByRole("dialog", { name: "Sign out and discard 1 draft?" }).waitFor();
  await checkScreen(page, "sign-out");
  await press(page, "Sign out");
  await page.waitForURL("/sign-in");
  expect(await storedText(page)).not.toContain("A private");
});

test("a draft that 0.1 kept goes to a session that has lasted, and to no new one", async ({ page, toolroom }) => {
  const bench = await openPrompt(page, toolroom);
  const { id, document } = await toolroom.api<{ id: string; document: object }>("GET /prompts/trip");
  function keepAsBefore(content: string) {
    const draft = JSON.stringify({ base: 1, document: { ...document, messages: asking(content) } });
    return page.evaluate(([key, text]) => localStorage.setItem(key, text), [`toolroom:prompt:${id}:draft`, draft]);
  }
  await keepAsBefore("Mine");
  await page.reload();
  await expectValue(bench.message(1).getByRole("textbox")).toBe("Mine");

  await endSession(page);
  await page.reload();
  await field(page, "Email").waitFor();
  await keepAsBefore("Anyone's");
  await signIn(page, "admin@example.com", password);
  await expectValue(bench.message(1).getByRole("textbox")).toBe("Mine");
  expect(await storedText(page)).not.toContain("Anyone's");
});

test("what is typed in a dialog outlasts the session", async ({ page }) => {
  await hurryPolls(page);
  await page.goto("/settings/projects");
  await press(page, "Add project");
  await fill(page, { Name: "support" });
  await endSession(page);
  await page.getByRole("dialog", { name: "Your session has ended" }).waitFor();
  await checkScreen(page, "session-ended");
  await fill(page, { Password: password });
  await submit(page, "Sign in");
  await submit(page, "Add project");
  await row(page, "support").waitFor();

  await press(page, "Add project");
  await fill(page, { Name: "sales" });
  await endSession(page);
  await page.getByRole("dialog", { name: "Your session has ended" }).waitFor();
  await discard(page);
  await page.waitForURL("/sign-in?next=%2Fsettings%2Fprojects");
});

test("an export after the session has ended leads to the sign-in, and then works", async ({ page, toolroom }) => {
  const fields = [inputField("note", "short_text")];
  await toolroom.api("POST /pipelines", {
    name: "notes",
    inputs: ["q"],
    nodes: [{ id: "n", kind: "subtask", fields }],
  });
  await toolroom.api("POST /pipelines/notes/tasks", [{ q: "Where is it?" }]);
  await page.goto("/pipelines/notes");
  await page.getByText("Where is it?").waitFor();
  await press(page, "Export");
  await page.route("**/export?*", (route) => endSession(page).then(() => route.continue()), { times: 1 });
  await page.getByRole("menuitem", { name: "CSV" }).click();
  await expectToast(page, "Your session has ended");

  await signIn(page, "admin@example.com", password);
  const download = page.waitForEvent("download");
  await choose(page, "Export", "CSV");
  expect((await download).suggestedFilename()).toBe("notes.csv");
});
