const TEMPLATE =
  /^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_:]+|\d)$|\$[{(]|\{\{|#\{|^[<{[]|^%(?:\(|[sdvq](?![A-Za-z\d])|\w+%$)|\{\w*\}|^\\+$/;
const MASK = /\*{3}|x{5}|^x+$|\.{3}|…|•|\[redacted|^(.)\1*$/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|example|placeholder|dummy|fake|sample|redacted|todo|insert|replace)(?![a-z])|change[_-]?(?:me|it|this)|[_-]here$/i;
const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|required|optional|string|str|text|bytes|boolean|number|hidden|empty|unset|include|omit|same-origin|[~^v]?\d+(?:\.\d+){2,})$/i;

/** A variable, a mask, a version or words that stand where a real value would go. */
export function isPlaceholder(value: string): boolean {
  return TEMPLATE.test(value) || MASK.test(value) || STAND_IN.test(value) || NOT_A_VALUE.test(value);
}

const EXPRESSION = /^[!&*@+-]{0,2}[A-Za-z_$]\w*(?:[([<]|\??\.[A-Za-z_$#]|::|->)|^[(/~`=]|^\.\.?\//;
const NUMBERED_TERM =
  /^(?:(?:big)?u?int|float|bytes|base|utf-?|sha-?|md|aes-?|argon|pbkdf|oauth|[uif])\d{1,3}[a-z-]*\[?$/i;

/** An unquoted value that reads as a call, a member, a path, a type or an algorithm. */
export function isCode(value: string): boolean {
  // Generated keys hold dots and slashes too, but no brackets.
  const isGenerated = value.length >= 20 && !/[([]/.test(value) && looksRandom(value);
  return (EXPRESSION.test(value) && !isGenerated) || NUMBERED_TERM.test(value);
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** Names are made of words, while generated text changes between upper case, lower case and digits all the time. */
export function looksRandom(value: string): boolean {
  const pieces = value.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const meanLength = pieces.join("").length / pieces.length;
  return pieces.length >= 4 && meanLength < (/\d/.test(value) ? 3.6 : 2.8);
}
