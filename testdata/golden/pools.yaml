---
status:
  availableNodes: 0
  credentialsSecret: logs-admin-password
  endpoint: https://logs.logs.svc.cluster.local:9200
  failed: false
  health: unknown
  message: OpenSearchCluster logs/logs has no ready node yet. If this lasts, run `kubectl
    -n logs get pods -l opensearch.org/opensearch-cluster=logs`. If there are none,
    check that the operator runs, and read its log.
  phase: Installing
  ready: false
  reason: NodesStarting
  seal: df0d28d6c0274d2cd38064b8d20f6794
  snapshotRepository: ""
  version: ""
  warnings:
  - No snapshots are scheduled. Set snapshots.schedule, unless something else takes
    them.
---
apiVersion: opensearch.org/v1
kind: OpenSearchCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    opensearch.fn.crossplane.io/applied: '{"format":1,"spec":{"name":"logs","namespace":"logs","lifecycle":"owned-delete","profile":"production","version":"3.5.0","nodes":3,"roles":["cluster_manager"],"resources":{"requests":{"cpu":"1","memory":"4Gi"},"limits":{"memory":"4Gi"}},"storage":{"size":"10Gi"},"podDisruptionBudget":{"maxUnavailable":1},"tls":{"source":"generated"},"networkPolicy":{"enabled":true},"deletionProtection":true,"podSecurity":"privileged","poolName":"managers","pools":[{"name":"hot","nodes":4,"roles":["data","ingest"],"resources":{"requests":{"cpu":4,"memory":"16Gi"}},"storage":{"size":"500Gi","storageClassName":"fast-expandable"},"settings":{"node.attr.temp":"hot"}},{"name":"warm","nodes":2,"storage":{"size":"2Ti","storageClassName":"bulk"},"settings":{"node.attr.temp":"warm"}},{"name":"coordinating","nodes":2,"roles":[]}],"placement":{"nodeSelector":{"example.com/workload":"search"},"tolerations":[{"key":"example.com/workload","value":"search","effect":"NoSchedule"}],"spreadAcrossZones":true}},"zoned":true}'
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs
  namespace: logs
spec:
  bootstrap:
    nodeSelector:
      example.com/workload: search
    resources:
      limits:
        memory: 2Gi
      requests:
        cpu: 250m
        memory: 2Gi
    tolerations:
    - effect: NoSchedule
      key: example.com/workload
      value: search
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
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
    serviceName: logs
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
      opensearch.fn.crossplane.io/pods: c66a2952556c67f9
      opensearch.org/last-applied: none
    component: managers
    diskSize: 10Gi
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
    nodeSelector:
      example.com/workload: search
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
    tolerations:
    - effect: NoSchedule
      key: example.com/workload
      value: search
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: logs
          opensearch.org/opensearch-nodepool: managers
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  - additionalConfig:
      node.attr.temp: hot
    annotations:
      opensearch.fn.crossplane.io/pods: 2b01f3990a39bb67
      opensearch.org/last-applied: none
    component: hot
    diskSize: 500Gi
    env:
    - name: POD_TOPOLOGY_ZONE
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['topology.kubernetes.io/zone']
    - name: node.attr.topology_zone
      value: zone-$(POD_TOPOLOGY_ZONE)
    nodeSelector:
      example.com/workload: search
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
    replicas: 4
    resources:
      limits:
        memory: 16Gi
      requests:
        cpu: "4"
        memory: 16Gi
    roles:
    - data
    - ingest
    tolerations:
    - effect: NoSchedule
      key: example.com/workload
      value: search
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: logs
          opensearch.org/opensearch-nodepool: hot
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  - additionalConfig:
      node.attr.temp: warm
    annotations:
      opensearch.fn.crossplane.io/pods: 2c8f0a1400c6a3c1
      opensearch.org/last-applied: none
    component: warm
    diskSize: 2Ti
    env:
    - name: POD_TOPOLOGY_ZONE
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['topology.kubernetes.io/zone']
    - name: node.attr.topology_zone
      value: zone-$(POD_TOPOLOGY_ZONE)
    nodeSelector:
      example.com/workload: search
    persistence:
      pvc:
        accessModes:
        - ReadWriteOnce
        storageClass: bulk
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
        memory: 4Gi
      requests:
        cpu: "1"
        memory: 4Gi
    roles:
    - data
    tolerations:
    - effect: NoSchedule
      key: example.com/workload
      value: search
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: logs
          opensearch.org/opensearch-nodepool: warm
      maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
  - annotations:
      opensearch.fn.crossplane.io/pods: 3ae0649e9f140c20
      opensearch.org/last-applied: none
    component: coordinating
    diskSize: 10Gi
    env:
    - name: POD_TOPOLOGY_ZONE
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['topology.kubernetes.io/zone']
    - name: node.attr.topology_zone
      value: zone-$(POD_TOPOLOGY_ZONE)
    nodeSelector:
      example.com/workload: search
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
        memory: 4Gi
      requests:
        cpu: "1"
        memory: 4Gi
    roles: []
    tolerations:
    - effect: NoSchedule
      key: example.com/workload
      value: search
    topologySpreadConstraints:
    - labelSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: logs
          opensearch.org/opensearch-nodepool: coordinating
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    crossplane.io/composition-resource-name: disruption-budget
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs-budget
  namespace: logs
spec:
  minAvailable: 10
  selector:
    matchExpressions:
    - key: opensearch.org/opensearch-nodepool
      operator: Exists
    matchLabels:
      opensearch.org/opensearch-cluster: logs
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  labels:
    pod-security.kubernetes.io/enforce: privileged
  name: logs
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace-protection
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs.logs-namespace-protection
spec:
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: logs
  reason: XOpenSearchCluster logs has deletionProtection; set it to false first
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs-default
  namespace: logs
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
          opensearch.org/opensearch-cluster: logs
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          opensearch.org/opensearch-cluster: logs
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
      opensearch.org/opensearch-cluster: logs
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata:
  annotations:
    crossplane.io/composition-resource-name: protection
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs.logs-protection
spec:
  of:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
    resourceRef:
      name: logs
  reason: XOpenSearchCluster logs has deletionProtection; set it to false first
---
apiVersion: v1
data:
  applied.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibmFtZSI6ImxvZ3MiLCJuYW1lc3BhY2UiOiJsb2dzIiwibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIl0sInJlc291cmNlcyI6eyJyZXF1ZXN0cyI6eyJjcHUiOiIxIiwibWVtb3J5IjoiNEdpIn0sImxpbWl0cyI6eyJtZW1vcnkiOiI0R2kifX0sInN0b3JhZ2UiOnsic2l6ZSI6IjEwR2kifSwicG9kRGlzcnVwdGlvbkJ1ZGdldCI6eyJtYXhVbmF2YWlsYWJsZSI6MX0sInRscyI6eyJzb3VyY2UiOiJnZW5lcmF0ZWQifSwibmV0d29ya1BvbGljeSI6eyJlbmFibGVkIjp0cnVlfSwiZGVsZXRpb25Qcm90ZWN0aW9uIjp0cnVlLCJwb2RTZWN1cml0eSI6InByaXZpbGVnZWQiLCJwb29sTmFtZSI6Im1hbmFnZXJzIiwicG9vbHMiOlt7Im5hbWUiOiJob3QiLCJub2RlcyI6NCwicm9sZXMiOlsiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1Ijo0LCJtZW1vcnkiOiIxNkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiI1MDBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifSwic2V0dGluZ3MiOnsibm9kZS5hdHRyLnRlbXAiOiJob3QifX0seyJuYW1lIjoid2FybSIsIm5vZGVzIjoyLCJzdG9yYWdlIjp7InNpemUiOiIyVGkiLCJzdG9yYWdlQ2xhc3NOYW1lIjoiYnVsayJ9LCJzZXR0aW5ncyI6eyJub2RlLmF0dHIudGVtcCI6Indhcm0ifX0seyJuYW1lIjoiY29vcmRpbmF0aW5nIiwibm9kZXMiOjIsInJvbGVzIjpbXX1dLCJwbGFjZW1lbnQiOnsibm9kZVNlbGVjdG9yIjp7ImV4YW1wbGUuY29tL3dvcmtsb2FkIjoic2VhcmNoIn0sInRvbGVyYXRpb25zIjpbeyJrZXkiOiJleGFtcGxlLmNvbS93b3JrbG9hZCIsInZhbHVlIjoic2VhcmNoIiwiZWZmZWN0IjoiTm9TY2hlZHVsZSJ9XSwic3ByZWFkQWNyb3NzWm9uZXMiOnRydWV9fSwiem9uZWQiOnRydWV9
  record.json: eyJmb3JtYXQiOjEsInNwZWMiOnsibGlmZWN5Y2xlIjoib3duZWQtZGVsZXRlIiwicHJvZmlsZSI6InByb2R1Y3Rpb24iLCJ2ZXJzaW9uIjoiMy41LjAiLCJub2RlcyI6Mywicm9sZXMiOlsiY2x1c3Rlcl9tYW5hZ2VyIl0sInN0b3JhZ2UiOnsic2l6ZSI6IjEwR2kifSwidGxzIjp7InNvdXJjZSI6ImdlbmVyYXRlZCJ9LCJwb29sTmFtZSI6Im1hbmFnZXJzIiwicG9vbHMiOlt7Im5hbWUiOiJob3QiLCJub2RlcyI6NCwicm9sZXMiOlsiZGF0YSIsImluZ2VzdCJdLCJyZXNvdXJjZXMiOnsicmVxdWVzdHMiOnsiY3B1Ijo0LCJtZW1vcnkiOiIxNkdpIn19LCJzdG9yYWdlIjp7InNpemUiOiI1MDBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifSwic2V0dGluZ3MiOnsibm9kZS5hdHRyLnRlbXAiOiJob3QifX0seyJuYW1lIjoid2FybSIsIm5vZGVzIjoyLCJzdG9yYWdlIjp7InNpemUiOiIyVGkiLCJzdG9yYWdlQ2xhc3NOYW1lIjoiYnVsayJ9LCJzZXR0aW5ncyI6eyJub2RlLmF0dHIudGVtcCI6Indhcm0ifX0seyJuYW1lIjoiY29vcmRpbmF0aW5nIiwibm9kZXMiOjIsInJvbGVzIjpbXX1dfSwic2hhcGUiOnsidmVyc2lvbiI6IjMuNS4wIiwicG9vbHMiOlt7Im5hbWUiOiJtYW5hZ2VycyIsInJlcGxpY2FzIjozLCJyb2xlcyI6WyJjbHVzdGVyX21hbmFnZXIiXSwic3RvcmFnZSI6eyJzaXplIjoiMTBHaSJ9fSx7Im5hbWUiOiJob3QiLCJyZXBsaWNhcyI6NCwicm9sZXMiOlsiZGF0YSIsImluZ2VzdCJdLCJzdG9yYWdlIjp7InNpemUiOiI1MDBHaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJmYXN0LWV4cGFuZGFibGUifX0seyJuYW1lIjoid2FybSIsInJlcGxpY2FzIjoyLCJyb2xlcyI6WyJkYXRhIl0sInN0b3JhZ2UiOnsic2l6ZSI6IjJUaSIsInN0b3JhZ2VDbGFzc05hbWUiOiJidWxrIn19LHsibmFtZSI6ImNvb3JkaW5hdGluZyIsInJlcGxpY2FzIjoyLCJyb2xlcyI6W10sInN0b3JhZ2UiOnsic2l6ZSI6IjEwR2kifX1dfX0=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: record
    opensearch.fn.crossplane.io/owner: XOpenSearchCluster//logs
  name: logs-record
  namespace: logs
