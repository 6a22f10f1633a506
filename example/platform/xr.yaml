# A claim under composition.yaml, which fixes the topology and sets limits.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: orders
  namespace: shop
spec:
  storage:
    size: 200Gi
