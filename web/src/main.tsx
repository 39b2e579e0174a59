import "./styles/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { setNonce } from "get-nonce";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queryClient";
import { ignoreDoublePresses } from "./components/doublePress";
import { cspNonce } from "./components/nonce";
import { Toaster } from "./components/Toast";
import { TooltipProvider } from "./components/Tooltip";
import { applyStoredTheme } from "./components/theme";
import { ConnectionBanner } from "./shell/ConnectionBanner";
import { router } from "./shell/router";

applyStoredTheme();
ignoreDoublePresses(queryClient.getMutationCache());
setNonce(cspNonce); // for the style element with which a dialog stops the page from scrolling

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <TooltipProvider delayDuration={400} disableHoverableContent>
        <RouterProvider router={router} />
        <ConnectionBanner />
        <Toaster />
      </TooltipProvider>
    </QueryClientProvider>
  </StrictMode>,
);
