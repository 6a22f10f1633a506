# The shortest claim. The cluster runs beside it, and its volumes outlive it.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: catalog
  namespace: shop
spec:
  storage:
    size: 10Gi
