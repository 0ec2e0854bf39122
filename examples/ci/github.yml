# Save as .github/workflows/failpath.yml. A pull request fails only on the findings that it adds.
name: Failpath lint
on: pull_request
permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      # The folder that holds your pipelines, datasets and linked services.
      FOLDER: factory
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge, and the target branch before it.
          fetch-depth: 2
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Failpath
        run: npm install --global "$PACKAGE"
        env:
          # The address of the tarball that `npm pack` made, or a path that starts with ./
          PACKAGE: ${{ vars.FAILPATH_PACKAGE }}
      - name: Lint what is new
        env:
          # Both are optional, and add history to each finding.
          FAILPATH_URL: ${{ vars.FAILPATH_URL }}
          FAILPATH_TOKEN: ${{ secrets.FAILPATH_TOKEN }}
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^1
          mkdir -p "$RUNNER_TEMP/base/$FOLDER"
          (cd "$RUNNER_TEMP/base" && failpath lint "$FOLDER" --json) > "$RUNNER_TEMP/baseline.json" || true
          failpath lint "$FOLDER" --baseline "$RUNNER_TEMP/baseline.json" --format github --server "$FAILPATH_URL"
