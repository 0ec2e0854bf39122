metadata description = 'Failpath on Container Apps, with PostgreSQL. deploy.sh runs it after foundation.bicep.'

@description('The tag of the image `failpath` in the registry.')
param imageTag string

@description('The ranges that may connect, such as 203.0.113.0/24. With none, anyone can reach the sign-in page.')
param allowedAddresses string[] = []

@description('A host name of your own.')
param customDomain string = ''

@description('The resource ID of the certificate for that name, in the Container Apps environment.')
param certificateId string = ''

@description('More environment variables, such as FAILPATH_RETENTION_DAYS. They are not secret.')
param settings { *: string } = {}

@description('Environment variables that are secret, each with the name of a secret that is already in the vault.')
param vaultSettings { *: string } = {}

// It holds no secret, but Container Apps can mount only a secret as a file.
@description('The text of a config file.')
@secure()
param configFile string = ''

@description('The size of the PostgreSQL server, in the B, D or E series.')
param databaseSize string = 'Standard_B2s'

@description('It can be raised later, but not lowered.')
@allowed([32, 64, 128, 256, 512, 1024])
param databaseStorageGb int = 32

@description('A /23 that no network which you might peer with uses.')
param addressSpace string = '10.86.0.0/23'

param location string = resourceGroup().location

var name = 'failpath${uniqueString(resourceGroup().id)}'
var appRange = cidrSubnet(addressSpace, 24, 0)

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' existing = {
  name: 'failpath'
}

resource registry 'Microsoft.ContainerRegistry/registries@2023-07-01' existing = {
  name: name
}

resource vault 'Microsoft.KeyVault/vaults@2023-07-01' existing = {
  name: name
}

resource storage 'Microsoft.Storage/storageAccounts@2023-01-01' existing = {
  name: name
}

resource network 'Microsoft.Network/virtualNetworks@2023-09-01' = {
  name: 'failpath'
  location: location
  properties: {
    addressSpace: { addressPrefixes: [addressSpace] }
    subnets: [
      {
        name: 'app'
        properties: {
          addressPrefix: appRange
          delegations: [{ name: 'app', properties: { serviceName: 'Microsoft.App/environments' } }]
        }
      }
      {
        name: 'database'
        properties: {
          addressPrefix: cidrSubnet(addressSpace, 24, 1)
          delegations: [{ name: 'database', properties: { serviceName: 'Microsoft.DBforPostgreSQL/flexibleServers' } }]
          // The server adds this for its own logs, and a later deployment must not take it away.
          serviceEndpoints: [{ service: 'Microsoft.Storage' }]
        }
      }
    ]
  }
}

module database 'database.bicep' = {
  name: 'failpath-database'
  params: {
    name: name
    location: location
    networkId: network.id
    subnetId: resourceId('Microsoft.Network/virtualNetworks/subnets', network.name, 'database')
    size: databaseSize
    storageGb: databaseStorageGb
    password: vault.getSecret('database-password')
  }
}

resource logs 'Microsoft.OperationalInsights/workspaces@2022-10-01' = {
  name: 'failpath'
  location: location
  properties: { sku: { name: 'PerGB2018' }, retentionInDays: 30 }
}

resource environment 'Microsoft.App/managedEnvironments@2024-03-01' = {
  name: 'failpath'
  location: location
  properties: {
    vnetConfiguration: {
      infrastructureSubnetId: resourceId('Microsoft.Network/virtualNetworks/subnets', network.name, 'app')
    }
    workloadProfiles: [{ name: 'Consumption', workloadProfileType: 'Consumption' }]
    appLogsConfiguration: {
      destination: 'log-analytics'
      logAnalyticsConfiguration: { customerId: logs.properties.customerId, sharedKey: logs.listKeys().primarySharedKey }
    }
  }
}

var url = 'https://${!empty(customDomain) ? customDomain : 'failpath.${environment.properties.defaultDomain}'}'
var storageUrl = '${storage.properties.primaryEndpoints.blob}failpath'

// The ingress connects from the ranges that Container Apps keeps for itself, or from the environment's subnet.
var ingressRanges = ['100.100.0.0/17', '100.100.128.0/19', '100.100.160.0/19', '100.100.192.0/19', appRange]

var plainVariables = union(
  {
    DATABASE_URL: database.outputs.url
    FAILPATH_PUBLIC_URL: url
    FAILPATH_STORAGE_URL: storageUrl
    FAILPATH_TRUSTED_PROXIES: join(ingressRanges, ',')
    AZURE_CLIENT_ID: identity.properties.clientId
  },
  settings
)

var secretVariables = union({ FAILPATH_SECRET: 'failpath-secret', PGPASSWORD: 'database-password' }, vaultSettings)

var variables = concat(
  map(items(plainVariables), item => { name: item.key, value: item.value }),
  map(items(secretVariables), item => { name: item.key, secretRef: toLower(item.value) })
)

// The union drops a secret that two variables name.
var secrets = map(union(map(items(secretVariables), item => toLower(item.value)), []), secret => {
  name: secret
  keyVaultUrl: '${vault.properties.vaultUri}secrets/${secret}'
  identity: identity.id
})

var hasConfig = !empty(configFile)

var registries = [{ server: registry.properties.loginServer, identity: identity.id }]
var image = '${registry.properties.loginServer}/failpath:${imageTag}'

// More than one processor also gives 8 GiB of local disk, on which a backup is made.
var resources = { cpu: json('1.25'), memory: '2.5Gi' }

resource app 'Microsoft.App/containerApps@2024-03-01' = {
  name: 'failpath'
  location: location
  identity: { type: 'UserAssigned', userAssignedIdentities: { '${identity.id}': {} } }
  properties: {
    environmentId: environment.id
    workloadProfileName: 'Consumption'
    configuration: {
      activeRevisionsMode: 'Single'
      secrets: concat(secrets, hasConfig ? [{ name: 'failpath-config', value: configFile }] : [])
      registries: registries
      ingress: {
        external: true
        targetPort: 3000
        allowInsecure: false
        customDomains: empty(customDomain)
          ? []
          : [{ name: customDomain, certificateId: certificateId, bindingType: 'SniEnabled' }]
        ipSecurityRestrictions: [
          for (allowed, index) in allowedAddresses: { name: 'allowed-${index}', ipAddressRange: allowed, action: 'Allow' }
        ]
      }
    }
    template: {
      containers: [
        {
          name: 'failpath'
          image: image
          resources: resources
          env: concat(variables, hasConfig ? [{ name: 'FAILPATH_SOURCES', value: '/config/failpath.json' }] : [])
          volumeMounts: hasConfig ? [{ volumeName: 'config', mountPath: '/config' }] : []
          probes: [
            // An upgrade gets half an hour to back up and migrate before the server listens.
            {
              type: 'Startup'
              httpGet: { path: '/api/health', port: 3000 }
              initialDelaySeconds: 30
              periodSeconds: 180
              timeoutSeconds: 10
              failureThreshold: 10
            }
            { type: 'Liveness', httpGet: { path: '/api/health', port: 3000 }, periodSeconds: 30, timeoutSeconds: 10 }
            { type: 'Readiness', httpGet: { path: '/api/ready', port: 3000 }, periodSeconds: 10, timeoutSeconds: 10 }
          ]
        }
      ]
      volumes: hasConfig
        ? [{ name: 'config', storageType: 'Secret', secrets: [{ secretRef: 'failpath-config', path: 'failpath.json' }] }]
        : []
      // Never none, because the worker polls sources and sends alerts while nobody is looking.
      scale: { minReplicas: 1, maxReplicas: 1 }
    }
  }
}

// A restore cannot run inside the app, which must be stopped for it.
resource restore 'Microsoft.App/jobs@2024-03-01' = {
  name: 'failpath-restore'
  location: location
  identity: { type: 'UserAssigned', userAssignedIdentities: { '${identity.id}': {} } }
  properties: {
    environmentId: environment.id
    workloadProfileName: 'Consumption'
    configuration: {
      triggerType: 'Manual'
      manualTriggerConfig: { parallelism: 1, replicaCompletionCount: 1 }
      replicaTimeout: 7200
      replicaRetryLimit: 0
      secrets: secrets
      registries: registries
    }
    template: {
      containers: [
        {
          name: 'failpath'
          image: image
          resources: resources
          env: variables
          command: ['sh', '-c', 'exec failpath restore --replace "$FAILPATH_STORAGE_URL/backups/\${BACKUP:?}"']
        }
      ]
    }
  }
}

output url string = url
output identityClientId string = identity.properties.clientId
output identityPrincipalId string = identity.properties.principalId
