# Dedicated managers, hot and warm data, and coordinating nodes.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: logs
spec:
  namespace: logs
  profile: production
  poolName: managers
  roles: [cluster_manager]
  storage:
    size: 10Gi
  placement:
    nodeSelector:
      example.com/workload: search
    tolerations:
    - key: example.com/workload
      value: search
      effect: NoSchedule
  pools:
  - name: hot
    nodes: 4
    roles: [data, ingest]
    resources:
      requests: {cpu: 4, memory: 16Gi}
    storage: {size: 500Gi, storageClassName: fast-expandable}
    settings:
      node.attr.temp: hot
  - name: warm
    nodes: 2
    storage: {size: 2Ti, storageClassName: bulk}
    settings:
      node.attr.temp: warm
  - name: coordinating
    nodes: 2
    roles: []
