# A cluster with two users. reader.yaml is an application that uses one.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: catalog
  namespace: shop
spec:
  storage:
    size: 10Gi
  users:
  - name: indexer
    indices: [products*]
    access: write
  - name: storefront
    indices: [products*]
    access: read
