# Takes over the cluster in required.yaml, whose settings this repeats.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: search
  namespace: shop
spec:
  adopt: true
  resources:
    requests: {cpu: 1, memory: 4Gi}
  settings:
    indices.query.bool.max_clause_count: "4096"
