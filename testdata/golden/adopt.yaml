---
status:
  availableNodes: 3
  credentialsSecret: search-admin-password
  endpoint: https://search.shop.svc.cluster.local:9200
  failed: false
  health: green
  message: OpenSearch 3.1.0 is green, with 3 nodes.
  phase: Ready
  ready: true
  reason: Available
  seal: 90c88fbf8c36dca8795da8b655579b47
  snapshotRepository: ""
  version: 3.1.0
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.1.0","nodes":3,"roles":["cluster_manager","data"],"resources":{"requests":{"cpu":1,"memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"30Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"privileged","poolName":"masters","pools":[],"placement":{"spreadAcrossZones":false},"settings":{"indices.query.bool.max_clause_count":"4096"},"adopt":true},"mmap":"pod"}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/search
  name: search
  namespace: shop
spec:
  bootstrap:
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 250m
        memory: 2Gi
  confMgmt:
    smartScaler: true
  dashboards:
    enable: false
  general:
    additionalConfig:
      indices.query.bool.max_clause_count: "4096"
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    httpPort: 9200
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: search
    setVMMaxMapCount: true
    version: 3.1.0
  initHelper:
    image: docker.io/library/busybox:1.37.0
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 100m
        memory: 512Mi
  nodePools:
  - annotations:
      opensearch.fn.crossplane.io/pods: 73d14846bcb058db
      opensearch.org/last-applied: none
    component: masters
    diskSize: 30Gi
    env:
    - name: POD_TOPOLOGY_ZONE
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['topology.kubernetes.io/zone']
    - name: node.attr.topology_zone
      value: zone-$(POD_TOPOLOGY_ZONE)
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
    probes:
      readiness:
        command:
        - bash
        - -c
        - |-
          answer=$(curl --silent --insecure --noproxy '*' --user "$(</mnt/admin-credentials/username):$(</mnt/admin-credentials/password)" --write-out ' %{http_code}' 'https://localhost:9200/_cluster/health?local=true')
          [[ $answer == *'"discovered_cluster_manager":true'* || $answer == *' 40'[13] ]]
        failureThreshold: 6
        initialDelaySeconds: 1
        periodSeconds: 5
        timeoutSeconds: 10
      startup:
        command:
        - curl
        - --silent
        - --fail
        - --insecure
        - --noproxy
        - '*'
        - https://localhost:9200/_plugins/_security/health
        failureThreshold: 450
        initialDelaySeconds: 1
        periodSeconds: 2
        timeoutSeconds: 5
    replicas: 3
    resources:
      limits:
        memory: 4Gi
      requests:
        cpu: "1"
        memory: 4Gi
    roles:
    - cluster_manager
    - data
  security:
    config:
      updateJob:
        labels:
          sidecar.istio.io/inject: "false"
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 100m
            memory: 512Mi
    tls:
      http:
        enableHotReload: true
        generate: true
        rotateDaysBeforeExpiry: 30
      transport:
        generate: true
        perNode: true
        rotateDaysBeforeExpiry: 30
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNob3AiLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy4xLjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoxLCJtZW1vcnkiOiI0R2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjRHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiMzBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6InByaXZpbGVnZWQiLCJwb29sTmFtZSI6Im1hc3RlcnMiLCJwb29scyI6W10sInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6ZmFsc2V9LCJzZXR0aW5ncyI6eyJpbmRpY2VzLnF1ZXJ5LmJvb2wubWF4X2NsYXVzZV9jb3VudCI6IjQwOTYifSwiYWRvcHQiOnRydWV9LCJtbWFwIjoicG9kIn0=
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuMS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiXSwic3RvcmFnZSI6eyJzaXplIjoiMzBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibWFzdGVycyIsInBvb2xzIjpbXX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjEuMCIsInBvb2xzIjpbeyJuYW1lIjoibWFzdGVycyIsInJlcGxpY2FzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIl0sInN0b3JhZ2UiOnsic2l6ZSI6IjMwR2kifX1dfSwiZm9ybWVkIjp0cnVlfQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/search
  name: search-record
  namespace: shop
