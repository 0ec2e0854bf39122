metadata description = 'PostgreSQL, which only the virtual network can reach.'

param name string
param location string
param networkId string
param subnetId string
param size string
param storageGb int

@secure()
param password string

var tiers = { B: 'Burstable', D: 'GeneralPurpose', E: 'MemoryOptimized' }

resource zone 'Microsoft.Network/privateDnsZones@2020-06-01' = {
  name: '${name}.private.postgres.database.azure.com'
  location: 'global'

  resource link 'virtualNetworkLinks' = {
    name: 'failpath'
    location: 'global'
    properties: { virtualNetwork: { id: networkId }, registrationEnabled: false }
  }
}

resource server 'Microsoft.DBforPostgreSQL/flexibleServers@2022-12-01' = {
  name: name
  location: location
  sku: { name: size, tier: tiers[substring(size, length('Standard_'), 1)] }
  properties: {
    version: '15'
    administratorLogin: 'failpath'
    administratorLoginPassword: password
    storage: { storageSizeGB: storageGb }
    backup: { backupRetentionDays: 14 }
    network: { delegatedSubnetResourceId: subnetId, privateDnsZoneArmResourceId: zone.id }
  }
  dependsOn: [zone::link]

  resource database 'databases' = {
    name: 'failpath'
    properties: { charset: 'UTF8', collation: 'en_US.utf8' }
  }
}

output url string = 'postgresql://failpath@${server.properties.fullyQualifiedDomainName}/failpath?sslmode=verify-full'
