# A snapshot every night, the last 14 of them kept, and an alert if they stop.
# Created on no volumes, the cluster first gets the newest one back.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: catalog
  namespace: shop
spec:
  storage:
    size: 10Gi
  monitoring: true
  snapshots:
    bucket: search-backups
    region: eu-west-1
    credentialsSecret:
      name: s3-keys
    schedule: "0 2 * * *"
    keep: 14
    recover: true
