# A platform's whole offer. `make push INPUT=example/plans/platform.yaml` enforces it.
apiVersion: opensearch.fn.crossplane.io/v1beta1
kind: Input
# Change this to have running clusters take the values below.
revision: "1"
defaults:
  plan: small
  version: 3.5.0
plans:
  preview:
    nodes: 1
    resources:
      requests: {cpu: 250m, memory: 2Gi}
    storage: {size: 5Gi, deleteWithCluster: true}
  small:
    profile: production
    nodes: 3
    resources:
      requests: {cpu: "1", memory: 4Gi}
    storage: {size: 50Gi}
  large:
    profile: production
    nodes: 6
    resources:
      requests: {cpu: "4", memory: 16Gi}
    storage: {size: 500Gi}
    placement: {onePerHost: true}
limits:
  maxCPU: 4
  maxTotalMemory: 100Gi
  maxTotalStorage: 4Ti
  versions: [3.x]
claims:
  podMetadataKeys: [example.com/team]
environment:
  commonLabels:
    example.com/service: opensearch
