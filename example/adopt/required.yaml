apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  name: search
  namespace: shop
spec:
  general:
    serviceName: search
    version: 3.1.0
    additionalConfig:
      indices.query.bool.max_clause_count: "4096"
  security:
    tls:
      transport: {generate: true, perNode: true}
      http: {generate: true}
  nodePools:
  - component: masters
    replicas: 3
    roles: [cluster_manager, data]
    diskSize: 30Gi
    resources:
      requests: {cpu: "1", memory: 4Gi}
      limits: {memory: 4Gi}
status:
  phase: RUNNING
  componentsStatus: []
  health: green
  initialized: true
  availableNodes: 3
  version: 3.1.0
