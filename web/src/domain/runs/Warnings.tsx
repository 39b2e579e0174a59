import { Notice } from "@/components/Notice";

/** Shows what a run or a check has passed over. */
export function Warnings({ warnings = [] }: { warnings?: string[] }) {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warning">
      Warning: {warning}.
    </Notice>
  ));
}
