/**
 * Reports whether nothing has the focus. A dialog or a menu gives the focus back a moment after it has closed, and must
 * not take it from a field that is being typed in by then.
 */
export function isFocusLost(): boolean {
  return document.activeElement === document.body;
}

/** A ref that scrolls its element into view when that is mounted. */
export function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
