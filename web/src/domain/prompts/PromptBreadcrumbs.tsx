import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";

/** The way back to the list of prompts and to one prompt, for the header of a page below that prompt. */
export function PromptBreadcrumbs({ name }: { name: string }) {
  return (
    <>
      <Link to="/prompts">Prompts</Link>
      <ChevronRight aria-hidden />
      <Link to="/prompts/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
}
