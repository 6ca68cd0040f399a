/** Whether something that a message names has since been removed. */
export interface Removal {
  /** Missing if it was not. */
  reason?: string;
  /** The files that the answer depends on. */
  paths: string[];
}
