import { termsOf } from "../../store/indexes/terms.ts";

/** Each line lists alternatives, of which a project usually picks one. Two notes that differ only in these disagree. */
const CHOICES = `
  npm pnpm yarn bun
  pip poetry pipenv uv conda pdm
  maven gradle bazel
  webpack vite rollup esbuild parcel turbopack rspack
  jest vitest mocha jasmine ava
  pytest unittest
  cypress playwright selenium puppeteer
  eslint biome oxlint tslint
  prettier biome dprint
  black ruff yapf flake8 pylint
  mypy pyright
  postgres postgresql mysql mariadb sqlite mongodb dynamodb cockroachdb
  redis memcached valkey
  kafka rabbitmq sqs nats
  elasticsearch opensearch meilisearch typesense solr algolia
  prisma drizzle typeorm sequelize knex kysely
  react vue svelte angular preact
  redux zustand mobx jotai
  express fastify koa hono nestjs
  django flask fastapi
  celery dramatiq rq
  moment dayjs luxon
  jenkins circleci travis buildkite
  github gitlab bitbucket
  aws gcp azure hetzner
  vercel netlify heroku
  nginx apache caddy traefik haproxy
  docker podman
  terraform pulumi cloudformation opentofu
  sentry rollbar bugsnag
  datadog prometheus
  sendgrid postmark mailgun ses
  stripe braintree adyen paddle
  bcrypt scrypt argon2 argon2id pbkdf2
  python golang rust java kotlin ruby php typescript javascript
  rest graphql grpc trpc
  json yaml toml xml ini
  markdown restructuredtext asciidoc
  camelcase pascalcase
  master main trunk
  squash rebase
  tabs spaces
  american british
  single double
  hourly daily nightly weekly monthly quarterly
  monday tuesday wednesday thursday friday saturday sunday
  enabled disabled
  allowed forbidden
  required optional
  public private
  true false
  synchronous asynchronous
  automatically manually`;

/** Two names for one choice. */
const SYNONYMS = ["postgres postgresql", "argon2 argon2id", "daily nightly"].map(termsOf);

let alternatives: Map<string, string[]> | undefined;

/** The index terms of the alternatives to this one, such as `pnpm` and `yarn` for `npm`. */
export function alternativesTo(term: string): string[] {
  alternatives ??= tabulate();
  return alternatives.get(term) ?? [];
}

function tabulate(): Map<string, string[]> {
  const table = new Map<string, string[]>();
  for (const choices of CHOICES.split("\n").map(termsOf)) {
    for (const choice of choices) {
      const same = SYNONYMS.find((names) => names.includes(choice)) ?? [choice];
      table.getOrInsert(choice, []).push(...choices.filter((other) => !same.includes(other)));
    }
  }
  return table;
}
