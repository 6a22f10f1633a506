# Three small nodes in a namespace of their own, which goes when this does.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  storage:
    size: 20Gi
    storageClassName: local-path
