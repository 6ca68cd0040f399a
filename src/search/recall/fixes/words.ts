/** Words that any error may have, whichever tool or language it comes from. */
const BOILERPLATE = new Set(
  `error errors err fatal fail failed failure failures exception panic exit exited status code with command script task
   run test tests at in on of to be is was the an and or not no but as has have it this for anonymous module main file
   line expect expected received actual got want assert assertion assertionerror true false none nil null undefined tobe
   toequal equal left right value found some such directory eval bash zsh sh http cannot find unknown type types
   typecheck name variable argument arguments call declared imported used unused use assignable mismatch mismatched
   string number int`.split(/\s+/),
);

export function isParticular(word: string): boolean {
  return word.length > 1 && !BOILERPLATE.has(word);
}
