// Expressions that are evaluated in the app's page. A contract's text goes into them only as JSON.

const call = (source: string, ...values: string[]): string => `(${source})(...${JSON.stringify(values)})`;

/** All that a user could see change. Focus is left out, since any click moves it. */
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

/** Chooses an option by its value or label, or makes typing replace a field's text. Says which. */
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

/** Why the browser refuses to send the form of the field in focus, where a refusal puts it. */
export const FORM_REFUSAL = `(({ name, id, validationMessage }) =>
  validationMessage ? (name || id) + ": " + validationMessage : "")(document.activeElement)`;
