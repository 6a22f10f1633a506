---
status:
  availableNodes: 0
  credentialsSecret: preview-admin-password
  endpoint: https://preview.shop.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster shop/preview has no ready node yet. If this lasts, run
    `kubectl -n shop get pods -l opensearch.org/opensearch-cluster=preview`. If there
    are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: d97c0754aa1a0c706893153650cebcdd
  snapshotRepository: ""
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"preview","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":1,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"5Gi","deleteWithCluster":true},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/preview
  name: preview
  namespace: shop
spec:
  bootstrap:
    env:
    - name: cluster.initial_master_nodes
      value: preview-nodes-0
    - name: node.roles
      value: ingest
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
      node.store.allow_mmap: "false"
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    httpPort: 9200
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: preview
    setVMMaxMapCount: false
    version: 3.5.0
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
      opensearch.fn.crossplane.io/pods: 64ec53b71fe72140
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 5Gi
    env:
    - name: cluster.initial_master_nodes
      value: preview-nodes-0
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
          [[ $answer == *'"discovered_cluster_manager":true'* || $answer == *' 40'[13] ]] && { touch /usr/share/opensearch/data/secured || true; } || [[ ! -e /usr/share/opensearch/data/secured && $answer == *'not initialized'* ]]
        failureThreshold: 6
        initialDelaySeconds: 1
        periodSeconds: 5
        timeoutSeconds: 10
      startup:
        command:
        - bash
        - -c
        - curl --silent --insecure --noproxy '*' https://localhost:9200/_plugins/_security/health
          --fail || { [[ ! -e /usr/share/opensearch/data/secured ]] && curl --silent
          --insecure --noproxy '*' https://localhost:9200/_plugins/_security/health;
          }
        failureThreshold: 450
        initialDelaySeconds: 1
        periodSeconds: 2
        timeoutSeconds: 5
    replicas: 1
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 500m
        memory: 2Gi
    roles:
    - cluster_manager
    - data
    - ingest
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
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InByZXZpZXciLCJuYW1lc3BhY2UiOiJzaG9wIiwibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjEsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjUwMG0iLCJtZW1vcnkiOiIyR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjJHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiNUdpIiwiZGVsZXRlV2l0aENsdXN0ZXIiOnRydWV9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6ZmFsc2V9fSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjEsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiNUdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwicG9vbE5hbWUiOiJub2RlcyIsInBvb2xzIjpbXX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjUuMCIsInBvb2xzIjpbeyJuYW1lIjoibm9kZXMiLCJyZXBsaWNhcyI6MSwicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1R2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/preview
  name: preview-record
  namespace: shop
