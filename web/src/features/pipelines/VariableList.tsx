import { copy } from "@/components/CopyButton";
import { toast } from "@/components/Toast";
import styles from "./Builder.module.css";

/** Lists what may be read here, each as it is to be written. A click copies one. */
export function VariableList({ variables }: { variables: string[] }) {
  return (
    <div className={styles.variables}>
      <span>May use</span>
      {variables.map((variable) => (
        <button
          key={variable}
          type="button"
          aria-label={`Copy ${variable}`}
          onClick={async () => (await copy(variable)) && toast(`Copied ${variable}`)}
        >
          {variable}
        </button>
      ))}
    </div>
  );
}
