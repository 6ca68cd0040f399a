import type { Store } from "../../../store/db/store.ts";

/** Runs `change` and rolls it back, so that a dry run can tell what it would do. */
export function rehearse<Result>(store: Store, change: () => Result): Result {
  return store.write(() => {
    store.run("SAVEPOINT rehearsal");
    const result = change();
    store.run("ROLLBACK TO rehearsal");
    return result;
  });
}
