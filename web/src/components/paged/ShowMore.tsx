import type { ComponentProps } from "react";
import { Button } from "../Button";

type Props = ComponentProps<typeof Button> & {
  pages: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
};

/** A button that loads the next page of an infinite query. It is left out after the last page. */
export function ShowMore({ pages, ...button }: Props) {
  return (
    pages.hasNextPage && <Button busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()} {...button} />
  );
}
