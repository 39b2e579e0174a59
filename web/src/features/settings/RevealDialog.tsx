import { Copy } from "lucide-react";
import { Button } from "@/components/Button";
import { copy } from "@/components/CopyButton";
import { Dialog, DialogBody, DialogFooter, type DialogProps } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { toast } from "@/components/Toast";

/** Shows a token or a link, the one time that the server gives it. */
export function RevealDialog({ label, value, ...dialog }: DialogProps & { label: string; value: string }) {
  return (
    <Dialog {...dialog}>
      <DialogBody>
        <Field label={label} hint="Copy it now. It is not shown again.">
          <Input mono readOnly value={value} onFocus={(event) => event.target.select()} />
        </Field>
      </DialogBody>
      <DialogFooter>
        <Button onClick={dialog.onClose}>Done</Button>
        <Button variant="primary" icon={Copy} onClick={async () => (await copy(value)) && toast(`${label} copied.`)}>
          Copy
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
