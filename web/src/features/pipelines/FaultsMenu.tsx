import { CircleAlert } from "lucide-react";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Menu, MenuItem } from "@/components/Menu";
import styles from "./Builder.module.css";
import { useBuilder } from "./context";
import { describeFault, selectionAt } from "./faults";

/** Lists all that keeps the draft from being published, and leads to each. */
export function FaultsMenu() {
  const { pipeline, faults, open } = useBuilder();
  if (faults.length === 0) {
    return null;
  }
  const trigger = (
    <Button variant="ghost" icon={CircleAlert} className={styles.faulty}>
      {count(faults.length, "fault")}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {faults.map((fault) => (
        <MenuItem key={fault.location + fault.message} onSelect={() => open(selectionAt(fault.location))}>
          <span className={styles.listedFault}>{describeFault(pipeline, fault)}</span>
        </MenuItem>
      ))}
    </Menu>
  );
}
