// A phone has room for a panel's list or its detail, not both. Which one shows is kept with the browser's history
// entry, so that Back returns from a detail to its list.
import { signal } from "@preact/signals";

/** The same width as in `narrow.css`. */
const phone = matchMedia("(width < 720px)");

/** A link that names an item leads to that item. */
const wanted = (): boolean => history.state?.showsDetail ?? /[?&](?:id|item|page)=/.test(location.hash);

export const showsDetail = signal(wanted());

addEventListener("popstate", () => {
  showsDetail.value = wanted();
});

export function showList(): void {
  history.replaceState({ showsDetail: false }, "");
  showsDetail.value = false;
}

export function showDetail(): void {
  if (!phone.matches || showsDetail.value) return;
  showList();
  history.pushState({ showsDetail: true }, "");
  showsDetail.value = true;
}
