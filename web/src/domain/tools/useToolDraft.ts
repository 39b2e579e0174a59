import { useEffect, useState } from "react";
import { printJSON, tryJSON } from "@/api/json";
import { Problem } from "@/api/problem";
import { parseObject } from "@/components/code/parseObject";
import { useProject } from "@/session/access";
import { repeatedName } from "./parameters";
import { validateTool } from "./queries";
import { readForm, type Tool, type ToolForm, withoutCredentials, writeForm } from "./toolForm";

type State = {
  text: string;
  /** The latest that could be read from the text. */
  form: ToolForm;
  inSync: boolean;
  touched: boolean;
};

function stateOf(tool: unknown, touched: boolean): State {
  return { text: printJSON(tool, 2), form: readForm(tool) as ToolForm, inSync: true, touched };
}

const typingPauseMS = 300;

/** Keeps a tool's form and its JSON in step, checks them as they are typed, and converts other APIs' tools. */
export function useToolDraft(initial: Tool) {
  const project = useProject();
  const [state, setState] = useState(() => stateOf(initial, false));
  const [checked, setChecked] = useState<{ text: string; fault: Problem }>();
  const { text, inSync, touched } = state;

  useEffect(() => {
    if (!touched) {
      return;
    }
    const stale = new AbortController();
    const check = async () => {
      const typed = parseObject(text, "");
      const converted = await validateTool(project, withoutCredentials(typed), stale.signal);
      const tool = { ...converted, request: typed.request };
      if (!inSync && !stale.signal.aborted && readForm(tool)) {
        setState(stateOf(tool, true));
      }
    };
    const report = (fault: unknown) => fault instanceof Problem && setChecked({ text, fault });
    const timer = setTimeout(() => check().catch(report), typingPauseMS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [project, text, inSync, touched]);

  return {
    ...state,
    fault: checked?.text === text ? checked.fault : undefined,
    setForm(change: Partial<ToolForm>) {
      const form = { ...state.form, ...change };
      setState({ form, text: printJSON(writeForm(form), 2), inSync: true, touched: true });
    },
    setText(text: string) {
      const form = readForm(tryJSON(text));
      setState((last) => ({ text, form: form ?? last.form, inSync: form !== undefined, touched: true }));
    },
    /** Returns the tool as it is typed, or throws a fault that the server could not see. */
    read(): Tool {
      const repeated = inSync && repeatedName(state.form.parameters);
      if (repeated) {
        throw Problem.invalid("definition.schema.parameters", `two parameters are named ${repeated}`);
      }
      return parseObject(text, "");
    },
  };
}
