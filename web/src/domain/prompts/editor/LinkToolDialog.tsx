import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Wrench } from "lucide-react";
import { useState } from "react";
import { FormDialog } from "@/components/FormDialog";
import { Empty, Loaded } from "@/components/States";
import { useHolder } from "@/domain/tools/holder";
import { toolsQuery } from "@/domain/tools/queries";
import { useProject } from "@/session/access";
import { ToolPicker } from "./ToolPicker";

type Props = { taken: string[]; onLink: (names: string[]) => void; onClose: () => void };

export function LinkToolDialog({ taken, onLink, onClose }: Props) {
  const { noun } = useHolder();
  const tools = useQuery({
    ...toolsQuery(useProject()),
    select: (all) => all.filter(({ name }) => !taken.includes(name)).map(({ definition }) => definition.schema),
  });
  const [chosen, setChosen] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  function link() {
    if (chosen.length > 0) {
      onLink(chosen);
    }
    onClose();
  }
  return (
    <FormDialog
      title="Link a project tool"
      description={`Each saved version of the ${noun} keeps the tool as it is at that moment.`}
      submitLabel="Link"
      onSubmit={link}
      onClose={onClose}
    >
      <Loaded query={tools}>
        {(free) =>
          free.length > 0 ? (
            <ToolPicker tools={free} chosen={chosen} onChange={setChosen} search={search} onSearch={setSearch} />
          ) : (
            <Empty icon={Wrench} title="No tool to link">
              Add one in <Link to="/tools">Tools</Link>. Your draft is kept.
            </Empty>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
