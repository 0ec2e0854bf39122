#!/usr/bin/env bash
# Installs or upgrades Failpath in a resource group of its own. It is safe to run again. See docs/azure.md.
set -euo pipefail
group=${1:?Usage: deploy/azure/deploy.sh RESOURCE_GROUP}
cd "$(dirname "$0")"

count() { az resource list --resource-group "$group" --resource-type "$1" --query 'length(@)' --output tsv; }

# Once there is a database, what it holds is encrypted under the key, which must then never be made again.
databases=$(count Microsoft.DBforPostgreSQL/flexibleServers)
apps=$(count Microsoft.App/containerApps)
make_secrets=false
[[ $databases != 0 ]] || make_secrets=true

echo 'Deploying the identity, registry, vault and storage.'
registry=$(az deployment group create --resource-group "$group" --template-file foundation.bicep \
  --parameters "makeSecrets=$make_secrets" --query properties.outputs.registry.value --output tsv)

echo 'Building the image.'
IMAGE_TAG=$(date -u +%Y%m%d-%H%M%S)
export IMAGE_TAG
(cd ../.. && az acr build --registry "$registry" --image "failpath:$IMAGE_TAG" .)

# A mistake in the parameters must show before anything is stopped.
az deployment group validate --resource-group "$group" --parameters main.bicepparam --output none

# Container Apps would keep the old version writing while the new one migrates.
if [[ $apps != 0 ]]; then
  revisions=$(az containerapp revision list --resource-group "$group" --name failpath \
    --query '[?properties.active].name' --output tsv)
  for revision in $revisions; do
    echo "Stopping $revision. If what follows fails, Failpath stays stopped until this script succeeds."
    az containerapp revision deactivate --resource-group "$group" --name failpath --revision "$revision" --output none
  done
fi

echo 'Deploying the database and the app.'
az deployment group create --resource-group "$group" --parameters main.bicepparam --output yaml \
  --query 'properties.outputs.{url: url.value, identityClientId: identityClientId.value, identityPrincipalId: identityPrincipalId.value}'
