# A pull request fails only on the findings that it adds.
# In Azure Repos, add this pipeline to the target branch's policy, under Build validation.
trigger: none
pr:
  - main

pool:
  vmImage: ubuntu-latest

variables:
  # The folder that holds your pipelines, datasets and linked services.
  FOLDER: factory
  # Where your repository holds the tarball that `npm pack` made.
  FAILPATH_PACKAGE: tools/failpath-0.1.0.tgz
  # Optional. With the secret variable FAILPATH_TOKEN, it adds history to each finding.
  FAILPATH_URL: ''

steps:
  - checkout: self
    # The merge, and the target branch before it.
    fetchDepth: 2
  - task: UseNode@1
    inputs:
      version: 24.x
  - bash: npm install --global "./$FAILPATH_PACKAGE"
    displayName: Install Failpath
  - bash: |
      set -e
      git worktree add --quiet --force --detach "$AGENT_TEMPDIRECTORY/base" HEAD^1
      mkdir -p "$AGENT_TEMPDIRECTORY/base/$FOLDER"
      (cd "$AGENT_TEMPDIRECTORY/base" && failpath lint "$FOLDER" --json) > "$AGENT_TEMPDIRECTORY/baseline.json" || true
      failpath lint "$FOLDER" --baseline "$AGENT_TEMPDIRECTORY/baseline.json" --format azure --server "$FAILPATH_URL"
    displayName: Lint what is new
    env:
      FAILPATH_TOKEN: $(FAILPATH_TOKEN)
