// They load as one script, so that nothing is left to fetch when the work starts.
export { QueuePage } from "./QueuePage";
export { WorkPage } from "./WorkPage";
