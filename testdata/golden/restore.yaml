---
status:
  availableNodes: 0
  credentialsSecret: catalog-copy-admin-password
  endpoint: https://catalog-copy.shop.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster shop/catalog-copy has no ready node yet. If this lasts,
    run `kubectl -n shop get pods -l opensearch.org/opensearch-cluster=catalog-copy`.
    If there are none, check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: 9ded35cf6d6eb134960ebf871149b872
  snapshotRepository: ""
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"catalog-copy","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"10Gi"},"tls":{"source":"generated"},"restore":{"bucket":"search-backups","basePath":"shop/catalog","credentialsSecret":{"name":"s3-keys"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.eu-west-1.amazonaws.com","region":"eu-west-1","pathStyle":false,"snapshot":"latest","indices":["products*"]},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
  name: catalog-copy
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
    pluginsList:
    - repository-s3
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: catalog-copy
    setVMMaxMapCount: false
    snapshotRepositories:
    - name: restore-826324cdfe68bcbf
      settings:
        base_path: shop/catalog
        bucket: search-backups
        endpoint: https://s3.eu-west-1.amazonaws.com
        path_style_access: "false"
        readonly: "true"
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
  - annotations:
      opensearch.fn.crossplane.io/pods: 6502f26f351da9e2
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
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImNhdGFsb2ctY29weSIsIm5hbWVzcGFjZSI6InNob3AiLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiNTAwbSIsIm1lbW9yeSI6IjJHaSJ9LCJsaW1pdHMiOnsibWVtb3J5IjoiMkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiIxMEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwicmVzdG9yZSI6eyJidWNrZXQiOiJzZWFyY2gtYmFja3VwcyIsImJhc2VQYXRoIjoic2hvcC9jYXRhbG9nIiwiY3JlZGVudGlhbHNTZWNyZXQiOnsibmFtZSI6InMzLWtleXMifSwiY3JlZGVudGlhbEtleXMiOnsiYWNjZXNzS2V5IjoiYWNjZXNzS2V5Iiwic2VjcmV0S2V5Ijoic2VjcmV0S2V5In0sImVuZHBvaW50IjoiaHR0cHM6Ly9zMy5ldS13ZXN0LTEuYW1hem9uYXdzLmNvbSIsInJlZ2lvbiI6ImV1LXdlc3QtMSIsInBhdGhTdHlsZSI6ZmFsc2UsInNuYXBzaG90IjoibGF0ZXN0IiwiaW5kaWNlcyI6WyJwcm9kdWN0cyoiXX0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6ZmFsc2V9fSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
  name: catalog-copy-record
  namespace: shop
