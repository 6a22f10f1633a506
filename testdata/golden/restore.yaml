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
  seal: addff3df1b6ed214468024d32ae3264a
  snapshotRepository: ""
  version: ""
---
apiVersion: opensearch.org/v1
kind: OpensearchUserRoleBinding
metadata:
  annotations:
    crossplane.io/composition-resource-name: binding-restore
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
  name: catalog-copy-restore
  namespace: shop
spec:
  opensearchCluster:
    name: catalog-copy
  roles:
  - catalog-copy-restore
  users:
  - catalog-copy-restore
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"catalog-copy","namespace":"shop","lifecycle":"external-retain","profile":"development","version":"3.5.0","nodes":3,"roles":["cluster_manager","data","ingest"],"resources":{"requests":{"cpu":"500m","memory":"2Gi"},"limits":{"memory":"2Gi"}},"storage":{"size":"10Gi"},"tls":{"source":"generated"},"restore":{"bucket":"search-backups","basePath":"shop/catalog","credentialsSecret":{"name":"s3-keys"},"credentialKeys":{"accessKey":"accessKey","secretKey":"secretKey"},"endpoint":"https://s3.eu-west-1.amazonaws.com","region":"eu-west-1","pathStyle":false,"snapshot":"latest","indices":["products*"]},"networkPolicy":{"enabled":false},"deletionProtection":false,"podSecurity":"baseline","poolName":"nodes","placement":{"spreadAcrossZones":false}}}'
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
      opensearch.fn.crossplane.io/pods: 72b8f727727a6fb4
      opensearch.org/last-applied: none
    component: nodes
    diskSize: 10Gi
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
    probes:
      readiness:
        command:
        - curl
        - --silent
        - --fail
        - --insecure
        - --noproxy
        - '*'
        - https://localhost:9200/_plugins/_security/health
        failureThreshold: 3
        initialDelaySeconds: 1
        periodSeconds: 10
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
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImNhdGFsb2ctY29weSIsIm5hbWVzcGFjZSI6InNob3AiLCJsaWZlY3ljbGUiOiJleHRlcm5hbC1yZXRhaW4iLCJwcm9maWxlIjoiZGV2ZWxvcG1lbnQiLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIiwiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1IjoiNTAwbSIsIm1lbW9yeSI6IjJHaSJ9LCJsaW1pdHMiOnsibWVtb3J5IjoiMkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiIxMEdpIn0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwicmVzdG9yZSI6eyJidWNrZXQiOiJzZWFyY2gtYmFja3VwcyIsImJhc2VQYXRoIjoic2hvcC9jYXRhbG9nIiwiY3JlZGVudGlhbHNTZWNyZXQiOnsibmFtZSI6InMzLWtleXMifSwiY3JlZGVudGlhbEtleXMiOnsiYWNjZXNzS2V5IjoiYWNjZXNzS2V5Iiwic2VjcmV0S2V5Ijoic2VjcmV0S2V5In0sImVuZHBvaW50IjoiaHR0cHM6Ly9zMy5ldS13ZXN0LTEuYW1hem9uYXdzLmNvbSIsInJlZ2lvbiI6ImV1LXdlc3QtMSIsInBhdGhTdHlsZSI6ZmFsc2UsInNuYXBzaG90IjoibGF0ZXN0IiwiaW5kaWNlcyI6WyJwcm9kdWN0cyoiXX0sIm5ldHdvcmtQb2xpY3kiOnsiZW5hYmxlZCI6ZmFsc2V9LCJkZWxldGlvblByb3RlY3Rpb24iOmZhbHNlLCJwb2RTZWN1cml0eSI6ImJhc2VsaW5lIiwicG9vbE5hbWUiOiJub2RlcyIsInBsYWNlbWVudCI6eyJzcHJlYWRBY3Jvc3Nab25lcyI6ZmFsc2V9fX0=
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoiZXh0ZXJuYWwtcmV0YWluIiwicHJvZmlsZSI6ImRldmVsb3BtZW50IiwidmVyc2lvbiI6IjMuNS4wIiwibm9kZXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9LCJ0bHMiOnsic291cmNlIjoiZ2VuZXJhdGVkIn0sInBvb2xOYW1lIjoibm9kZXMiLCJwb29scyI6W119LCJzaGFwZSI6eyJ2ZXJzaW9uIjoiMy41LjAiLCJwb29scyI6W3sibmFtZSI6Im5vZGVzIiwicmVwbGljYXMiOjMsInJvbGVzIjpbImNsdXN0ZXJfbWFuYWdlciIsImRhdGEiLCJpbmdlc3QiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9fV19fQ==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
  name: catalog-copy-record
  namespace: shop
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    crossplane.io/composition-resource-name: restore
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
    opensearch.fn.crossplane.io/restore: fb806f3195e99036
  name: catalog-copy-restore
  namespace: shop
spec:
  backoffLimit: 2
  template:
    metadata:
      annotations:
        linkerd.io/inject: disabled
      labels:
        app.kubernetes.io/instance: catalog-copy
        app.kubernetes.io/name: opensearch-restore
        sidecar.istio.io/inject: "false"
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - bash
        - -c
        - |
          # shellcheck shell=bash
          set -euf -o pipefail
          : "${OPENSEARCH_URL:?}" "${OPENSEARCH_ADDRESS:?}" "${OPENSEARCH_CA:?}" "${OPENSEARCH_USERNAME:?}" "${OPENSEARCH_PASSWORD:?}"
          : "${REPOSITORY:?}" "${PATIENCE_SECONDS:?}"

          die() {
            echo "$*" >&2
            exit 1
          }

          # api METHOD PATH [BODY] prints the answer, and fails unless it is a 200.
          api() {
            local answer login
            login=$(printf '%s:%s' "$OPENSEARCH_USERNAME" "$OPENSEARCH_PASSWORD" | base64 -w0)
            # Neither the login nor the body is an argument: one is secret, and one may be long.
            answer=$(printf 'Authorization: Basic %s\n' "$login" | curl --silent --show-error --globoff --noproxy '*' \
              --cacert "$OPENSEARCH_CA" --connect-to "::$OPENSEARCH_ADDRESS" --connect-timeout 10 \
              --header @- --header 'Content-Type: application/json' --request "$1" ${3:+--data @/dev/fd/3} \
              --write-out '\n%{http_code}' "$OPENSEARCH_URL$2" 3< <(printf %s "${3:-}")) || return 1
            if [[ ${answer##*$'\n'} != 200 ]]; then
              echo "$1 ${2%%\?*} answered HTTP ${answer##*$'\n'}: ${answer%$'\n'*}" >&2
              return 1
            fi
            printf '%s\n' "${answer%$'\n'*}"
          }

          # The operator registers the repository and the user some time after the nodes start.
          until api GET "/_snapshot/$REPOSITORY" >/dev/null; do
            ((SECONDS < PATIENCE_SECONDS)) || die "Cannot use repository $REPOSITORY as $OPENSEARCH_USERNAME. The operator's log says why it is not registered."
            sleep 5
          done

          # snapshots prints "name status" for each snapshot, the newest first.
          snapshots() {
            api GET "/_cat/snapshots/$REPOSITORY?h=id,status&s=start_epoch:desc,id:desc"
          }
          # shellcheck shell=bash
          : "${SNAPSHOT:?}" "${INDICES:?}"

          existing=$(snapshots)
          name=
          while read -r snapshot status; do
            if [[ $status == SUCCESS && ($SNAPSHOT == latest || $SNAPSHOT == "$snapshot") ]]; then
              name=$snapshot
              break
            fi
          done <<<"$existing"
          [[ $name ]] || die "The repository has no successful snapshot to be \"$SNAPSHOT\". Check restore.bucket, basePath and snapshot."

          # escape prints a name as part of a URL.
          escape() {
            local LC_ALL=C i
            for ((i = 0; i < ${#1}; i++)); do printf '%%%02X' "'${1:i:1}"; done
          }

          # contents FIELD prints one of the snapshot's lists, a name to a line.
          contents() {
            local answer line
            answer=$(api GET "/_snapshot/$REPOSITORY/$(escape "$name")?filter_path=snapshots.$1") || return 1
            answer=${answer#*\""$1"\":\[}
            # No index name has a comma or a quote.
            while read -r -d , line; do
              if [[ $line == \"*\"* ]]; then
                line=${line#\"}
                printf '%s\n' "${line%%\"*}"
              fi
            done <<<"$answer,"
          }

          IFS=, read -r -a patterns <<<"$INDICES"
          declare -A matched=()

          # selected NAME says whether to restore it. Names that start with a dot are
          # OpenSearch's own, the security index among them.
          selected() {
            local pattern found=
            for pattern in "${patterns[@]}"; do
              # A new cluster writes these itself, so a bare * leaves them out.
              [[ $pattern == '*' && ($1 == security-auditlog-* || $1 == top_queries-*) ]] && continue
              # shellcheck disable=SC2053 # The pattern is meant to match.
              if [[ $1 != .* && $1 == $pattern ]]; then
                matched[$pattern]=1 found=1
              fi
            done
            [[ $found ]]
          }

          indices=$(contents indices)
          streams=$(contents data_streams)
          wanted=()
          targets=()
          for index in $indices; do
            if selected "$index"; then
              wanted+=("$index") targets+=("$index")
            elif [[ $index =~ ^\.ds-(.+)-[0-9]{6}$ ]] && selected "${BASH_REMATCH[1]}"; then
              wanted+=("$index") targets+=("$index")
            fi
          done
          for stream in $streams; do
            if selected "$stream"; then wanted+=("$stream"); fi
          done
          for pattern in "${patterns[@]}"; do
            [[ ${matched[$pattern]:-} ]] || die "Snapshot $name has no index that matches $pattern. Check restore.indices and snapshot."
          done

          # OpenSearch would overwrite an index that is closed, so look first. One that is
          # being recovered from this snapshot was started by an earlier try of this Job.
          present=$(api GET '/_cluster/state/metadata?filter_path=metadata.indices.*.state')
          started=0
          for index in "${targets[@]}"; do
            [[ $present == *"\"$index\":{"* ]] || continue
            sources=$(api GET "/_cat/recovery/$(escape "$index")?h=snapshot") || sources=
            [[ " ${sources//$'\n'/ } " == *" $name "* ]] || die "Index $index already exists, so nothing is restored. Delete it, or leave it out of restore.indices."
            started=$((started + 1))
          done
          if ((started == 0)); then
            for stream in $streams; do
              if selected "$stream" && [[ $present =~ \"\.ds-"$stream"-[0-9]{6}\" ]]; then
                die "Data stream $stream already exists, so nothing is restored. Delete it, or leave it out of restore.indices."
              fi
            done
            echo "Restoring ${#targets[@]} indices from snapshot $name."
            # The security plugin takes a data stream only with its indices, and then cannot find the stream itself.
            body=$(IFS=, && printf '{"indices":"%s","ignore_unavailable":true,"include_global_state":false}' "${wanted[*]}")
            api POST "/_snapshot/$REPOSITORY/$(escape "$name")/_restore" "$body" >/dev/null
          elif ((started < ${#targets[@]})); then
            die "Only some indices of snapshot $name exist, so nothing is restored. Delete them, or leave them out of restore.indices."
          fi

          while
            running=$(api GET '/_cluster/state/customs?filter_path=restore.snapshots.snapshot') || exit 1
            [[ $running == *"\"$name\""* ]]
          do sleep 2; done

          # A shard whose restore failed stays unassigned.
          for index in "${targets[@]}"; do
            shards=$(api GET "/_cluster/state/routing_table/$(escape "$index")?filter_path=routing_table.indices.*.shards.*.state,routing_table.indices.*.shards.*.primary")
            [[ $shards == *'"primary":true'* && $shards != *'"state":"UNASSIGNED","primary":true'* && $shards != *'"state":"INITIALIZING","primary":true'* ]] ||
              die "Index $index is not whole. Delete the restored indices, then try again."
          done
          echo "Restored ${#targets[@]} indices from snapshot $name."
        env:
        - name: OPENSEARCH_URL
          value: https://catalog-copy.shop.svc.cluster.local:9200
        - name: OPENSEARCH_ADDRESS
          value: catalog-copy.shop.svc.cluster.local:9200
        - name: OPENSEARCH_CA
          value: /etc/opensearch-ca/ca.crt
        - name: OPENSEARCH_USERNAME
          valueFrom:
            secretKeyRef:
              key: username
              name: catalog-copy-restore-connection
        - name: OPENSEARCH_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: catalog-copy-restore-connection
        - name: PATIENCE_SECONDS
          value: "600"
        - name: REPOSITORY
          value: restore-826324cdfe68bcbf
        - name: SNAPSHOT
          value: latest
        - name: INDICES
          value: products*
        image: docker.io/opensearchproject/opensearch:3.5.0
        name: restore
        resources:
          limits:
            memory: 128Mi
          requests:
            cpu: 50m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/opensearch-ca
          name: ca
          readOnly: true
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
          secretName: catalog-copy-restore-connection
---
apiVersion: opensearch.org/v1
kind: OpensearchRole
metadata:
  annotations:
    crossplane.io/composition-resource-name: role-restore
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
  name: catalog-copy-restore
  namespace: shop
spec:
  clusterPermissions:
  - cluster:admin/repository/get
  - cluster:admin/snapshot/get
  - cluster:admin/snapshot/restore
  - cluster:monitor/state
  indexPermissions:
  - allowedActions:
    - indices:admin/create
    - indices:data/write/index
    - indices:monitor/recovery
    indexPatterns:
    - '*'
  opensearchCluster:
    name: catalog-copy
---
apiVersion: opensearch.org/v1
kind: OpensearchUser
metadata:
  annotations:
    crossplane.io/composition-resource-name: user-restore
    opensearch.fn.crossplane.io/owner: OpenSearchClusterClaim/shop/catalog-copy
    opensearch.fn.crossplane.io/upload: none
  name: catalog-copy-restore
  namespace: shop
spec:
  opensearchCluster:
    name: catalog-copy
  passwordFrom:
    key: password
    name: catalog-copy-restore-connection
