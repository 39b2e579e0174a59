import type { MutationCache } from "@tanstack/react-query";
import { isBareKey } from "./useShortcut";

/** Two presses of a key, or two taps, that are closer together than this are one double press. */
const doublePressMS = 300;

/** How far apart the two taps of a double tap may land. */
const tapSlopPX = 24;

const modifiers = ["Control", "Meta", "Shift"];

/** Spread this on a control that is meant to be pressed in quick succession, such as Next or Zoom in. */
export const repeatable = { "data-repeatable": "" };

/** A press of a key, with its modifiers, or of the screen. The browser counts a mouse's clicks, but not these. */
type Press = { key: string; x: number; y: number; at: number; acted?: boolean };

/**
 * Makes a double press act once, throughout the app. Its second half is dropped before any handler sees it, whatever
 * is under it by then: the same button, whose request has been answered already, or another that has taken its place.
 *
 * For a mouse, the browser says what a double click is. A key or a tap is dropped if it repeats one that has just
 * acted, by pressing a button or by starting one of `mutations`. Typing and moving about are left alone.
 */
export function ignoreDoublePresses(mutations: MutationCache) {
  let last: Press | undefined;

  function noteAction() {
    if (last) {
      last.acted = true;
    }
  }

  function dropIfRepeated(event: Event, press: Press, isHeld = false) {
    const isRepeat = (earlier: Press) => isHeld || isDoublePress(earlier, press);
    if (last?.acted && isRepeat(last)) {
      last.at = press.at;
      drop(event);
    } else {
      last = press;
    }
  }

  function onClick(event: PointerEvent) {
    const isIn = (selector: string) => event.target instanceof Element && event.target.closest(selector) !== null;
    if (isIn("[data-repeatable]")) {
      return;
    }
    if (event.detail > 1) {
      return drop(event);
    }
    if (event.pointerType === "mouse") {
      last = undefined;
    } else if (event.pointerType === "touch") {
      dropIfRepeated(event, { key: "tap", x: event.clientX, y: event.clientY, at: event.timeStamp });
    }
    if (isIn('button, [role="menuitem"]')) {
      noteAction();
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (canAct(event)) {
      const down = modifiers.filter((modifier) => event.getModifierState(modifier));
      dropIfRepeated(event, { key: [...down, event.key].join("+"), x: 0, y: 0, at: event.timeStamp }, event.repeat);
    } else if (!modifiers.includes(event.key)) {
      last = undefined;
    }
  }

  /** A press that has typed something is no action, even if a draft is saved just then. */
  function onInput() {
    last = undefined;
  }

  window.addEventListener("click", onClick, { capture: true });
  window.addEventListener("keydown", onKeyDown, { capture: true });
  window.addEventListener("beforeinput", onInput, { capture: true });
  mutations.subscribe(({ type }) => type === "added" && noteAction());
}

/** Reports whether a key can press a button, send a form or be a shortcut. */
function canAct(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey } = event;
  const hasCommandKey = ctrlKey || metaKey;
  const isShortcut = hasCommandKey && key.length === 1;
  return key === "Enter" || key === " " || isShortcut || isBareKey(event);
}

function isDoublePress(a: Press, b: Press): boolean {
  return a.key === b.key && b.at - a.at < doublePressMS && Math.hypot(a.x - b.x, a.y - b.y) <= tapSlopPX;
}

function drop(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
