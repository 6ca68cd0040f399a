name: Site

# GitHub Pages accepts only runs on the default branch, so this follows a release rather than being part of it.
on:
  workflow_run:
    workflows: [Release]
    types: [completed]
  workflow_dispatch:

permissions:
  contents: read

concurrency: site

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    env:
      REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      MOORLINE_TEST_BROWSER: /usr/bin/google-chrome
    steps:
      # The site describes the version that its installer gives. Before the first release, that is the default branch.
      - id: latest
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=$(gh release list --repo "$GITHUB_REPOSITORY" --exclude-pre-releases --json tagName,isLatest --jq '.[] | select(.isLatest).tagName')
          echo "tag=$tag" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v5
        with:
          ref: ${{ steps.latest.outputs.tag }}
          persist-credentials: false
      - run: scripts/get-bun.sh >> "$GITHUB_PATH"
      - run: bun install --frozen-lockfile
      - run: bun test --timeout 120000 ./tests/docs/site.test.ts
      - env:
          TAG: ${{ steps.latest.outputs.tag }}
        run: >-
          bun run site --source "$REPOSITORY/blob/${TAG:-$GITHUB_SHA}"
          --url "${TAG:+$REPOSITORY/releases/latest/download}"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
