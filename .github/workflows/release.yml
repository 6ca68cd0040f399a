name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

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
          --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/latest/download"
      - name: Install the archive, fetch the model and recall a note
        run: MOORLINE_RELEASE_URL="file://$PWD/dist/release" sh -s -- --client none < dist/release/install.sh
      - name: Check that native inference loads
        run: MOORLINE_RUNTIME=native "$HOME/.local/bin/moorline" self-test
      - if: runner.os == 'macOS'
        run: codesign --verify --strict "$HOME/.local/bin/moorline"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/release/

  publish:
    needs: [checks, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: parts
      - name: Gather the files
        run: |
          cp parts/*/*.tar.gz parts/linux-x64/install.sh parts/linux-x64/VERSION .
          cat parts/*/SHA256SUMS > SHA256SUMS
          sha256sum --check SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          # A pre-release never becomes the latest, so nobody is upgraded to it.
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE"
          ./*.tar.gz SHA256SUMS VERSION install.sh
