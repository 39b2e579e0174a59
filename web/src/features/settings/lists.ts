import { allItems, api } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

export const listTokens = () => allItems((query) => exactAPI.GET("/api/v1/tokens", { params: { query } }));

export const listInvitations = () => allItems((query) => api.GET("/api/v1/invitations", { params: { query } }));
