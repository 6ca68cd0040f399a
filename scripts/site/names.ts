/** The file that the build writes for the search, and that the browser fetches. */
export const SEARCH_INDEX = "search.json";
