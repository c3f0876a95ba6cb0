# A tag such as v0.1.0 publishes a release. docs/developing.md says what to set up first.
name: release
on:
  push:
    tags: ["v*"]
permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
      - run: .tools/bin/just dist --skip=publish
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          include-hidden-files: true
          path: |
            dist
            !dist/darn_*/

  # The binaries for macOS and Windows are built on Linux, so each is run on its own system before anyone gets it.
  try:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: |
          pip install --no-index --pre --find-links dist/wheels darn-edit
          darn edit examples/retry.py --old-file examples/old.txt --new-file examples/new.txt
          darn undo
          git diff --exit-code
          python -m unittest discover -s packaging/python/tests

  publish:
    needs: try
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && zip -qr darn-claude-plugin.zip marketplace)
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes \
            dist/*.tar.gz dist/*.zip dist/checksums.txt dist/server.json
      - name: npm, with the platforms' packages before the one that needs them
        run: for package in dist/npm/darn-edit-[a-z]*.tgz dist/npm/darn-edit-[0-9]*.tgz; do npm publish "./$package"; done
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/wheels
