import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { end, type PipelineNode } from "@/domain/pipelines/document";
import { useBuilder } from "./context";
import { removeNode } from "./edits";

export function RemoveNodeDialog({ node, onClose }: { node: PipelineNode; onClose: () => void }) {
  const { edit, open } = useBuilder();
  const fields = node.fields ? `This deletes its ${count(node.fields.length, "field")}. ` : "";
  function remove() {
    edit(removeNode(node));
    open({});
    onClose();
  }
  return (
    <FormDialog
      danger
      size="sm"
      title={`Delete the node ${node.id}?`}
      description={`${fields}What leads to it will lead to ${node.next ?? end}.`}
      submitLabel="Delete"
      onSubmit={remove}
      onClose={onClose}
    />
  );
}
