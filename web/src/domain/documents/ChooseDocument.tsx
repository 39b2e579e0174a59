import { FileUp } from "lucide-react";
import { useRef } from "react";
import { Button } from "@/components/Button";

/** A button that chooses the file of a document in YAML or JSON. */
export function ChooseDocument({ onFile }: { onFile: (file: File) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div>
      <Button icon={FileUp} onClick={() => picker.current?.click()}>
        Choose a file
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          const file = target.files?.[0];
          target.value = ""; // so that the same file can be chosen again, once it is corrected
          if (file) {
            onFile(file);
          }
        }}
      />
    </div>
  );
}
