/** How many characters must be added, dropped, changed or swapped to turn one word into the other. */
export function editDistance(from: string, to: string): number {
  const rows = [Array.from({ length: to.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Infinity;
  for (let row = 1; row <= from.length; row++) {
    const costs = [row];
    rows.push(costs);
    for (let column = 1; column <= to.length; column++) {
      const change = at(row - 1, column - 1) + Number(from[row - 1] !== to[column - 1]);
      const isSwap = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      const swap = isSwap ? at(row - 2, column - 2) + 1 : Infinity;
      costs.push(Math.min(change, swap, at(row - 1, column) + 1, at(row, column - 1) + 1));
    }
  }
  return at(from.length, to.length);
}

/** The name that `given` was most likely meant to be. A name that starts or ends with `given` is favoured. */
export function nearestName(given: string, names: string[]): string | undefined {
  const word = given.toLowerCase().replaceAll("-", "_");
  const score = (name: string): number => {
    const other = name.toLowerCase().replaceAll("-", "_");
    const distance = editDistance(word, other);
    const isPart = word.length > 3 && (other.startsWith(word) || other.endsWith(word));
    return isPart ? Math.min(distance, 2.5) : distance;
  };
  const scored = names.map((name) => ({ name, score: score(name) }));
  return scored.sort((a, b) => a.score - b.score)[0]?.name;
}
