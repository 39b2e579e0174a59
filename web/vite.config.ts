import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const server = { target: process.env.TOOLROOM_URL ?? "http://127.0.0.1:7420", changeOrigin: true };

/** Holds the first paint until the script has applied the chosen theme. The CSP allows no inline one for that. */
const noThemeFlash: Plugin = {
  name: "no-theme-flash",
  transformIndexHtml: (html) => html.replace('<script type="module"', '$& blocking="render"'),
};

export default defineConfig({
  plugins: [react(), noThemeFlash],
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/api": server, "/healthz": server } },
  build: {
    target: ["chrome123", "firefox128", "safari17.5"],
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // dist is committed. Stable names, with libraries apart from our code, keep its diffs small.
    rolldownOptions: {
      output: {
        entryFileNames: "assets/[name].js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        codeSplitting: {
          groups: [
            { name: "vendor-react", test: /node_modules\/(react|react-dom|scheduler)\// },
            { name: "vendor-tanstack", test: /node_modules\/@tanstack\/(?!.*virtual)/ },
            { name: "vendor-virtual", test: /node_modules\/@tanstack\/.*virtual/ },
            { name: "vendor-radix", test: /node_modules\/(@radix-ui|radix-ui|@floating-ui)\// },
            { name: "vendor-icons", test: /node_modules\/lucide-react\// },
            { name: "vendor-codemirror", test: /node_modules\/(@codemirror|@lezer)\// },
            { name: "vendor-markdown", test: /node_modules\/(react-markdown|remark-gfm)\// },
            { name: "vendor-flow", test: /node_modules\/(@xyflow|d3-|zustand)/ },
            { name: "vendor-json", test: /node_modules\/lossless-json\// },
            { name: "vendor-yaml", test: /node_modules\/yaml\// },
            { name: "shell", test: /web\/src\/(api|shell|components)\/[^/]+$/ },
          ],
        },
      },
    },
  },
});
