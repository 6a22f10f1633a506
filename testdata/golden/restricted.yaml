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
  seal: 4fcb9edf9c9d177c7ca346d984081097
  snapshotRepository: ""
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"search-system","lifecycle":"owned-delete","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"20Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"restricted","poolName":"nodes","placement":{"spreadAcrossZones":false}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search
  namespace: search-system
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
      runAsGroup: 1000
      runAsNonRoot: true
      runAsUser: 1000
      seccompProfile:
        type: RuntimeDefault
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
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
  - annotations:
      opensearch.fn.crossplane.io/pods: 626784cb7b13a5ef
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 20Gi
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
kind: Namespace
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  labels:
    pod-security.kubernetes.io/enforce: restricted
  name: search-system
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: operator-usage
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-operator
  namespace: search-system
spec:
  by:
    apiVersion: opensearch.org/v1
    kind: OpenSearchCluster
    resourceRef:
      name: search
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchOperator
    resourceRef:
      name: opensearch-operator
      namespace: ""
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNlYXJjaC1zeXN0ZW0iLCJsaWZlY3ljbGUiOiJvd25lZC1kZWxldGUiLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiNTAwbSIsIm1lbW9yeSI6IjJHaSJ9LCJsaW1pdHMiOnsibWVtb3J5IjoiMkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiIyMEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjpmYWxzZX0sImRlbGV0aW9uUHJvdGVjdGlvbiI6ZmFsc2UsInBvZFNlY3VyaXR5IjoicmVzdHJpY3RlZCIsInBvb2xOYW1lIjoibm9kZXMiLCJwbGFjZW1lbnQiOnsic3ByZWFkQWNyb3NzWm9uZXMiOmZhbHNlfX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMjBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMjBHaSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-record
  namespace: search-system
