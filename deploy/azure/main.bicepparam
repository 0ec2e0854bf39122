// Your choices. Each deployment applies this file, and undoes what was changed in the portal. main.bicep describes them.
using 'main.bicep'

param imageTag = readEnvironmentVariable('IMAGE_TAG')

param allowedAddresses = []
param settings = {}
param vaultSettings = {}
// For example, loadTextContent('failpath.json').
param configFile = ''
param databaseSize = 'Standard_B2s'
param databaseStorageGb = 32
param customDomain = ''
param certificateId = ''
