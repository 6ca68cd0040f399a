name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
  # A pre-release never becomes the latest, so nobody is upgraded to it.
  PRERELEASE: ${{ contains(github.ref_name, '-') }}

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  build:
    strategy:
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/get-bun.sh >> "$GITHUB_PATH"
      - run: bun install --frozen-lockfile
      - name: Build, and on macOS sign ad hoc
        run: >-
          bun run release --target "$TARGET" --tag "$GITHUB_REF_NAME"
          --repository "$REPOSITORY" --url "$REPOSITORY/releases/latest/download"
      - name: Install the archive, fetch the model and recall a note
        run: MOORLINE_RELEASE_URL="file://$PWD/dist/release" sh -s -- --client none < dist/release/install.sh
      - name: Check that native inference loads
        run: MOORLINE_RUNTIME=native "$HOME/.local/bin/moorline" self-test
      - if: runner.os == 'macOS'
        run: codesign --verify --strict "$HOME/.local/bin/moorline"
      - if: runner.os == 'macOS'
        run: scripts/release/check-formula.sh dist/release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/release/*.tar.gz

  publish:
    needs: [checks, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/get-bun.sh >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          path: dist/release
          merge-multiple: true
      - name: Write the sums, the installer, the formula and the npm launcher
        run: >-
          bun run release --no-build --tag "$GITHUB_REF_NAME"
          --repository "$REPOSITORY" --url "$REPOSITORY/releases/latest/download"
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" dist/release/*

  npm:
    needs: publish
    if: vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern 'moorline-*'
      # The launcher goes last, so that nobody gets it without an executable. A second run skips what is there.
      - env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          DIST_TAG: ${{ env.PRERELEASE == 'true' && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for file in moorline-*.tar.gz moorline-npm.tgz; do
            package=$(tar -xzOf "$file" --wildcards '*/package.json' | jq -r '.name + "@" + .version')
            [ -n "$(npm view "$package" version 2>/dev/null)" ] || npm publish "./$file" --provenance --access public --tag "$DIST_TAG"
          done

  homebrew:
    needs: publish
    if: vars.HOMEBREW_TAP != '' && !contains(github.ref_name, '-')
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.HOMEBREW_TAP }}
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern moorline.rb --dir Formula --clobber
          git add Formula/moorline.rb
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          git diff --cached --quiet || git commit -m "moorline ${GITHUB_REF_NAME#v}"
          git push
