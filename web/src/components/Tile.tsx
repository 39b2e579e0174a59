import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import styles from "./Tile.module.css";

/** A small square that marks a thing by its kind. */
export function IconTile({ icon: Icon }: { icon: LucideIcon }) {
  return (
    <span aria-hidden className={styles.tile}>
      <Icon />
    </span>
  );
}

/** Marks a thing by its initial, in a colour that follows from its name. It is round for a person. */
export function Monogram({ name, round }: { name: string; round?: boolean }) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return (
    <span
      aria-hidden
      className={clsx(styles.tile, styles.monogram, round && styles.round)}
      style={{ color: `light-dark(oklch(0.45 0.13 ${hue}), oklch(0.82 0.1 ${hue}))` }}
      data-initial={letters[0]}
    />
  );
}
