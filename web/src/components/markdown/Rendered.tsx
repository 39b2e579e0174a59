import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const plugins = [remarkGfm];

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Fetching an image would hand its address, and whatever a model put in it, to a stranger.
  img: ({ src, alt }) => <Link href={src}>[image{alt && `: ${alt}`}]</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

function Link({ href = "", children }: { href?: string; children: React.ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) {
    return children;
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}

/** Raw HTML comes out as the text that it is. */
export const Rendered = memo(function Rendered({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components}>
      {text}
    </ReactMarkdown>
  );
});
