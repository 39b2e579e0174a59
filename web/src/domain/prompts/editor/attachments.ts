import type { Part } from "@/domain/runs/content";

export const fileTypes = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];

/** In base64, a larger file would not fit a request of the default size. */
export const maxMiB = 11;

/** Reads an image or a PDF into a part of a message. It throws if the file is of another type, or too large. */
export async function readAttachment(file: File): Promise<Part> {
  if (!fileTypes.includes(file.type)) {
    throw new Error(`${file.name} is not a PNG, JPEG, GIF, WebP or PDF file.`);
  }
  if (file.size > maxMiB * 2 ** 20) {
    throw new Error(`${file.name} is larger than ${maxMiB} MiB. Give it by its URL instead.`);
  }
  const content = { media_type: file.type, data: await readBase64(file) };
  return file.type === "application/pdf" ? { type: "pdf", name: file.name, ...content } : { type: "image", ...content };
}

export async function readBase64(file: File): Promise<string> {
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return file.size === 0 ? "" : url.slice(url.lastIndexOf(",") + 1); // an empty file's URL may have no comma
}
