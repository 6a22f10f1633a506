---
status:
  availableNodes: 0
  credentialsSecret: search-admin-password
  dashboardsEndpoint: https://search-dashboards.search-system.svc.cluster.local:5601
  dashboardsExternalEndpoint: https://dashboards.search.example.com
  endpoint: https://search.search-system.svc.cluster.local:9200
  externalEndpoint: https://api.search.example.com:9200
  failed: false
  health: unknown
  message: OpenSearchCluster search-system/search has no ready node yet. If this lasts,
    run `kubectl -n search-system get pods -l opensearch.org/opensearch-cluster=search`.
    If there are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 1a68212b3e427f5dcb368afbd56ad612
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
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-admin
  namespace: search-system
spec:
  commonName: admin
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: search-admin-tls
  subject:
    organizationalUnits:
    - search
    organizations:
    - search-system
  usages:
  - digital signature
  - key encipherment
  - client auth
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: api-service
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-external
  namespace: search-system
spec:
  externalTrafficPolicy: Local
  loadBalancerSourceRanges:
  - 203.0.113.0/24
  ports:
  - name: https
    port: 9200
    protocol: TCP
    targetPort: 9200
  selector:
    opensearch.org/opensearch-cluster: search
  type: LoadBalancer
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"search-system","lifecycle":"owned-delete","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"100Gi"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"cert-manager","secretName":"search-http-tls","adminSecretName":"search-admin-tls","issuerName":"platform-ca","issuerKind":"ClusterIssuer","issuerGroup":"cert-manager.io","issueAdminCertificate":true},"networkPolicy":{"enabled":true},"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true},"dashboards":{"enabled":true,"replicas":2,"resources":{"requests":{"cpu":"200m","memory":"1Gi"},"limits":{"memory":"1Gi"}}},"expose":{"api":{"type":"LoadBalancer","host":"api.search.example.com","sourceCidrs":["203.0.113.0/24"]},"dashboards":{"type":"Ingress","host":"dashboards.search.example.com","className":"nginx"}}},"zoned":true}'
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
        secretName: search-http-tls
    enable: true
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    replicas: 2
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 200m
        memory: 1Gi
    tls:
      enable: true
      secret:
        name: search-dashboards-tls
    version: 3.5.0
  general:
    additionalConfig:
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    httpPort: 9200
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: search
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
      opensearch.fn.crossplane.io/pods: 45442e3a0644bf00
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 100Gi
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
          opensearch.org/opensearch-cluster: search
          opensearch.org/opensearch-nodepool: nodes
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  security:
    config:
      adminSecret:
        name: search-admin-tls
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
        adminDn:
        - CN=admin,OU=search,O=search-system
        enableHotReload: true
        generate: false
        secret:
          name: search-http-tls
      transport:
        generate: true
        perNode: true
        rotateDaysBeforeExpiry: 30
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    crossplane.io/composition-resource-name: dashboards-certificate
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-dashboards
  namespace: search-system
spec:
  commonName: search-dashboards
  dnsNames:
  - dashboards.search.example.com
  - search-dashboards
  - search-dashboards.search-system
  - search-dashboards.search-system.svc
  - search-dashboards.search-system.svc.cluster.local
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: search-dashboards-tls
  usages:
  - digital signature
  - key encipherment
  - server auth
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    crossplane.io/composition-resource-name: dashboards-ingress
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-dashboards-external
  namespace: search-system
spec:
  ingressClassName: nginx
  rules:
  - host: dashboards.search.example.com
    http:
      paths:
      - backend:
          service:
            name: search-dashboards
            port:
              number: 5601
        path: /
        pathType: Prefix
  tls:
  - hosts:
    - dashboards.search.example.com
    secretName: search-dashboards-tls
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
          kubernetes.io/metadata.name: ingress-nginx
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    crossplane.io/composition-resource-name: disruption-budget
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-budget
  namespace: search-system
spec:
  minAvailable: 2
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: search
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    crossplane.io/composition-resource-name: http-certificate
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-http
  namespace: search-system
spec:
  commonName: search
  dnsNames:
  - api.search.example.com
  - search
  - search.search-system
  - search.search-system.svc
  - search.search-system.svc.cluster.local
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: search-http-tls
  usages:
  - digital signature
  - key encipherment
  - server auth
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  labels:
    pod-security.kubernetes.io/enforce: privileged
  name: search-system
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace-protection
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-system.search-namespace-protection
spec:
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: search-system
  reason: XOpenSearchCluster search has deletionProtection; set it to false first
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
    - ipBlock:
        cidr: 203.0.113.0/24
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
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: protection
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-system.search-protection
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
    resourceRef:
      name: search
  reason: XOpenSearchCluster search has deletionProtection; set it to false first
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNlYXJjaC1zeXN0ZW0iLCJsaWZlY3ljbGUiOiJvd25lZC1kZWxldGUiLCJwcm9maWxlIjoicHJvZHVjdGlvbiIsInZlcnNpb24iOiIzLjUuMCIsIm5vZGVzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIxIiwibWVtb3J5IjoiNEdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjEwMEdpIn0sInBvZERpc3J1cHRpb25CdWRnZXQiOnsibWF4VW5hdmFpbGFibGUiOjF9LCJ0bHMiOnsic291cmNlIjoiY2VydC1tYW5hZ2VyIiwic2VjcmV0TmFtZSI6InNlYXJjaC1odHRwLXRscyIsImFkbWluU2VjcmV0TmFtZSI6InNlYXJjaC1hZG1pbi10bHMiLCJpc3N1ZXJOYW1lIjoicGxhdGZvcm0tY2EiLCJpc3N1ZXJLaW5kIjoiQ2x1c3Rlcklzc3VlciIsImlzc3Vlckdyb3VwIjoiY2VydC1tYW5hZ2VyLmlvIiwiaXNzdWVBZG1pbkNlcnRpZmljYXRlIjp0cnVlfSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjp0cnVlfSwiZGVsZXRpb25Qcm90ZWN0aW9uIjp0cnVlLCJwb2RTZWN1cml0eSI6InByaXZpbGVnZWQiLCJwb29sTmFtZSI6Im5vZGVzIiwicGxhY2VtZW50Ijp7InNwcmVhZEFjcm9zc1pvbmVzIjp0cnVlfSwiZGFzaGJvYXJkcyI6eyJlbmFibGVkIjp0cnVlLCJyZXBsaWNhcyI6MiwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjIwMG0iLCJtZW1vcnkiOiIxR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjFHaSJ9fX0sImV4cG9zZSI6eyJhcGkiOnsidHlwZSI6IkxvYWRCYWxhbmNlciIsImhvc3QiOiJhcGkuc2VhcmNoLmV4YW1wbGUuY29tIiwic291cmNlQ2lkcnMiOlsiMjAzLjAuMTEzLjAvMjQiXX0sImRhc2hib2FyZHMiOnsidHlwZSI6IkluZ3Jlc3MiLCJob3N0IjoiZGFzaGJvYXJkcy5zZWFyY2guZXhhbXBsZS5jb20iLCJjbGFzc05hbWUiOiJuZ2lueCJ9fX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiIxMDBHaSJ9LCJ0bHMiOnsic291cmNlIjoiY2VydC1tYW5hZ2VyIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTAwR2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-record
  namespace: search-system
