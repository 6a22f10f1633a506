---
status:
  availableNodes: 0
  credentialsSecret: catalog-admin-password
  endpoint: https://catalog.shop.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster shop/catalog has no ready node yet. If this lasts, run
    `kubectl -n shop get pods -l opensearch.org/opensearch-cluster=catalog`. If there
    are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 065530742f12fe42da82192286fb0755
  snapshotRepository: ""
  users:
  - message: waiting for the Configure step
    name: indexer
    ready: false
    secret: catalog-indexer-connection
  - message: waiting for the Configure step
    name: storefront
    ready: false
    secret: catalog-storefront-connection
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"catalog","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"10Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false},"users":[{"name":"indexer","indices":["products*"],"access":"write"},{"name":"storefront","indices":["products*"],"access":"read"}]},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog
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
      node.store.allow_mmap: "false"
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    httpPort: 9200
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: catalog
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
      opensearch.fn.crossplane.io/pods: e165abe240bd292c
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 10Gi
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
  host: Y2F0YWxvZy5zaG9wLnN2Yy5jbHVzdGVyLmxvY2Fs
  password: WjJOSDZPMlo3R1JLVlk3TEZERldPRFlPUzRNQlhZTUk=
  port: OTIwMA==
  type: b3BlbnNlYXJjaA==
  uri: aHR0cHM6Ly9jYXRhbG9nLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw6OTIwMA==
  username: Y2F0YWxvZy1pbmRleGVy
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection-indexer
    opensearch.fn.crossplane.io/access: write products*
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-indexer-connection
  namespace: shop
type: servicebinding.io/opensearch
---
apiVersion: v1
data:
  host: Y2F0YWxvZy5zaG9wLnN2Yy5jbHVzdGVyLmxvY2Fs
  password: M1RaQTdENlkyRUFCNjZENEM0Q082NEkyRDNLV05JVEw=
  port: OTIwMA==
  type: b3BlbnNlYXJjaA==
  uri: aHR0cHM6Ly9jYXRhbG9nLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw6OTIwMA==
  username: Y2F0YWxvZy1zdG9yZWZyb250
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection-storefront
    opensearch.fn.crossplane.io/access: read products*
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-storefront-connection
  namespace: shop
type: servicebinding.io/opensearch
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImNhdGFsb2ciLCJuYW1lc3BhY2UiOiJzaG9wIiwibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjUwMG0iLCJtZW1vcnkiOiIyR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjJHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6ZmFsc2V9LCJ1c2VycyI6W3sibmFtZSI6ImluZGV4ZXIiLCJpbmRpY2VzIjpbInByb2R1Y3RzKiJdLCJhY2Nlc3MiOiJ3cml0ZSJ9LHsibmFtZSI6InN0b3JlZnJvbnQiLCJpbmRpY2VzIjpbInByb2R1Y3RzKiJdLCJhY2Nlc3MiOiJyZWFkIn1dfSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-record
  namespace: shop
