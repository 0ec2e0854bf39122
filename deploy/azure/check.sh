#!/usr/bin/env bash
# Compiles and lints the templates with the `bicep` on PATH. It needs no network, and a warning fails it.
set -euo pipefail
cd "$(dirname "$0")"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 IMAGE_TAG=any

compile() {
  local said
  said=$(bicep "$@" --no-restore --stdout 2>&1 >/dev/null) && [[ -z $said ]] && return
  echo "$said" >&2
  return 1
}

compile build foundation.bicep
# This compiles main.bicep and its module too.
compile build-params main.bicepparam
