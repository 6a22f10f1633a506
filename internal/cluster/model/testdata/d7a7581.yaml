# What the function at commit d7a7581 stored for one claim, in test/sim. Never regenerate it.
---
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search-xr
spec:
  claimRef:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchClusterClaim
    name: search
    namespace: shop
  env:
  - name: TEAM
    value: shop
  nodes: 4
  pools:
  - name: hot
    nodes: 1
  resources:
    requests:
      memory: 3Gi
  restore: {}
  snapshots:
    bucket: backups
    credentialsSecret:
      name: s3
    schedule: '@daily'
  storage:
    size: 1.5Ti
status:
  availableNodes: 5
  binding:
    name: search-connection
  credentialsSecret: search-admin-password
  endpoint: https://search.shop.svc.cluster.local:9200
  failed: false
  health: green
  message: OpenSearch 3.2.0 is green, with 5 nodes.
  phase: Ready
  ready: true
  reason: Available
  snapshotRepository: snapshots
  version: 3.2.0
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"platform":{"resources":{"limits":{"memory":"4Gi"}},"snapshots":{"basePath":"shared"},"plugins":["analysis-icu"]},"spec":{"name":"search","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.2.0","nodes":4,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"3Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"1.5Ti"},"tls":{"source":"generated"},"snapshots":{"bucket":"backups","basePath":"shared","credentialsSecret":{"name":"s3"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.us-east-1.amazonaws.com","region":"us-east-1","pathStyle":false,"repository":"snapshots","schedule":"@daily","keep":14},"restore":{"bucket":"backups","basePath":"shared","credentialsSecret":{"name":"s3"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.us-east-1.amazonaws.com","region":"us-east-1","pathStyle":false,"snapshot":"latest"},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","pools":[{"name":"hot","nodes":1}],"placement":{"spreadAcrossZones":false},"plugins":["analysis-icu"],"env":[{"name":"TEAM","value":"shop"}]}}'
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/search
  name: search
  namespace: shop
spec:
  bootstrap:
    env:
    - name: TEAM
      value: shop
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
        secretName: s3
    httpPort: 9200
    keystore:
    - keyMappings:
        accessKey: s3.client.default.access_key
        secretKey: s3.client.default.secret_key
      secret:
        name: s3
    pluginsList:
    - analysis-icu
    - repository-s3
    podSecurityContext:
      fsGroup: 1000
      fsGroupChangePolicy: OnRootMismatch
    serviceName: search
    setVMMaxMapCount: false
    snapshotRepositories:
    - name: snapshots
      settings:
        base_path: shared
        bucket: backups
        endpoint: https://s3.us-east-1.amazonaws.com
        path_style_access: "false"
        region: us-east-1
      type: s3
    - name: restore-bb037c191cb14de9
      settings:
        base_path: shared
        bucket: backups
        endpoint: https://s3.us-east-1.amazonaws.com
        path_style_access: "false"
        readonly: "true"
        region: us-east-1
      type: s3
    version: 3.2.0
  initHelper:
    image: docker.io/library/busybox:1.37.0
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 100m
        memory: 512Mi
  nodePools:
  - component: nodes
    diskSize: 1536Gi
    env:
    - name: TEAM
      value: shop
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
    probes:
      startup:
        failureThreshold: 30
    replicas: 4
    resources:
      limits:
        memory: 4Gi
      requests:
        cpu: 500m
        memory: 3Gi
    roles:
    - cluster_manager
    - data
    - ingest
  - component: hot
    diskSize: 1536Gi
    env:
    - name: TEAM
      value: shop
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
    probes:
      startup:
        failureThreshold: 30
    replicas: 1
    resources:
      limits:
        memory: 4Gi
      requests:
        cpu: 500m
        memory: 3Gi
    roles:
    - data
  security:
    config:
      updateJob:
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
status:
  adminsecretcreated: true
  availableNodes: 5
  componentsStatus: []
  contextsecretcreated: true
  health: green
  initialized: true
  phase: RUNNING
  version: 3.2.0
---
apiVersion: v1
data:
  password: Z2VuZXJhdGVkLTAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAyOA==
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuMi4wIiwibm9kZXMiOjQsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMS41VGkifSwidGxzIjp7InNvdXJjZSI6ImdlbmVyYXRlZCJ9LCJzbmFwc2hvdHMiOnsiYmFzZVBhdGgiOiJzaGFyZWQifSwicG9vbE5hbWUiOiJub2RlcyIsInBvb2xzIjpbeyJuYW1lIjoiaG90Iiwibm9kZXMiOjF9XX0sInNoYXBlIjp7InZlcnNpb24iOiIzLjIuMCIsInBvb2xzIjpbeyJuYW1lIjoibm9kZXMiLCJyZXBsaWNhcyI6NCwicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiIxNTM2R2kifX0seyJuYW1lIjoiaG90IiwicmVwbGljYXMiOjEsInJvbGVzIjpbImRhdGEiXSwic3RvcmFnZSI6eyJzaXplIjoiMTUzNkdpIn19XX0sImZvcm1lZCI6dHJ1ZSwicmVzdG9yZWQiOlsiNTQ5YmNmZGU1NGUxYjYxMiJdLCJyZXN0b3JlRG9uZSI6dHJ1ZX0=
  username: YWRtaW4=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/search
  name: search-record
  namespace: shop
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    opensearch.org/opensearch-cluster: search
    opensearch.org/opensearch-nodepool: hot
  name: data-search-hot-0
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1536Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    opensearch.org/opensearch-cluster: search
    opensearch.org/opensearch-nodepool: nodes
  name: data-search-nodes-0
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1536Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    opensearch.org/opensearch-cluster: search
    opensearch.org/opensearch-nodepool: nodes
  name: data-search-nodes-1
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1536Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    opensearch.org/opensearch-cluster: search
    opensearch.org/opensearch-nodepool: nodes
  name: data-search-nodes-2
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1536Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    opensearch.org/opensearch-cluster: search
    opensearch.org/opensearch-nodepool: nodes
  name: data-search-nodes-3
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1536Gi
