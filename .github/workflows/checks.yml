name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:trixie
      # The real clients run in network namespaces, and an init reaps the workers that tests leave to exit.
      options: --privileged --init
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates curl git unzip
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      MOORLINE_TEST_BROWSER: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/test.sh
