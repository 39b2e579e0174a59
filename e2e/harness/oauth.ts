import { createHash, randomUUID } from "node:crypto";
import type { Handler } from "./backend";

/** Puts a server behind OAuth, with discovery, registration, PKCE and a page that asks Allow or Deny. */
export function behindOAuth(resource: Handler): Handler {
  const challenges = new Map<string, string | null>(); // by code
  const token = randomUUID();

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
        return response.end(`<a href="${back}&code=${code}">Allow</a> <a href="${back}&error=access_denied">Deny</a>`);
      }
      case "/token": {
        const form = new URLSearchParams(request.body);
        const proof = createHash("sha256")
          .update(`${form.get("code_verifier")}`)
          .digest("base64url");
        if (challenges.get(`${form.get("code")}`) !== proof) {
          response.statusCode = 400;
          return { error: "invalid_grant" };
        }
        return { access_token: token, token_type: "Bearer", expires_in: 3600 };
      }
      case "/mcp":
        return needingToken(() => token, resource)(request, response);
      default:
        return response.writeHead(404).end();
    }
  };
}

/** Refuses a request that lacks the present bearer token. */
export function needingToken(token: () => string, resource: Handler): Handler {
  return (request, response) =>
    request.headers.authorization === `Bearer ${token()}`
      ? resource(request, response)
      : response.writeHead(401, { "WWW-Authenticate": "Bearer" }).end();
}
