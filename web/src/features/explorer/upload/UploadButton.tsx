import { Upload } from "lucide-react";
import { DialogButton } from "@/components/DialogButton";
import { useAccess } from "@/session/access";
import type { Pipeline } from "../PipelineTab";
import { UploadDialog } from "./UploadDialog";

/** It shows nothing to a viewer. */
export function UploadButton({ pipeline }: { pipeline: Pipeline }) {
  return (
    useAccess().canEdit && (
      <DialogButton variant="primary" label="Upload rows" icon={Upload}>
        {(close) => <UploadDialog pipeline={pipeline} onClose={close} />}
      </DialogButton>
    )
  );
}
