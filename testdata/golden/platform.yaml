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
  ready: false
  reason: NodesStarting
  seal: 9d7df83c86bd00bd128616331cca520e
  snapshotRepository: ""
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    crossplane.io/composition-resource-name: admin-certificate
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-admin
  namespace: shop
spec:
  commonName: admin
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: orders-admin-tls
  subject:
    organizationalUnits:
    - orders
    organizations:
    - shop
  usages:
  - digital signature
  - key encipherment
  - client auth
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
    opensearch.fn.crossplane.io/applied: '{"format":1,"platform":{"profile":"production","nodes":5,"roles":["cluster_manager","data","ingest"],"storage":{"size":"50Gi","storageClassName":"fast-expandable"},"tls":{"source":"cert-manager","issuerName":"platform-ca","issueAdminCertificate":true},"networkPolicy":{"enabled":true},"podMetadata":{"labels":{"example.com/service":"opensearch"}}},"spec":{"name":"orders","namespace":"shop","lifecycle":"external-retain","profile":"production","version":"3.5.0","nodes":5,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"200Gi","storageClassName":"fast-expandable"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"cert-manager","secretName":"orders-http-tls","adminSecretName":"orders-admin-tls","issuerName":"platform-ca","issuerKind":"ClusterIssuer","issuerGroup":"cert-manager.io","issueAdminCertificate":true},"networkPolicy":{"enabled":true},"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true},"podMetadata":{"labels":{"example.com/service":"opensearch"}}},"zoned":true}'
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
      opensearch.fn.crossplane.io/pods: 730cb6959cea7bec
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
        storageClass: fast-expandable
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
    replicas: 5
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
      adminSecret:
        name: orders-admin-tls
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
        adminDn:
        - CN=admin,OU=orders,O=shop
        enableHotReload: true
        generate: false
        secret:
          name: orders-http-tls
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
  minAvailable: 4
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: orders
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    crossplane.io/composition-resource-name: http-certificate
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-http
  namespace: shop
spec:
  commonName: orders
  dnsNames:
  - orders
  - orders.shop
  - orders.shop.svc
  - orders.shop.svc.cluster.local
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: orders-http-tls
  usages:
  - digital signature
  - key encipherment
  - server auth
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
  applied.json: eyJmb3JtYXQiOjEsInBsYXRmb3JtIjp7InByb2ZpbGUiOiJwcm9kdWN0aW9uIiwibm9kZXMiOjUsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiNTBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifSwidGxzIjp7InNvdXJjZSI6ImNlcnQtbWFuYWdlciIsImlzc3Vlck5hbWUiOiJwbGF0Zm9ybS1jYSIsImlzc3VlQWRtaW5DZXJ0aWZpY2F0ZSI6dHJ1ZX0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6dHJ1ZX0sInBvZE1ldGFkYXRhIjp7ImxhYmVscyI6eyJleGFtcGxlLmNvbS9zZXJ2aWNlIjoib3BlbnNlYXJjaCJ9fX0sInNwZWMiOnsibmFtZSI6Im9yZGVycyIsIm5hbWVzcGFjZSI6InNob3AiLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwcm9maWxlIjoicHJvZHVjdGlvbiIsInZlcnNpb24iOiIzLjUuMCIsIm5vZGVzIjo1LCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIxIiwibWVtb3J5IjoiNEdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjIwMEdpIiwic3RvcmFnZUNsYXNzTmFtZSI6ImZhc3QtZXhwYW5kYWJsZSJ9LCJwb2REaXNydXB0aW9uQnVkZ2V0Ijp7Im1heFVuYXZhaWxhYmxlIjoxfSwidGxzIjp7InNvdXJjZSI6ImNlcnQtbWFuYWdlciIsInNlY3JldE5hbWUiOiJvcmRlcnMtaHR0cC10bHMiLCJhZG1pblNlY3JldE5hbWUiOiJvcmRlcnMtYWRtaW4tdGxzIiwiaXNzdWVyTmFtZSI6InBsYXRmb3JtLWNhIiwiaXNzdWVyS2luZCI6IkNsdXN0ZXJJc3N1ZXIiLCJpc3N1ZXJHcm91cCI6ImNlcnQtbWFuYWdlci5pbyIsImlzc3VlQWRtaW5DZXJ0aWZpY2F0ZSI6dHJ1ZX0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6dHJ1ZX0sImRlbGV0aW9uUHJvdGVjdGlvbiI6dHJ1ZSwicG9kU2VjdXJpdHkiOiJwcml2aWxlZ2VkIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6dHJ1ZX0sInBvZE1ldGFkYXRhIjp7ImxhYmVscyI6eyJleGFtcGxlLmNvbS9zZXJ2aWNlIjoib3BlbnNlYXJjaCJ9fX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6NSwicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiIyMDBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifSwidGxzIjp7InNvdXJjZSI6ImNlcnQtbWFuYWdlciJ9LCJwb29sTmFtZSI6Im5vZGVzIiwicG9vbHMiOltdfSwic2hhcGUiOnsidmVyc2lvbiI6IjMuNS4wIiwicG9vbHMiOlt7Im5hbWUiOiJub2RlcyIsInJlcGxpY2FzIjo1LCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInN0b3JhZ2UiOnsic2l6ZSI6IjIwMEdpIiwic3RvcmFnZUNsYXNzTmFtZSI6ImZhc3QtZXhwYW5kYWJsZSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/orders
  labels:
    example.com/service: opensearch
  name: orders-record
  namespace: shop
