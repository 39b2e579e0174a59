import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Handler } from "./backend";

export type MCPTool = Partial<Tool> & { name: string; call?: (args: Record<string, unknown>) => string };

/** An MCP server, made with the TypeScript SDK, for startBackend. It sees later changes to tools. */
export function mcpServer(tools: MCPTool[]): Handler {
  return async (request, response) => {
    if (request.method !== "POST") {
      response.writeHead(405).end();
      return;
    }
    const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: tools.map(({ call, ...tool }) => ({ inputSchema: { type: "object" }, ...tool })),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      const call = tools.find((tool) => tool.name === params.name)?.call ?? JSON.stringify;
      return { content: [{ type: "text", text: call(params.arguments ?? {}) }] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request.raw, response, JSON.parse(request.body));
  };
}
