---
status:
  availableNodes: 0
  credentialsSecret: search-admin-password
  dashboardsEndpoint: https://search-dashboards.search-system.svc.cluster.local:5601
  dashboardsExternalEndpoint: https://dashboards.example.com
  endpoint: https://search.search-system.svc.cluster.local:9200
  externalEndpoint: https://search.example.com
  failed: false
  health: unknown
  message: OpenSearchCluster search-system/search has no ready node yet. If this lasts,
    run `kubectl -n search-system get pods -l opensearch.org/opensearch-cluster=search`.
    If there are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 983b7f37b90caa3024531134f1e85e9a
  snapshotRepository: ""
  version: ""
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: api-backend-tls
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-external
  namespace: search-system
spec:
  targetRefs:
  - group: ""
    kind: Service
    name: search
  validation:
    caCertificateRefs:
    - group: ""
      kind: ConfigMap
      name: search-external-ca
    hostname: search.search-system.svc.cluster.local
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    crossplane.io/composition-resource-name: api-route
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-external
  namespace: search-system
spec:
  hostnames:
  - search.example.com
  parentRefs:
  - name: public
    namespace: gateways
    port: 443
  rules:
  - backendRefs:
    - name: search
      port: 9200
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"search-system","lifecycle":"owned-delete","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"20Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":true},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false},"dashboards":{"enabled":true,"replicas":1,"resources":{"requests":{"cpu":"200m","memory":"1Gi"},"limits":{"memory":"1Gi"}}},"expose":{"api":{"type":"Gateway","host":"search.example.com","gateway":{"name":"public","namespace":"gateways"}},"dashboards":{"type":"Gateway","host":"dashboards.example.com","gateway":{"name":"public","namespace":"gateways"}}}},"zoned":true}'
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
    additionalConfig:
      opensearch.ssl.certificateAuthorities: '["/usr/share/opensearch-dashboards/opensearch-ca/ca.crt"]'
      opensearch.ssl.verificationMode: certificate
    additionalVolumes:
    - name: opensearch-ca
      path: /usr/share/opensearch-dashboards/opensearch-ca
      secret:
        items:
        - key: ca.crt
          path: ca.crt
        secretName: search-http-cert
    enable: true
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    replicas: 1
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 200m
        memory: 1Gi
    tls:
      duration: 87600h0m0s
      enable: true
      generate: true
    version: 3.5.0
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
  - annotations:
      opensearch.fn.crossplane.io/pods: 860b59b6ba9a7a41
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
        customFQDN: search.example.com
        enableHotReload: true
        generate: true
        rotateDaysBeforeExpiry: 30
      transport:
        generate: true
        perNode: true
        rotateDaysBeforeExpiry: 30
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: dashboards-backend-tls
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-dashboards-external
  namespace: search-system
spec:
  targetRefs:
  - group: ""
    kind: Service
    name: search-dashboards
  validation:
    caCertificateRefs:
    - group: ""
      kind: ConfigMap
      name: search-dashboards-external-ca
    hostname: search-dashboards.search-system.svc.cluster.local
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: dashboards-network-policy
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-dashboards
  namespace: search-system
spec:
  egress:
  - ports:
    - port: 9200
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: search
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  ingress:
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: gateways
    ports:
    - port: 5601
      protocol: TCP
  podSelector:
    matchLabels:
      opensearch.cluster.dashboards: search
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    crossplane.io/composition-resource-name: dashboards-route
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-dashboards-external
  namespace: search-system
spec:
  hostnames:
  - dashboards.example.com
  parentRefs:
  - name: public
    namespace: gateways
    port: 443
  rules:
  - backendRefs:
    - name: search-dashboards
      port: 5601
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-default
  namespace: search-system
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
          opensearch.org/opensearch-cluster: search
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: search
    ports:
    - port: 9300
      protocol: TCP
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: gateways
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: opensearch-operator-system
    ports:
    - port: 9200
      protocol: TCP
  podSelector:
    matchLabels:
      opensearch.org/opensearch-cluster: search
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNlYXJjaC1zeXN0ZW0iLCJsaWZlY3ljbGUiOiJvd25lZC1kZWxldGUiLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiNTAwbSIsIm1lbW9yeSI6IjJHaSJ9LCJsaW1pdHMiOnsibWVtb3J5IjoiMkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiIyMEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjp0cnVlfSwiZGVsZXRpb25Qcm90ZWN0aW9uIjpmYWxzZSwicG9kU2VjdXJpdHkiOiJiYXNlbGluZSIsInBvb2xOYW1lIjoibm9kZXMiLCJwbGFjZW1lbnQiOnsic3ByZWFkQWNyb3NzWm9uZXMiOmZhbHNlfSwiZGFzaGJvYXJkcyI6eyJlbmFibGVkIjp0cnVlLCJyZXBsaWNhcyI6MSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjIwMG0iLCJtZW1vcnkiOiIxR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjFHaSJ9fX0sImV4cG9zZSI6eyJhcGkiOnsidHlwZSI6IkdhdGV3YXkiLCJob3N0Ijoic2VhcmNoLmV4YW1wbGUuY29tIiwiZ2F0ZXdheSI6eyJuYW1lIjoicHVibGljIiwibmFtZXNwYWNlIjoiZ2F0ZXdheXMifX0sImRhc2hib2FyZHMiOnsidHlwZSI6IkdhdGV3YXkiLCJob3N0IjoiZGFzaGJvYXJkcy5leGFtcGxlLmNvbSIsImdhdGV3YXkiOnsibmFtZSI6InB1YmxpYyIsIm5hbWVzcGFjZSI6ImdhdGV3YXlzIn19fX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMjBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMjBHaSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-record
  namespace: search-system
