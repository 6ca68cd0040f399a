// Passwords that are passed as positional arguments to well-known functions.
import { readValue, secretOf } from "./read-value.ts";
import { endAt, endOf, type SecretRule } from "./rule.ts";
import { isPassword } from "./values.ts";

/** The callees whose first, second and third argument is a password or a key. */
const CALLEES = [
  "crypt|hashpw|make_password|password_hash|bcrypt\\.hash(?:Sync)?|AzureKeyCredential",
  "Basic_?Auth|basic_?[aA]uth(?:entication)?|Digest_?Auth|NetworkCredential|PasswordCredentials|PasswordAuthentication|AWSCredentials|Credentials\\.(?:basic|create)|PlainCredentials|UserPassword|[lL]og[iI]n|[sS]ign[iI]n|AndPassword|authenticate|simple_bind_s|auth ?= ?|\\.auth|\\.basic|jwt\\.(?:sign|verify|encode|decode)|createHmac|WiFi\\.begin",
  "getConnection|mysqli?_connect|mysqli|(?:pymysql|MySQLdb)\\.connect|PDO|Sequelize|PlainAuth|ClientSecretCredential|create_(?:super)?user",
];

const HINTS = `crypt( hashpw( hash( hashsync( auth( authenticate( authentication( credential( credentials( credentials.
  password( login( signin( bind_s( basic( jwt. hmac( getconnection( connect( mysqli( pdo( sequelize( user( wifi. auth=`
  .split(/\s+/)
  .concat("auth =");

/** One argument and the comma after it. Commas inside strings or one level of brackets do not end the argument. */
const ARGUMENT =
  /(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\([^()\n]{0,100}\)|\{[^{}]{0,200}\}|[^,"'(){}\n]){1,100},\s{0,40}/y;

export const CALL_RULE: SecretRule = {
  hints: HINTS,
  pattern: new RegExp(`(?:${CALLEES.map((callees) => `(${callees})`).join("|")})\\(\\s{0,40}`, "g"),
  judge(match) {
    const { input } = match;
    // `encrypt(…)` takes a plain text, not a password.
    if (match[1] === "crypt" && /\w/.test(input.charAt(match.index - 1))) return undefined;
    let index: number | undefined = endOf(match);
    for (let skipped = 1; index !== undefined && !match[skipped]; skipped++) index = endAt(ARGUMENT, input, index);
    const value = index === undefined ? undefined : readValue(input, index);
    return value?.quoted && isPassword(value, "likely") ? secretOf("password", value, input) : undefined;
  },
};
