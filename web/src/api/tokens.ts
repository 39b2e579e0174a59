import { queryOptions } from "@tanstack/react-query";
import { allItems } from "./client";
import { exactAPI } from "./exactAPI";

/** Returns the API tokens that the person may see. */
export const listTokens = () => allItems((query) => exactAPI.GET("/api/v1/tokens", { params: { query } }));

export const tokensQuery = queryOptions({ queryKey: ["tokens"], queryFn: listTokens });
