---
status:
  availableNodes: 0
  credentialsSecret: search-admin-password
  dashboardsEndpoint: https://search-dashboards.search-system.svc.cluster.local:5601
  endpoint: https://search.search-system.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster search-system/search has no ready node yet. If this lasts,
    run `kubectl -n search-system get pods -l opensearch.org/opensearch-cluster=search`.
    If there are none, check that the operator runs, and read its log. The NetworkPolicy
    may block the plugin downloads that every node makes at start (analysis-icu-3.5.0.zip,
    repository-s3-3.5.0.zip, prometheus-exporter-3.5.0.0.zip), and then no node starts.
    Set networkPolicy.allowPluginDownloads to true, or make sure that egressCidrs
    covers their servers. The NetworkPolicy may block the S3 endpoint s3.corp.internal.
    Make sure that networkPolicy.egressCidrs covers it.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 67a0c8a28a93eabaabb60eac3c1a8e09
  snapshotRepository: snapshots
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
  - The NetworkPolicy may block the S3 endpoint s3.corp.internal. Make sure that networkPolicy.egressCidrs
    covers it.
  - The NetworkPolicy may block the plugin downloads that every node makes at start
    (analysis-icu-3.5.0.zip, repository-s3-3.5.0.zip, prometheus-exporter-3.5.0.0.zip),
    and then no node starts. Set networkPolicy.allowPluginDownloads to true, or make
    sure that egressCidrs covers their servers.
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    crossplane.io/composition-resource-name: alerts
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-alerts
  namespace: search-system
spec:
  groups:
  - name: opensearch
    rules:
    - alert: OpenSearchUnreachable
      annotations:
        runbook_url: docs/runbook.md#opensearchunreachable
        summary: No node can be scraped.
      expr: absent(max(opensearch_cluster_status{namespace="search-system",cluster="search"}))
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: critical
    - alert: OpenSearchHealthRed
      annotations:
        runbook_url: docs/runbook.md#opensearchhealthred
        summary: A primary shard is unassigned.
      expr: max(opensearch_cluster_status{namespace="search-system",cluster="search"})
        == 2
      for: 5m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: critical
    - alert: OpenSearchHealthYellow
      annotations:
        runbook_url: docs/runbook.md#opensearchhealthyellow
        summary: A replica has been unassigned for an hour.
      expr: max(opensearch_cluster_status{namespace="search-system",cluster="search"})
        == 1
      for: 1h
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: warning
    - alert: OpenSearchNodesMissing
      annotations:
        runbook_url: docs/runbook.md#opensearchnodesmissing
        summary: Only {{ $value }} nodes have joined.
      expr: max(opensearch_cluster_nodes_number{namespace="search-system",cluster="search"})
        < 3
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: warning
    - alert: OpenSearchDiskLowWatermark
      annotations:
        runbook_url: docs/runbook.md#opensearchdisklowwatermark
        summary: '{{ $labels.node }} takes no more shards.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="search-system",cluster="search"}
        / opensearch_fs_total_total_bytes{namespace="search-system",cluster="search"})
        > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_low_pct{namespace="search-system",cluster="search"})
        or vector(85))
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: warning
    - alert: OpenSearchDiskHighWatermark
      annotations:
        runbook_url: docs/runbook.md#opensearchdiskhighwatermark
        summary: '{{ $labels.node }} will soon block writes.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="search-system",cluster="search"}
        / opensearch_fs_total_total_bytes{namespace="search-system",cluster="search"})
        > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_high_pct{namespace="search-system",cluster="search"})
        or vector(90))
      for: 5m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: critical
    - alert: OpenSearchHeapPressure
      annotations:
        runbook_url: docs/runbook.md#opensearchheappressure
        summary: '{{ $labels.node }} is short of heap.'
      expr: max by (node) (opensearch_jvm_mem_heap_used_percent{namespace="search-system",cluster="search"})
        > 90
      for: 15m
      labels:
        namespace: search-system
        opensearch_cluster: search
        severity: warning
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"search","namespace":"search-system","lifecycle":"external-retain","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"100Gi"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"generated"},"snapshots":{"bucket":"search-backups","basePath":"search-system/search","credentialsSecret":{"name":"s3-keys"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.corp.internal","region":"us-east-1","pathStyle":true,"repository":"snapshots"},"networkPolicy":{"enabled":true,"egressCidrs":["10.20.0.0/16"]},"monitoring":true,"deletionProtection":true,"podSecurity":"privileged","poolName":"nodes","placement":{"spreadAcrossZones":true},"plugins":["analysis-icu"],"dashboards":{"enabled":true,"replicas":1,"resources":{"requests":{"cpu":"200m","memory":"1Gi"},"limits":{"memory":"1Gi"}}}},"zoned":true}'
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
      plugins.security.ssl.http.enforce_cert_reload_dn_verification: "false"
    additionalVolumes:
    - name: s3-default
      path: /mnt/s3-default
      restartPods: true
      secret:
        items:
        - key: accessKey
          path: accessKey
        secretName: s3-keys
    defaultRepo: registry.corp.internal/hub/opensearchproject
    httpPort: 9200
    keystore:
    - keyMappings:
        accessKey: s3.client.default.access_key
        secretKey: s3.client.default.secret_key
      secret:
        name: s3-keys
    monitoring:
      enable: true
      monitoringUserSecret: search-monitor-connection
      pluginUrl: https://files.corp.internal/opensearch/prometheus-exporter/3.5.0.0/prometheus-exporter-3.5.0.0.zip
      tlsConfig:
        insecureSkipVerify: true
    pluginsList:
    - https://files.corp.internal/opensearch/analysis-icu/3.5.0/analysis-icu-3.5.0.zip
    - https://files.corp.internal/opensearch/repository-s3/3.5.0/repository-s3-3.5.0.zip
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: search
    setVMMaxMapCount: true
    snapshotRepositories:
    - name: snapshots
      settings:
        base_path: search-system/search
        bucket: search-backups
        endpoint: https://s3.corp.internal
        path_style_access: "true"
        region: us-east-1
        server_side_encryption_type: bucket_default
        shard_path_type: FIXED
      type: s3
    version: 3.5.0
  initHelper:
    image: registry.corp.internal/hub/library/busybox:1.37.0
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
      opensearch.fn.crossplane.io/pods: 645d06ad30489b54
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
  - to:
    - ipBlock:
        cidr: 10.20.0.0/16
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
          kubernetes.io/metadata.name: opensearch-operator-system
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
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
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6InNlYXJjaCIsIm5hbWVzcGFjZSI6InNlYXJjaC1zeXN0ZW0iLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwcm9maWxlIjoicHJvZHVjdGlvbiIsInZlcnNpb24iOiIzLjUuMCIsIm5vZGVzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIxIiwibWVtb3J5IjoiNEdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjEwMEdpIn0sInBvZERpc3J1cHRpb25CdWRnZXQiOnsibWF4VW5hdmFpbGFibGUiOjF9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInNuYXBzaG90cyI6eyJidWNrZXQiOiJzZWFyY2gtYmFja3VwcyIsImJhc2VQYXRoIjoic2VhcmNoLXN5c3RlbS9zZWFyY2giLCJjcmVkZW50aWFsc1NlY3JldCI6eyJuYW1lIjoiczMta2V5cyJ9LCJjcmVkZW50aWFsS2V5cyI6eyJhY2Nlc3NLZXkiOiJhY2Nlc3NLZXkiLCJzZWNyZXRLZXkiOiJzZWNyZXRLZXkifSwiZW5kcG9pbnQiOiJodHRwczovL3MzLmNvcnAuaW50ZXJuYWwiLCJyZWdpb24iOiJ1cy1lYXN0LTEiLCJwYXRoU3R5bGUiOnRydWUsInJlcG9zaXRvcnkiOiJzbmFwc2hvdHMifSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjp0cnVlLCJlZ3Jlc3NDaWRycyI6WyIxMC4yMC4wLjAvMTYiXX0sIm1vbml0b3JpbmciOnRydWUsImRlbGV0aW9uUHJvdGVjdGlvbiI6dHJ1ZSwicG9kU2VjdXJpdHkiOiJwcml2aWxlZ2VkIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6dHJ1ZX0sInBsdWdpbnMiOlsiYW5hbHlzaXMtaWN1Il0sImRhc2hib2FyZHMiOnsiZW5hYmxlZCI6dHJ1ZSwicmVwbGljYXMiOjEsInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIyMDBtIiwibWVtb3J5IjoiMUdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiIxR2kifX19fSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiIxMDBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInNuYXBzaG90cyI6eyJiYXNlUGF0aCI6InNlYXJjaC1zeXN0ZW0vc2VhcmNoIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTAwR2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//search
  name: search-record
  namespace: search-system
