---
status:
  availableNodes: 0
  credentialsSecret: orders-admin-password
  endpoint: https://orders.shop.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster shop/orders has no ready node yet. If this lasts, run
    `kubectl -n shop get pods -l opensearch.org/opensearch-cluster=orders`. If there
    are none, check that the operator runs, and read its log.
  phase: Installing
  plan: small
  ready: false
  reason: NodesStarting
  revision: "1"
  seal: 6d84cc985ea0beab425d242369651951
  snapshotRepository: ""
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: claim-protection
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-claim-protection
  namespace: shop
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchClusterClaim
    resourceRef:
      name: orders
  reason: OpenSearchClusterClaim shop/orders has deletionProtection; set it to false
    first
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"platform":{"plan":"small","version":"3.5.0","podMetadata":{"labels":{"example.com/service":"opensearch"}}},"plan":{"profile":"production","nodes":3,"resources":{"requests":{"cpu":"1","memory":"4Gi"}},"storage":{"size":"50Gi"}},"revision":"1","spec":{"name":"orders","namespace":"shop","lifecycle":"external-retain","plan":"small","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"50Gi"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"generated"},"networkPolicy":{"enabled":true},"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true},"podMetadata":{"labels":{"example.com/service":"opensearch"}}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders
  namespace: shop
spec:
  bootstrap:
    labels:
      example.com/service: opensearch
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
    serviceName: orders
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
      opensearch.fn.crossplane.io/pods: 30ae0d00287a7306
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
    labels:
      example.com/service: opensearch
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
        annotations:
          opensearch.fn.crossplane.io/keys: '{"labels":["example.com/service"]}'
        labels:
          example.com/service: opensearch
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
          opensearch.org/opensearch-cluster: orders
          opensearch.org/opensearch-nodepool: nodes
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  security:
    config:
      updateJob:
        labels:
          example.com/service: opensearch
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
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-budget
  namespace: shop
spec:
  minAvailable: 2
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: orders
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace-protection
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: shop.orders-namespace-protection
spec:
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: shop
  reason: OpenSearchClusterClaim shop/orders has deletionProtection; set it to false
    first
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-default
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
          opensearch.org/opensearch-cluster: orders
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: orders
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
      opensearch.org/opensearch-cluster: orders
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: protection
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: shop.orders-protection
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
    resourceRef:
      name: orders-xr
  reason: OpenSearchClusterClaim shop/orders has deletionProtection; set it to false
    first
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInBsYXRmb3JtIjp7InBsYW4iOiJzbWFsbCIsInZlcnNpb24iOiIzLjUuMCIsInBvZE1ldGFkYXRhIjp7ImxhYmVscyI6eyJleGFtcGxlLmNvbS9zZXJ2aWNlIjoib3BlbnNlYXJjaCJ9fX0sInBsYW4iOnsicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJub2RlcyI6MywicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjEiLCJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjUwR2kifX0sInJldmlzaW9uIjoiMSIsInNwZWMiOnsibmFtZSI6Im9yZGVycyIsIm5hbWVzcGFjZSI6InNob3AiLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwbGFuIjoic21hbGwiLCJwcm9maWxlIjoicHJvZHVjdGlvbiIsInZlcnNpb24iOiIzLjUuMCIsIm5vZGVzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIxIiwibWVtb3J5IjoiNEdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjUwR2kifSwicG9kRGlzcnVwdGlvbkJ1ZGdldCI6eyJtYXhVbmF2YWlsYWJsZSI6MX0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjp0cnVlfSwiZGVsZXRpb25Qcm90ZWN0aW9uIjp0cnVlLCJwb2RTZWN1cml0eSI6InByaXZpbGVnZWQiLCJwb29sTmFtZSI6Im5vZGVzIiwicGxhY2VtZW50Ijp7InNwcmVhZEFjcm9zc1pvbmVzIjp0cnVlfSwicG9kTWV0YWRhdGEiOnsibGFiZWxzIjp7ImV4YW1wbGUuY29tL3NlcnZpY2UiOiJvcGVuc2VhcmNoIn19fSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicGxhbiI6InNtYWxsIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1MEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwicG9vbE5hbWUiOiJub2RlcyIsInBvb2xzIjpbXX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjUuMCIsInBvb2xzIjpbeyJuYW1lIjoibm9kZXMiLCJyZXBsaWNhcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1MEdpIn19XX19
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-record
  namespace: shop
