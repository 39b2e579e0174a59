import { allItems, api } from "@/api/client";

export const listInvitations = () => allItems((query) => api.GET("/api/v1/invitations", { params: { query } }));
