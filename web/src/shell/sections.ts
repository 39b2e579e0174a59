import { useMatches } from "@tanstack/react-router";
import {
  Activity,
  Boxes,
  FlaskConical,
  Gauge,
  Inbox,
  ListTodo,
  MessageSquareText,
  Plug,
  Server,
  Settings,
  Workflow,
  Wrench,
} from "lucide-react";
import { type Access, projectsWith } from "@/session/access";

const inProject = (access: Access) => access.canView;
const inAnyProject = (access: Access) => projectsWith(access.session, "viewer").length > 0;

/** The parts of the app, as the sidebar lists them, and who may open each. */
export const sections = [
  { to: "/prompts", label: "Prompts", icon: MessageSquareText, of: "project", allows: inProject },
  { to: "/tools", label: "Tools", icon: Wrench, of: "project", allows: inProject },
  { to: "/toolsets", label: "Toolsets", icon: Boxes, of: "project", allows: inProject },
  { to: "/runs", label: "Runs", icon: Activity, of: "project", allows: inProject },
  { to: "/suites", label: "Suites", icon: FlaskConical, of: "project", allows: inProject },
  { to: "/scores", label: "Scores", icon: Gauge, of: "project", allows: inProject },
  { to: "/pipelines", label: "Pipelines", icon: Workflow, of: "project", allows: inProject },
  { to: "/inbox", label: "Inbox", icon: Inbox, of: "project", allows: inProject },
  { to: "/queue", label: "Queue", icon: ListTodo, of: "project", allows: (access: Access) => access.canWork },
  { to: "/servers", label: "MCP Servers", icon: Server, of: "org", allows: inAnyProject },
  { to: "/connections", label: "Connections", icon: Plug, of: "org", allows: () => true },
  { to: "/settings", label: "Settings", icon: Settings, of: "org", allows: () => true },
] as const;

/** Returns the section of the page that is shown. */
export function useSection() {
  const first = useMatches({ select: (matches) => matches.at(-1)?.pathname.split("/")[1] });
  return sections.find(({ to }) => to === `/${first}`);
}
