# Logs: a data stream that moves to cheaper nodes after two days and is deleted
# after thirty. A shipper writes it, and a group signs in to read it.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: logs
  namespace: shop
spec:
  poolName: hot
  storage:
    size: 50Gi
  pools:
  - name: warm
    nodes: 2
    storage:
      size: 500Gi
  indexTemplates:
  - name: logs
    patterns: [logs-*]
    dataStream: true
    template:
      mappings:
        properties:
          message: {type: text}
          level: {type: keyword}
    retention:
      rolloverAge: 1d
      moveAfter: 2d
      moveToPool: warm
      deleteAfter: 30d
  users:
  - name: shipper
    indices: [logs-*]
    access: write
  sso:
    issuerURL: https://login.example.com/realms/staff
    clientID: shop-logs
    clientSecret:
      name: logs-client
  groups:
  - name: shop-developers
    indices: [logs-*]
  - name: shop-on-call
    access: admin
  dashboards:
    enabled: true
    settings:
      opensearchDashboards.defaultAppId: discover
