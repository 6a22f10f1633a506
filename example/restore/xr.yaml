# A new cluster with the newest good snapshot of the backup example's.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: catalog-copy
  namespace: shop
spec:
  storage:
    size: 10Gi
  restore:
    bucket: search-backups
    basePath: shop/catalog
    region: eu-west-1
    credentialsSecret:
      name: s3-keys
    snapshot: latest
    indices: [products*]
