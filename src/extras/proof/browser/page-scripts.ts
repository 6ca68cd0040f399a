// Expressions that are evaluated in the app's page. A contract's text goes into them only as JSON.

const call = (source: string, ...values: string[]): string => `(${source})(...${JSON.stringify(values)})`;

/**
 * A snapshot of the page's visible state, to tell whether a click changed it. It omits focus, which any click moves.
 */
export const APPEARANCE = `(() => {
  const markup = (root) => [root.innerHTML, scrollX, scrollY, ...[...root.querySelectorAll("*")].map((each) => [
    each.value, each.checked, each.scrollTop, each.scrollLeft, each.popover && each.matches(":popover-open"),
    each.shadowRoot && markup(each.shadowRoot),
  ])].join();
  return location.href + markup(document.documentElement);
})()`;

export const ADDRESS = "location.href";

export function shows(text: string): string {
  return call(`(text) => document.body.innerText.replace(/\\s+/g, " ").includes(text)`, text.replace(/\s+/g, " "));
}

/** Scrolls to the element. Gives what keeps a user from using it, or an empty string. */
export function obstacle(selector: string): string {
  return call(
    `(selector) => {
      let all;
      try { all = [...document.querySelectorAll(selector)]; } catch { return "that is no CSS selector"; }
      const [element] = all;
      if (!element) return "nothing matches it";
      if (!element.checkVisibility({ visibilityProperty: true })) return "it is hidden";
      if (element.matches(":disabled")) return "it is disabled";
      element.scrollIntoView({ block: "center", behavior: "instant" });
      return "";
    }`,
    selector,
  );
}

/**
 * Sets a select or a picker and yields "set", or selects a field's text and yields "type". Any other result is an
 * error.
 */
export function prepareField(selector: string, value: string): string {
  return call(
    `(selector, value) => {
      const field = document.querySelector(selector);
      field.focus();
      if (field instanceof HTMLSelectElement) {
        const option = [...field.options].find((each) => each.value === value || each.label === value);
        if (!option) return "it has no such option";
        option.selected = true;
      } else if (/^(date|time|datetime-local|month|week|color|range)$/.test(field.type)) {
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, value);
      } else {
        if (!field.matches(":read-write")) return "it takes no text";
        field.select ? field.select() : getSelection().selectAllChildren(field);
        return "type";
      }
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
      return "set";
    }`,
    selector,
    value,
  );
}

/** The validation message of the focused field. A browser that refuses to submit a form focuses the invalid field. */
export const FORM_REFUSAL = `(({ name, id, validationMessage }) =>
  validationMessage ? (name || id) + ": " + validationMessage : "")(document.activeElement)`;
