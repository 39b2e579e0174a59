import { type ErrorComponentProps, Link } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { useTitle } from "@/components/Page";
import { Empty, ErrorState, Loading } from "@/components/States";

export function PagePending() {
  return <Loading />;
}

export function PageFailed({ error }: ErrorComponentProps) {
  return (
    <ErrorState error={error instanceof Error ? error : new Error(String(error))} onRetry={() => location.reload()} />
  );
}

export function PageNotFound() {
  useTitle("Not found");
  const home = (
    <Link to="/" className={buttonClass()}>
      Go to the start
    </Link>
  );
  return (
    <Empty icon={Compass} title="There is no such page" action={home}>
      The address may be mistyped, or out of date.
    </Empty>
  );
}
