---
status:
  availableNodes: 0
  credentialsSecret: logs-admin-password
  dashboardsEndpoint: https://logs-dashboards.shop.svc.cluster.local:5601
  endpoint: https://logs.shop.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster shop/logs has no ready node yet. If this lasts, run `kubectl
    -n shop get pods -l opensearch.org/opensearch-cluster=logs`. If there are none,
    check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 475b03a6165df38568bed662b791ed59
  snapshotRepository: ""
  ssoRedirectURL: https://localhost:5601/auth/openid/login
  users:
  - message: waiting for the Configure step
    name: shipper
    ready: false
    secret: logs-shipper-connection
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"logs","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"50Gi"},"tls":{"source":"generated"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"hot","pools":[{"name":"warm","nodes":2,"storage":{"size":"500Gi"}}],"placement":{"spreadAcrossZones":false},"dashboards":{"enabled":true,"replicas":1,"resources":{"requests":{"cpu":"200m","memory":"1Gi"},"limits":{"memory":"1Gi"}},"settings":{"opensearchDashboards.defaultAppId":"discover"}},"users":[{"name":"shipper","indices":["logs-*"],"access":"write"}],"sso":{"issuerURL":"https://login.example.com/realms/staff","clientID":"shop-logs","clientSecret":{"name":"logs-client"}},"groups":[{"name":"shop-developers","indices":["logs-*"]},{"name":"shop-on-call","access":"admin"}],"indexTemplates":[{"name":"logs","patterns":["logs-*"],"dataStream":true,"template":{"mappings":{"properties":{"level":{"type":"keyword"},"message":{"type":"text"}}}},"retention":{"rolloverAge":"1d","moveAfter":"2d","moveToPool":"warm","deleteAfter":"30d"}}]},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/logs
  name: logs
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
    additionalConfig:
      opensearch.ssl.certificateAuthorities: '["/usr/share/opensearch-dashboards/opensearch-ca/ca.crt"]'
      opensearch.ssl.verificationMode: certificate
      opensearch_security.auth.multiple_auth_enabled: "true"
      opensearch_security.auth.type: '["basicauth","openid"]'
      opensearch_security.cookie.password: '"${SSO_CLIENT_SECRET}/the-key-of-the-session-cookie-of-dashboards"'
      opensearch_security.cookie.secure: "true"
      opensearch_security.openid.base_redirect_url: '"https://localhost:5601"'
      opensearch_security.openid.client_id: '"shop-logs"'
      opensearch_security.openid.client_secret: '"${SSO_CLIENT_SECRET}"'
      opensearch_security.openid.connect_url: '"https://login.example.com/realms/staff/.well-known/openid-configuration"'
      opensearch_security.openid.scope: '"openid profile email"'
      opensearchDashboards.defaultAppId: '"discover"'
    additionalVolumes:
    - name: opensearch-ca
      path: /usr/share/opensearch-dashboards/opensearch-ca
      secret:
        items:
        - key: ca.crt
          path: ca.crt
        secretName: logs-http-cert
    enable: true
    env:
    - name: SSO_CLIENT_SECRET
      valueFrom:
        secretKeyRef:
          key: clientSecret
          name: logs-client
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
    serviceName: logs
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
      opensearch.fn.crossplane.io/pods: 14bb5b45c0481661
      opensearch.org/last-applied: none
    component: hot
    diskSize: 50Gi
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
  - annotations:
      opensearch.fn.crossplane.io/pods: c8a6a90b7a5e0f66
      opensearch.org/last-applied: none
    component: warm
    diskSize: 500Gi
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
    replicas: 2
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 500m
        memory: 2Gi
    roles:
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
  host: bG9ncy5zaG9wLnN2Yy5jbHVzdGVyLmxvY2Fs
  password: SlQySkZIWFZKNVJWM0s1RFFRM0kzREVGSUxPTFJLTVU=
  port: OTIwMA==
  type: b3BlbnNlYXJjaA==
  uri: aHR0cHM6Ly9sb2dzLnNob3Auc3ZjLmNsdXN0ZXIubG9jYWw6OTIwMA==
  username: bG9ncy1zaGlwcGVy
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection-shipper
    opensearch.fn.crossplane.io/access: write logs-*
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/logs
  name: logs-shipper-connection
  namespace: shop
type: servicebinding.io/opensearch
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImxvZ3MiLCJuYW1lc3BhY2UiOiJzaG9wIiwibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjUwMG0iLCJtZW1vcnkiOiIyR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjJHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiNTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJob3QiLCJwb29scyI6W3sibmFtZSI6Indhcm0iLCJub2RlcyI6Miwic3RvcmFnZSI6eyJzaXplIjoiNTAwR2kifX1dLCJwbGFjZW1lbnQiOnsic3ByZWFkQWNyb3NzWm9uZXMiOmZhbHNlfSwiZGFzaGJvYXJkcyI6eyJlbmFibGVkIjp0cnVlLCJyZXBsaWNhcyI6MSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjIwMG0iLCJtZW1vcnkiOiIxR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjFHaSJ9fSwic2V0dGluZ3MiOnsib3BlbnNlYXJjaERhc2hib2FyZHMuZGVmYXVsdEFwcElkIjoiZGlzY292ZXIifX0sInVzZXJzIjpbeyJuYW1lIjoic2hpcHBlciIsImluZGljZXMiOlsibG9ncy0qIl0sImFjY2VzcyI6IndyaXRlIn1dLCJzc28iOnsiaXNzdWVyVVJMIjoiaHR0cHM6Ly9sb2dpbi5leGFtcGxlLmNvbS9yZWFsbXMvc3RhZmYiLCJjbGllbnRJRCI6InNob3AtbG9ncyIsImNsaWVudFNlY3JldCI6eyJuYW1lIjoibG9ncy1jbGllbnQifX0sImdyb3VwcyI6W3sibmFtZSI6InNob3AtZGV2ZWxvcGVycyIsImluZGljZXMiOlsibG9ncy0qIl19LHsibmFtZSI6InNob3Atb24tY2FsbCIsImFjY2VzcyI6ImFkbWluIn1dLCJpbmRleFRlbXBsYXRlcyI6W3sibmFtZSI6ImxvZ3MiLCJwYXR0ZXJucyI6WyJsb2dzLSoiXSwiZGF0YVN0cmVhbSI6dHJ1ZSwidGVtcGxhdGUiOnsibWFwcGluZ3MiOnsicHJvcGVydGllcyI6eyJsZXZlbCI6eyJ0eXBlIjoia2V5d29yZCJ9LCJtZXNzYWdlIjp7InR5cGUiOiJ0ZXh0In19fX0sInJldGVudGlvbiI6eyJyb2xsb3ZlckFnZSI6IjFkIiwibW92ZUFmdGVyIjoiMmQiLCJtb3ZlVG9Qb29sIjoid2FybSIsImRlbGV0ZUFmdGVyIjoiMzBkIn19XX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiNTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoiaG90IiwicG9vbHMiOlt7Im5hbWUiOiJ3YXJtIiwibm9kZXMiOjIsInN0b3JhZ2UiOnsic2l6ZSI6IjUwMEdpIn19XX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjUuMCIsInBvb2xzIjpbeyJuYW1lIjoiaG90IiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiNTBHaSJ9fSx7Im5hbWUiOiJ3YXJtIiwicmVwbGljYXMiOjIsInJvbGVzIjpbImRhdGEiXSwic3RvcmFnZSI6eyJzaXplIjoiNTAwR2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/logs
  name: logs-record
  namespace: shop
