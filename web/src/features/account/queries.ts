import { queryOptions } from "@tanstack/react-query";
import { api, body } from "@/api/client";

export const setupQuery = queryOptions({ queryKey: ["setup"], queryFn: () => body(api.GET("/api/v1/setup")) });
