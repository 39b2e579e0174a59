import { useEffect, useState } from "react";

/** Returns a value as it was when it last stayed the same for `pauseMS`, so that typing sends no request a key. */
export function useSettled<Value>(value: Value, pauseMS: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMS);
    return () => clearTimeout(timer);
  }, [value, pauseMS]);
  return settled;
}
