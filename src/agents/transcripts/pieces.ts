// One row may hold several messages, such as two questions and their answers. Each has an id made from the row's.

export function pieceId(rowId: string, index: number): string {
  return `${rowId}#${index}`;
}

/** The id of the row that a piece came from. Any other id is returned as it is. */
export function wholeOf(id: string): string {
  return id.replace(/#\d+$/, "");
}
