# One node for a pull request, which leaves nothing behind.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: preview
  namespace: shop
spec:
  nodes: 1
  storage:
    size: 5Gi
    deleteWithCluster: true
