import { Field } from "@/components/Field";
import { Textarea } from "@/components/Textarea";
import { BindingsSection } from "@/domain/prompts/editor/BindingsSection";
import { EditorForm, type EditorProps } from "@/domain/prompts/editor/EditorForm";
import { EditorSection } from "@/domain/prompts/editor/EditorSection";
import { ToolsSection } from "@/domain/prompts/editor/ToolsSection";
import { HolderContext, toolsetHolder } from "@/domain/tools/holder";
import type { Toolset } from "@/domain/toolsets/queries";

/** Edits a toolset, with the sections that it shares with a prompt. It does not save it. */
export function ToolsetEditor({ value, ...form }: EditorProps<Toolset> & { value: Toolset }) {
  const { description = "", tools, bindings } = value;
  return (
    <HolderContext value={toolsetHolder}>
      <EditorForm {...form}>
        <ToolsSection tools={tools} bindings={bindings} />
        <BindingsSection tools={tools} bindings={bindings} />
        <EditorSection title="Description" detail="Clients get it as instructions">
          <Field label="Description" name="description" hideLabel>
            <Textarea
              rows={3}
              readOnly={form.readOnly}
              placeholder={form.readOnly ? "None" : "What these tools are for, and when to use them"}
              value={description}
              onValue={(text) => form.onEdit((toolset) => ({ ...toolset, description: text || undefined }))}
            />
          </Field>
        </EditorSection>
      </EditorForm>
    </HolderContext>
  );
}
