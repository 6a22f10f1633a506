# Whoever may view or edit a namespace may do the same to its clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-opensearch:view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [opensearch.fn.crossplane.io]
  resources: [opensearchclusterclaims, opensearchinstances]
  verbs: [get, list, watch]
# For `kubectl opensearch preview` and `import`. It holds no Secret's value.
- apiGroups: [opensearch.org, opensearch.opster.io]
  resources: [opensearchclusters]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-opensearch:edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [opensearch.fn.crossplane.io]
  resources: [opensearchclusterclaims, opensearchinstances]
  verbs: [get, list, watch, create, update, patch, delete]
