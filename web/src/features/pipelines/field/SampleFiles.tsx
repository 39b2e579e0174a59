import { Problem } from "@/api/problem";
import { maxMiB, readBase64 } from "@/domain/prompts/editor/attachments";
import styles from "./Field.module.css";

/** The file that the author has chosen for each input of the sample row. */
export type ChosenFiles = Map<string, File | undefined>;

type Props = { inputs: string[]; chosen: ChosenFiles; onChosen: (chosen: ChosenFiles) => void };

export function SampleFiles({ inputs, chosen, onChosen }: Props) {
  return inputs.map((name) => (
    <label key={name} className={styles.sampleFile}>
      <span className="truncate">{name}</span>
      <input type="file" onChange={({ target }) => onChosen(new Map(chosen).set(name, target.files?.[0]))} />
    </label>
  ));
}

/** Returns each input's value as a trial takes it, which is null if no file is chosen. */
export async function readSampleFiles(inputs: string[], chosen: ChosenFiles) {
  const read = async (file: File) => {
    if (file.size > maxMiB * 2 ** 20) {
      throw new Problem(422, { detail: `A trial takes files of up to ${maxMiB} MiB, and ${file.name} is larger.` });
    }
    const data = await readBase64(file).catch(() => {
      throw new Problem(422, { detail: `${file.name} has changed or moved. Choose it again.` });
    });
    return { name: file.name, data };
  };
  const entries = inputs.map(async (name) => {
    const file = chosen.get(name);
    return [name, file ? await read(file) : null] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}
