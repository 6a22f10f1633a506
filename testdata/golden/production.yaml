---
status:
  availableNodes: 0
  credentialsSecret: evidence-admin-credentials
  endpoint: https://evidence.search-system.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster search-system/evidence has no ready node yet. If this
    lasts, run `kubectl -n search-system get pods -l opensearch.org/opensearch-cluster=evidence`.
    If there are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 2cbe32dc5e4be149fc496c19cab55bda
  snapshotRepository: snapshots
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    crossplane.io/composition-resource-name: alerts
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence-alerts
  namespace: search-system
spec:
  groups:
  - name: opensearch
    rules:
    - alert: OpenSearchUnreachable
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchunreachable
        summary: No node can be scraped.
      expr: absent(max(opensearch_cluster_status{namespace="search-system",cluster="evidence"}))
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: critical
    - alert: OpenSearchHealthRed
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchhealthred
        summary: A primary shard is unassigned.
      expr: max(opensearch_cluster_status{namespace="search-system",cluster="evidence"})
        == 2
      for: 5m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: critical
    - alert: OpenSearchHealthYellow
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchhealthyellow
        summary: A replica has been unassigned for an hour.
      expr: max(opensearch_cluster_status{namespace="search-system",cluster="evidence"})
        == 1
      for: 1h
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: warning
    - alert: OpenSearchNodesMissing
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchnodesmissing
        summary: Only {{ $value }} nodes have joined.
      expr: max(opensearch_cluster_nodes_number{namespace="search-system",cluster="evidence"})
        < 3
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: warning
    - alert: OpenSearchDiskLowWatermark
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchdisklowwatermark
        summary: '{{ $labels.node }} takes no more shards.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="search-system",cluster="evidence"}
        / opensearch_fs_total_total_bytes{namespace="search-system",cluster="evidence"})
        > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_low_pct{namespace="search-system",cluster="evidence"})
        or vector(85))
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: warning
    - alert: OpenSearchDiskHighWatermark
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchdiskhighwatermark
        summary: '{{ $labels.node }} will soon block writes.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="search-system",cluster="evidence"}
        / opensearch_fs_total_total_bytes{namespace="search-system",cluster="evidence"})
        > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_high_pct{namespace="search-system",cluster="evidence"})
        or vector(90))
      for: 5m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: critical
    - alert: OpenSearchHeapPressure
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchheappressure
        summary: '{{ $labels.node }} is short of heap.'
      expr: max by (node) (opensearch_jvm_mem_heap_used_percent{namespace="search-system",cluster="evidence"})
        > 90
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: evidence
        severity: warning
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"evidence","namespace":"search-system","lifecycle":"external-retain","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"100Gi","storageClassName":"fast-expandable"},"podDisruptionBudget":{"maxUnavailable":1},"adminCredentialsSecret":{"name":"evidence-admin-credentials"},"dashboardCredentialsSecret":{"name":"evidence-dashboards-credentials"},"tls":{"source":"cert-manager","secretName":"evidence-http-tls","adminSecretName":"evidence-admin-tls","adminDn":["CN=opensearch-admin"],"issuerName":"platform-ca","issuerKind":"ClusterIssuer","issuerGroup":"cert-manager.io","dnsNames":["evidence.search.example.com"]},"snapshots":{"bucket":"evidence-search","basePath":"search-system/evidence","credentialsSecret":{"name":"snapshot-credentials"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.example.com","region":"us-east-1","pathStyle":true,"repository":"snapshots"},"networkPolicy":{"enabled":true,"operatorNamespace":"opensearch-operator-system","ingressNamespaceLabels":{"kubernetes.io/metadata.name":"application-system"},"egressCidrs":["10.0.0.0/8"],"allowPluginDownloads":true},"monitoring":true,"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence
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
    opensearchCredentialsSecret:
      name: evidence-dashboards-credentials
  general:
    additionalConfig:
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    additionalVolumes:
    - name: s3-default
      path: /mnt/s3-default
      restartPods: true
      secret:
        items:
        - key: accessKey
          path: accessKey
        secretName: snapshot-credentials
    httpPort: 9200
    keystore:
    - keyMappings:
        accessKey: s3.client.default.access_key
        secretKey: s3.client.default.secret_key
      secret:
        name: snapshot-credentials
    monitoring:
      enable: true
      monitoringUserSecret: evidence-monitor-connection
      tlsConfig:
        insecureSkipVerify: true
    pluginsList:
    - repository-s3
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: evidence
    setVMMaxMapCount: true
    snapshotRepositories:
    - name: snapshots
      settings:
        base_path: search-system/evidence
        bucket: evidence-search
        endpoint: https://s3.example.com
        path_style_access: "true"
        region: us-east-1
        server_side_encryption_type: bucket_default
        shard_path_type: FIXED
      type: s3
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
  - additionalConfig:
      prometheus.cluster.settings: "false"
      prometheus.indices: "false"
    annotations:
      opensearch.fn.crossplane.io/pods: e6bdf41b772f65f3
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
          opensearch.org/opensearch-cluster: evidence
          opensearch.org/opensearch-nodepool: nodes
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  security:
    config:
      adminCredentialsSecret:
        name: evidence-admin-credentials
      adminSecret:
        name: evidence-admin-tls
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
        - CN=opensearch-admin
        enableHotReload: true
        generate: false
        secret:
          name: evidence-http-tls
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
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence-budget
  namespace: search-system
spec:
  minAvailable: 2
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: evidence
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    crossplane.io/composition-resource-name: http-certificate
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence-http
  namespace: search-system
spec:
  commonName: evidence
  dnsNames:
  - evidence
  - evidence.search-system
  - evidence.search-system.svc
  - evidence.search-system.svc.cluster.local
  - evidence.search.example.com
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: platform-ca
  privateKey:
    encoding: PKCS8
    rotationPolicy: Always
  secretName: evidence-http-tls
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
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: search-system.evidence-namespace-protection
spec:
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: search-system
  reason: XOpenSearchCluster evidence has deletionProtection; set it to false first
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence-default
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
          opensearch.org/opensearch-cluster: evidence
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 10.0.0.0/8
  - ports:
    - port: 443
      protocol: TCP
    to:
    - ipBlock:
        cidr: 0.0.0.0/0
        except:
        - 10.0.0.0/8
        - 100.64.0.0/10
        - 127.0.0.0/8
        - 169.254.0.0/16
        - 172.16.0.0/12
        - 192.168.0.0/16
    - ipBlock:
        cidr: 2000::/3
  ingress:
  - from:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: evidence
    ports:
    - port: 9300
      protocol: TCP
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: application-system
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: opensearch-operator-system
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
    ports:
    - port: 9200
      protocol: TCP
  podSelector:
    matchLabels:
      opensearch.org/opensearch-cluster: evidence
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: protection
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: search-system.evidence-protection
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
    resourceRef:
      name: evidence
  reason: XOpenSearchCluster evidence has deletionProtection; set it to false first
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImV2aWRlbmNlIiwibmFtZXNwYWNlIjoic2VhcmNoLXN5c3RlbSIsImxpZmVjeWNsZSI6ImV4dGVybmFsLXJldGFpbiIsInByb2ZpbGUiOiJwcm9kdWN0aW9uIiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjEiLCJtZW1vcnkiOiI0R2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjRHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiMTAwR2kiLCJzdG9yYWdlQ2xhc3NOYW1lIjoiZmFzdC1leHBhbmRhYmxlIn0sInBvZERpc3J1cHRpb25CdWRnZXQiOnsibWF4VW5hdmFpbGFibGUiOjF9LCJhZG1pbkNyZWRlbnRpYWxzU2VjcmV0Ijp7Im5hbWUiOiJldmlkZW5jZS1hZG1pbi1jcmVkZW50aWFscyJ9LCJkYXNoYm9hcmRDcmVkZW50aWFsc1NlY3JldCI6eyJuYW1lIjoiZXZpZGVuY2UtZGFzaGJvYXJkcy1jcmVkZW50aWFscyJ9LCJ0bHMiOnsic291cmNlIjoiY2VydC1tYW5hZ2VyIiwic2VjcmV0TmFtZSI6ImV2aWRlbmNlLWh0dHAtdGxzIiwiYWRtaW5TZWNyZXROYW1lIjoiZXZpZGVuY2UtYWRtaW4tdGxzIiwiYWRtaW5EbiI6WyJDTj1vcGVuc2VhcmNoLWFkbWluIl0sImlzc3Vlck5hbWUiOiJwbGF0Zm9ybS1jYSIsImlzc3VlcktpbmQiOiJDbHVzdGVySXNzdWVyIiwiaXNzdWVyR3JvdXAiOiJjZXJ0LW1hbmFnZXIuaW8iLCJkbnNOYW1lcyI6WyJldmlkZW5jZS5zZWFyY2guZXhhbXBsZS5jb20iXX0sInNuYXBzaG90cyI6eyJidWNrZXQiOiJldmlkZW5jZS1zZWFyY2giLCJiYXNlUGF0aCI6InNlYXJjaC1zeXN0ZW0vZXZpZGVuY2UiLCJjcmVkZW50aWFsc1NlY3JldCI6eyJuYW1lIjoic25hcHNob3QtY3JlZGVudGlhbHMifSwiY3JlZGVudGlhbEtleXMiOnsiYWNjZXNzS2V5IjoiYWNjZXNzS2V5Iiwic2VjcmV0S2V5Ijoic2VjcmV0S2V5In0sImVuZHBvaW50IjoiaHR0cHM6Ly9zMy5leGFtcGxlLmNvbSIsInJlZ2lvbiI6InVzLWVhc3QtMSIsInBhdGhTdHlsZSI6dHJ1ZSwicmVwb3NpdG9yeSI6InNuYXBzaG90cyJ9LCJuZXR3b3JrUG9saWN5Ijp7ImVuYWJsZWQiOnRydWUsIm9wZXJhdG9yTmFtZXNwYWNlIjoib3BlbnNlYXJjaC1vcGVyYXRvci1zeXN0ZW0iLCJpbmdyZXNzTmFtZXNwYWNlTGFiZWxzIjp7Imt1YmVybmV0ZXMuaW8vbWV0YWRhdGEubmFtZSI6ImFwcGxpY2F0aW9uLXN5c3RlbSJ9LCJlZ3Jlc3NDaWRycyI6WyIxMC4wLjAuMC84Il0sImFsbG93UGx1Z2luRG93bmxvYWRzIjp0cnVlfSwibW9uaXRvcmluZyI6dHJ1ZSwiZGVsZXRpb25Qcm90ZWN0aW9uIjp0cnVlLCJwb2RTZWN1cml0eSI6InByaXZpbGVnZWQiLCJwb29sTmFtZSI6Im5vZGVzIiwicGxhY2VtZW50Ijp7InNwcmVhZEFjcm9zc1pvbmVzIjp0cnVlfX0sInpvbmVkIjp0cnVlfQ==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiIxMDBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifSwidGxzIjp7InNvdXJjZSI6ImNlcnQtbWFuYWdlciJ9LCJzbmFwc2hvdHMiOnsiYmFzZVBhdGgiOiJzZWFyY2gtc3lzdGVtL2V2aWRlbmNlIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTAwR2kiLCJzdG9yYWdlQ2xhc3NOYW1lIjoiZmFzdC1leHBhbmRhYmxlIn19XX19
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//evidence
  name: evidence-record
  namespace: search-system
