import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./Button";
import { toastError } from "./Toast";

/** Copies text, or says why not. It resolves to whether it did. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toastError(new Error("The browser does not allow copying here. Select the text and copy it yourself."));
    return false;
  }
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      size="sm"
      label={copied ? "Copied" : label}
      icon={copied ? Check : Copy}
      onClick={async () => setCopied(await copy(text))}
      onBlur={() => setCopied(false)}
    />
  );
}
