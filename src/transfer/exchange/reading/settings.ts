import { Fields } from "./fields.ts";
import { readText } from "./files.ts";

/** Another program's settings. A missing or broken file holds none, so that program's defaults apply. */
export function settingsIn(path: string, parse: (text: string) => unknown = JSON.parse): Fields {
  try {
    return new Fields(parse(readText(path)));
  } catch {
    return new Fields({});
  }
}
