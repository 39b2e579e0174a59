import { Plus } from "lucide-react";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { optionsOf } from "@/components/Select";
import type { PipelineNode } from "@/domain/pipelines/document";
import { useBuilder } from "../context";
import { addNode } from "../edits";
import { kinds } from "../labels";

/** Adds a node after the one that is open, or else at the end, and opens it. */
export function AddNodeMenu() {
  const { pipeline, edit, selection, open } = useBuilder();
  function add(kind: PipelineNode["kind"]) {
    edit(addNode(kind, selection.node));
    open({ node: pipeline.nodes.length });
  }
  return (
    <Menu align="start" trigger={<Button icon={Plus}>Add node</Button>}>
      {optionsOf(kinds).map(({ value, label }) => (
        <MenuItem key={value} icon={kinds[value].icon} onSelect={() => add(value)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
