import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = { target: process.env.TOOLROOM_URL ?? "http://127.0.0.1:7420", changeOrigin: true };

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/api": server, "/healthz": server } },
  build: {
    target: ["chrome123", "firefox128", "safari17.5"],
    assetsInlineLimit: 0,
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
            { name: "vendor-radix", test: /node_modules\/(@radix-ui|radix-ui|@floating-ui)\// },
            { name: "vendor-icons", test: /node_modules\/lucide-react\// },
            { name: "vendor-codemirror", test: /node_modules\/(@codemirror|@lezer)\// },
            { name: "vendor-markdown", test: /node_modules\/(react-markdown|remark-gfm)\// },
            { name: "vendor-yaml", test: /node_modules\/yaml\// },
          ],
        },
      },
    },
  },
});
