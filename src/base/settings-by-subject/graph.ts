export const GRAPH_SETTINGS = {};
