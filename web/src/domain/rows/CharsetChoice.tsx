import { useQuery } from "@tanstack/react-query";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { type Charset, charsets, labelOf, sampleOf } from "./charsets";

type Props = {
  /** Its key names this choice of the file. */
  source: { file: File; key: string; charset?: Charset };
  invalid: boolean;
  className?: string;
  onCharset: (charset: Charset) => void;
};

/** Chooses a file's encoding. Each option shows some of the file's own text, as few people know theirs by name. */
export function CharsetChoice({ source, invalid, className, onCharset }: Props) {
  const { data: sample = new Uint8Array() } = useQuery({
    queryKey: ["sample", source.key],
    queryFn: () => sampleOf(source.file),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  if (sample === null) {
    return null;
  }
  const options = (Object.keys(charsets) as Charset[]).map((value) => ({ value, label: labelOf(value, sample) }));
  return (
    <Field
      className={className}
      label="Encoding"
      error={invalid ? "Choose the one in which your text reads rightly" : undefined}
    >
      <Select value={source.charset ?? "utf-8"} options={options} onValue={onCharset} />
    </Field>
  );
}
