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
  seal: 22240e14235c7e44288b21ec83a424ab
  snapshotRepository: ""
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"catalog","namespace":"shop","lifecycle":"external-retain","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"50Gi"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"generated"},"networkPolicy":{"enabled":true},"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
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
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    httpPort: 9200
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: catalog
    setVMMaxMapCount: true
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
      opensearch.fn.crossplane.io/pods: 241b4946bfe4767a
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 50Gi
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
    - ingest
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: catalog
          opensearch.org/opensearch-nodepool: nodes
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    crossplane.io/composition-resource-name: disruption-budget
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
  name: catalog-budget
  namespace: shop
spec:
  minAvailable: 2
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: catalog
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace-protection
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
  name: catalog-namespace-protection
  namespace: shop
spec:
  by:
    apiVersion: protection.crossplane.io/v1beta1
    kind: Usage
    resourceRef:
      name: catalog-protection
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: shop
      namespace: ""
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
  name: catalog-default
  namespace: shop
spec:
  egress:
  - ports:
    - port: 9200
      protocol: TCP
    - port: 9300
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: catalog
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: catalog
    ports:
    - port: 9300
      protocol: TCP
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: opensearch-operator-system
    ports:
    - port: 9200
      protocol: TCP
  podSelector:
    matchLabels:
      opensearch.org/opensearch-cluster: catalog
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: protection
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
  name: catalog-protection
  namespace: shop
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchInstance
    resourceRef:
      name: catalog
  reason: OpenSearchInstance shop/catalog has deletionProtection; set it to false
    first
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImNhdGFsb2ciLCJuYW1lc3BhY2UiOiJzaG9wIiwibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiMSIsIm1lbW9yeSI6IjRHaSJ9LCJsaW1pdHMiOnsibWVtb3J5IjoiNEdpIn19LCJzdG9yYWdlIjp7InNpemUiOiI1MEdpIn0sInBvZERpc3J1cHRpb25CdWRnZXQiOnsibWF4VW5hdmFpbGFibGUiOjF9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6dHJ1ZX0sImRlbGV0aW9uUHJvdGVjdGlvbiI6dHJ1ZSwicG9kU2VjdXJpdHkiOiJwcml2aWxlZ2VkIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6dHJ1ZX19LCJ6b25lZCI6dHJ1ZX0=
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1MEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwicG9vbE5hbWUiOiJub2RlcyIsInBvb2xzIjpbXX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjUuMCIsInBvb2xzIjpbeyJuYW1lIjoibm9kZXMiLCJyZXBsaWNhcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1MEdpIn19XX19
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchInstance/shop/catalog
  name: catalog-record
  namespace: shop
