import { Link2, Plus, SquareFunction } from "lucide-react";
import { memo, useState } from "react";
import { Problem } from "@/api/problem";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { Switch } from "@/components/Switch";
import { toastCaptures } from "@/domain/secrets/references";
import { useHolder } from "@/domain/tools/holder";
import { ProjectToolDialog } from "@/domain/tools/ProjectToolDialog";
import { definitionOf, validateTool } from "@/domain/tools/queries";
import { ToolDialog } from "@/domain/tools/ToolDialog";
import { ToolKind } from "@/domain/tools/ToolKind";
import { blankTool, type Tool, toolName } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import { type PromptSetup, unlessEmpty } from "../document";
import { followsLatest, isCopy, withoutLink } from "../links";
import { useLinkTargets } from "../useLinkTargets";
import { CopyNotices } from "./CopyNotices";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { EditorSection } from "./EditorSection";
import { LinkToolDialog } from "./LinkToolDialog";
import { RoundsField } from "./RoundsField";
import { Row } from "./Row";

type Props = Pick<PromptSetup, "tools" | "bindings" | "auto_tool_calls" | "max_tool_rounds">;

/** The own tools of a prompt or a toolset, and its links to project tools. */
export const ToolsSection = memo(function ToolsSection(document: Props) {
  const { noun, caller, hasModel } = useHolder();
  const project = useProject();
  const { set, readOnly } = useEditing();
  /** The index of the tool that is open, which is past the end for a new one. */
  const [open, setOpen] = useState<number | "link">();
  const { tools = [], bindings = [] } = document;
  const targets = useLinkTargets(tools);
  const linked = ({ link = "" }: Tool) => targets?.get(link);
  const close = () => setOpen(undefined);

  async function apply(at: number, typed: Tool) {
    const tool = await validateTool(project, typed);
    if (tools.some((other, i) => i !== at && toolName(other) === toolName(tool))) {
      throw Problem.invalid("definition.schema.name", `the ${noun} has another tool of this name`);
    }
    const old = tools[at];
    const link = old?.link && toolName(old) === toolName(tool) ? { link: old.link } : {}; // a copy stays one
    set({ tools: tools.toSpliced(at, 1, { ...link, ...tool }) });
    toastCaptures(typed, tool);
  }

  function dialog(at: number) {
    const tool = tools[at];
    if (tool?.link && !isCopy(tool)) {
      const target = linked(tool);
      // An edit would make a new version, which a link to a number or a label does not follow.
      return (
        target &&
        (followsLatest(tool) ? (
          <ProjectToolDialog tool={target} onClose={close} />
        ) : (
          <ToolDialog
            readOnly
            title={tool.link}
            tool={definitionOf(target)}
            submitLabel="Apply"
            onSubmit={async () => {}}
            onClose={close}
          />
        ))
      );
    }
    return (
      <ToolDialog
        title={tool ? toolName(tool) : "Add Tool"}
        tool={tool ? withoutLink(tool) : blankTool}
        submitLabel="Apply"
        readOnly={readOnly}
        onSubmit={(typed) => apply(at, typed)}
        onClose={close}
      />
    );
  }

  const add = (
    <Menu
      trigger={
        <Button size="sm" variant="ghost" icon={Plus}>
          Add Tool
        </Button>
      }
    >
      <MenuItem icon={SquareFunction} onSelect={() => setOpen(tools.length)}>
        Define a tool
      </MenuItem>
      <MenuItem icon={Link2} onSelect={() => setOpen("link")}>
        Link a project tool
      </MenuItem>
    </Menu>
  );
  const hasCard = tools.length > 0 || (hasModel && bindings.length > 0);
  return (
    <EditorSection
      title="Tools"
      action={add}
      detail={!hasCard && (readOnly ? "None" : `Functions that ${caller} may call`)}
    >
      {hasCard && (
        <div className={styles.card}>
          <ul className={styles.rows}>
            {tools.map((tool, i) => {
              const found = tool.definition ? tool : linked(tool);
              return (
                <Row
                  key={toolName(tool)}
                  icon={tool.link ? Link2 : SquareFunction}
                  name={tool.link ?? toolName(tool)}
                  description={found?.definition?.schema.description ?? (targets ? "No longer in the project" : "")}
                  path={`tools[${i}]`}
                  badges={found && <ToolKind tool={found} />}
                  onOpen={() => setOpen(i)}
                  onRemove={() => set({ tools: unlessEmpty(tools.toSpliced(i, 1)) })}
                />
              );
            })}
          </ul>
          {hasModel && (
            <fieldset disabled={readOnly} className={styles.cardFoot}>
              <Switch
                label="Auto tool calls"
                title="When it is off, every call waits for you"
                checked={document.auto_tool_calls !== false}
                onChecked={(on) => set({ auto_tool_calls: on ? undefined : false })}
              />
              {tools.length > 0 && (
                <RoundsField
                  name="max_tool_rounds"
                  value={document.max_tool_rounds}
                  onChange={(max_tool_rounds) => set({ max_tool_rounds })}
                />
              )}
            </fieldset>
          )}
        </div>
      )}
      {targets && <CopyNotices tools={tools} targets={targets} />}
      {open === "link" && (
        <LinkToolDialog
          taken={tools.map(toolName)}
          onLink={(names) => set({ tools: [...tools, ...names.map((link) => ({ link }))] })}
          onClose={close}
        />
      )}
      {typeof open === "number" && dialog(open)}
    </EditorSection>
  );
});
