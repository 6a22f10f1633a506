# With composition.yaml, nothing here points at a public host.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  lifecycle: external-retain
  profile: production
  storage:
    size: 100Gi
  plugins: [analysis-icu]
  monitoring: true
  dashboards:
    enabled: true
  snapshots:
    bucket: search-backups
    endpoint: https://s3.corp.internal
    credentialsSecret:
      name: s3-keys
  networkPolicy:
    egressCidrs: [10.20.0.0/16]
