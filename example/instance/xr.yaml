# The same API as a claim, for platforms that use namespaced composites.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchInstance
metadata:
  name: catalog
  namespace: shop
spec:
  profile: production
  storage:
    size: 50Gi
