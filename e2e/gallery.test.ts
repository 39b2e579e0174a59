import type { Page } from "playwright-core";
import { calling } from "./documents";
import {
  behindOAuth,
  checkScreen,
  expect,
  expectFault,
  expectText,
  expectToast,
  field,
  fill,
  mcpServer,
  needingToken,
  popupOf,
  press,
  row,
  startBackend,
  submit,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt } from "./workbench/page";

const notes = mcpServer([{ name: "read_note", call: () => "Buy milk." }]);

/**
 * The real listings are on the internet. This shows the page one on loopback, and makes of its connect request
 * the draft that the server would.
 */
async function listInGallery(page: Page, url: string, ways: object, auth: (secret?: string) => object) {
  const listing = {
    id: "notes",
    name: "Notes",
    description: "Notes and lists",
    url,
    open: false,
    oauth: false,
    ...ways,
  };
  await page.route("/api/v1/gallery", (route) => route.fulfill({ json: { items: [listing] } }));
  await page.route("/api/v1/gallery/notes/connect", (route) => {
    const { name = listing.id, secret } = route.request().postDataJSON();
    const postData = { name, kind: "mcp", url, auth: auth(secret) };
    return route.continue({ url: new URL("/api/v1/endpoints", page.url()).href, postData });
  });
  await page.goto("/servers");
}

test("one click on a tile connects by OAuth, in a popup that closes itself", async ({ page, toolroom }) => {
  const service = await startBackend(behindOAuth(notes));
  await listInGallery(page, `${service.url}/mcp`, { oauth: true }, () => ({ type: "oauth" }));

  const popup = await popupOf(page, () => page.getByRole("button", { name: "Connect Notes" }).click());
  expect(await popup.evaluate(() => window.opener)).toBeNull();
  await checkScreen(page, "oauth-waiting");
  await popup.getByRole("link", { name: "Allow" }).click({ noWaitAfter: true });
  await expectToast(page, "Connected notes, with 1 tool.");
  await expect.poll(() => popup.isClosed()).toBe(true);
  await row(page, "notes").getByText("Ready").waitFor();

  await page.getByRole("link", { name: "Notes and lists" }).click();
  await press(page, "Call tool");
  await page.getByText("Buy milk.").waitFor();
  const bindings = [{ endpoints: [{ endpoint: "notes" }] }];
  await toolroom.api("POST /prompts", { name: "jot", model: "demo/demo", messages: [], bindings });
  await press(page, "Disconnect");
  await page.getByRole("dialog").getByText("jot@1 in default").waitFor();
  await checkScreen(page, "oauth-disconnect");
  await submit(page, "Disconnect");
  await page.getByText("An admin has to sign in").waitFor();
  await checkScreen(page, "oauth-disconnected");
});

test("a sign-in that was denied, cancelled or blocked can be tried again", async ({ page }) => {
  const service = await startBackend(behindOAuth(notes));
  await page.goto("/servers");
  await press(page, "Add Tool Endpoint");
  await fill(page, { Name: "notes", "Server URL": `${service.url}/mcp` });
  await field(page, "Authentication").selectOption("OAuth");
  await page.getByText("Use your own OAuth client").click();
  await checkScreen(page, "endpoint-oauth");

  const denied = await popupOf(page, () => press(page, "Add endpoint"));
  await denied.getByRole("link", { name: "Deny" }).click();
  await denied.getByText("Not connected").waitFor();
  await expectText(page.getByRole("dialog").getByRole("alert")).toContain("access_denied");
  await checkScreen(page, "oauth-denied");
  await popupOf(page, () => press(page, "Open the window"));
  await page.getByText("Waiting for the sign-in").waitFor();
  await submit(page, "Cancel");

  await page.evaluate(() => {
    const open = window.open;
    window.open = () => {
      window.open = open;
      return null;
    };
  });
  await press(row(page, "notes"), "Connect");
  await page.getByText("The browser blocked the window").waitFor();
  const allowed = await popupOf(page, () => press(page, "Open the window"));
  await allowed.getByRole("link", { name: "Allow" }).click({ noWaitAfter: true });
  await row(page, "notes").getByText("Ready").waitFor();
});

test("a call that needs a sign-in waits, and its run goes on when an admin has connected", async ({
  page,
  member,
  toolroom,
}) => {
  const service = await startBackend(behindOAuth(notes));
  await toolroom.api("POST /endpoints", {
    name: "notes",
    kind: "mcp",
    url: `${service.url}/mcp`,
    auth: { type: "oauth" },
  });
  async function connect() {
    await page.goto("/servers");
    const popup = await popupOf(page, () => press(row(page, "notes"), "Connect"));
    await popup.getByRole("link", { name: "Allow" }).click({ noWaitAfter: true });
    await row(page, "notes").getByText("Ready").waitFor();
  }
  await connect();
  await toolroom.api("DELETE /endpoints/notes/oauth");

  await scriptModel(toolroom, [calling("read_note")], ["You need milk."]);
  const owner = await member("owner");
  const bindings = [{ endpoints: [{ endpoint: "notes" }] }];
  const { call, said, run, until } = await openPrompt(owner, toolroom, { model: scripted, bindings });
  await run();
  await until("Waiting");
  await expectText(call("read_note")).toMatch(/Needs sign-in[\s\S]*once notes is connected/);
  await checkScreen(owner, "playground-sign-in");

  await connect();
  await until("Completed");
  await expectText(said("Tool")).toContain("Buy milk.");
});

test("a tile that needs a key asks for it, and says if it is refused", async ({ page }) => {
  const service = await startBackend(needingToken(() => "the-right-key", notes));
  const ways = { key: { type: "bearer" }, key_name: "access token" };
  await listInGallery(page, service.url, ways, (secret) => ({ type: "bearer", secret }));

  await page.getByRole("button", { name: "Connect Notes" }).click();
  await fill(page, { "Access token": "a-wrong-key", Name: "my/notes" });
  await press(page, "Connect");
  await expectFault(field(page, "Name"), "/");
  await fill(page, { Name: "my notes" });
  await press(page, "Connect");
  await page.getByRole("alert").getByText("401").waitFor();
  await checkScreen(page, "gallery-key");
  await fill(page, { "Access token": "the-right-key" });
  await submit(page, "Connect");
  await row(page, "my notes").getByText("Ready").waitFor();
});
