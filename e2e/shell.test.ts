import { gzipSync } from "node:zlib";
import {
  button,
  checkScreen,
  expect,
  expectText,
  expectValue,
  field,
  fill,
  focused,
  press,
  row,
  submit,
  test,
} from "./harness";
import { openPrompt } from "./workbench/page";

test("the first screen needs at most 250 KB of compressed script", async ({ page, annotate }) => {
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script") {
      scripts.push(response.body());
    }
  });
  await page.goto("/");
  await page.getByRole("link", { name: "weather" }).waitFor();

  const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  await annotate(`${bytes} bytes in ${scripts.length} scripts`);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(250_000);
});

test("a lost connection is shown, loses nothing that was typed, and recovers", async ({ page, toolroom }) => {
  const banner = page.getByText("The connection to Toolroom is lost");
  await page.goto("/settings/projects");
  await row(page, "default").waitFor();
  await press(page, "Add project");
  await fill(page, { Name: "support" });

  await toolroom.stop();
  await press(page.getByRole("dialog"), "Add project");
  await banner.waitFor();
  await page.getByRole("alert").getByText("cannot be reached").waitFor();
  await checkScreen(page, "connection-lost");
  await toolroom.start();
  await banner.waitFor({ state: "hidden" });
  await submit(page, "Add project");
  await row(page, "support").waitFor();

  for (const { link, sight } of [
    { link: "People", sight: "admin@example.com" }, // needs data
    { link: "MCP Servers", sight: "Platform Tools" }, // needs a script too
  ]) {
    await toolroom.stop();
    await page.getByRole("link", { name: link }).click();
    await banner.waitFor();
    await toolroom.start();
    await row(page, sight).waitFor();
  }
});

test("a busy server's refusal is shown, loses nothing that was typed, and can be tried again", async ({
  page,
  toolroom,
}) => {
  const refuseOnce = (path: string, reply: object) =>
    page.route(`/api/v1/${path}?*`, (route) => route.fulfill(reply), { times: 1 });
  const away = { status: 503, contentType: "application/problem+json", json: { detail: "the database is away" } };
  const fromProxy = { status: 429, body: "Slow down" };

  await refuseOnce("prompts/trip", away);
  const { editor, playground, message, said, run, save } = await openPrompt(page, toolroom);
  await expectText(page.getByRole("alert")).toContain("The database is away");
  await press(page, "Try again");

  await field(message(1), "Text").fill("Will it rain?");
  await refuseOnce("prompts", away);
  await press(page, "Save");
  await expectText(editor.getByRole("alert")).toContain("The database is away");
  await expectValue(field(message(1), "Text")).toBe("Will it rain?");

  await field(playground, "Message").fill("And tomorrow?");
  await refuseOnce("runs", fromProxy);
  await run();
  await expectText(playground.getByRole("alert")).toContain("The server is busy; try again");
  await checkScreen(page, "busy");
  await run();
  await expectText(said("User").last()).toContain("And tomorrow?");
  await save(2);
});

test("the theme and the project are remembered", async ({ page, toolroom }) => {
  await toolroom.api("POST /projects", { name: "support" });
  await page.goto("/servers");
  await press(page, "Account: Admin");
  await checkScreen(page, "person-menu");
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await press(page, "Project: default");
  await page.getByRole("menuitemradio", { name: "support" }).click();
  await page.waitForURL("/servers?project=support");

  await page.goto("/");
  await page.waitForURL("/prompts?project=support");
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");
});

test("a component's styles win over the reset in the built style sheet", async ({ page }) => {
  await page.goto("/settings/projects");
  expect(await button(page, "Add project").evaluate((element) => getComputedStyle(element).paddingLeft)).toBe("12px");
});

test("a dialog works by keyboard, and gives the focus back", async ({ page }) => {
  await page.goto("/settings/projects");
  const opener = page.getByRole("button", { name: "Add project" });
  await opener.press("Enter");
  await focused(field(page, "Name")).waitFor();
  await page.keyboard.type("support");
  await page.keyboard.press("Enter");
  await row(page, "support").waitFor();
  await focused(opener).waitFor();

  await page.keyboard.press("Enter");
  await focused(field(page, "Name")).press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("an unknown page, endpoint or project says so", async ({ page }) => {
  await page.goto("/settings/nothing");
  await page.getByText("There is no such page").waitFor();
  await checkScreen(page, "not-found");
  await page.goto("/servers/nothing");
  await page.getByRole("alert").getByText("Not found", { exact: true }).waitFor();
  await checkScreen(page, "endpoint-not-found");
  await page.goto("/prompts?project=nothing");
  await page.getByText("You have no project named nothing").waitFor();
  await checkScreen(page, "no-access");
});
