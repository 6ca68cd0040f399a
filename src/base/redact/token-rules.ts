import { type SecretRule, secretIn } from "./rule.ts";
import { looksRandom } from "./values.ts";

interface TokenShape {
  kind: string;
  /** Without capturing groups. Lengths are lower bounds, since vendors lengthen their tokens. */
  shape: RegExp;
  /** An extra check, for a prefix that ordinary names have too. */
  confirm?: (token: string) => boolean;
}

const isGenerated = (token: string): boolean => looksRandom(token) || /\d{6}/.test(token);

/** Secrets that announce themselves with a prefix. The first shape that fits wins. */
export const TOKEN_SHAPES: TokenShape[] = [
  { kind: "aws-access-key", shape: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16,20}\b/ },
  { kind: "aws-bedrock-key", shape: /ABSK[A-Za-z\d+/]{60,}=*/ },
  { kind: "github-token", shape: /gh[pousr]_[A-Za-z\d]{20}\w*|github_pat_\w{30,}/ },
  { kind: "gitlab-token", shape: /gl(?:pat|ptt|dt|rt|cbt|ft|ffct|imt|oas|soat|agent)-[\w-]{16,}(?:\.\w{2}\.\w{6,})?/ },
  { kind: "slack-token", shape: /(?:xox[abeoprs]|xoxe\.xox[bp]|xapp)-\d[\w-]{9,}/ },
  { kind: "slack-webhook", shape: /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/ },
  { kind: "discord-webhook", shape: /discord(?:app)?\.com\/api\/webhooks\/\d{10,24}\/[\w-]{30,}/ },
  { kind: "stripe-key", shape: /[sr]k_(?:live|test|prod)_[A-Za-z\d]{12,}|whsec_[A-Za-z\d+/]{20,}=*/ },
  { kind: "anthropic-key", shape: /sk-ant-[\w-]{20,}/ },
  { kind: "openrouter-key", shape: /sk-or-v\d-[A-Za-z\d]{32,}/ },
  { kind: "openai-key", shape: /sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z\d]{20}[\w-]*/ },
  { kind: "google-api-key", shape: /AIza[\w-]{30,}/ },
  { kind: "google-oauth", shape: /GOCSPX-[\w-]{20,}|ya29\.[\w-][\w.-]{20,}|1\/\/0[\w-]{40,}/ },
  { kind: "npm-token", shape: /npm_[A-Za-z\d]{30,}/ },
  { kind: "pypi-token", shape: /pypi-Ag[\w-]{30,}/ },
  { kind: "rubygems-key", shape: /rubygems_[a-f\d]{40,}/ },
  { kind: "huggingface-token", shape: /hf_[A-Za-z\d]{28,}/ },
  { kind: "sendgrid-key", shape: /SG\.[\w-]{16,40}\.[\w-]{16,}/ },
  { kind: "twilio-key", shape: /SK[a-f\d]{32}\b/ },
  { kind: "shopify-token", shape: /shp(?:at|ca|pa|ss)_[A-Za-z\d]{28,}/ },
  { kind: "digitalocean-token", shape: /do[opr]_v1_[a-f\d]{40,}/ },
  { kind: "docker-token", shape: /dckr_[op]at_[\w-]{20,}/ },
  { kind: "databricks-token", shape: /dapi[a-f\d]{32,}(?:-\d)?/ },
  { kind: "vault-token", shape: /hv[sbr]\.[\w-]{24,}/, confirm: isGenerated },
  { kind: "grafana-token", shape: /glsa_\w{32,}|glc_[A-Za-z\d+/]{32,}=*/, confirm: isGenerated },
  { kind: "groq-key", shape: /gsk_[A-Za-z\d]{40,}/ },
  { kind: "xai-key", shape: /xai-[A-Za-z\d]{40,}/ },
  { kind: "linear-key", shape: /lin_(?:api|oauth)_[A-Za-z\d]{30,}/ },
  { kind: "notion-token", shape: /ntn_[A-Za-z\d]{36,}/ },
  { kind: "supabase-key", shape: /sbp_[a-f\d]{36,}|sb_secret_[\w-]{20,}/ },
  { kind: "sentry-token", shape: /sntry[su]_[\w+/=]{40,}/ },
  { kind: "tailscale-key", shape: /tskey-[a-z]{3,8}-[\w-]{20,}/ },
  { kind: "atlassian-token", shape: /ATATT3[\w=-]{40,}/ },
  { kind: "1password-token", shape: /ops_eyJ[\w+/=-]{40,}/ },
  { kind: "age-key", shape: /AGE-SECRET-KEY-1[A-Z\d]{50,}/ },
  { kind: "azure-client-secret", shape: /[\w.~-]{3}\dQ~[\w.~-]{30,}/ },
  { kind: "airtable-token", shape: /pat[A-Za-z\d]{14}\.[a-f\d]{60,}/ },
  { kind: "alibaba-key", shape: /LTAI[A-Za-z\d]{16,}/, confirm: isGenerated },
  { kind: "artifactory-key", shape: /AKCp[A-Za-z\d]{60,}/ },
  { kind: "brevo-key", shape: /xkeysib-[\w-]{60,}/ },
  { kind: "doppler-token", shape: /dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}/ },
  { kind: "dynatrace-token", shape: /dt0[a-z]\d\d\.\w{24}\.\w{60,}/ },
  { kind: "figma-token", shape: /figd_[\w-]{36,}/ },
  { kind: "fly-token", shape: /fo1_[\w-]{40,}|fm[12][ar]?_[\w+/=]{80,}/ },
  { kind: "heroku-key", shape: /HRKU-[\w-]{32,}/ },
  { kind: "new-relic-key", shape: /NRAK-[A-Z\d]{24,}/ },
  { kind: "openshift-token", shape: /sha256~[\w-]{40,}/ },
  { kind: "perplexity-key", shape: /pplx-[A-Za-z\d]{40,}/ },
  { kind: "planetscale-token", shape: /pscale_(?:tkn|pw|oauth)_[\w-]{30,}/ },
  { kind: "postman-key", shape: /PMAK-[a-f\d-]{50,}/ },
  { kind: "pulumi-token", shape: /pul-[a-f\d]{40,}/ },
  { kind: "replicate-token", shape: /r8_[A-Za-z\d]{36,}/ },
  { kind: "sonar-token", shape: /sq[apu]_[a-f\d]{40,}/ },
  { kind: "square-token", shape: /sq0(?:atp|csp)-[\w-]{22,}/ },
  { kind: "teams-webhook", shape: /webhook\.office\.com\/webhookb2\/[\w@/-]{60,}/ },
  { kind: "telegram-token", shape: /(?:bot)?\d{8,10}:AA[\w-]{30,}/ },
  { kind: "terraform-token", shape: /atlasv1\.[\w-]{50,}/ },
  { kind: "jwt", shape: /eyJ[\w-]{8,}(?:\.[\w-]*\.[\w-]+){0,2}/, confirm: (token) => token.includes(".") },
];

// In quoted JSON and in URLs, the character before a token is often the end of an escape such as `\n` or `%3D`.
const TOKEN_START = String.raw`(?:\b|_|\\[nrt]|%[\dA-F]{2})`;
/** No token has fewer than 15 characters, so most words are rejected before any shape is tried. */
const LONG_ENOUGH = String.raw`(?=[\w.:/+~-]{15})`;
const PLACEHOLDER_TOKEN = /x{10}|X{10}|EXAMPLE$|[_-](?:your|YOUR)[_-]|[_-](?:here|HERE)$/;

/** As in htpasswd, shadow files and tables of users. A hash of a weak password is as good as the password. */
export const PASSWORD_HASH_RULE: SecretRule = {
  hints: ["$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "sha}", "md5", "256$"],
  pattern:
    /\$(?:2[aby]|apr1|[156y])\$[\w./$=]{28,}|\$argon2\w{1,2}\$[\w+/$=,]{50,}|\{S?SHA\}[\w+/=]{28,}|md5[a-f\d]{32}(?=["'])|(?:SCRAM-SHA-|pbkdf2_sha)256\$[\w+/=:$]{50,}/g,
  judge: (match) => (looksRandom(match[0]) ? secretIn(match, "password-hash", match[0]) : undefined),
};

/** One pass for all shapes: a pass for each would cost sixty times as much. */
export const TOKEN_RULE: SecretRule = {
  pattern: new RegExp(`${TOKEN_START}${LONG_ENOUGH}(${TOKEN_SHAPES.map(({ shape }) => shape.source).join("|")})`, "g"),
  judge(match) {
    const [, value = ""] = match;
    const token = TOKEN_SHAPES.find(({ shape }) => shape.exec(value)?.index === 0);
    if (!token || PLACEHOLDER_TOKEN.test(value) || token.confirm?.(value) === false) return undefined;
    return secretIn(match, token.kind, value);
  },
};

const KEY_LABEL = "[A-Z\\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----";
const KEY_END = new RegExp(`^-----END ${KEY_LABEL}`);
const KEY_LINE = /[A-Za-z\d+/]{20}/;
// What lies between the lines of a key that was indented, quoted, numbered, commented or escaped.
const LINE_BREAK = String.raw`(?:[\s"'\x60,+>#*|→]|\\{1,4}[nr]|\d{1,6}[\t→:]){0,40}`;
const CUT_OFF_LINE = new RegExp(
  String.raw`${LINE_BREAK}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=$|[\r\n"…]|\\n|\.{3}))`,
  "y",
);

/** A PEM, OpenSSH or PGP block up to its end line or, where that was cut off, as far as it looks like a key. */
export const PRIVATE_KEY_RULE: SecretRule = {
  hints: ["-begin"],
  pattern: new RegExp(`-----BEGIN ${KEY_LABEL}`, "g"),
  judge({ 0: header, index, input }) {
    const bodyStart = index + header.length;
    const nextFence = input.indexOf("-----", bodyStart);
    const footer = nextFence < 0 ? undefined : KEY_END.exec(input.slice(nextFence, nextFence + 60))?.[0];
    const end = footer ? nextFence + footer.length : endOfKeyLines(input, bodyStart);
    return KEY_LINE.test(input.slice(bodyStart, end)) ? { kind: "private-key", start: index, end } : undefined;
  },
};

function endOfKeyLines(text: string, start: number): number {
  let end = start;
  CUT_OFF_LINE.lastIndex = start;
  while (CUT_OFF_LINE.test(text)) end = CUT_OFF_LINE.lastIndex;
  return end;
}
