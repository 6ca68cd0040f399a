// Samples are put together here, so that no scanner takes this file for a leak.
const fill = (pattern: string) => (length: number) => "".padEnd(length, pattern);
export const mixed = fill("q7Zr2Lw9Xk4Tb8Vn3");
export const hex = fill("9f3a61c07be425d8a");
export const upper = fill("Q7ZR2LW5XK4TB6VN3");

export const TOKENS: Record<string, string[]> = {
  "aws-access-key": [`AKIA${upper(16)}`, `ASIA${upper(16)}`],
  "aws-bedrock-key": [`ABSK${mixed(110)}==`],
  "github-token": [`ghp_${mixed(36)}`, `ghs_${mixed(25)}`, `github_pat_${mixed(22)}_${mixed(59)}`],
  "gitlab-token": [`glpat-${mixed(20)}`],
  "slack-token": [`xoxb-${"1234567890"}-${mixed(24)}`],
  "slack-webhook": [`hooks.slack.com/services/T${upper(8)}/B${upper(8)}/${mixed(24)}`],
  "discord-webhook": [`discord.com/api/webhooks/${"123456789".repeat(2)}/${mixed(68)}`],
  "stripe-key": [`sk_live_${mixed(24)}`, `whsec_${mixed(32)}`],
  "anthropic-key": [`sk-ant-api03-${mixed(90)}-AA`],
  "openrouter-key": [`sk-or-v1-${hex(64)}`],
  "openai-key": [`sk-${mixed(48)}`, `sk-proj-${mixed(40)}_${mixed(40)}`],
  "google-api-key": [`AIza${mixed(35)}`],
  "google-oauth": [`GOCSPX-${mixed(28)}`, `ya29.${mixed(80)}`],
  "npm-token": [`npm_${mixed(36)}`],
  "pypi-token": [`pypi-Ag${mixed(90)}`],
  "rubygems-key": [`rubygems_${hex(48)}`],
  "huggingface-token": [`hf_${mixed(34)}`],
  "sendgrid-key": [`SG.${mixed(22)}.${mixed(43)}`],
  "twilio-key": [`SK${hex(32)}`],
  "shopify-token": [`shpat_${hex(32)}`],
  "digitalocean-token": [`dop_v1_${hex(64)}`],
  "docker-token": [`dckr_pat_${mixed(27)}`],
  "databricks-token": [`dapi${hex(32)}`],
  "vault-token": [`hvs.${mixed(90)}`],
  "grafana-token": [`glsa_${mixed(32)}_${hex(8)}`],
  "groq-key": [`gsk_${mixed(52)}`],
  "xai-key": [`xai-${mixed(80)}`],
  "linear-key": [`lin_api_${mixed(40)}`],
  "notion-token": [`ntn_${mixed(46)}`],
  "supabase-key": [`sbp_${hex(40)}`],
  "sentry-token": [`sntryu_${hex(64)}`],
  "tailscale-key": [`tskey-auth-${mixed(12)}-${mixed(32)}`],
  "atlassian-token": [`ATATT3${mixed(150)}`],
  "1password-token": [`ops_eyJ${mixed(200)}`],
  "age-key": [`AGE-SECRET-KEY-1${upper(58)}`],
  jwt: [`eyJ${mixed(30)}.eyJ${mixed(60)}.${mixed(43)}`],
};
