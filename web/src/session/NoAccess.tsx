import { useNavigate } from "@tanstack/react-router";
import { ChevronDown, Lock } from "lucide-react";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { useTitle } from "@/components/Page";
import { Empty } from "@/components/States";
import { useAccess } from "./access";

/** Replaces a page that the person may not open, or whose project is not among theirs. */
export function NoAccess() {
  const { session, project } = useAccess();
  useTitle("No access");
  if (session.projects.length > 0 && !session.projects.some(({ name }) => name === project)) {
    return (
      <Empty icon={Lock} title={`You have no project named ${project}`} action={<OpenElsewhere />}>
        It may have been renamed or deleted. If it is not among yours, ask an admin for an invitation.
      </Empty>
    );
  }
  return (
    <Empty icon={Lock} title="Your role does not include this page">
      Ask an admin if you need it.
    </Empty>
  );
}

/** Opens the same page in another project. The project switcher would go to the section's list instead. */
function OpenElsewhere() {
  const { session } = useAccess();
  const navigate = useNavigate();
  const openIn = (project: string) =>
    navigate({ to: ".", search: (search) => ({ ...search, project }), replace: true });
  return (
    <Menu trigger={<Button icon={ChevronDown}>Open this page in</Button>} align="start">
      {session.projects.map(({ id, name }) => (
        <MenuItem key={id} onSelect={() => openIn(name)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
