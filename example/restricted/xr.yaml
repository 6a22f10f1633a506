# Every pod passes the restricted Pod Security level. required.yaml has the
# operator that this needs.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  podSecurity: restricted
  storage:
    size: 20Gi
