---
status:
  availableNodes: 0
  credentialsSecret: search-admin-password
  endpoint: https://search.search-system.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster search-system/search has no ready node yet. If this lasts,
    run `kubectl -n search-system get pods -l opensearch.org/opensearch-cluster=search`.
    If there are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 08b75920c02d6faab9cc285448b764d1
  snapshotRepository: ""
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"search-system","lifecycle":"owned-delete","profile":"development","version":"3.5.0","nodes":6,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"2","memory":"16Gi"},"limits":{"memory":"16Gi"}},"heap":"40%","storage":{"size":"200Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":true,"onePerHost":true},"podMetadata":{"labels":{"example.com/cost-centre":"4711"},"annotations":{"example.com/contact":"search@example.com"}}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search
  namespace: search-system
spec:
  bootstrap:
    annotations:
      example.com/contact: search@example.com
    labels:
      example.com/cost-centre: "4711"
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
    serviceName: search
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
  - affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchExpressions:
            - key: opensearch.org/opensearch-nodepool
              operator: Exists
            matchLabels:
              opensearch.org/opensearch-cluster: search
          topologyKey: kubernetes.io/hostname
    annotations:
      example.com/contact: search@example.com
      opensearch.fn.crossplane.io/pods: e3b2f7c430a9c1e3
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 200Gi
    env:
    - name: POD_TOPOLOGY_ZONE
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['topology.kubernetes.io/zone']
    - name: node.attr.topology_zone
      value: zone-$(POD_TOPOLOGY_ZONE)
    - name: cluster.routing.allocation.awareness.attributes
      value: topology_zone
    jvm: -Xms6553M -Xmx6553M
    labels:
      example.com/cost-centre: "4711"
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
        annotations:
          example.com/contact: search@example.com
          opensearch.fn.crossplane.io/keys: '{"labels":["example.com/cost-centre"],"annotations":["example.com/contact"]}'
        labels:
          example.com/cost-centre: "4711"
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
    replicas: 6
    resources:
      limits:
        memory: 16Gi
      requests:
        cpu: "2"
        memory: 16Gi
    roles:
    - cluster_manager
    - data
    - ingest
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: search
          opensearch.org/opensearch-nodepool: nodes
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  security:
    config:
      updateJob:
        labels:
          example.com/cost-centre: "4711"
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
kind: Namespace
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  labels:
    pod-security.kubernetes.io/enforce: baseline
  name: search-system
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNlYXJjaC1zeXN0ZW0iLCJsaWZlY3ljbGUiOiJvd25lZC1kZWxldGUiLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Niwicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiMiIsIm1lbW9yeSI6IjE2R2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjE2R2kifX0sImhlYXAiOiI0MCUiLCJzdG9yYWdlIjp7InNpemUiOiIyMDBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6dHJ1ZSwib25lUGVySG9zdCI6dHJ1ZX0sInBvZE1ldGFkYXRhIjp7ImxhYmVscyI6eyJleGFtcGxlLmNvbS9jb3N0LWNlbnRyZSI6IjQ3MTEifSwiYW5ub3RhdGlvbnMiOnsiZXhhbXBsZS5jb20vY29udGFjdCI6InNlYXJjaEBleGFtcGxlLmNvbSJ9fX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjYsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMjAwR2kifSwidGxzIjp7InNvdXJjZSI6ImdlbmVyYXRlZCJ9LCJwb29sTmFtZSI6Im5vZGVzIiwicG9vbHMiOltdfSwic2hhcGUiOnsidmVyc2lvbiI6IjMuNS4wIiwicG9vbHMiOlt7Im5hbWUiOiJub2RlcyIsInJlcGxpY2FzIjo2LCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInN0b3JhZ2UiOnsic2l6ZSI6IjIwMEdpIn19XX19
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-record
  namespace: search-system
