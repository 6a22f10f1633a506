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
  seal: 91f99d513cb95989dd99a5df42243928
  snapshotRepository: snapshots
  version: ""
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    crossplane.io/composition-resource-name: alerts
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-alerts
  namespace: shop
spec:
  groups:
  - name: opensearch
    rules:
    - alert: OpenSearchUnreachable
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchunreachable
        summary: No node can be scraped.
      expr: absent(max(opensearch_cluster_status{namespace="shop",cluster="catalog"}))
      for: 15m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: critical
    - alert: OpenSearchHealthRed
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchhealthred
        summary: A primary shard is unassigned.
      expr: max(opensearch_cluster_status{namespace="shop",cluster="catalog"}) ==
        2
      for: 5m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: critical
    - alert: OpenSearchHealthYellow
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchhealthyellow
        summary: A replica has been unassigned for an hour.
      expr: max(opensearch_cluster_status{namespace="shop",cluster="catalog"}) ==
        1
      for: 1h
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: warning
    - alert: OpenSearchNodesMissing
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchnodesmissing
        summary: Only {{ $value }} nodes have joined.
      expr: max(opensearch_cluster_nodes_number{namespace="shop",cluster="catalog"})
        < 3
      for: 15m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: warning
    - alert: OpenSearchDiskLowWatermark
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchdisklowwatermark
        summary: '{{ $labels.node }} takes no more shards.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog"}
        / opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog"}) > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_low_pct{namespace="shop",cluster="catalog"})
        or vector(85))
      for: 15m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: warning
    - alert: OpenSearchDiskHighWatermark
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchdiskhighwatermark
        summary: '{{ $labels.node }} will soon block writes.'
      expr: max by (node) (100 - 100 * opensearch_fs_total_available_bytes{namespace="shop",cluster="catalog"}
        / opensearch_fs_total_total_bytes{namespace="shop",cluster="catalog"}) > scalar(min(opensearch_cluster_routing_allocation_disk_watermark_high_pct{namespace="shop",cluster="catalog"})
        or vector(90))
      for: 5m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: critical
    - alert: OpenSearchHeapPressure
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchheappressure
        summary: '{{ $labels.node }} is short of heap.'
      expr: max by (node) (opensearch_jvm_mem_heap_used_percent{namespace="shop",cluster="catalog"})
        > 90
      for: 15m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: warning
    - alert: OpenSearchBackupStale
      annotations:
        runbook_url: https://github.com/functionopensearch/function-opensearch/blob/main/docs/runbook.md#opensearchbackupstale
        summary: No scheduled snapshot has succeeded for {{ $value | humanizeDuration
          }}.
      expr: time() - (max(kube_cronjob_status_last_successful_time{namespace="shop",cronjob="catalog-snapshot"})
        or max(kube_cronjob_created{namespace="shop",cronjob="catalog-snapshot"}))
        > 176400
      for: 15m
      labels:
        namespace: shop
        opensearch_cluster: catalog
        severity: warning
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"catalog","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"10Gi"},"tls":{"source":"generated"},"snapshots":{"bucket":"search-backups","basePath":"shop/catalog","credentialsSecret":{"name":"s3-keys"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.eu-west-1.amazonaws.com","region":"eu-west-1","pathStyle":false,"recover":true,"repository":"snapshots","schedule":"0
      2 * * *","keep":14},"networkPolicy":{"enabled":false},"monitoring":true,"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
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
      node.store.allow_mmap: "false"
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
    httpPort: 9200
    keystore:
    - keyMappings:
        accessKey: s3.client.default.access_key
        secretKey: s3.client.default.secret_key
      secret:
        name: s3-keys
    monitoring:
      enable: true
      monitoringUserSecret: catalog-monitor-connection
      tlsConfig:
        insecureSkipVerify: true
    pluginsList:
    - repository-s3
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: catalog
    setVMMaxMapCount: false
    snapshotRepositories:
    - name: snapshots
      settings:
        base_path: shop/catalog
        bucket: search-backups
        endpoint: https://s3.eu-west-1.amazonaws.com
        path_style_access: "false"
        region: eu-west-1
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
      opensearch.fn.crossplane.io/pods: e2da994474db1eb6
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 10Gi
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
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImNhdGFsb2ciLCJuYW1lc3BhY2UiOiJzaG9wIiwibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwicmVzb3VyY2VzIjp7InJlcXVlc3RzIjp7ImNwdSI6IjUwMG0iLCJtZW1vcnkiOiIyR2kifSwibGltaXRzIjp7Im1lbW9yeSI6IjJHaSJ9fSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInNuYXBzaG90cyI6eyJidWNrZXQiOiJzZWFyY2gtYmFja3VwcyIsImJhc2VQYXRoIjoic2hvcC9jYXRhbG9nIiwiY3JlZGVudGlhbHNTZWNyZXQiOnsibmFtZSI6InMzLWtleXMifSwiY3JlZGVudGlhbEtleXMiOnsiYWNjZXNzS2V5IjoiYWNjZXNzS2V5Iiwic2VjcmV0S2V5Ijoic2VjcmV0S2V5In0sImVuZHBvaW50IjoiaHR0cHM6Ly9zMy5ldS13ZXN0LTEuYW1hem9uYXdzLmNvbSIsInJlZ2lvbiI6ImV1LXdlc3QtMSIsInBhdGhTdHlsZSI6ZmFsc2UsInJlY292ZXIiOnRydWUsInJlcG9zaXRvcnkiOiJzbmFwc2hvdHMiLCJzY2hlZHVsZSI6IjAgMiAqICogKiIsImtlZXAiOjE0fSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjpmYWxzZX0sIm1vbml0b3JpbmciOnRydWUsImRlbGV0aW9uUHJvdGVjdGlvbiI6ZmFsc2UsInBvZFNlY3VyaXR5IjoiYmFzZWxpbmUiLCJwb29sTmFtZSI6Im5vZGVzIiwicGxhY2VtZW50Ijp7InNwcmVhZEFjcm9zc1pvbmVzIjpmYWxzZX19LCJ6b25lZCI6dHJ1ZX0=
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInNuYXBzaG90cyI6eyJiYXNlUGF0aCI6InNob3AvY2F0YWxvZyJ9LCJwb29sTmFtZSI6Im5vZGVzIiwicG9vbHMiOltdfSwic2hhcGUiOnsidmVyc2lvbiI6IjMuNS4wIiwicG9vbHMiOlt7Im5hbWUiOiJub2RlcyIsInJlcGxpY2FzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiLCJkYXRhIiwiaW5nZXN0Il0sInN0b3JhZ2UiOnsic2l6ZSI6IjEwR2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-record
  namespace: shop
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    crossplane.io/composition-resource-name: snapshot-schedule
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog
  name: catalog-snapshot
  namespace: shop
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 86400
      backoffLimit: 2
      template:
        metadata:
          annotations:
            linkerd.io/inject: disabled
          labels:
            app.kubernetes.io/instance: catalog
            app.kubernetes.io/name: opensearch-snapshot
            sidecar.istio.io/inject: "false"
        spec:
          automountServiceAccountToken: false
          containers:
          - args:
            - --repository=snapshots
            - --schedule=0 2 * * *
            - --keep=14
            - --patience=10m
            command:
            - /function
            - snapshot
            env:
            - name: OPENSEARCH_ADDRESS
              value: catalog.shop.svc.cluster.local:9200
            - name: OPENSEARCH_HOST
              value: catalog.shop.svc.cluster.local
            - name: OPENSEARCH_CA
              value: /etc/opensearch-ca/ca.crt
            - name: OPENSEARCH_USERNAME
              value: catalog-snapshot
            - name: OPENSEARCH_PASSWORD
              valueFrom:
                secretKeyRef:
                  key: password
                  name: catalog-snapshot-connection
            image: registry.example.com/platform/function-opensearch:v0.0.0-dev
            name: snapshot
            resources:
              limits:
                memory: 128Mi
              requests:
                cpu: 10m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            volumeMounts:
            - mountPath: /etc/opensearch-ca
              name: ca
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            fsGroup: 1000
            fsGroupChangePolicy: OnRootMismatch
            runAsGroup: 1000
            runAsNonRoot: true
            runAsUser: 1000
            seccompProfile:
              type: RuntimeDefault
          volumes:
          - name: ca
            secret:
              items:
              - key: ca.crt
                path: ca.crt
              secretName: catalog-snapshot-connection
  schedule: 0 2 * * *
  suspend: false
  timeZone: Etc/UTC
