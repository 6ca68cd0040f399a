/** One line of `doctor`. Only FAIL makes it exit non-zero. */
export interface Finding {
  name: string;
  level: "OK" | "INFO" | "WARN" | "FAIL";
  detail: string;
  fix?: string;
}
