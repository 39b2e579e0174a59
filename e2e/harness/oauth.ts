import { createHash, randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import type { Handler, Received } from "./backend";

/**
 * Puts a server behind OAuth, with discovery, registration, PKCE and a page that asks Allow or Deny. With `accounts`,
 * that page has "Allow as NAME" for each, and `accountOf` tells whose a request is.
 */
export function behindOAuth(resource: Handler, accounts = [""]): Handler {
  const challenges = new Map<string, string | null>(); // by code
  const secret = randomUUID();
  const tokenOf = (account: string) => `${secret}.${account}`;

  return (request, response) => {
    const { origin, pathname, searchParams } = request.url;
    switch (pathname) {
      case "/.well-known/oauth-protected-resource/mcp":
        return { resource: `${origin}/mcp`, authorization_servers: [origin] };
      case "/.well-known/oauth-authorization-server":
        return {
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
          token_endpoint_auth_methods_supported: ["none"],
        };
      case "/register":
        response.statusCode = 201;
        return { ...JSON.parse(request.body), client_id: randomUUID() };
      case "/authorize": {
        const code = randomUUID();
        challenges.set(code, searchParams.get("code_challenge"));
        const back = `${searchParams.get("redirect_uri")}?state=${searchParams.get("state")}`;
        response.setHeader("Content-Type", "text/html");
        const allow = accounts.map(
          (name) => `<a href="${back}&code=${code}.${name}">Allow${name && ` as ${name}`}</a>`,
        );
        return response.end(`${allow.join(" ")} <a href="${back}&error=access_denied">Deny</a>`);
      }
      case "/token": {
        const form = new URLSearchParams(request.body);
        const proof = createHash("sha256")
          .update(`${form.get("code_verifier")}`)
          .digest("base64url");
        const [code = "", account = ""] = `${form.get("code")}`.split(".");
        if (challenges.get(code) !== proof) {
          response.statusCode = 400;
          return { error: "invalid_grant" };
        }
        return { access_token: tokenOf(account), token_type: "Bearer", expires_in: 3600 };
      }
      case "/mcp":
        return needingToken(() => tokenOf(accountOf(request)), resource)(request, response);
      default:
        return response.writeHead(404).end();
    }
  };
}

/** Returns the account of behindOAuth under whose token a request has come. */
export function accountOf({ headers }: Received): string {
  return headers.authorization?.split(".")[1] ?? "";
}

/** Returns the window that a click opens, once it shows the page of behindOAuth. */
export async function popupOf(page: Page, click: () => Promise<void>): Promise<Page> {
  const [popup] = await Promise.all([page.context().waitForEvent("page"), click()]);
  await popup.getByRole("link", { name: "Deny" }).waitFor();
  return popup;
}

/** Refuses a request that lacks the present bearer token. */
export function needingToken(token: () => string, resource: Handler): Handler {
  return (request, response) =>
    request.headers.authorization === `Bearer ${token()}`
      ? resource(request, response)
      : response.writeHead(401, { "WWW-Authenticate": "Bearer" }).end();
}
