import { useEffect, useEffectEvent, useState } from "react";
import { SearchInput } from "../Input";

type Props = { label: string; value?: string; onValue: (value: string) => void; className?: string; list?: string };

const typingPause = 250;

/** An input for a search that the server does. It calls `onValue` only when the typing pauses. */
export function SearchBox({ value = "", onValue, ...rest }: Props) {
  const [text, setText] = useState(value);
  const [sent, setSent] = useState(value);
  const [seen, setSeen] = useState(value);
  if (value !== seen) {
    setSeen(value);
    // A value that is only the echo of this box must not undo what was typed since.
    if (value !== sent) {
      setText(value);
      setSent(value);
    }
  }

  const send = useEffectEvent(onValue);
  useEffect(() => {
    if (text.trim() === sent) {
      return;
    }
    const timer = setTimeout(() => {
      setSent(text.trim());
      send(text.trim());
    }, typingPause);
    return () => clearTimeout(timer);
  }, [text, sent]);

  return <SearchInput maxLength={250} value={text} onValue={setText} {...rest} />;
}
