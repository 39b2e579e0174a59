import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus } from "@/api/problem";
import { Button } from "@/components/Button";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { Empty, ErrorState } from "@/components/States";
import { AssignmentForm } from "@/domain/assignments/AssignmentForm";
import type { FormField } from "@/domain/assignments/answer";
import { useBrowserCopy } from "./useAnswer";

type Props = { id: string; parent: ReactNode; error: Error; onRetry: () => void; onNext: () => void };

/** Says why an assignment cannot be opened, and shows whatever the person had typed for it. */
export function Unavailable({ id, parent, error, onRetry, onNext }: Props) {
  const { fields, reason } = useBrowserCopy(id).read()?.answer ?? {};
  const typed = Object.entries({ ...fields, ...(reason && { Reason: reason }) }).map(
    ([name, value]): FormField => ({ name, label: name, type: "long_text", use: "read", optional: true, value }),
  );
  const next = (
    <Button autoFocus onClick={onNext}>
      Take the next one
    </Button>
  );
  return (
    <>
      <PageHeader parent={parent} title="Not available" />
      <PageBody>
        {hasStatus(error, 409) || hasStatus(error, 403) ? (
          <Empty icon={Lock} title={error.message} action={next} />
        ) : (
          <ErrorState error={error} onRetry={onRetry} />
        )}
        {typed.length > 0 && (
          <Section title="What you had typed">
            <AssignmentForm assignment={{ kind: "subtask", instructions: "", fields: typed }} answer={{}} />
          </Section>
        )}
      </PageBody>
    </>
  );
}
