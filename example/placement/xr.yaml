# One node to a host, a shard's copies in different zones, and labels for the bill.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  nodes: 6
  resources:
    requests: {cpu: "2", memory: 16Gi}
  heap: 40%
  storage:
    size: 200Gi
  placement:
    spreadAcrossZones: true
    onePerHost: true
  podMetadata:
    labels:
      example.com/cost-centre: "4711"
    annotations:
      example.com/contact: search@example.com
