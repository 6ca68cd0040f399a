const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Words common in the names of variables, types and settings. A value that has one is code, unless it has a digit. */
const CODE_WORDS = wordSet(`
  pass passwd password passwords passphrase pwd pw secret secrets token tokens key keys credential credentials creds
  auth hash hashed plain plaintext raw value values val input arg args argv param params opt opts option options env
  environ config cfg conf settings self this ctx context req request body form data props state user users account
  new old current default str string text type field schema optional var vars local result res match parts row item
  prompt buf buffer bytes char any unknown object login entry info source src target other tmp temp get read json url
  uri name id file path ref vault store module`);

/** Words common in sentences about a password. */
const PROSE_WORDS = wordSet(`
  a an the is are was be been not no yes must should can cannot may will to of for from in on at by as or and if with
  when that which it its my our your their same different least most too also only still now here there below above
  please enter use see ask set reset sent kept shown known given taken chosen written hidden forgotten forgot stolen
  lost wrong right correct incorrect valid invalid weak strong short long blank absent present empty secure insecure
  safe unsafe fine good bad okay mandatory necessary unique random simple complex private public cleartext clear
  garbage enough again later first last none never always auto both error errors failed failure mismatch characters
  chars letters digits length minimum maximum flag flags argument arguments via using stdin instead then than each
  whatever something nothing anything elsewhere somewhere everywhere unset stale broken constant ready done skip
  bcrypt scrypt argon plain basic bearer oauth ldap manager policy change check rules strength`);

const INFLECTED = /[a-z]{2}(?:ed|ing|ly|able|ible|ive|ional|tion|less|ical|ic|ous)$/;

function wordsIn(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

export function hasCodeWord(text: string): boolean {
  return wordsIn(text).some((word) => CODE_WORDS.has(word));
}

/** True for a word that says something about a password, such as `wrong` or `hashed`. */
export function isProseWord(word: string): boolean {
  const lowered = word.toLowerCase();
  return PROSE_WORDS.has(lowered) || (/^[a-z]+(?:-[a-z]+)?$/.test(lowered) && INFLECTED.test(lowered));
}

/** True for a label or a message, which unlike a passphrase mentions a credential or is mostly common words. */
export function isSentence(text: string): boolean {
  const words = wordsIn(text);
  const common = words.filter((word) => isProseWord(word) || CODE_WORDS.has(word));
  return common.length * 2 >= words.length || /pass(?:word|wd|phrase)|secret|token|key/i.test(text);
}
